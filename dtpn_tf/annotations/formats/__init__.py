"""One reader, and where the project writes it one writer, for each format."""
