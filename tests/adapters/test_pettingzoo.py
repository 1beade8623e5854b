"""The PettingZoo environment, against PettingZoo's own tests and against Deal."""

import copy
import pickle
import random

import numpy as np
import pytest

import tablic
from support import PRESET_RULES, rules_id

pytestmark = pytest.mark.extras
each_preset = pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
HOUSE_RULES = [
    tablic.Rules.preset("tablanette", players=3, must_capture=True),
    tablic.Rules.preset("tablic", players=4, show_bottom=True, multiple_groups=False, clearing_bonus=50),
]


def make_env(*arguments, **keywords):
    from tablic.adapters import pettingzoo  # Not at the top, so that this file is collected without the extra.

    return pettingzoo.env(*arguments, **keywords)


def started(rules="tablic", seed=0, **keywords):
    env = make_env(rules, **keywords)
    env.reset(seed=seed)
    return env


def legal_actions(env):
    return np.flatnonzero(env.observe(env.agent_selection)["action_mask"]).tolist()


def play(env, move):
    for action in env.actions_for(move):
        assert action in legal_actions(env)
        env.step(action)


def play_randomly(env, rng, plies):
    until = env.deal.ply + plies
    while env.deal.ply < until:
        env.step(rng.choice(legal_actions(env)))


def crowded(rules, table_size):
    env = started(rules)
    while len(env.deal.table) < table_size:
        play(env, tablic.Move(env.position().hand[0]))
    return env


def moves_within_reach(env):
    """The move at the end of each path through the masks."""
    assert legal_actions(env), "a dead end"
    for action in legal_actions(env):
        branch = copy.deepcopy(env.unwrapped)
        branch.step(action)
        if branch.deal.ply > env.deal.ply:
            yield branch.deal.history[-1]
        else:
            assert branch.agent_selection == env.agent_selection
            yield from moves_within_reach(branch)


# Older releases warn of any dictionary observation, although it is their own way to give a mask.
@pytest.mark.filterwarnings("error::UserWarning", "ignore:Observation space for each", "ignore:Observation is not a")
@pytest.mark.parametrize("rules", PRESET_RULES + HOUSE_RULES, ids=rules_id)
def test_pettingzoos_own_tests_pass(rules):
    from pettingzoo.test import api_test, render_test, seed_test

    api_test(make_env(rules=rules), num_cycles=200)
    seed_test(lambda: make_env(rules=rules))
    render_test(lambda render_mode=None: make_env(rules=rules, render_mode=render_mode))


@each_preset
def test_reseeding_keeps_the_rules_and_gives_that_seeds_deck(rules):
    env = make_env(rules.name, players=rules.players)
    for seed in (1, None, 2, np.int64(1)):
        env.reset(seed=seed, options={"anything": 1})
        assert env.rules == env.deal.rules == rules
        assert len(env.agents) == rules.players
        assert seed is None or env.deal.deck == tablic.Deal.new(rules, seed).deck


def test_a_seed_fixes_the_decks_of_later_resets():
    def decks(seed):
        env = started(seed=seed)
        return [(env.reset(), env.deal.deck)[1] for _ in range(3)]

    assert decks(5) == decks(5)
    assert len({*decks(5), *decks(6)}) == 6


@pytest.mark.parametrize("rules", PRESET_RULES + HOUSE_RULES, ids=rules_id)
def test_each_distinct_move_has_one_path_and_no_path_ends_early(rules):
    env, rng = started(rules), random.Random(0)
    for _ in range(8):
        play_randomly(env, rng, 5)
        reached, distinct = list(moves_within_reach(env)), env.deal.legal_moves(distinct=True)
        assert [sum(map(move.is_equivalent, reached)) for move in distinct] == [1] * len(reached)


@each_preset
def test_a_table_of_forty_cards_has_no_dead_end_and_no_capture_out_of_reach(rules):
    start, rng = crowded(rules, 40).unwrapped, random.Random(0)
    for _ in range(10):
        play_randomly(copy.deepcopy(start), rng, 1)

    deal, captures = start.deal, []
    for _ in range(3000):
        move = tablic.Move(rng.choice(deal.hands[deal.turn]), rng.sample(deal.table, rng.randint(1, 40)))
        try:
            captures.append(deal.copy().play(move))
        except tablic.IllegalMoveError:
            continue
    assert len(captures) >= 5
    for move in captures[:20]:
        env = copy.deepcopy(start)
        play(env, move)
        assert env.deal.history[-1].is_equivalent(move)


@each_preset
def test_an_agent_observes_the_same_whatever_the_hidden_cards_are(rules):
    from tablic.batch import MoveBuilder

    env, rng = started(rules), random.Random(1)
    for _ in range(9):
        play_randomly(env, rng, 5)
        for seat, agent in enumerate(env.possible_agents):
            other_deal = env.position(agent).sample(seed=seat)
            seen = env.observe(agent)
            assert env.position(agent).hand == env.deal.hands[seat]
            assert np.array_equal(seen["observation"], MoveBuilder(other_deal.view(seat)).observation())
            assert seen["action_mask"].any() == (agent == env.agent_selection)


def test_only_the_mover_sees_an_open_capture():
    env = crowded("tablic", 16)
    before = [env.observe(agent)["observation"] for agent in env.agents]
    longest = max(env.position().legal_moves(distinct=True), key=lambda move: len(env.actions_for(move)))
    first, *rest = env.actions_for(longest)
    env.step(first)
    after = [env.observe(agent)["observation"] for agent in env.agents]
    assert list(map(np.array_equal, before, after)) == [False, True]
    assert env.actions_for(longest) == rest
    with pytest.raises(tablic.IllegalMoveError, match="begun"):
        env.actions_for(tablic.Move(longest.card))


@each_preset
def test_the_engine_plays_a_deal_and_the_rewards_are_the_leads(rules):
    env, rewards = started(rules), {}
    for agent in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        assert env.observation_space(agent).contains(observation)
        if terminated:
            rewards[agent] = reward
            assert info == {"scores": env.deal.scores}
            env.step(None)
        else:
            assert reward == 0
            play(env, tablic.best_move(env.position(), depth=1, seed=0))
    scores = env.deal.scores
    for seat, agent in enumerate(env.possible_agents):
        others = [points for side, points in enumerate(scores) if side != seat % rules.sides]
        assert rewards[agent] == scores[seat % rules.sides] - max(others)


@pytest.mark.parametrize("action", [None, -1, 45, 46, 2**70, 1.0, "lay K"])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = started(render_mode="ansi")
    before = env.render()
    with pytest.raises(tablic.TablicError):
        env.step(action)
    assert (env.render(), env.agent_selection) == (before, "player_0")


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: make_env("poker"), "poker"),
        (lambda: make_env(players=5), "players"),
        (lambda: make_env(render_mode="rgb_array"), "render_mode"),
        (lambda: make_env().reset(seed=-1), "seed"),
        (lambda: make_env().position(), "reset"),
        (lambda: started().observe("player_2"), "player_2"),
    ],
)
def test_bad_arguments_are_named(call, named):
    with pytest.raises(tablic.TablicError, match=named):
        call()


def test_a_pickled_environment_goes_on_alike():
    env = started("tablanette", render_mode="ansi")
    play_randomly(env, random.Random(0), 20)
    twin = pickle.loads(pickle.dumps(env))
    for each in (env, twin):
        play_randomly(each, random.Random(1), 28)
    assert (twin.render(), twin.rewards) == (env.render(), env.rewards)
