"""The OpenSpiel game and bot, against OpenSpiel's own tests and algorithms, and against Deal."""

import copy
import pickle
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import tablic
from support import PRESET_RULES, TESTS, rules_id, stacked_deck

pytestmark = pytest.mark.extras
GAMES = [*PRESET_RULES, *(tablic.Rules.preset("tablanette-classic", players=players) for players in (3, 4))]
each_game = pytest.mark.parametrize("rules", GAMES, ids=rules_id)
TABLIC = tablic.Rules.preset()


# The frameworks are imported on use, so that this file is collected without the extra.
def load(rules=TABLIC):
    import pyspiel

    import tablic.adapters.openspiel  # noqa: F401

    return pyspiel.load_game("python_tablic", {"rules": rules.name, "players": rules.players})


def engine_bot(*arguments, **keywords):
    from tablic.adapters.openspiel import EngineBot

    return EngineBot(*arguments, **keywords)


def dealt(cards, rules=TABLIC):
    state = load(rules).new_initial_state()
    for card in cards:
        if state.is_chance_node():
            state.apply_action(tablic.Card(card).index)
    return state


def random_states(rules, seed):
    """Each state of a random game. Where jacks are buried, two are."""
    state, rng = dealt(["JC", "JH"] if rules.bury_jacks else [], rules), random.Random(seed)
    while not state.is_terminal():
        yield state.clone()
        state.apply_action(rng.choice(state.legal_actions()))
    yield state


def state_at(ply, rules=TABLIC, seed=0):
    return next(state for state in random_states(rules, seed) if not state.is_chance_node() and ply_of(state) == ply)


def ply_of(state):
    return state.position(0).ply


def knowledge(state, player):
    return (
        state.information_state_string(player),
        state.information_state_tensor(player),
        state.observation_string(player),
        state.observation_tensor(player),
    )


def play(state, *moves):
    for move in moves:
        for action in state.actions_for(move):
            state.apply_action(action)
    return state


def with_an_open_capture():
    state = dealt(stacked_deck("AH 3C 6D 8S", "9D KS 4C 2C 7H 5S"))
    state.apply_action(state.actions_for("9D:AH+8S")[0])
    assert state.current_player() == 0
    return state


@each_game
def test_openspiels_own_simulation_test_passes(rules):
    import pyspiel

    pyspiel.random_sim_test(load(rules), num_sims=2, serialize=True, verbose=False)


def test_the_game_loads_from_text_and_refuses_bad_parameters():
    import pyspiel

    assert load().rules == pyspiel.load_game("python_tablic").rules == TABLIC
    game = pyspiel.load_game("python_tablic(players=3,rules=tablic-classic)")
    assert game.rules == tablic.Rules.preset("tablic-classic", players=3)
    assert game.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
    for text, named in {"rules=poker": "poker", "players=5": "players"}.items():
        with pytest.raises(tablic.TablicError, match=named):
            pyspiel.load_game(f"python_tablic({text})")
    with pytest.raises(tablic.ArgumentError, match="jokers"):
        type(game)({"jokers": 2})


@each_game
def test_a_game_is_a_real_deal_with_its_leads_as_returns(rules):
    *_, end = random_states(rules, 1)
    drawn = [tablic.Card.from_index(step.action) for step in end.full_history() if step.player < 0]
    buried = [card for card, count in Counter(drawn).items() if count == 2]
    assert len(drawn) <= load(rules).max_chance_nodes_in_history()
    for jack in buried:
        drawn.remove(jack)
    deal = tablic.Deal.from_deck(drawn, rules, buried=buried)
    for move in end.position(0).history[1]:
        deal.play(move)
    scores = list(deal.scores)
    leads = [scores[side] - max(scores[:side] + scores[side + 1 :]) for side in range(rules.sides)]
    assert deal.is_over
    assert end.returns() == [leads[seat % rules.sides] for seat in range(rules.players)]


