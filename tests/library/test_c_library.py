"""The installed C library: its files, and its games held against Python's."""

import ctypes as c
import os
import random
import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablic
from c_library import Move, Options, Position, RefusedError, Result, Value, mask_of, move_of, scored
from installing import ROOT, run
from support import house_rules, laid_out_deal, lively_move, random_deal, texts
from tablic import batch
from tablic.bots import LEVELS

pytestmark = pytest.mark.extras
HEADER = (ROOT / "include" / "tablic.h").read_text(encoding="utf-8")
STRICT = "-Wall", "-Wextra", "-Werror", "-pedantic"


def build(prefix, folder, compiler, source, *flags, static=False):
    """As the header says to."""
    options = ["pkg-config", "--cflags", "--libs", "tablic", *["--static"] * static]
    found = subprocess.check_output(options, env=os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    words = [word.replace("\\", "") for word in re.findall(r"(?:\\.|\S)+", found.decode())]
    place = ["-static"] if static else [f"-Wl,-rpath,{prefix / 'lib'}"]
    run(compiler, *flags, *STRICT, source, *words, *place, "-o", "program", cwd=folder)
    return folder / "program"


@pytest.mark.parametrize(
    ("compiler", "flags", "static"),
    [("cc", ["-std=c99"], False), ("cc", ["-std=c99"], True), ("c++", ["-xc++", "-std=c++11"], False)],
    ids=["shared", "static", "C++"],
)
def test_the_example_builds_and_its_bot_wins(prefix, tmp_path, compiler, flags, static):
    program = build(prefix, tmp_path, compiler, ROOT / "examples" / "bot.c", *flags, static=static)
    beginner, bot = map(int, re.findall(r"\d+", run(program, cwd=tmp_path)))
    assert beginner < bot and beginner + bot >= 22


def test_the_program_in_the_manual_runs(prefix, tmp_path):
    [source] = re.findall(r"```c\n(#include.*?)```", (ROOT / "docs" / "c.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "first.c").write_text(source)
    deal = tablic.Deal.new(tablic.Rules.preset(players=4), seed=7)
    while not deal.is_over:
        deal.play(tablic.best_move(deal.view(), effort=500, seed=0))
    assert run(build(prefix, tmp_path, "cc", "first.c"), cwd=tmp_path).split() == texts(deal.scores)


@pytest.mark.parametrize("name", ["libtablic.so", "libtablic.a"])
def test_it_needs_no_python_and_cannot_print_or_exit(prefix, name):
    needed = run("nm", "--undefined-only", *["--dynamic"] * name.endswith(".so"), name, cwd=prefix / "lib")
    assert "calloc" in needed
    assert re.findall(r"\w*(?:Py|print|puts|write|exit|abort|assert)\w*", needed) == []


def test_it_exports_the_header_and_nothing_else(prefix):
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", "libtablic.so", cwd=prefix / "lib")
    assert set(exported.split()) == set(re.findall(r"^\w.*?(tablic_\w+)\(", HEADER, re.MULTILINE))


def test_one_version(prefix, library):
    assert library.version().decode() == tablic.__version__
    assert f"Version: {tablic.__version__}\n" in (prefix / "lib/pkgconfig/tablic.pc").read_text(encoding="utf-8")
    assert f"\n## {tablic.__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


def test_the_structs_keep_their_sizes(prefix, tmp_path):
    """Callers that were compiled against an earlier header depend on these."""
    sizes = {"move": (Move, 16), "options": (Options, 128), "value": (Value, 64), "result": (Result, 136)}
    sizes["position"] = Position, 160
    checks = "".join(f"static_assert(sizeof(tablic_{name}) == {size});" for name, (_, size) in sizes.items())
    (tmp_path / "sizes.cpp").write_text(f"#include <tablic.h>\n{checks} int main() {{}}")
    build(prefix, tmp_path, "c++", "sizes.cpp", "-std=c++17")
    assert all(c.sizeof(struct) == size for struct, size in sizes.values())


def test_each_error_has_its_own_sentence(library):
    codes = re.findall(r"TABLIC_\w+", re.search(r"enum \{\n(.*?)\}", HEADER, re.DOTALL)[1])
    sentences = {library.error_text(code) for code in range(-1, len(codes) + 1)}
    assert len(sentences - {None}) == len(codes) + 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "start with a preset"),
        ("poker", "start with a preset"),
        ("tablic plyers=4", "no such rule"),
        ("tablic players", "no such rule"),
        ("tablic players=3 players=4", "twice"),
        ("tablic players=5", "value"),
        ("tablic players=", "value"),
        ("tablic target=4294967397", "value"),
        ("tablic jack_value=5", "value"),
        ("tablic leftovers=0", "value"),
        ("tablanette show_bottom=yes", "cannot go with reshuffle"),
    ],
)
def test_bad_rules_are_refused_with_the_cause(library, text, cause):
    with pytest.raises(RefusedError, match=cause):
        library.rules(text)


