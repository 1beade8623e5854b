"""Judging a move without a search."""
