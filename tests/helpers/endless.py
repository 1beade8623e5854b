"""Calls that would outlast anyone's patience, for the test and the measurement of Ctrl-C."""

import tablic
from support import laid_out_deal

_OPENING = tablic.Deal.new(seed=1)
_CROWDED = laid_out_deal("tablic", 1, 36).view()
_PARTNERS = tablic.Deal.new(tablic.Rules.preset(players=4), seed=1)
_HOUR = 3600

ENDLESS_CALLS = {
    "search": lambda: tablic.analyse(_OPENING.view(), time=_HOUR),
    "search on two threads": lambda: tablic.analyse(_OPENING.view(), time=_HOUR, threads=2),
    "minimax": lambda: tablic.analyse(_OPENING.view(), time=_HOUR, search="minimax"),
    "expectimax": lambda: tablic.analyse(_OPENING.view(), time=_HOUR, search="expectimax"),
    "search on a huge table": lambda: tablic.analyse(_CROWDED, time=_HOUR),
    "solve": lambda: tablic.solve(_PARTNERS, every_move=True),
    "solve on two threads": lambda: tablic.solve(_PARTNERS, threads=2),
    "perft": lambda: tablic.perft(_OPENING, 16),
    "playouts": lambda: tablic.playouts(10**8, "random"),
    "playouts on two threads": lambda: tablic.playouts(10**8, "random", threads=2),
    "rollouts on a huge table": lambda: tablic.rollouts(_CROWDED, 10**8, "random"),
}
