"""The parser, and the flags that several commands share."""
