"""The door: all that a caller outside the kernel needs to set up a search, run it and read its result."""
