"""Whole deals by a fixed policy: greedy, random or learned."""
