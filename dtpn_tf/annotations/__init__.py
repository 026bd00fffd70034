"""Labels and results: what they hold, and a reader or writer for each format."""
