"""Outside extensions, compiled with nothing but api.pxd."""

import importlib.util
import random
import re
import shutil
import sys
from pathlib import Path

import pytest

import tablic
from installing import ROOT, run
from support import PRESET_RULES, TESTS, laid_out_deal, lively_move, random_deal, rules_id
from tablic_core.api import Game, Searcher

pytestmark = pytest.mark.extras
BUILD_PROBE = """
from Cython.Build import cythonize
from setuptools import setup
setup(script_args=["build_ext", "--inplace"], ext_modules=cythonize("api_probe.pyx", language_level=3))
"""


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    """The functions of api.pxd. A copy of that file alone comes first on Cython's path."""
    folder = tmp_path_factory.mktemp("probe")
    (folder / "tablic_core").mkdir()
    (folder / "tablic_core" / "__init__.py").touch()
    shutil.copy(Path(tablic.get_include(), "tablic_core", "api.pxd"), folder / "tablic_core")
    shutil.copy(TESTS / "api" / "api_probe.pyx", folder)
    run(sys.executable, "-c", BUILD_PROBE, cwd=folder)
    [binary] = [*folder.glob("*.so"), *folder.glob("*.pyd")]
    spec = importlib.util.spec_from_file_location("api_probe", binary)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def facts_of(deal):
    return {name: getattr(deal, name) for name in ("turn", "ply", "is_over", "hands", "table", "scores", "captured")}


def outcome(analysis):
    return analysis.best, analysis.value, analysis.error, analysis.exact, analysis.nodes


def test_the_example_builds_against_the_installed_wheel(wheel_python, tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "cython_bot", tmp_path / "bot")
    run(wheel_python, "-m", "pip", "install", "--quiet", "Cython>=3.1,<4", "setuptools", cwd=folder)
    run(wheel_python, "setup.py", "build_ext", "--inplace", cwd=folder)
    own, engine = map(int, run(wheel_python, "-c", "import bot; print(*bot.duel(50))", cwd=folder).split())
    assert 0 < own < engine and own + engine >= 50 * 22
    steered = "import bot, tablic; deal = tablic.Deal.new(seed=1); print(bot.steered_move(deal) in deal.legal_moves())"
    assert run(wheel_python, "-c", steered, cwd=folder).strip() == "True"


def test_the_interface_needs_nothing_private():
    text = Path(tablic.get_include(), "tablic_core", "api.pxd").read_text(encoding="utf-8")
    assert re.findall(r"^\s*(?:from|cimport|include|cdef extern) \S+", text, re.MULTILINE) == ["from libc.stdint"]


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_a_game_follows_the_deal_forth_and_back(api, rules):
    deal, game, rng = tablic.Deal.new(rules, seed=9), Game(random_deal(rules, 1, 5)), random.Random(0)
    api.redeal(game, 9)
    while not deal.is_over:
        for distinct in (False, True):
            assert api.list_moves(game, distinct) == deal.legal_moves(distinct)
            assert api.count_moves(game, distinct) == len(deal.legal_moves(distinct))
        move = deal.play(lively_move(deal, rng))
        api.play(game, move.card.index, move.taken_mask)
        assert api.facts(game) == facts_of(deal)
    assert api.list_moves(game, False) == []
    twin = Game(tablic.Deal.new(rules))
    api.copy(twin, game)
    while deal.history:
        deal.undo()
        api.undo(twin)
        assert api.facts(twin) == facts_of(deal)
    assert api.facts(game)["is_over"]
    assert [api.side_of(game, seat) for seat in range(rules.players)] == [s % rules.sides for s in range(rules.players)]


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_a_search_is_that_of_the_movers_view(api, rules):
    searcher = Searcher(rules)
    for ply in range(0, 48, 5):
        deal = random_deal(rules, ply, ply)
        for start in (deal, tablic.Position(deal.hands[deal.turn], deal.table, rules).sample(seed=1)):
            expected = tablic.analyse(start.view(), nodes=2000, seed=ply)
            assert api.search(searcher, Game(start), ply, nodes=2000) == outcome(expected)
    expected = tablic.analyse(deal.view(), depth=2, seed=0, search="expectimax", evaluator="plain")
    searcher = Searcher(rules, search="expectimax", evaluator="plain")
    assert api.search(searcher, Game(deal), 0, depth=2) == outcome(expected)
    deal = random_deal(rules, 1, 5)
    expected = tablic.analyse(deal.view(), effort=2000, seed=0)
    assert api.search(Searcher(rules, effort=2000), Game(deal), 0) == outcome(expected)


