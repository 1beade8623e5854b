"""Self-play, and learning from it."""
