"""Tables of positions, for `tablic best FILE` and `batch.best_moves` alike: reading rows, and searching them."""
