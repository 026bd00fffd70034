"""The SavedModel writer."""
