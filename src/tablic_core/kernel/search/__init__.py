"""The searches and the exact solver."""
