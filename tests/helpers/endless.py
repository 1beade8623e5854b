"""Calls that would outlast anyone's patience, for the test and the measurement of Ctrl-C."""

import tablic
from support import laid_out_deal

_OPENING = tablic.Deal.new(seed=1)
_CROWDED = laid_out_deal("tablic", 1, 36).view()
_LONG_LAST_ROUND = laid_out_deal(tablic.Rules.preset(players=4), 1, 12)
while _LONG_LAST_ROUND.ply < 24:
    _LONG_LAST_ROUND.play(min(_LONG_LAST_ROUND.legal_moves(), key=lambda move: len(move.taken) or 2.5))
_HOUR = 3600

ENDLESS_CALLS = {
    "search": lambda: tablic.analyse(_OPENING.view(), time=_HOUR),
    "search on two threads": lambda: tablic.analyse(_OPENING.view(), time=_HOUR, threads=2),
    "minimax": lambda: tablic.analyse(_OPENING.view(), time=_HOUR, search="minimax"),
    "expectimax": lambda: tablic.analyse(_OPENING.view(), time=_HOUR, search="expectimax"),
    "search on a huge table": lambda: tablic.analyse(_CROWDED, time=_HOUR),
    "solve": lambda: tablic.solve(_LONG_LAST_ROUND, every_move=True),
    "solve across rounds": lambda: tablic.solve(tablic.Deal.new(_LONG_LAST_ROUND.rules, seed=1), threads=2),
    "perft": lambda: tablic.perft(_OPENING, 16),
    "playouts": lambda: tablic.playouts(10**8, "random"),
    "playouts on two threads": lambda: tablic.playouts(10**8, "random", threads=2),
    "rollouts on a huge table": lambda: tablic.rollouts(_CROWDED, 10**8, "random"),
}
