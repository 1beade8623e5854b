"""The rules: what is legal, what it scores, and what each seat sees."""
