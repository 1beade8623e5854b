"""`tablic train`: make evaluator weights by self-play."""

from __future__ import annotations

import argparse
import math
import tempfile
from pathlib import Path
from typing import Any

from tablic import Weights, training
from tablic._executors import open_executor
from tablic.cli.flags import options
from tablic.cli.flags.workers import add_worker_options
from tablic.cli.output import streams
from tablic.cli.output.console import command_line, make_console, progress
from tablic.cli.output.streams import safe
from tablic_core.errors import ArgumentError
from tablic_core.notation.codes import counted
from tablic_core.rules.rules import Rules, rule_text
from tablic_core.runtime.files import remove_drafts

DESCRIPTION = """\
Train the evaluator by self-play, for your house rules or by the recipe of
shipped weights. After an interrupt, the same command goes on from the last
checkpoint."""

EXAMPLES = """\
tablic train house.weights --clearing-bonus 3 --must-capture
tablic train quick.weights --rules tablanette --players 4 --deals 20000
tablic train tablic-2.weights --recipe tablic-2"""

_DEFAULT_DEALS = 200_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="FILE", type=Path, help="the weights file to write")
    parser.add_argument(
        "--recipe",
        choices=list(training.RECIPES),
        metavar="NAME",
        help=f"the rules and settings of these shipped weights: {', '.join(training.RECIPES)}",
    )
    parser.add_argument(
        "--deals", type=options.whole(1, 10**9), metavar="N", help=f"deals of self-play (default: {_DEFAULT_DEALS})"
    )
    parser.add_argument(
        "--width",
        type=options.whole(1, 4096),
        metavar="N",
        help="the evaluator's first layer: 128 (default), 256, 384 or 512",
    )
    parser.add_argument("--seed", type=options.seed, metavar="N", help="seed of the deals and the network (default: 0)")
    parser.add_argument("--start", metavar="FILE", help="go on training these weights, instead of a new network")
    parser.add_argument(
        "--checkpoint", metavar="FILE", type=Path, help="where progress is kept (default: FILE.checkpoint)"
    )
    parser.add_argument("--force", action="store_true", help="overwrite FILE if it exists")
    add_worker_options(parser)
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    settings = _settings_from(args)
    checkpoint = args.checkpoint or Path(f"{args.output}.checkpoint")
    _check_files(args.output, checkpoint, args.force)
    if checkpoint.exists():
        streams.report(f"going on from {checkpoint}", "note")
    try:
        with (
            open_executor(args.workers, args.scheduler) as executor,
            progress("Training", total=settings["deals"]) as update,
        ):
            weights = training.train(
                **settings,
                checkpoint=checkpoint,
                executor=executor,
                progress=lambda done, _total, loss: update(done, _progress_note(done, loss)),
            )
    except KeyboardInterrupt:
        if checkpoint.exists():
            streams.report(f"the same command goes on from {checkpoint}", "interrupted")
        raise
    remove_drafts(args.output)
    weights.save(args.output)
    checkpoint.unlink(missing_ok=True)
    _explain_use(str(args.output), weights.rules, settings["deals"])
    return 0


def _progress_note(done: int, loss: float) -> str:
    return counted(done, "deal") + ("" if math.isnan(loss) else f", loss {loss:.3g}")


def _settings_from(args: argparse.Namespace) -> dict[str, Any]:
    settings: dict[str, Any]
    if args.recipe is None:
        settings = {"rules": options.rules_from(args), "deals": _DEFAULT_DEALS}
    elif options.rule_flags(args):
        raise ArgumentError("a recipe has its own rules: give either --recipe or rule flags")
    else:
        settings = dict(training.RECIPES[args.recipe])
    settings.update(options.given(args, ("deals", "width", "seed")))
    if args.start is not None:
        if args.width is not None:
            raise ArgumentError("the weights of --start set the width: leave out --width")
        settings["start"] = Weights.load(args.start)
    return settings


def _check_files(output: Path, checkpoint: Path, force: bool) -> None:
    """Fail before the training rather than after it."""
    if output.resolve() == checkpoint.resolve():
        raise ArgumentError("the weights and the checkpoint need different files")
    for path in (output, checkpoint):
        if path.is_dir():
            raise ArgumentError(f"{path} is a folder: name a file")
        try:
            tempfile.TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise ArgumentError(f"cannot write {path}: {error.strerror}") from error
    if output.exists() and not force:
        raise ArgumentError(f"{output} exists: name a new file, or add --force")


def _explain_use(output: str, rules: Rules, deals: int) -> None:
    flags = [] if rules.name == "tablic" else ["--rules", rules.name]
    for field, value in rules.overrides.items():
        flags += [options.flag_of(field), rule_text(value)]
    uses = {
        "Measure it against what the engine uses without it:": command_line(
            "arena", f"expert:weights={output}", "expert", *flags
        ),
        "Use it with best, advise, play, review or engine:": command_line("play", "--weights", output, *flags),
        "Or in Python:": f"tablic.Engine(weights=tablic.Weights.load({output!r}))",
    }
    console = make_console()
    console.print(safe(f"Wrote {output}, trained on {counted(deals, 'deal')}."), style="bold")
    for purpose, line in uses.items():
        console.print(f"\n{purpose}\n  {safe(line)}", soft_wrap=True)
