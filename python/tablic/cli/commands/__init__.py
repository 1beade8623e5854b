"""One module for each command, with DESCRIPTION, EXAMPLES, `add_arguments(parser)` and `run(args)`."""
