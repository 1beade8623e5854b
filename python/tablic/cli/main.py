"""The `tablic` command: finds the subcommand, runs it, and turns each way of ending into an exit status."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence

import tablic
from tablic.cli.flags.parser import Parser
from tablic.cli.output import streams
from tablic_core.errors import TablicError, did_you_mean, shown

COMMANDS = {
    "best": "find the best move in a position, or in a file of positions",
    "captures": "list what a card can take",
    "play": "play a match against the engine",
    "advise": "get advice during a game with real cards",
    "review": "find the moves that lost points in a recorded game",
    "solve": "find a deal's result under best play, with every card open",
    "serve": "play, get advice and review in a browser, on a phone too",
    "engine": "answer JSON lines, for programs in any language",
    "arena": "measure bots against each other",
    "train": "train the evaluator, for house rules too",
    "bench": "measure the points that bots lose on known positions, or the search's speed",
    "suite": "make such positions, for house rules too",
}

EXAMPLES = """\
tablic best --hand "KS 9D 4C 2C 7H 5S" --table "AH 3C 6D 8S"
tablic play
tablic best --help"""

# The last two are what a shell reports for a program that SIGINT or SIGPIPE ended.
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, `sys.argv` by default, and return its exit status."""
    streams.prepare()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        if sys.stderr.isatty():
            print(file=sys.stderr)  # Past the ^C, so that the shell's prompt starts a line.
        status = INTERRUPTED
    except TablicError as error:
        streams.report(str(error))
        status = BAD_INPUT
    except MemoryError:
        streams.report("out of memory; fewer --jobs, --threads or --workers, or a smaller --hash-mb, need less")
        status = BAD_INPUT
    except OSError as error:
        if streams.is_closed_pipe(error):
            status = PIPE_CLOSED
        else:
            reason = error.strerror or str(error)
            streams.report(f"{error.filename}: {reason}" if error.filename else reason)
            status = BAD_INPUT
    streams.finish()
    return status


def _run(words: list[str]) -> int:
    parser = _build_parser(words[0] if words else None)
    if words and words[0] not in COMMANDS and not words[0].startswith("-"):
        hint = did_you_mean(words[0], COMMANDS, f"choose from {', '.join(COMMANDS)}")
        parser.error(f"there is no command {shown(words[0])}; {hint}")
    try:
        args = parser.parse_args(words or ["--help"])
    except SystemExit:  # Only --help and --version end this way: Parser raises its errors.
        return 0
    status: int = args.run_command(args)
    return status


def _build_parser(chosen: str | None) -> Parser:
    """Only the chosen command is imported, so that none pays for the libraries of another."""
    parser = Parser(prog="tablic")
    parser.operands.append("COMMAND")
    parser.describe("An engine for the card game Tablić.", EXAMPLES)
    parser.add_argument("--version", action="version", version=f"tablic {tablic.__version__}")
    commands = parser.add_subparsers(prog="tablic", title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = importlib.import_module(f"tablic.cli.commands.{name}")
            module.add_arguments(command)
            command.describe(module.DESCRIPTION, module.EXAMPLES)
            command.set_defaults(run_command=module.run)
    return parser
