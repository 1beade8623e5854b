"""`tablic best FILE`: rows are read, searched on all cores, and answered in order."""

NO_POSITION = "give --hand and --table, or a file of positions (see `tablic best --help`)"
