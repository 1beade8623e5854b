import itertools
import pickle
import subprocess
import sys
from unittest import mock

import pytest

import sample_bots
import tablic
from support import HELPERS, PRESET_RULES, random_deal, rules_id
from tablic import arena
from tablic.bots import LEVELS, BotError, describe_level, make_bot

POSITION = tablic.Position(hand="KS 9D 4C 2C 7H 5S", table="AH 3C 6D 8S")


def self_play(spec, rules, seed):
    deal, bot = tablic.Deal.new(rules, seed=1), make_bot(spec, seed=seed)
    while not deal.is_over:
        deal.play(bot(deal.view()))
    return deal.history


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
@pytest.mark.parametrize("spec", ["random", "greedy", *LEVELS[:-1], "master:nodes=1000"])
def test_built_in_bots_play_legally_and_repeat_with_a_seed(spec, rules):
    assert self_play(spec, rules, seed=5) == self_play(spec, rules, seed=5)


@pytest.mark.parametrize("spec", ["random", "beginner"])
def test_the_seed_changes_random_choices(spec):
    assert self_play(spec, "tablic", seed=5) != self_play(spec, "tablic", seed=6)


@pytest.mark.parametrize("level", ["club", "expert", "strong", "master"])
def test_no_level_depends_on_the_clock(level):
    options = make_bot(level).options
    assert "nodes" in options or "effort" in options
    assert "time" not in options


@pytest.mark.parametrize(("weaker", "stronger"), list(itertools.pairwise(["random", *LEVELS[:-1]])))
def test_each_level_beats_the_one_below(stronger, weaker):
    assert arena.run(stronger, weaker, decks=500, workers=1).points.low > 0


def test_expert_stays_above_club_under_rules_without_weights():
    rules = tablic.Rules.preset(card_points=False, most_cards=10)
    assert tablic.analyse(tablic.Deal.new(rules).view(), nodes=1).evaluator == "plain"
    assert arena.run("expert", "club", rules=rules, decks=60, workers=1).points.low > 0


def test_a_limit_given_to_a_level_takes_the_place_of_its_effort():
    assert make_bot("master:nodes=1000000").options == {"nodes": 1_000_000}
    assert make_bot("expert:effort=50").options == {"effort": 50}
    assert "effort" in make_bot("strong:time=1").options
    assert make_bot("expert:time=1").options == {"time": 1}
    assert make_bot("expert:nodes=2000").analyse(tablic.Deal.new(seed=0).view()).nodes > 100
    with pytest.raises(tablic.ArgumentError, match="expert does not search"):
        make_bot("expert:search=minimax")


def test_levels_are_described():
    assert len({describe_level(level) for level in LEVELS}) == len(LEVELS)
    with pytest.raises(tablic.ArgumentError, match="beginner"):
        describe_level("wizard")


def test_options_reach_the_search():
    from_text = make_bot("engine: search=expectimax, evaluator=plain, depth=1, nodes=9000", seed=1)
    from_keywords = make_bot("engine", search="expectimax", evaluator="plain", depth=1, nodes=9000, seed=1)
    assert from_text.name == from_keywords.name == "engine:search=expectimax,evaluator=plain,depth=1,nodes=9000"
    views = [random_deal("tablic", seed, 2).view() for seed in range(30)]
    moves = [from_text(view) for view in views]
    assert moves == [from_keywords(view) for view in views]
    assert moves != list(map(make_bot("engine:nodes=9000", seed=1), views))


def test_a_used_bot_pickles_with_its_random_state():
    bot = make_bot("engine:nodes=300,hash_mb=1", seed=3)
    bot(POSITION)
    twin = pickle.loads(pickle.dumps(bot))
    views = [random_deal("tablic", seed, 5).view() for seed in range(10)]
    assert list(map(twin, views)) == list(map(bot, views))


@pytest.mark.parametrize(
    "spec", [sample_bots.lay_first, "sample_bots:lay_first", f"{HELPERS / 'sample_bots.py'}:lay_first"]
)
def test_a_function_is_a_bot(spec):
    assert make_bot(spec)(POSITION) == tablic.Move("2C")


def test_short_text_means_the_real_cards():
    assert make_bot(lambda position: "K 6 8")(POSITION) == tablic.Move.parse("KS:6D+8S")


@pytest.mark.parametrize("answer", [None, 3, ["KS"], "pass", ""])
def test_an_answer_that_is_no_move_is_named(answer):
    with pytest.raises(BotError, match="not a move"):
        make_bot(lambda position: answer)(POSITION)


def test_the_engine_command_is_an_outside_program():
    view = random_deal("tablic", seed=4, plies=40).view()
    with make_bot(f'run:"{sys.executable}" -m tablic engine --nodes 1000000') as bot:
        move = bot(view)
    analysis = tablic.analyse(view, nodes=1_000_000)
    assert analysis.score(move).value == analysis.value


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("wizard", "unknown bot 'wizard'"),
        ("", "unknown bot"),
        ("my_bot.py", "file.py:function"),
        (7, "text spec or a callable"),
        ("greedy:depth=2", "takes no options"),
        ("engine:speed=2", "speed"),
        ("engine:nodes", "needs a value"),
        ("engine:nodes=1,nodes=2", "twice"),
        ("engine:nodes=-5", "nodes"),
        ("engine:nodes=lots", "nodes"),
        ("engine:time=nan", "time"),
        ("engine:depth=49", "depth"),
        ("engine:search=psychic", "psychic"),
        ("engine:hash_mb=0", "hash_mb"),
        ("run:", "needs a command"),
        ("no_such_module:choose", "no_such_module"),
        ("no_such_file.py:choose", "no_such_file"),
        ("sample_bots:absent", "has no function 'absent'"),
    ],
)
def test_a_bad_spec_is_refused(spec, message):
    with pytest.raises(tablic.TablicError, match=message):
        make_bot(spec)


@pytest.mark.parametrize("keywords", [{"seed": -1}, {"seed": 1.5}, {"timeout": 0}, {"timeout": float("inf")}])
def test_bad_keywords_are_refused(keywords):
    with pytest.raises(tablic.ArgumentError, match=next(iter(keywords))):
        make_bot("greedy", **keywords)


def test_on_windows_a_program_gets_a_process_group_of_its_own(monkeypatch):
    bot, position = make_bot("run:my-bot"), tablic.Deal.new(seed=0).view()
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    with (
        mock.patch.object(sys, "platform", "win32"),
        mock.patch.object(subprocess, "Popen", side_effect=FileNotFoundError) as start,
        pytest.raises(BotError, match="cannot start"),
    ):
        bot(position)
    assert start.call_args.kwargs["creationflags"] == 0x200
