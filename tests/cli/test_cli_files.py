"""`tablic best FILE`."""

import csv
import io
import itertools
import json
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablic
from cli_support import HAND, HANG_SECONDS, REPEATABLE, TABLE, ask, child, summary, summary_of, tablic_command
from release import FORMATS
from support import random_deal
from tablic._rows.ordered_map import map_in_order
from tablic._text import read_lines
from tablic.cli.position_files.rows import read_rows
from tablic.protocol.json_lines import MAX_LINE

POSITIONS = [
    tablic.Position(hand=HAND, table=TABLE),
    tablic.Position(hand="JH 10D", table="2S 8C", rules="tablanette"),
    tablic.Position(hand="QS 3D", table=""),
]
CLEAN = f"hand,table,rules\n{HAND},{TABLE},\nžandar herc 10D,2S 8C,tablanette\nQS 3D,,\n"
JSON_LINES = "".join(position.to_json() + "\n" for position in POSITIONS)
SPREADSHEETS = {
    "clean": CLEAN.encode(),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "separator hint": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1250": CLEAN.encode("cp1250"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "no last line end": CLEAN.rstrip().encode(),
    "empty rows": ("\n,,\n" + CLEAN.replace("\n", "\n\n, ,\n")).encode(),
    "title": ('Table,,\n"Hands, from the club; 2024\n\n' + CLEAN).encode(),
    "repeated header": CLEAN.replace("\nQS", "\n\ufeffhand,table,rules\nQS").encode(),
    "comments": CLEAN.replace("\nQS", "\n# second evening,,\nQS").encode(),
    "comments with commas": CLEAN.replace("\nQS", '\n# note: checked, twice\n// a "quote, b\nQS').encode(),
    "rows commented out": CLEAN.replace("\nQS", "\n# old,KS 4C,AH\n#KS 4C,AH,\n#4C,AH\n# table,hand\nQS").encode(),
    "header as a comment": ("# " + CLEAN).replace("\nQS 3D,", "\n# table,hand\n,QS 3D").encode(),
    "json lines with comments": f"# exported\n{JSON_LINES}// end".encode(),
    "missing values": CLEAN.replace(",\n", ",N/A\n").encode(),
    "dropped last cells": CLEAN.replace(",\n", "\n").encode(),
    "other columns": (
        f' Note ;TABLE;;Rules; Hand\n"two\nlines";{TABLE};1;;KS,9D,4C,2C,7H,5S\n'
        'x;"2♠; 8♣" ;2;Tablanette;JH TD\n;;3;;QS 3D;;\n'
    ).encode(),
    "whole positions": "\n".join(["position", *map(str, POSITIONS)]).encode(),
    "json lines": JSON_LINES.encode(),
    "json lines from windows": ("\n" + JSON_LINES).replace("\n", "\r\n").encode("utf-16"),
    "json lines with other keys": JSON_LINES.replace('"hand"', '"note": {"a": [1]}, "seat": null, "Hand"').encode(),
}


def answer(data, *words, **settings):
    return tablic_command(
        "best", "-", *REPEATABLE, *words, stdin=data if isinstance(data, bytes) else data.encode(), **settings
    )


def expected(positions):
    return [summary(tablic.analyse(position, nodes=300, seed=0)) for position in positions]


@pytest.mark.parametrize("form", SPREADSHEETS)
def test_every_form_gives_the_same_answers(form, tmp_path):
    path = tmp_path / "positions.txt"
    path.write_bytes(SPREADSHEETS[form])
    outcome = tablic_command("best", path, "--json", *REPEATABLE)
    assert (outcome.status, outcome.err) == (0, "")
    assert [summary_of(reply) for reply in outcome.objects] == expected(POSITIONS)


