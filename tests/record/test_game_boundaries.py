"""Where one game of a file ends and the next starts: no line is dropped or played on a guess."""

import itertools

import pytest

import tablic
from cli_support import tablic_command
from support import random_deal
from tablic import Record
from tablic.record import parse_records
from tablic.record.splitting import read_games

OPEN = "tablic record 1\ntable: A 3 6 8\nK 6 8\n4 A 3\n"
NEXT = "tablic record 1\ntable: 2 4 5 9\n"
WHOLE = str(Record.from_deal(random_deal("tablic", 1, 48)))
UNCOUNTED = WHOLE.rpartition("\npoints")[0]

SLIPS = ["10 kro", "10kro", "9X", "dma pik", "krlj", "K 6 8 oops", "Ana: K 6 8", "Bora 5H", "then he led 10 karo", "12"]
EITHER = ["2", "Dama", "K", "Queen of spades", "2.", "2. partija", "3. 10.", "W"]
TITLES = ["25. 12. 2026.", "5. 3. 2026.", "5. 3. 26.", "2026-12-25", "Game 2", "Partija sa Anom", "Played as guests"]


def read(text):
    errors = []
    return parse_records(text, errors.append), [str(error) for error in errors]


def test_mistyped_moves_are_not_taken_for_a_title():
    outcome = tablic_command("review", "-", "--nodes", 10, stdin=f"{OPEN}\n10 kro\n5 kro\n\n{NEXT}".encode())
    assert outcome.status == 2
    assert "line 6: '10 kro' could belong to the game above" in outcome.err
    assert "Game 2" in outcome.out


@pytest.mark.parametrize("line", [*SLIPS, *EITHER, "pionts: 14 11"])
@pytest.mark.parametrize("layout", ["\n{}\n", "\n{}\n\n", "\n{}\nFriday\n"])
def test_a_line_that_could_be_a_move_or_a_title_is_named(line, layout):
    records, [error] = read(OPEN + layout.format(line) + NEXT)
    assert error.startswith(f"line 6: {line!r} could belong")
    assert records == [Record.parse(NEXT)]


@pytest.mark.parametrize("title", TITLES)
def test_a_plain_title_spoils_no_game(title):
    assert parse_records(f"{OPEN}\n{title}\n{NEXT}") == parse_records(OPEN + NEXT)


@pytest.mark.parametrize("title", [*EITHER, *TITLES])
@pytest.mark.parametrize("above", ["", WHOLE, UNCOUNTED], ids=["nothing", "counted", "played out"])
def test_where_no_move_can_come_anything_is_a_title(above, title):
    assert parse_records(f"{above}\n{title}\n{NEXT}") == parse_records(above + NEXT)


@pytest.mark.parametrize(("move", "after"), [("3. 2", NEXT), ("10 karo", NEXT), ("2", ""), ("Dama", "5H\n" + NEXT)])
def test_an_empty_line_before_a_move_changes_nothing(move, after):
    assert parse_records(f"{OPEN}\n{move}\n\n{after}") == parse_records(f"{OPEN}{move}\n{after}")


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize(
    "first",
    [
        "tablic record 1\nrules: tablanette\nnote: not played",
        "tablic record 1\nrules: tablanette\nnote: not played.",
        "tablic record 1\nplayer 1: Ana",
        OPEN.rstrip(),
        OPEN + "5H ",
        OPEN + "# the end",
        WHOLE.rstrip(),
        UNCOUNTED.rstrip(),
    ],
    ids=lambda text: text[-12:],
)
def test_files_joined_without_a_line_break_hold_two_games(first, start):
    assert parse_records(first + start + NEXT) == [Record.parse(first), Record.parse(NEXT)]


def test_a_note_that_ends_like_a_first_line_is_text_or_is_named():
    heading = "tablic record 1\nrules: tablanette\nnote: not played "
    assert read(heading + NEXT)[1][0].startswith("line 3: the `tablic record 1` at its end could be text")
    assert (
        Record.parse(f"{heading}tablic record 1\ndeal 1\ntable: 2 4 5 9").notes["text"].startswith("not played tablic")
    )
    record = Record.from_deal(random_deal("tablic", 1, 3), ["tablic record 1", "Atablic record 1 # 2"])
    assert Record.parse(str(record)) == record


@pytest.mark.parametrize("typed", ["tablic recrod 1", "tablic record", "tablc record 1", "Tablic rekord l", "record 1"])
@pytest.mark.parametrize("between", ["", "\n", "\nGame 2\n"])
def test_a_mistyped_first_line_spoils_only_its_own_game(typed, between):
    records, [error] = read(OPEN + between + NEXT.replace("tablic record 1", typed) + NEXT)
    assert records == parse_records(OPEN + NEXT)
    assert error == f"line {5 + between.count(chr(10))}: a record starts with `tablic record 1`, not {typed!r}"


def test_a_title_may_look_like_a_first_line():
    assert parse_records(f"Tablić records\n{OPEN}\nTablic record\nOur tablic record 2026\n{NEXT}") == parse_records(
        OPEN + NEXT
    )


def test_a_move_may_carry_a_mark():
    assert Record.parse(OPEN.replace("K 6 8", "K 6 8?!").replace("4 A 3", "2. 4:A+3 !!")) == Record.parse(OPEN)


@pytest.mark.parametrize(
    ("repeated", "message"),
    [(["deal", "table: A 3 6 8"], "line 4: deal 1 is not over"), (["note: more"], "limit of 200,000 lines")],
)
def test_an_endless_game_is_refused(repeated, message):
    error = next(read_games(itertools.chain(["tablic record 1"], itertools.cycle(repeated))))
    assert isinstance(error, tablic.FormatError)
    assert message in str(error)
