"""What every command shares: help, errors, flags, the streams, and ways of ending."""

import argparse
import shlex
import signal
import sys
from importlib import import_module

import pytest

import tablic
from cli_support import HAND, HANG_SECONDS, REPEATABLE, TABLE, ask, child, tablic_command
from support import run_python
from tablic._rows.values import read_seconds, read_whole
from tablic.cli.flags import options
from tablic.cli.flags.parser import Parser
from tablic.cli.main import COMMANDS
from tablic_core.errors import ArgumentError

POSITION = ["--hand", HAND, "--table", TABLE]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")


def test_version():
    assert tablic_command("--version") == (0, f"tablic {tablic.__version__}\n", "")


def test_no_arguments_lists_the_commands():
    outcome = tablic_command()
    assert outcome.status == 0
    assert all(f"    {name} " in outcome.out for name in COMMANDS)


@pytest.mark.parametrize("usage", ["COMMAND", "best [FILE]", "captures CARD TABLE...", "engine"])
def test_the_usage_line_is_short(usage):
    words = [word for word in usage.split() if word in COMMANDS]
    assert tablic_command(*words, "--help").out.startswith(f"usage: tablic {usage} [options]\n")


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_the_command_accepts(name):
    outcome = tablic_command(name, "--help", encoding="ascii")
    assert outcome.status == 0
    assert ("--port" if name == "serve" else "--rules") in outcome.out
    examples = [line for line in outcome.out.partition("examples:")[2].splitlines() if f"tablic {name}" in line]
    assert examples
    for example in examples:
        parser = Parser()
        import_module(f"tablic.cli.commands.{name}").add_arguments(parser)
        words = shlex.split(
            example.partition(f"tablic {name}")[2].partition(" < ")[0].partition(" > ")[0], comments=True
        )
        assert isinstance(parser.parse_args(words), argparse.Namespace)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["bets"], "did you mean best?"),
        (["best", "--hnad", "KS"], "did you mean --hand?"),
        (["best", "--hand"], "--hand"),
        (["best", "--hand", "KS", "9D", "--table", "AH"], "quotes"),
        (["best", "--hand", "KS", "9D", "4C", "--table", "AH"], "quotes"),
        (["best", "no-such-file.csv"], "no-such-file.csv: No such file"),
        (["best", *POSITION, "--time", "-1"], "time must be"),
        (["best", *POSITION, "--time", "nan"], "time must be"),
        (["best", *POSITION, "--nodes", "1.5"], "nodes must be"),
        (["best", *POSITION, "--threads", "1025"], "1 to 1,024"),
        (["best", *POSITION, "--hash-mb", "4097"], "1 to 4,096"),
        (["best", *POSITION, "--search", "magic"], "minimax"),
        (["best", *POSITION, "--weights", __file__], "weights"),
        (["engine", "--players", "5"], "players"),
        (["engine", "--rules", "poker"], "poker"),
        (["engine", "--show-bottom", "--reshuffle"], "show_bottom"),
        (["best"], "--hand and --table"),
    ],
)
def test_bad_input_gets_one_line(words, cause):
    assert cause in tablic_command(*words).refusal()


@pytest.mark.parametrize("place", [["best", "--table", "AH", "--hand"], ["best"], ["captures", "9S"], []])
def test_user_text_stays_text(place):
    message = tablic_command(*place, "[bold]\x1b[2J\n\u202e\udcff", terminal=True).err
    assert message.endswith("\n")
    assert message[:-1].isprintable()