@pytest.mark.parametrize("jobs", [1, 5])
def test_answers_keep_their_order_and_ids(jobs):
    positions = [random_deal("tablic", seed, plies=seed).view() for seed in range(45)]
    lines = [json.dumps(position.to_dict() | {"id": index}) for index, position in enumerate(positions)]
    replies = answer("\n".join(lines), "--json", "--jobs", jobs).objects
    assert [(reply["id"], reply["input_line"]) for reply in replies] == [(index, index + 1) for index in range(45)]
    assert [summary_of(reply) for reply in replies] == expected(positions)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("KS ZZ,AH", "ZZ"),
        ("KS,9D,4C,AH", "more cells"),
        ("KS 9D", "ends before its table"),
        ('"KS 9D,AH', "quote"),
        (",AH", "hand"),
        ("KS,AH,nan", "time"),
        ("KS,AH,-1", "time"),
        pytest.param("KS," + "x" * MAX_LINE * 3, "longer than 65,536", id="long"),
    ],
)
def test_a_bad_row_is_reported_and_the_others_answered(row, cause):
    outcome = answer(f'Title\nhand,table,time\n\n9S,AH\n{row}\n8S,AH\n"7S",AH\n', "--json", "--use-column", "time")
    assert outcome.status == 2
    assert [reply["input_line"] for reply in outcome.objects] == [4, 6, 7]
    [message] = outcome.err.splitlines()
    assert "line 5" in message
    assert cause in message


@pytest.mark.parametrize("line", ["oops", '{"hand": "KS"', '{"hand": "KS", "HAND": "9S", "table": ""}', '{"a":' * 5000])
def test_a_bad_first_json_line_does_not_hide_the_rest(line):
    outcome = answer(f"{line}\n{JSON_LINES}", "--json")
    assert (outcome.status, len(outcome.objects)) == (2, 3)
    assert re.fullmatch(r"tablic: error: standard input, line 1: .*\n", outcome.err)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"ruka,talon\nKS,AH\n", '"hand" and "table"'),
        (b"hand,table,Hand\nKS,AH,9S\n", "two columns named hand"),
        (b'[{"hand": "KS", "table": "AH"}]', "each line"),
        pytest.param((FORMATS / "pickles-1.zip").read_bytes(), "workbook", id="zip"),
        pytest.param(bytes(1000), "no header", id="zeros"),
    ],
)
def test_a_file_with_no_rows_to_read_is_refused(data, cause):
    assert cause in answer(data).refusal()


def test_an_id_that_starts_like_a_comment_is_not_dropped():
    outcome = answer('id,hand,table\n# old,KS 4C,AH\n#3,9S,AH\n"#4",9S,AH\n#N/A,9S,AH\n#5 was fun,,\n', "--json")
    assert [reply["input_line"] for reply in outcome.objects] == [4, 5]
    assert re.fullmatch("tablic: error: standard input, line 3: this could be a row or a comment.*\n", outcome.err)


@pytest.mark.parametrize("failing", ["threading.Thread.start", "tablic._rows.searcher.read_request"])
def test_running_out_of_memory_is_one_line(failing, monkeypatch):
    def fail(*arguments):
        raise RuntimeError("can't start new thread") if "Thread" in failing else MemoryError

    monkeypatch.setattr(failing, fail)
    assert answer(CLEAN, "--jobs", 1024).refusal().startswith("out of memory; fewer --jobs")


def test_an_empty_file_and_a_likely_typo_get_warnings():
    assert answer("hand,table\n") == (0, "", "tablic: warning: standard input holds no positions\n")
    outcome = answer("hand,table,unsen,comment\nKS,AH,9D,x\nKS,AH,9D,x\n")
    assert outcome.err == "tablic: warning: standard input: 'unsen' is ignored; did you mean unseen?\n"


def test_flags_are_defaults_for_rows():
    rows = "hand;rules;Must Capture;depth\nJS;;;\nJS;tablic;;\nJS;;no;1,0\n"
    flags = ["--table", "2D 5H", "--rules", "tablanette", "--must-capture", "--use-column", "depth"]
    replies = answer(rows, *flags, "--json").objects
    assert [{move for move, _ in summary_of(reply)} for reply in replies] == [{"JS:2D+5H"}, {"JS"}, {"JS", "JS:2D+5H"}]
    assert replies[2]["depth"] == 1


def test_flags_are_defaults_for_whole_positions():
    rows = "position\nhand=JS table=2D 5H\nhand=JS table=2D 5H rules=tablic\n"
    replies = answer(rows, "--rules", "tablanette", "--must-capture", "--json").objects
    assert [reply["best"] for reply in replies] == ["JS:2D+5H", "JS"]


