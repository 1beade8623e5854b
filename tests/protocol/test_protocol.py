"""`tablic engine` and its protocol."""

import json

import pytest
from hypothesis import given

import tablic
from cli_support import (
    HAND,
    HANG_SECONDS,
    REPEATABLE,
    TABLE,
    ask,
    child,
    json_values,
    reply_to,
    summary,
    summary_of,
    tablic_command,
)
from support import PRESET_RULES, laid_out_deal, random_deal, rules_id, texts
from tablic.bots import LEVELS, make_bot
from tablic.protocol.json_lines import MAX_LINE
from tablic.protocol.request import KEYWORDS

POSITION = {"hand": HAND, "table": TABLE}


def test_hello():
    commands = [
        "hello",
        "stop",
        "best",
        "analyse",
        "explain",
        "moves",
        "check",
        "start",
        "play",
        "view",
        "score",
        "record",
        "review",
        "follow",
        "rules",
        "choices",
        "cards",
        "open",
        "replay",
        "judge",
    ]
    hello = {"name": "tablic", "version": tablic.__version__, "protocol": 1, "commands": commands}
    assert reply_to({"command": "hello"}) == reply_to({"command": "hello", "protocol": 1}) == hello
    assert "speaks protocol 1" in reply_to({"command": "hello", "protocol": 2})["error"]


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_each_form_of_a_position_gets_the_library_s_answers(rules):
    position = random_deal(rules, seed=5, plies=14).view()
    analysis = tablic.analyse(position, nodes=300, seed=0)
    for form in (position.to_dict(), {"position": position.to_dict()}, {"position": str(position)}):
        assert reply_to(form) == {"best": str(tablic.best_move(position, nodes=300, seed=0))}
        assert summary_of(reply_to(form | {"command": "analyse"})) == summary(analysis)
        assert reply_to(form | {"command": "moves"}) == {"moves": texts(position.legal_moves()), "complete": True}


def test_the_line_and_the_beliefs_can_be_left_out():
    full = reply_to(POSITION | {"command": "analyse"})
    short = reply_to(POSITION | {"command": "analyse", "line": False, "beliefs": False})
    assert full.keys() - short.keys() == {"line", "beliefs"}
    assert full["line"][0] == full["best"] == short["best"]
    assert list(full["beliefs"]["1"]) == ["A", *map(str, range(2, 11)), "J", "Q", "K"]


def test_moves_can_be_folded_and_limited():
    request = {"command": "moves", "hand": "7S", "table": "3H 4H 4S"}
    for keys, count, complete in (({"distinct": True}, 2, True), ({"limit": 2}, 2, False), ({"limit": 3}, 3, True)):
        reply = reply_to(request | keys)
        assert (len(reply["moves"]), reply["complete"]) == (count, complete)


def test_effort_is_a_key():
    position = random_deal("tablic", 0, plies=5).view()
    request = position.to_dict() | {"command": "analyse", "effort": 900, "seed": 0}
    for cap in (None, 100):  # a default limit still caps the search
        assert (
            reply_to(request, {"nodes": cap})["nodes"] == tablic.analyse(position, effort=900, nodes=cap, seed=0).nodes
        )


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_plays_as_its_bot_does_whatever_the_default_limits(level):
    for seed in range(3):
        position = random_deal("tablic", seed, plies=3).view()
        reply = reply_to(position.to_dict() | {"level": level, "seed": seed}, {"nodes": 1})
        assert reply == {"best": str(make_bot(level, seed=seed)(position))}


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({"move": "KS 6 8"}, {"move": "KS:6D+8S", "points": 1, "bonus": 0, "groups": [["6D", "8S"]]}),
        ({"move": "K A 3 6 8"}, {"points": 3, "bonus": 1, "aces_as_11": ["AH"]}),
        ({"move": "K"}, {"move": "KS", "points": 0, "groups": []}),
        ({"hand": "QS", "table": "6C 6D", "rules": "tablanette", "move": "Q 6 6"}, {"points": 25, "bonus": 24}),
        ({"hand": "9S", "table": "9D", "unseen": "-", "rules": "tablic-classic", "move": "9 9"}, {"points": 0}),
        ({"hand": "9", "table": "3 6", "move": "9H:3S+6S"}, {"points": 1}),
        ({"hand": "2C 2", "table": "2", "move": "2 2"}, {"points": 1, "bonus": 1}),
        ({"move": "QS"}, "no QS in the hand"),
        ({"move": "KS:KH"}, "KH is not on the table"),
        ({"move": "K 3 6"}, "cannot be read as groups"),
        ({"move": "K", "must_capture": True}, "it must"),
        ({"hand": "9", "table": "9D", "move": "9D"}, "no 9D in the hand"),
        ({"move": "K", "seat": 1, "turn": 0}, "turn of seat 0"),
    ],
)
def test_check_gives_a_moves_points_or_the_reason_against_it(keys, verdict):
    reply = reply_to(POSITION | {"command": "check"} | keys)
    assert reply["legal"] == isinstance(verdict, dict)
    assert verdict.items() <= reply.items() if reply["legal"] else verdict in reply["reason"]


