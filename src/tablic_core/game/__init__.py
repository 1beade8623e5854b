"""A deal in play."""