def test_numbers_as_spreadsheets_write_them():
    [row] = read_rows(["hand;table;seat;players;nodes;time", "KS;;1,0;4E+00;20 000;0,5"], used=["time"])
    assert row.fields == {"hand": "KS", "table": "", "seat": 1, "players": 4, "nodes": 20000, "time": 0.5}


def test_a_history_stands_in_for_the_table():
    position = random_deal("tablic", seed=1, plies=5).view()
    fields = position.to_dict()
    blanks = ["hand,table,history\n{hand}," + blank + ",{history}" for blank in ("", "NA", "N/A", "null")]
    for rows in ("hand,history\n{hand},{history}", *blanks, '{{"hand":"{hand}","table":"NA","history":"{history}"}}'):
        assert [summary_of(reply) for reply in answer(rows.format(**fields), "--json").objects] == expected([position])


def test_a_table_that_is_not_given_is_no_empty_table():
    assert "table" in answer("hand,table\n9S,NA\n").refusal()
    assert answer("hand,table\n9S,NA\n", "--table", "9D", "--json").objects[0]["best"] == "9S:9D"


@pytest.mark.parametrize(
    "later",
    [
        "table,hand\nAH 8S,9S",
        "\ufeffTable;Note;HAND\nAH 8S;a,b;9S",
        '"id"\t"table"\t"hand"\nposition\tAH 8S\t9S',
        "Position\nhand=9S table=AH 8S",
        "id,hand,table\nposition,9S,AH 8S",
    ],
)
def test_a_later_header_sets_the_columns_anew(later):
    outcome = answer(f"hand,table\n9S,AH 8S\n{later}\n", "--json")
    assert (outcome.status, [reply["best"] for reply in outcome.objects]) == (0, ["9S:AH+8S"] * 2)


def test_another_encoding_can_be_named_and_a_wrong_guess_points_to_it():
    data = "id,hand,table\nПрва,9 пик,9 каро\nДруга,8S,8D\n".encode("cp1251")
    outcome = answer(data, "--json", "--encoding", "windows-1251")
    assert [(reply["id"], reply["best"]) for reply in outcome.objects] == [("Прва", "9S:9D"), ("Друга", "8S:8D")]
    assert outcome.err == ""
    error, warning = answer(data).err.splitlines()
    assert re.match("tablic: error: .*line 2.*--encoding", error)
    assert re.match("tablic: warning: .*--encoding", warning)
    for name in ("klingon", "hex", "\0"):
        assert "no --encoding" in answer(data, "--encoding", name).refusal()
    assert "UTF-16" in answer(data, "--encoding", "utf-16").refusal().upper()


@pytest.mark.parametrize("name", ["a, -b", "a,=b", "a | +b", "a; -b", "10\xa0000", "x-1", "-1e5", "+3", "👩\u200d🔬"])
def test_an_id_that_is_no_formula_stays_as_it_is(name):
    outcome = answer(json.dumps({"id": name, "hand": "9S", "table": "9D"}), "--csv")
    assert [row["id"] for row in csv.DictReader(io.StringIO(outcome.out))] == [name]


def test_words_and_csv():
    rows = "id,hand,table,unseen,captured,points\nfinal,9S,AH 8S,10D,24 24,10 9\n"
    assert answer(rows).out == (
        "line 2 (final): Take AH + 8S with 9S: 3 cards, 1 point, and 1 more for clearing the table. "
        "Value +4.00 (exact)\n"
    )
    assert answer(rows, "--csv").out.splitlines() == [
        "input_line,id,best,value,stderr,exact,win_chance,guessed",
        "2,final,9S:AH+8S,4.00,0.00,true,,",
    ]


@pytest.mark.parametrize("form", [["--csv"], []])
@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1", "a\n=1", "a;=1", 'a,"=1', "\x1b[2J"])
def test_no_formula_or_escape_is_written(name, form):
    outcome = answer(json.dumps({"id": name, "hand": "9S", "table": "9D"}), *form)
    assert outcome.status == 0
    assert "\x1b" not in outcome.out
    for delimiter in ",;\t":
        cells = itertools.chain.from_iterable(csv.reader(io.StringIO(outcome.out), delimiter=delimiter))
        assert not [cell for cell in cells if re.match(r"\s*([=+@]|-[^0-9])", cell)]