def test_rules_may_be_typed_loosely(library):
    assert library.rules_sides(library.rules("  Tablic_Classic, Players=3\tmust-capture=TRUE\n")) == 3


def follow(library, deal, seat):
    bottom = deal.deck[-1:] if deal.rules.show_bottom else ()
    start = mask_of(deal.deck[:4]), mask_of(deal.buried), mask_of(bottom)
    return library.new("game_follow", library.rules(deal.rules), seat, *start)


@given(house_rules(), st.integers(0, 2**64 - 1))
def test_a_dealt_game_and_a_followed_one_go_as_in_python(library, rules, seed):
    deal, rng, seat = tablic.Deal.new(rules, seed), random.Random(seed), seed % rules.players
    deck = bytes(card.index for card in deal.deck)
    dealt, followed = library.deal(rules, seed), follow(library, deal, seat)
    games = dealt, followed, library.new("game_from_deck", library.rules(rules), deck, mask_of(deal.buried))
    while not deal.is_over:
        if library.game_needs_hand(followed):
            library.call("game_receive", followed, mask_of(deal.hands[seat]))
        known = games if deal.turn == seat else games[::2]
        expected = scored(tablic.analyse(deal.view(), nodes=60, seed=0).moves[0])
        assert [scored(library.search(game, nodes=60))[1:] for game in known] == [expected[1:]] * len(known)
        assert [library.moves(game) for game in known] == [texts(deal.legal_moves())] * len(known)
        move = move_of(deal.play(lively_move(deal, rng)))
        for game in games:
            library.call("game_play", game, move)
            assert tuple(library.game_score(game, side) for side in range(rules.sides)) == deal.scores
            assert library.game_table(game) == tablic.to_mask(deal.table)
    assert all(map(library.game_is_over, games))


@given(house_rules(), st.integers(0, 10**6), st.integers(0, 47))
def test_a_followed_game_lets_another_seat_lay_what_a_tracker_does(library, rules, seed, plies):
    deal = tablic.Deal.new(rules, seed)
    seat, bottom = (plies + 1) % rules.players, {"bottom": deal.deck[-1]} if rules.show_bottom else {}
    tracker = tablic.Tracker(
        rules=rules, table=deal.table, hand=deal.hands[seat], seat=seat, buried=deal.buried, **bottom
    )
    game = follow(library, deal, seat)
    library.call("game_receive", game, mask_of(deal.hands[seat]))
    for move in random_deal(rules, seed, plies).history:
        tracker.play(deal.play(move))
        library.call("game_play", game, move_of(move))
        if tracker.needs_hand:
            tracker.receive(deal.hands[seat])
            library.call("game_receive", game, mask_of(deal.hands[seat]))
    for card in range(52):
        try:
            tracker.play(tablic.Move.from_masks(card, 0))
        except tablic.TablicError:
            assert library.game_check(game, Move(card, 0))
        else:
            assert not library.game_check(game, Move(card, 0))
            tracker.undo()


def from_position(library, rules, match_scores=None, **given):
    position = library.default_position()
    for name, value in given.items():
        value = (c.c_int32 * 3)(*value) if name in ("captured", "points") else value
        setattr(position, name, mask_of(value) if name in ("hand", "table", "played") else value)
    return library.in_match(library.new("game_from_position", library.rules(rules), c.byref(position)), match_scores)


