"""The hidden cards: odds from the moves seen, and worlds drawn by them."""
