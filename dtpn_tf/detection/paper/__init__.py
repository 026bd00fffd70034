"""DTPN as published."""
