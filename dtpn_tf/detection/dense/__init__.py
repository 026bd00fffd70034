"""The default detector: every cell of every level predicts classes and both boundaries."""
