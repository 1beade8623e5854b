"""Many positions or deals in one call, on numpy arrays."""
