"""Tablić in game-AI frameworks: `tablic.adapters.pettingzoo` and `tablic.adapters.openspiel`. Each needs its extra."""
