"""Small networks in whole numbers, and how their arrays lie."""