def test_the_details_of_moves_are_those_of_check():
    reply = reply_to(POSITION | {"command": "moves", "details": True})
    checks = [reply_to(POSITION | {"command": "check", "move": move}) for move in reply["moves"]]
    assert [{"legal": True} | details for details in reply["details"]] == checks


def test_a_huge_table():
    request = laid_out_deal("tablic", seed=1, table_size=42).view().to_dict()
    assert "best" in reply_to(request)
    assert reply_to(request | {"command": "moves"})["kind"] == "too_many_moves"
    assert reply_to(request | {"command": "moves", "details": True})["kind"] == "too_many_moves"
    assert len(reply_to(request | {"command": "moves", "limit": 50})["moves"]) == 50


@pytest.mark.parametrize("identifier", [7, -1.5, 2**80, "ž\n\ud800", "", None])
def test_the_id_is_echoed_in_answers_and_errors(identifier):
    assert reply_to(POSITION | {"id": identifier})["id"] == identifier
    assert reply_to({"id": identifier, "command": "dance"})["id"] == identifier


def test_null_is_not_given_and_whole_floats_are_whole():
    assert reply_to(POSITION | {"command": None, "seat": None, "time": None, "nodes": 300.0}) == reply_to(POSITION)


BAD_REQUESTS = [
    ("hello", "format", "column 1"),
    ("[]", "format", "object"),
    (b'{"hand": "\xff"}', "format", "UTF-8"),
    ('{"hand": "KS", "hand": "9S"}', "format", "twice"),
    ('{"id": NaN}', "format", "id"),
    ('{"hand": ' + "[" * 10000, "format", "nested"),
    (" " * MAX_LINE + "{}", "format", "longer"),
    ({}, "position", "hand"),
    ({"hand": "KS ZZ", "table": ""}, "notation", "ZZ"),
    ({"hand": "10K", "table": ""}, "ambiguous", "10K"),
    ({"hand": "KS", "table": "KS"}, "position", "KS"),
    (POSITION | {"players": 7}, "rules", "players"),
    (POSITION | {"unsen": "9C"}, "argument", "did you mean unseen?"),
    (POSITION | {"time": -1}, "argument", "time"),
    (POSITION | {"time": float("nan")}, "argument", "time"),
    (POSITION | {"nodes": "100"}, "argument", "nodes"),
    (POSITION | {"nodes": True}, "argument", "nodes"),
    (POSITION | {"threads": 1025}, "argument", "threads"),
    (POSITION | {"command": ["best"]}, "argument", "command"),
    (POSITION | {"command": "moves", "distinct": "no"}, "argument", "distinct"),
    (POSITION | {"level": "run:true"}, "argument", "level must be one of"),
    (POSITION | {"level": "casual", "nodes": 0}, "argument", "nodes"),
    (POSITION | {"command": "check"}, "argument", "move is missing"),
    (POSITION | {"command": "check", "move": "ZZ"}, "notation", "ZZ"),
    ({"command": "check", "hand": "2C 2H", "table": "", "move": "2"}, "ambiguous", "which 2"),
    ({"position": 5}, "argument", "position"),
    ({"position": POSITION | {"colour": 1}}, "position", "colour"),
]


@pytest.mark.parametrize(("line", "kind", "cause"), BAD_REQUESTS, ids=range(len(BAD_REQUESTS)))
def test_a_bad_request_names_its_cause(line, kind, cause):
    reply = reply_to(line)
    assert reply.keys() - {"fields", "reason"} == {"error", "kind"}
    assert cause in reply["error"]
    assert reply["kind"] == kind


def test_brackets_in_strings_are_not_nesting():
    assert reply_to(POSITION | {"id": '\\"[{' * 100}).keys() == {"id", "best"}


@pytest.mark.parametrize("key", sorted(KEYWORDS - {"nodes"}))
@given(value=json_values)
def test_no_value_causes_an_internal_error(key, value):
    reply = reply_to(POSITION | {"nodes": 1, key: value})
    assert "best" in reply or reply["kind"] != "internal"


def test_every_line_gets_one_reply_in_order():
    good = json.dumps(POSITION | {"id": 1}).encode()
    lines = [b"\xef\xbb\xbf" + good + b"\r", b"", b"  ", b"\0\xff", b"x" * (3 * MAX_LINE), good.ljust(MAX_LINE), good]
    outcome = tablic_command("engine", *REPEATABLE, stdin=b"\n".join(lines))
    assert (outcome.status, outcome.err) == (0, "")
    assert ["best" in reply for reply in outcome.objects] == [True, False, False, True, True]


