"""Whole deals by the greedy and random policies."""
