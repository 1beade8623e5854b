"""Cards and moves as text, the way machines and people write them."""