def test_flags_are_defaults():
    request = {"command": "moves", "hand": "JS", "table": "2D 5H"}
    lines = "\n".join(json.dumps(request | more) for more in ({}, {"rules": "tablic"}))
    replies = tablic_command("engine", "--rules", "tablanette", "--must-capture", stdin=lines.encode()).objects
    assert [reply["moves"] for reply in replies] == [["JS:2D+5H"], ["JS"]]


def test_explain_gives_the_facts_of_the_library():
    analysis = tablic.analyse(tablic.Position(**POSITION), nodes=300, seed=0)
    for keys, why in [({}, analysis.explain()), ({"move": "9 3 6"}, analysis.explain("9D:3C+6D"))]:
        reply = reply_to(POSITION | {"command": "explain", **keys})
        assert reply == why.to_dict() | {"text": str(why)}
        assert reply_to(POSITION | {"command": "analyse", "explain": keys.get("move", True)})["explain"] == reply
    plain, detailed = (reply_to(POSITION | {"command": "analyse", "details": wanted}) for wanted in (False, True))
    assert plain | {"elapsed": 0} == analysis.to_dict() | {"elapsed": 0}
    assert [move["points"] for move in detailed["moves"]] == [analysis.explain(m.move).points for m in analysis.moves]


@pytest.mark.parametrize(
    ("moves", "beliefs"),
    [
        (["KS", "9D:3C+6D"], {"1": {"K": 1, "7": 0.5}}),
        ("KS 9D:3C+6D", '{"1": {"K": 1, "7": 0.5}}'),
        ("K, 9 3 6,", "1: K = 1, 7=0,5;"),
    ],
)
def test_moves_and_beliefs_steer_as_keys_flags_and_columns(moves, beliefs):
    steering = {"moves": ["KS", "9D:3C+6D"], "beliefs": {1: {"K": 1, "7": 0.5}}}
    expected = tablic.analyse(tablic.Position(**POSITION), nodes=300, seed=0, **steering).to_dict()
    keys = POSITION | {"moves": moves, "beliefs": beliefs}
    replies = [reply_to(keys | {"command": "analyse"})]
    if isinstance(moves, str):
        replies += tablic_command("best", "--json", *REPEATABLE, *(f"--{key}={keys[key]}" for key in keys)).objects
        sheet = "\n".join("\t".join(cells) for cells in (keys, keys.values()))
        replies += tablic_command("best", "--json", *REPEATABLE, "--use-column=moves", stdin=sheet.encode()).objects
    found = [(reply["moves"], reply["beliefs"]) for reply in replies]
    assert found == [(expected["moves"], expected["beliefs"])] * (3 if isinstance(moves, str) else 1)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"beliefs": "K=1"}, "write a seat"),
        ({"beliefs": "1: K=1 K=0"}, "twice"),
        ({"moves": "QH"}, "QH"),
        ({"moves": "KS", "level": "club"}, "takes no moves"),
    ],
)
def test_bad_steering_names_its_cause(keys, cause):
    assert cause in reply_to(POSITION | keys)["error"]


def test_stop_cuts_short_all_before_it_and_nothing_after():
    record = "tablic record 1\ntable: A 3 6 8\nhand 1: K 9 4 2C 7 5\n9"
    endless = [POSITION | {"time": 1e5}, POSITION | {"level": "master", "nodes": 10**14}]
    endless += [{"command": "review", "record": record, "nodes": 10**11}]
    later = POSITION | {"command": "analyse", "nodes": 100_000, "seed": 0}
    with child("engine") as process:
        lines = [*endless[1:], {"command": "stop", "id": 1}, later]
        assert "best" in ask(process, endless[0], "".join(json.dumps(line) + "\n" for line in lines).encode())
        level, review, stop, last = (json.loads(process.stdout.readline()) for _ in lines)
        assert ("best" in level, review["kind"], stop) == (True, "stopped", {"id": 1})
        assert last["moves"] == reply_to(later)["moves"]
        assert ask(process, {"command": "stop"}) == {}
        process.stdin.close()
        assert (process.wait(HANG_SECONDS), process.stderr.read()) == (0, b"")


def test_a_client_plays_a_whole_deal_over_pipes():
    deal = tablic.Deal.new(seed=1)
    with child("engine", *REPEATABLE) as process:
        while not deal.is_over:
            deal.play(ask(process, deal.view().to_dict())["best"])
        process.stdin.close()
        assert process.wait(HANG_SECONDS) == 0
        assert process.stderr.read() == b""