@pytest.mark.parametrize(
    ("words", "overrides"),
    [
        ("--must-capture", {"must_capture": True}),
        ("--must-capture file.csv", {"must_capture": True}),
        ("--must_capture=true", {"must_capture": True}),
        ("--multiple-groups no", {"multiple_groups": False}),
        ("--no-multiple-groups file.csv", {"multiple_groups": False}),
        ("--clearing-bonus sum --players 4", {"clearing_bonus": "sum", "players": 4}),
        ("--leftovers last-capture --jack_value 0", {"leftovers": "last_capture", "jack_value": 0}),
    ],
)
def test_rule_flags(words, overrides):
    parser = Parser()
    parser.add_argument("file", nargs="?")
    options.add_rule_options(parser)
    args = parser.parse_args(words.split())
    assert options.rules_from(args) == tablic.Rules.preset("tablic", **overrides)
    assert args.file == ("file.csv" if "file.csv" in words else None)


@pytest.mark.parametrize(
    "text",
    ["20000", " 20000 ", "20 000", "20\xa0000", "20'000", "2e4", "2,00E+04", "20000.0", "20,000.00", "20.000,00"],
)
def test_whole_numbers(text):
    assert read_whole("nodes", text, 1, 10**9) == 20000


@pytest.mark.parametrize("text", ["20.000", "20,000", "1.5", "-1", "", "nan", "1e999", "1.23457E+18", "9" * 5000, "٢"])
def test_doubtful_whole_numbers_are_refused(text):
    with pytest.raises(ArgumentError, match="seed"):
        read_whole("seed", text, 0, 2**64 - 1)


def test_seconds():
    assert [read_seconds("time", text) for text in ("0.5", "0,5", ".5", "5E-01", "0,500")] == [0.5] * 5
    with pytest.raises(ArgumentError, match="write 1 or 1000"):
        read_seconds("time", "1,000")


def test_cards_have_suits_and_colour_only_on_a_terminal():
    words = ["captures", "9D", "9S"]
    assert "\x1b[1;31m9♦" in tablic_command(*words, terminal=True).out
    for plain, card in (
        (tablic_command(*words), "9D"),
        (tablic_command(*words, terminal=True, NO_COLOR="1"), "9♦"),
        (tablic_command(*words, terminal=True, NO_COLOR="1", encoding="cp1252"), "9D"),
    ):
        assert plain.out.startswith(f"{card} can capture")
        assert "\x1b" not in plain.out


def test_output_survives_an_ascii_console():
    assert "card game Tablic." in tablic_command("--help", encoding="ascii").out
    assert "+/-" in tablic_command("best", *POSITION, "--nodes", 20000, "--seed", 0, encoding="ascii").out
    assert "'KS'" in tablic_command("best", *POSITION, "--rules", "K♠", encoding="ascii").refusal()


@pytest.mark.parametrize("words", [["engine"], ["best", *POSITION, *REPEATABLE, "--json"]])
def test_commands_for_programs_do_not_load_rich(words):
    code = "import io, sys; from tablic.cli.main import main; sys.stdin = io.TextIOWrapper(io.BytesIO()); "
    code += "print(main(sys.argv[1:]), 'rich' in sys.modules)"
    assert run_python(code, *words).splitlines()[-1] == "0 False"


@pytest.mark.parametrize("words", [["engine"], ["best", "--json"], ["best"]])
def test_a_closed_pipe_ends_a_stream_quietly(words):
    with child(*words, *REPEATABLE) as process:
        process.stdout.close()
        process.stdin.write(b'{"hand": "KS", "table": "AH"}\n')
        assert process.wait(HANG_SECONDS) == (0 if words == ["engine"] else 141)
        assert process.stderr.read() == b""


@posix_only
@pytest.mark.parametrize("words", [["engine"], ["best", "--json"]])
@pytest.mark.parametrize("searching", [False, True])
def test_ctrl_c_ends_a_stream_quietly(words, searching):
    with child(*words) as process:
        request = {"hand": HAND, "table": TABLE}
        endless = b'{"hand": "KS 9D", "table": "AH", "time": 1000}\n' if searching else b""
        assert "best" in ask(process, request | {"nodes": 10}, then=endless)
        process.send_signal(signal.SIGINT)
        assert process.wait(HANG_SECONDS) == 130
        assert process.stderr.read() == b""
