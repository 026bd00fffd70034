"""Pretrained networks that turn a snippet of frames into a feature vector."""
