"""The hot core, as Cython headers that are compiled once for each processor path."""
