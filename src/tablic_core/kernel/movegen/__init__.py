"""Listing captures and moves, and each thread's caches of them."""