@pytest.mark.parametrize(("name", "first_place"), [("tablanette", 16), ("tablanette-classic", 50)])
def test_buried_jacks_stay_at_the_bottom_until_the_stock_is_reshuffled(name, first_place):
    jacks = {tablic.Card("JC").index, tablic.Card("JH").index}
    states = [state for state in random_states(tablic.Rules.preset(name), 0) if state.is_chance_node()]
    assert next(place for place, state in enumerate(states) if jacks & set(state.legal_actions())) == first_place
    with pytest.raises(tablic.IllegalMoveError, match="JC"):
        states[8].apply_action(tablic.Card("JC").index)


def test_a_player_knows_its_own_hand_and_not_the_other():
    table, hand, other = "AH 3C 6D 8S", "KS 9D 4C 2C 7H 5S", "QC QD QH 10D 5C 5D"
    first, second = dealt(stacked_deck(table, hand, other)), dealt(stacked_deck(table, hand))
    assert knowledge(first, 0) == knowledge(second, 0)
    assert all(mine != theirs for mine, theirs in zip(knowledge(first, 1), knowledge(second, 1), strict=True))
    assert first.information_state_string(0) == "seat: 0\nopening: A 3 6 8\nhand: 4 5 7 9 K 2C\nmoves: -"


def test_information_states_recall_the_order_of_play_and_observations_do_not():
    deck = stacked_deck("AH 3C 6D 8S", "KS 9D 4C 2C 7H 5S", "QC QD QH 10D 5C 5D")
    first, second = play(dealt(deck), "KS", "QC", "9D"), play(dealt(deck), "9D", "QC", "KS")
    for player in (0, 1):
        alike = [one == other for one, other in zip(knowledge(first, player), knowledge(second, player), strict=True)]
        assert alike == [False, False, True, True]


@each_game
def test_no_information_state_comes_twice_in_a_game(rules):
    states = [state for state in random_states(rules, 2) if state.current_player() >= 0]
    assert len({state.information_state_string() for state in states}) == len(states)
    assert len({tuple(state.information_state_tensor()) for state in states}) == len(states)


@each_game
def test_a_resampled_state_looks_the_same_and_is_a_legal_history(rules):
    rng = random.Random(0)
    for state in list(random_states(rules, 3))[::-3]:
        player = rng.randrange(rules.players)
        sample = state.resample_from_infostate(player, rng.random)
        assert knowledge(sample, player) == knowledge(state, player)
        assert sample.current_player() == state.current_player()
        replayed = state.get_game().new_initial_state()
        for action in sample.history():
            replayed.apply_action_with_legality_check(action)
        assert str(replayed) == str(sample)


def test_resampling_draws_each_unseen_card_equally_often():
    state, rng = state_at(0), random.Random(0)
    held = Counter(card for _ in range(700) for card in state.resample_from_infostate(0, rng.random).position(1).hand)
    assert set(held) == set(state.position(0).unseen)
    assert 65 < min(held.values()) <= max(held.values()) < 135  # 100 are expected, with a deviation of 9.


def test_a_sample_owes_nothing_to_the_real_hidden_cards():
    table, hand = "AH 3C 6D 8S", "KS 9D 4C 2C 7H 5S"
    states = dealt(stacked_deck(table, hand, "QC QD QH 10D 5C 5D")), dealt(stacked_deck(table, hand))
    first, second = (state.resample_from_infostate(0, random.Random(1).random) for state in states)
    assert first.history() == second.history()


def test_resampling_leaves_buried_jacks_with_the_dealer():
    state, rng = state_at(24, tablic.Rules.preset("tablanette-classic", players=4)), random.Random(0)
    hands = {state.resample_from_infostate(0, rng.random).position(3).hand for _ in range(20)}
    assert len(hands) > 1
    assert all({"JC", "JH"} <= set(map(str, hand)) for hand in hands)