def test_progress_shows_only_on_a_terminal(tmp_path):
    path = tmp_path / "positions.csv"
    path.write_text(CLEAN, encoding="utf-8")
    assert "3 positions" in tablic_command("best", path, *REPEATABLE, terminal=True).err
    assert tablic_command("best", path, *REPEATABLE).err == ""


def test_a_row_is_answered_before_the_input_ends():
    with child("best", "--json", *REPEATABLE) as process:
        assert [ask(process, {"id": index, "hand": HAND, "table": TABLE})["id"] for index in range(3)] == [0, 1, 2]
        process.stdin.close()
        assert process.wait(HANG_SECONDS) == 0


def test_the_map_works_in_parallel_and_reads_only_a_little_ahead():
    all_at_work = threading.Barrier(4, timeout=HANG_SECONDS)
    numbers = itertools.count()

    def double(number):
        if number < 4:
            all_at_work.wait()
        return 2 * number

    results = map_in_order(double, numbers, workers=4)
    assert list(itertools.islice(results, 1000)) == list(range(0, 2000, 2))
    results.close()
    assert next(numbers) < 1050


class Trickle(io.BytesIO):
    def readinto(self, buffer):
        return super().readinto(buffer[: 1 if self.tell() else 4])


@given(
    st.lists(st.text("ab,žш🃊", min_size=2)),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8-sig", "utf-16"]),
)
def test_lines_do_not_depend_on_how_the_bytes_arrive(lines, end, encoding):
    data = end.join(["first", *lines]).encode(encoding)
    assert list(read_lines(Trickle(data), 1000)) == ["first", *lines]


@given(
    st.lists(
        st.sampled_from(["KS", "10♦", "2♣️", "🃊", "žandar", "Đurđa", "Милица", "👨\u200d🔧", "treflă", "Ž"]), min_size=1
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "cp1250"]),
)
def test_text_full_of_cards_is_read_in_each_encoding(words, encoding):
    data = f"hand,table\n{' '.join(words)},AH\n".encode(encoding, "ignore")
    assert list(read_lines(io.BytesIO(data), 1000)) == data.decode(encoding).splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1250", "utf-16-le"])
@pytest.mark.parametrize("start", [65_534, 65_535, 65_536, 200_000])
def test_the_first_accent_may_come_anywhere_in_a_long_file(start, encoding):
    text = ("9S,AH 8S\n" * 30_000)[:start] + "žandar herc,8S\n"
    assert list(read_lines(io.BytesIO(text.encode(encoding)), 1000)) == text.splitlines()


def test_an_endless_line_is_refused_before_it_ends():
    class Endless(io.BytesIO):
        def readinto(self, buffer):
            return super().readinto(buffer) or io.BytesIO(b"x" * len(buffer)).readinto(buffer)

    assert "longer than" in next(read_rows(read_lines(Endless(b"hand,table\n"), MAX_LINE))).error


@pytest.mark.parametrize("name", ["Moves", "Time", "depth", "Effort", "Turn", "TARGET", "missed"])
def test_a_column_with_an_everyday_name_is_refused_until_it_is_used_or_ignored(name):
    rows, keyword = f"hand,table,{name}\nKS 9D 4C,AH 3C 6D 8S,4\n", name.lower()
    assert re.search(
        f"'{name}' is ambiguous.*--use-column {keyword}.*--ignore-column {keyword}", answer(rows).refusal()
    )
    assert answer(rows, "--ignore-column", name) == answer("hand,table\nKS 9D 4C,AH 3C 6D 8S\n")


def test_such_a_name_keeps_its_meaning_as_a_used_column_and_as_a_json_key():
    assert "Lay 4C" in answer("hand,table,Moves\nKS 9D 4C,AH 3C 6D 8S,4\n", "--use-column", "moves").out
    assert "Lay 4C" in answer('{"hand": "KS 9D 4C", "table": "AH 3C 6D 8S", "moves": "4"}\n').out


def test_answers_by_the_plain_evaluator_say_so():
    rows = "hand,table,card_points\nKS 9D,AH,yes\nKS 9D,AH,no\nKS 9D,AH,no\n"
    assert ["plain evaluator" in line for line in answer(rows).out.splitlines()] == [False, True, True]
    assert re.fullmatch("tablic: warning: .*line 3.*plain evaluator.*\n", answer(rows, "--csv").err)
