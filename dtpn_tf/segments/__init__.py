"""Labelled spans of time, and their arithmetic."""
