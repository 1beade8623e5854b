"""What knows nothing of the game but its deck: bits, random numbers and limits."""
