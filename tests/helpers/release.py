"""What a release has promised: its public surface, and the things that its users have stored.

`python tests/helpers/release.py`, run by the release itself, writes the files in formats/ that later code is held to.
"""

import importlib
import inspect
import json
import lzma
import pickle
import re
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from unittest import mock

import numpy as np

import tablic
from cli_support import HAND, TABLE, tablic_command
from tablic import arena, batch, bots, training

FORMATS = Path(__file__).parents[1] / "formats"
MODULES = (
    "tablic",
    *(f"tablic.{name}" for name in ("arena", "batch", "bots", "match", "record", "tracker", "training")),
)
ADAPTERS = ("tablic.adapters.openspiel", "tablic.adapters.pettingzoo")
ARENA_RUN = {
    "first": "greedy",
    "second": "random",
    "rules": tablic.Rules.preset(clearing_bonus=2),
    "seed": 5,
    "workers": 1,
}


def training_run():
    start = tablic.Weights.load(FORMATS / "weights-1.weights")
    return {"rules": start.rules, "deals": 12, "start": start}


def public_names(value):
    """Its own, without those that it inherits from another library."""
    owners = [kind for kind in value.__mro__ if kind.__module__.startswith("tablic")]
    names = {name for kind in owners for name in (*vars(kind), *getattr(kind, "__dataclass_fields__", ()))}
    return sorted(name for name in names if not name.startswith("_"))