@pytest.mark.parametrize("rules", [*PRESET_RULES, tablic.Rules.preset(show_bottom=True)], ids=rules_id)
def test_a_sample_depends_only_on_the_view(api, rules):
    for seed in range(12):
        deal = random_deal(rules, seed, 4 * seed)
        game, expected = Game(deal.view().sample(seed=99)), deal.view().sample(seed=seed)
        api.sample(game, game, seed)
        while not expected.is_over:
            assert api.facts(game) == facts_of(expected)
            move = expected.play(expected.legal_moves()[-1])
            api.play(game, move.card.index, move.taken_mask)


def test_bad_input_raises_and_changes_nothing(api):
    deal = tablic.Deal.new(seed=1)
    game, card = Game(deal), deal.hands[0][0].index
    other, finished = Game(tablic.Deal.new("tablanette")), Game(random_deal("tablic", 1, 48))
    for call, error, message in [
        (lambda: api.play(game, 52, 0), tablic.ArgumentError, "card must be"),
        (lambda: api.play(game, card, 1 << 52), tablic.ArgumentError, "taken must be"),
        (lambda: api.play(game, deal.hands[1][0].index, 0), tablic.IllegalMoveError, "not in the hand"),
        (lambda: api.play(finished, card, 0), tablic.IllegalMoveError, "the deal is over"),
        (lambda: api.undo(game), tablic.IllegalMoveError, "no move to undo"),
        (lambda: api.undo(None), tablic.ArgumentError, "must be a Game"),
        (lambda: api.side_of(game, 2), tablic.ArgumentError, "seat must be"),
        (lambda: api.list_moves(game, False, 3), tablic.TooManyMovesError, "but room for 3"),
        (lambda: api.count_moves(Game(laid_out_deal("tablic", 1, 40)), False), tablic.TooManyMovesError, "million"),
        (lambda: api.copy(game, other), tablic.RulesError, "same rules"),
        (lambda: api.sample(game, finished, 0), tablic.PositionError, "the deal is over"),
        (lambda: api.search(Searcher(), other, 0), tablic.RulesError, "same rules"),
        (lambda: api.search(Searcher(), finished, 0), tablic.PositionError, "the deal is over"),
        (lambda: api.search(Searcher(), game, 0, seconds=float("nan")), tablic.ArgumentError, "seconds must be"),
        (lambda: api.search(Searcher(), game, 0, nodes=-1), tablic.ArgumentError, "nodes must be"),
        (lambda: api.search(None, game, 0), tablic.ArgumentError, "needs a Searcher"),
        (lambda: Game("a deal"), tablic.ArgumentError, "must be a Deal"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert api.facts(game) == facts_of(deal)


@pytest.mark.parametrize("roles", [["evaluator"], ["opponent"], ["evaluator", "opponent"]], ids="+".join)
def test_a_judge_in_cython_steers_as_the_same_one_in_python(api, roles):
    def weigh(rows):
        return rows["lead"] + rows["points"] + rows["card_lead"] / 4 - rows["card"] / 64 + rows["seat"]

    deal, searcher = random_deal("tablic", 2, 15), Searcher()
    unsteered = api.search(searcher, Game(deal), 1, nodes=1500)
    api.set_judges(searcher, "evaluator" in roles, "opponent" in roles, failing=True)
    with pytest.raises(ZeroDivisionError):
        api.search(searcher, Game(deal), 1, nodes=1500)
    api.set_judges(searcher, "evaluator" in roles, "opponent" in roles)
    expected = outcome(tablic.analyse(deal.view(), nodes=1500, seed=1, **dict.fromkeys(roles, weigh)))
    assert api.search(searcher, Game(deal), 1, nodes=1500) == expected != unsteered
