"""A video's features: extracting, storing and reading them."""
