"""The detectors: networks, targets, losses and post-processing."""
