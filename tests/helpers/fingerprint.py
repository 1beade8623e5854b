"""Results from every part of the core, to compare between processor paths."""

import hashlib

import tablic
from support import PRESET_RULES, laid_out_deal, random_deal, rules_id, texts


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def fingerprint():
    results = {}
    for rules in [*PRESET_RULES, tablic.Rules.preset(must_capture=True, multiple_groups=False, clearing_bonus=5)]:
        deals = [random_deal(rules, plies, plies) for plies in (0, 9, 22, 35, 41)] + [laid_out_deal(rules.name, 0, 16)]
        found = {
            "moves": [texts(deal.legal_moves()) for deal in deals],
            "perft": [tablic.perft(deal, 2) for deal in deals],
            "solve": rules.sides == 2 and tablic.solve(random_deal(rules, 1, 36), every_move=True).moves,
        }
        for policy in ("greedy", "random"):
            found[f"{policy} playouts"] = tablic.playouts(500, policy, rules).tolist()
            found[f"{policy} rollouts"] = [tablic.rollouts(deal.view(), 20, policy).tolist() for deal in deals]
        for search in ("rollouts", "minimax", "expectimax"):
            analyses = [tablic.analyse(deal.view(), nodes=4000, seed=0, search=search) for deal in deals]
            found[search] = [(each.nodes, each.moves, each.line, each.beliefs) for each in analyses]
        results |= {f"{rules_id(rules)} {rules.overrides} {name}": digest(value) for name, value in found.items()}
    return results