@given(house_rules(), st.integers(0, 10**6), st.integers(0, 47), st.lists(st.booleans(), min_size=5, max_size=5))
def test_a_position_is_searched_as_in_python(library, rules, seed, plies, told):
    deal = random_deal(rules, seed, plies)
    facts = {"played": deal.view().played, "seat": deal.turn, "captured": deal.captured, "points": deal.scores}
    facts["match_scores"] = (0,) * rules.sides
    given = {"hand": deal.hands[deal.turn], "table": deal.table}
    given |= {name: value for (name, value), is_told in zip(facts.items(), told, strict=True) if is_told}
    try:
        expected = tablic.analyse(tablic.Position(rules=rules, **given), nodes=300, seed=0)
    except tablic.PositionError:
        with pytest.raises(RefusedError):
            library.search(from_position(library, rules, **given), nodes=300)
    else:
        found = library.search(from_position(library, rules, **given), nodes=300, every_move=True)
        assert list(map(scored, found.moves[: found.move_count])) == list(map(scored, expected.moves))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"table": "KS"}, "two places"),
        ({"hand": "AC 2C 3C 4C 5C 6C 7C"}, "no moment"),
        ({"seat": 2}, "no such seat"),
        ({"played": "QH QD", "captured": (4, 0)}, "captured"),
        ({"captured": (4, -1)}, "captured"),
        ({"points": (500, 0)}, "points"),
        ({"match_scores": (101, 0)}, "match is over"),
        ({"match_scores": (1, 2, 3)}, "one total for each side"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(library, given, cause):
    with pytest.raises(RefusedError, match=cause):
        from_position(library, "tablic", **{"hand": "KS 9D", "table": "AH 8S", **given})


def replayed(library, deal, game):
    for move in deal.history:
        library.call("game_play", game, move_of(move))
    return game


@pytest.mark.parametrize("plies", [30, 38, 47])
def test_solve(library, plies):
    deal = random_deal("tablic", 3, plies)
    game, expected = replayed(library, deal, library.deal("tablic", 3)), tablic.solve(deal, every_move=True)
    found = library.search(game, "solve", every_move=True)
    assert list(map(scored, found.moves[: found.move_count])) == list(map(scored, expected.moves))

    seen = {"hand": deal.hands[deal.turn], "table": deal.table, "played": deal.view().played, "points": deal.scores}
    with pytest.raises(RefusedError, match="solve needs"):
        library.search(from_position(library, "tablic", **seen), "solve")
    position = from_position(library, "tablic", captured=deal.captured, **seen)
    if plies > 36:
        assert library.search(position, "solve").value == expected.value
    else:
        with pytest.raises(RefusedError, match="solve needs"):
            library.search(position, "solve")
        with pytest.raises(RefusedError, match="nodes limit"):
            library.search(game, "solve", nodes=10)


@pytest.mark.parametrize("level", LEVELS[:5])
def test_a_level_plays_as_in_a_batch(library, level):
    deals = [random_deal("tablic", seed, 2 * seed) for seed in range(20)]
    expected = batch.best_moves([deal.view() for deal in deals], level=level, seed=0)
    games = [replayed(library, deal, library.deal("tablic", seed)) for seed, deal in enumerate(deals)]
    found = [library.search(game, level=LEVELS.index(level) + 1).move for game in games]
    assert [(move.card, move.taken) for move in found] == list(zip(expected.card, expected.taken, strict=True))


def test_a_crowded_table_is_searched_and_checked_but_not_listed(library):
    deal = laid_out_deal("tablic", 1, 40)
    game = replayed(library, deal, library.deal("tablic", 1))
    with pytest.raises(RefusedError, match="million"):
        library.moves(game)
    found = library.search(game, nodes=2000, every_move=True)
    assert found.plain and found.move_count > 1
    assert not any(library.game_check(game, each.move) for each in found.moves[: found.move_count])
