"""Fine-grained clip classification, after Ge et al. (2016)."""
