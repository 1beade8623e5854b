"""The learned networks: their file, the shipped ones, and the choice among them."""

from tablic_core.moved import forward_to

__getattr__ = forward_to("weights.weights")  # for released pickles
