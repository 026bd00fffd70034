"""Finding activities by their names, with no training."""