def test_only_the_mover_sees_an_open_capture():
    state = with_an_open_capture()
    before = dealt(map(tablic.Card.from_index, state.history()[:-1]))
    assert knowledge(state, 1) == knowledge(before, 1)
    assert all(now != then for now, then in zip(knowledge(state, 0), knowledge(before, 0), strict=True))
    for player in (0, 1):
        assert knowledge(state.resample_from_infostate(player, random.random), player) == knowledge(state, player)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda item: pickle.loads(pickle.dumps(item))])
def test_games_and_states_can_be_copied_and_pickled(duplicate):
    rules = tablic.Rules.preset("tablic-classic", players=3)
    assert duplicate(load(rules)).new_initial_state().returns() == [0, 0, 0]
    state = with_an_open_capture()
    twin = duplicate(state)
    assert (twin.history(), knowledge(twin, 0)) == (state.history(), knowledge(state, 0))
    assert ply_of(play(twin, "9D:AH+8S")) == 1
    assert ply_of(state) == 0


def test_a_bad_action_is_refused_and_changes_nothing():
    for state in (dealt(["AC"]), state_at(3), state_at(48)):
        before = str(state), state.history()
        for action in set(range(60)) - set(state.legal_actions()):
            with pytest.raises(tablic.TablicError):
                state.apply_action(action)
        assert (str(state), state.history()) == before


def test_an_observer_that_is_not_offered_is_none():
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = load()
    assert make_observation(game).tensor.shape == tuple(game.observation_tensor_shape())
    assert game.make_observer({}) is not None
    private = pyspiel.PrivateInfoType
    for public, shown in [(True, private.NONE), (True, private.ALL_PLAYERS), (False, private.SINGLE_PLAYER)]:
        kind = pyspiel.IIGObservationType(public_info=public, perfect_recall=False, private_info=shown)
        assert make_observation(game, kind) is None


@pytest.mark.parametrize("name", ["python_tablic", "python_tablic(rules=tablanette,players=3)"])
def test_openspiel_writes_a_playthrough(name):
    from open_spiel.python.algorithms import generate_playthrough

    load()
    assert "IsTerminal() = True" in generate_playthrough.playthrough(name, None, seed=1)


@each_game
def test_the_bot_plays_the_moves_that_it_chose_on_its_own_view(rules):
    import pyspiel

    chosen = []

    def choose(position):
        chosen.append(tablic.best_move(position, depth=1, seed=0))
        assert position == state.position(position.seat)
        return chosen[-1]

    state = load(rules).new_initial_state()
    pyspiel.evaluate_bots(state, [engine_bot(choose) for _ in range(rules.players)], 0)
    assert all(move.is_equivalent(choice) for move, choice in zip(state.position(0).history[1], chosen, strict=True))


def test_the_bot_finishes_a_capture_that_it_did_not_begin():
    state, bot = with_an_open_capture(), engine_bot(lambda position: "KS")
    while state.current_player() == 0:
        policy, action = bot.step_with_policy(state)
        assert policy == [(action, 1.0)]
        state.apply_action(action)
    assert str(state.position().history[1][0]) == "9D:AH+3C+6D+8S"
    with pytest.raises(tablic.PositionError):
        bot.step(state_at(48))


def test_the_engine_beats_openspiels_random_bot():
    import pyspiel
    from open_spiel.python.algorithms.evaluate_bots import evaluate_bots

    bots, rng = [engine_bot(nodes=1000, seed=0), pyspiel.make_uniform_random_bot(1, 0)], np.random.RandomState(0)
    assert sum(evaluate_bots(load().new_initial_state(), bots, rng)[0] for _ in range(4)) > 20


def test_the_ismcts_benchmark_runs():
    command = [sys.executable, TESTS.parent / "benchmarks" / "ismcts.py", "--decks", "2", "--simulations", "3"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1].startswith("| 3 | 2 | +")