def parameters(function):
    """Name, kind and default of each, or None where Python cannot tell."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [[each.name, each.kind.name, None if each.default is each.empty else repr(each.default)] for each in found]


def surface_of(module):
    """The parameters of each public name and member."""
    module, surface = importlib.import_module(module), {}
    for name in module.__all__:
        value = getattr(module, name)
        surface[name] = parameters(value)
        for member in public_names(value) if isinstance(value, type) else ():
            surface[f"{name}.{member}"] = parameters(getattr(value, member, None))
    return surface


def flags_of(*command):
    """The flags that a help page lists."""
    page = tablic_command(*command, "--help").out
    entries = re.findall(r"^  (-\S.*?)(?:  |$)", page, re.MULTILINE)
    return sorted({flag for entry in entries for flag in re.findall(r"(?<![\w-])--?[a-z][\w-]*", entry)})


def reply_to(request):
    [reply] = tablic_command("engine", stdin=json.dumps(request).encode() + b"\n").objects
    return reply


def cython_declarations():
    text = (Path(tablic.get_include()) / "tablic_core" / "api.pxd").read_text(encoding="utf-8")
    return [code for line in text.splitlines() if (code := line.partition("#")[0].rstrip())]


def contents(value, like=None):
    """All that `value` shows in public, in JSON's types. With `like`, only the attributes that are found there."""
    kind = type(value)
    if isinstance(value, tablic.Card | tablic.Move):
        return str(value)
    if isinstance(value, tablic.Weights):
        return [str(value.rules), value.width]
    if kind.__module__.startswith("tablic"):
        names = like or [name for name in public_names(kind) if not callable(getattr(value, name))]
        extra = {"type": kind.__name__}
        if isinstance(value, BaseException):
            extra |= {"args": contents(value.args, like and like["args"])}
        if isinstance(value, bots.Bot):
            extra |= {"name": value.name}
        return {
            name: contents(getattr(value, name), like and like[name]) for name in names if name not in extra
        } | extra
    if isinstance(value, Mapping):
        return {str(key): contents(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return contents(value.tolist())
    if isinstance(value, list | tuple):
        return [contents(item, like and like[at]) for at, item in enumerate(value)]
    return repr(value) if isinstance(value, float) else value


def _advanced(game, plies):
    for _ in range(plies):
        game.play(max(game.legal_moves(), key=lambda move: (move.taken_mask, move.card.index)))
    return game


def _samples():
    rules = tablic.Rules.preset("tablanette", players=4, must_capture=True)
    deal, match = _advanced(tablic.Deal.new(seed=1), 15), _advanced(tablic.Match.new(seed=2, scores=(30, 41)), 53)
    position = tablic.Position(hand=HAND, table=TABLE)
    tracker = tablic.Tracker(hand="K 9D 4C 2C 7 5S", table="AH 3C 6 8S")
    tracker.play("9D:3C+6")
    record = tablic.Record.from_match(match, ["Ana", "Đorđe"], {"place": "Niš"})
    review = tablic.review(tablic.Record.from_deal(_advanced(tablic.Deal.new(seed=3), 12)), nodes=300, min_cost=0.1)
    report = arena.run("greedy", lambda position: "ZZ", decks=2, workers=1, test=arena.SequentialTest(0, 1))
    hands, tables = [tablic.to_mask(HAND)], [tablic.to_mask(TABLE)]
    ending = _advanced(tablic.Deal.new(seed=1), 44)
    environment = batch.Environment(2, seed=4)
    for _ in range(9):
        step = environment.step(environment.observe().masks.argmax(axis=1))
    builder = batch.MoveBuilder(position)
    builder.step(builder.actions_for("9D:3C+6D")[0])
    errors = [getattr(tablic, name) for name in tablic.__all__ if name.endswith("Error")]
    specs = [
        "random",
        "greedy",
        *bots.LEVELS,
        "engine:nodes=200,hash_mb=1",
        "sample_bots:lay_first",
        "run:tablic engine",
    ]
    return {
        "card": position.hand[0],
        "move": tablic.Move.parse("KS:6D+8H"),
        "rules": rules,
        "position": position,
        "position-with-history": match.view(),
        "position-with-guesses": tracker.view(),
        "deal": deal,
        "deal-from-hands": tablic.Deal.from_hands(["KS 2C", "9D 4C"], "AH 3C"),
        "deal-sampled": deal.view().sample(seed=1),
        "match": match,
        "deal-result": match.results[0],
        "tracker": tracker,
        "weights": training_run()["start"],
        "scored-move": tablic.analyse(match.view(), nodes=300, seed=0).moves[0],
        "record": record,
        "deal-record": record.deals[0],
        "review": review,
        "mistake": review.mistakes[0],
        "best-moves": batch.best_moves(hands, tables, nodes=100, seed=0),
        "solutions": batch.solve([[tablic.to_mask(hand) for hand in ending.hands]], [tablic.to_mask(ending.table)]),
        "move-lists": batch.legal_moves(hands, tables),
        "step": step,
        "environment": environment,
        "move-builder": builder,
        "report": arena.run(**ARENA_RUN, decks=5, results=FORMATS / "arena-1.jsonl"),
        "report-with-forfeits": report,
        "estimate": report.win_rate,
        "forfeit": report.forfeits[0],
        "sequential-test": report.test,
        "interrupted": arena.Interrupted(report),
        **{error.__name__: error("the cause") for error in (*errors, bots.BotError)},
        **{f"bot-{spec.partition(':')[0]}": bots.make_bot(spec, seed=1) for spec in specs},
    }


def _adapter_samples():
    from tablic.adapters import openspiel, pettingzoo

    game = openspiel.TablicGame({"rules": "tablanette", "players": 2})
    state = game.new_initial_state()
    for _ in range(25):
        state.apply_action(state.legal_actions()[0])
    env = pettingzoo.raw_env(rules="tablanette")
    env.reset(seed=3)
    for _ in range(9):
        env.step(int(env.observe(env.agent_selection)["action_mask"].argmax()))
    return {"openspiel-game": game, "openspiel-state": state, "pettingzoo-env": env}


def adapter_contents(game, state, env):
    return [game.get_parameters(), state.history(), state.legal_actions(), str(state.position()), str(env.position())]


def _write_pickles():
    samples, adapters = _samples(), _adapter_samples()
    with zipfile.ZipFile(FORMATS / "pickles-1.zip", "w", zipfile.ZIP_LZMA) as archive:
        for name, value in (samples | adapters).items():
            archive.writestr(f"{name}.pickle", pickle.dumps(value))
        archive.writestr("contents.json", json.dumps({name: contents(value) for name, value in samples.items()}))
        archive.writestr("adapters.json", json.dumps(adapter_contents(*adapters.values())))


def _write_checkpoint():
    def stop(*progress):
        raise KeyboardInterrupt

    # After a round of two deals, most of the optimiser's state is still alike, and packs well.
    with tempfile.TemporaryDirectory() as folder, mock.patch.multiple(training, _DEALS_PER_STEP=2, _TASKS_PER_ROUND=1):
        path = Path(folder, "checkpoint")
        try:
            training.train(**training_run(), checkpoint=path, progress=stop)
        except KeyboardInterrupt:
            (FORMATS / "checkpoint-1.xz").write_bytes(lzma.compress(path.read_bytes()))


def _write_surface():
    from tablic.cli.main import COMMANDS
    from tablic.cli.protocol import _COMMANDS

    position = {"hand": "K 9D 4C", "table": TABLE, "nodes": 100, "seed": 0}
    requests = [
        {"command": name, "id": 1, **dict.fromkeys(sorted(command.keys)), **({} if name == "hello" else position)}
        for name, command in _COMMANDS.items()
    ]
    faults = [{"format": 99}, {"nodes": -1}, {"hand": "ZZ"}, {"rules": "poker"}, {"hand": "AH"}]
    requests += [position | fault for fault in faults]
    replies = [reply_to(request) for request in requests]
    surface = {
        "python": {module: surface_of(module) for module in MODULES + ADAPTERS},
        "cython": cython_declarations(),
        "flags": {command: flags_of(*command.split()) for command in ("", *COMMANDS)},
        "protocol": [
            {"request": request, "keys": list(reply), "kind": reply.get("kind")}
            for request, reply in zip(requests, replies, strict=True)
        ],
    }
    text = json.dumps(surface, indent=1)
    text = re.sub(r"\n {4,}|\n {3}(?=[\]}])", "", text)  # a line for each name
    (FORMATS / "surface-1.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    _write_surface()
    _write_pickles()
    _write_checkpoint()
