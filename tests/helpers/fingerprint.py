"""Results from every part of the core, to compare between processor paths. As a script, it prints them."""

import hashlib
import random

import tablic
from support import PRESET_RULES, laid_out_deal, random_deal, rules_id, texts
from tablic._learner import Learner
from tablic.training import train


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
        for effort in (30, 2000):
            found[f"effort {effort}"] = [tablic.analyse(deal.view(), effort=effort, seed=0).moves for deal in deals]
        found["two threads"] = tablic.analyse(deals[1].view(), nodes=20_000, seed=0, threads=2).moves
        results |= {f"{rules_id(rules)} {rules.overrides} {name}": digest(value) for name, value in found.items()}
    for width in (128, 384):
        results[f"training, width {width}"] = digest(trained(width))
    for width in (128, 512):
        results[f"overflowing weights, width {width}"] = digest(judged_by_noise(width))
    return results


def trained(width: int) -> tuple[list[float], bytes]:
    """The loss and the weights. They are taken uncompressed, since zlib's output varies with its version."""
    losses: list[float] = []
    weights = train("tablic", 60, width=width, progress=lambda done, deals, loss: losses.append(loss))
    return losses, weights._contents.arrays


def judged_by_noise(width: int) -> list[object]:
    """A file may hold any numbers, so every path must also wrap around alike."""
    contents = Learner(PRESET_RULES[0], width, 0).contents()
    arrays = random.Random(0).randbytes(len(contents.arrays))
    engine = tablic.Engine(weights=tablic.Weights(contents._replace(arrays=arrays)))
    return [engine.analyse(random_deal(PRESET_RULES[0], seed, 9).view(), nodes=500, seed=0).moves for seed in range(4)]


if __name__ == "__main__":
    for name, result in fingerprint().items():
        print(f"{name}: {result}")
