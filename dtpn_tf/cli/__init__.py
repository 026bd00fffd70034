"""The dtpn program: one file a command."""
