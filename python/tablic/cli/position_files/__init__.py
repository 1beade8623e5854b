"""`tablic best FILE`: rows are read, searched on all cores, and answered in order."""
