"""The action and observation encoding, and the batched environment."""

import copy
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablic
from batch_support import random_actions
from support import PRESET_RULES, house_rules, laid_out_deal, random_deal, rules_id, seeds, stacked_deck
from tablic import batch
from tablic.batch import Environment, MoveBuilder


def every_path(position, actions=()):
    """Each (move, actions) that can be built."""
    legal = MoveBuilder(position, actions).legal_actions()
    assert len(legal) > bool(actions), "a step inside a capture is always a choice"
    for action in legal:
        path = (*actions, action)
        move = MoveBuilder(position, actions).step(action)
        yield from every_path(position, path) if move is None else [(move, path)]


def by_kind(cards):
    kinds = [str(card) if str(card) in batch.KINDS else card.rank for card in cards]
    return [kinds.count(kind) for kind in batch.KINDS]


def fields(observation):
    return {name: observation[where].tolist() for name, where in batch.OBSERVATION_FIELDS.items()}


def names(actions):
    return [batch.ACTION_NAMES[action] for action in actions]


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def played_on(environment, steps, seed=0):
    rng, step = np.random.default_rng(seed), environment.observe()
    for _ in range(steps):
        step = environment.step(random_actions(step.masks, rng))
    return step


@given(house_rules(), seeds, st.integers(4, 13), st.sampled_from([16, 28, 52]))
def test_each_distinct_move_has_exactly_one_path(rules, seed, table_size, lowest):
    rng = random.Random(seed)
    pack = [card for card in tablic.from_mask(2**52 - 1) if card.index < lowest or card.rank in ("10", "J")]
    table = rng.sample(pack, table_size)
    hand = rng.sample([card for card in tablic.from_mask(2**52 - 1) if card not in table], 5)
    position = tablic.Position(hand, table, rules)
    paths = list(every_path(position))
    assert sorted(str(move) for move, _ in paths) == sorted(map(str, position.legal_moves(distinct=True)))
    builder = MoveBuilder(position)
    assert all(builder.actions_for(move) == list(path) for move, path in paths)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_a_table_of_forty_cards_has_no_dead_end_and_no_move_out_of_reach(rules):
    deal, rng = laid_out_deal(rules, 3, 40), random.Random(0)
    for seed in range(20):
        builder, move = MoveBuilder(deal.view()), None
        while move is None:
            move = builder.step(rng.choice(builder.legal_actions()))
        assert deal.copy().play(move) == move

        wanted = tablic.Engine().policy_move(deal.view(), "random" if seed else "greedy", seed)
        *first, last = builder.actions_for(wanted)
        assert MoveBuilder(deal.view(), first).step(last) == wanted
        assert len(first) < batch.MAX_STEPS_PER_MOVE


def test_the_steps_of_a_capture():
    builder = MoveBuilder(tablic.Position("9S 5C", "AH 3C 6D 8S"))
    assert names(builder.legal_actions()) == ["lay 5", "lay 9", "capture with 9"]
    assert builder.step(batch.CAPTURE + 8) is None
    assert names(builder.legal_actions()) == ["take 6", "take 8"]
    assert builder.step(batch.TAKE + 7) is None
    seen = fields(builder.observation())
    assert (seen["playing"], seen["taking"]) == (by_kind([tablic.Card("9S")]), by_kind([tablic.Card("8S")]))
    assert names(np.flatnonzero(builder.mask())) == ["take A", "take 6"]
    assert str(copy.copy(builder).step(batch.TAKE + 0)) == "9S:AH+8S"
    assert str(pickle.loads(pickle.dumps(builder)).step(batch.TAKE + 5)) == "9S:AH+3C+6D+8S"
    assert builder.actions == (batch.CAPTURE + 8, batch.TAKE + 7)


def test_an_illegal_action_or_move_is_explained_and_changes_nothing():
    builder = MoveBuilder(tablic.Position("9S 5C", "AH 3C 6D 8S"))
    with pytest.raises(tablic.IllegalMoveError, match=r"action 45 \(finish\) is not legal here; legal are 4 \(lay 5\)"):
        builder.step(batch.FINISH)
    with pytest.raises(tablic.ArgumentError, match="action must be a whole number from 0 to 45"):
        builder.step(64)
    with pytest.raises(tablic.IllegalMoveError, match="cannot be read"):
        builder.actions_for("9S:3C")
    with pytest.raises(tablic.IllegalMoveError, match="not in the hand"):
        builder.actions_for(tablic.Move("KS"))
    assert str(builder.step(batch.LAY + 4)) == "5C"
    assert builder.legal_actions() == []


@given(house_rules(), seeds, st.integers(0, 48))
def test_an_observation_is_the_view_of_its_seat(rules, seed, ply):
    deal = random_deal(rules, seed, ply)
    for seat in range(rules.players):
        view = deal.view(seat)
        builder = MoveBuilder(view)
        sides = [(seat + at) % rules.sides for at in range(rules.sides)]
        padding = [0] * (3 - rules.sides)
        assert fields(builder.observation()) == {
            "hand": by_kind(view.hand),
            "table": by_kind(view.table),
            "unseen": by_kind(view.unseen),
            "known_stock": by_kind(view.known.get("stock", ())),
            "known_dealer": by_kind(view.known.get(rules.players - 1, ())),
            "playing": by_kind(()),
            "taking": by_kind(()),
            "points": [view.points[side] for side in sides] + padding,
            "captured": [view.captured[side] for side in sides] + padding,
            "last_capture": [view.last_capture == side for side in sides] + padding,
            "seat": [seat],
            "ply": [ply],
        }
        assert builder.mask().any() == (seat == deal.turn and not deal.is_over)


def test_hidden_cards_leave_no_trace():
    deck = stacked_deck("AH 3C 6D 8S", "KS 9D 4C 2C 7H 5S")
    first, second = (MoveBuilder(tablic.Deal.from_deck(cards).view()) for cards in (deck, deck[:10] + deck[:9:-1]))
    assert np.array_equal(first.observation(), second.observation())


@given(house_rules(), seeds)
def test_the_environment_plays_the_real_game(rules, seed):
    environment, rng = Environment(2, rules, seed), np.random.default_rng(seed)
    step, deal, finished = environment.observe(), environment.deal(1), 0
    builder = MoveBuilder(deal.view())
    for _ in range(batch.MAX_STEPS_PER_DEAL):
        assert np.array_equal(step.observations[1], builder.observation())
        assert np.array_equal(step.masks[1], builder.mask()) and step.seats[1] == deal.turn
        assert (step.observations <= batch.OBSERVATION_HIGH).all()
        actions = random_actions(step.masks, rng)
        step, leads = environment.step(actions), [0] * rules.players
        if (move := builder.step(actions[1])) is not None:
            deal.play(move)
        assert step.done[1] == deal.is_over
        if deal.is_over:
            scores = [[*deal.scores * 3][seat : seat + rules.sides] for seat in range(rules.players)]
            leads, deal, finished = [own - max(others) for own, *others in scores], environment.deal(1), finished + 1
        assert step.rewards[1].tolist() == leads
        builder = builder if move is None else MoveBuilder(deal.view())
    assert finished and environment.deal(1).history == deal.history


def test_steps_and_moves_are_counted():
    environment = Environment(50, seed=1)
    played_on(environment, 40)
    assert environment.steps == 2000
    assert environment.moves == sum(environment.deal(row).ply for row in range(50)) < 2000


def test_a_seed_repeats_the_run_and_no_deck_comes_twice():
    environment = Environment(20, "tablanette", seed=5)
    assert environment.deal(0).deck == tablic.Deal.new("tablanette", seed=5).deck
    decks = {environment.deal(row).deck for row in range(20)}
    last = played_on(environment, 70)
    decks |= {environment.deal(row).deck for row in range(20)}
    assert not environment.reset().observations[:, batch.OBSERVATION_FIELDS["ply"]].any()
    assert len(decks | {environment.deal(row).deck for row in range(20)}) == 60
    environment.reset(seed=5)
    assert same(played_on(environment, 70), last)
    assert Environment(1).seed != Environment(1).seed


def test_a_copy_goes_on_as_the_original_does():
    environment = Environment(30, tablic.Rules.preset(players=3), seed=2)
    played_on(environment, 75)
    copies = [copy.deepcopy(environment), pickle.loads(pickle.dumps(environment))]
    expected = played_on(environment, 60)
    for other in copies:
        assert same(played_on(other, 60), expected)
        assert (other.steps, other.moves) == (environment.steps, environment.moves)


@pytest.mark.parametrize("deals", [[(0, bytes([batch.FINISH]))], [(0, [1000])], [(-1, b"")], [], [None], 7])
def test_a_damaged_pickle_is_refused(deals):
    restore, state = Environment(1).__reduce__()
    with pytest.raises(tablic.FormatError, match="damaged"):
        restore(*state[:-1], deals)


def test_a_pickle_from_a_later_release_is_refused():
    restore, state = Environment(1).__reduce__()
    with pytest.raises(tablic.FormatError, match="format version 1 only"):
        restore(2, *state[1:])


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ([batch.FINISH], r"row 2: action 45 \(finish\) is not legal"),
        ([46], "row 2: actions must be a whole number from 0 to 45"),
        ([-1], "row 2: actions must be a whole number from 0 to 45"),
        ([0.0], "actions must be an array of integers"),
        ([], "actions has 2 rows, but the batch has 3"),
    ],
)
def test_one_bad_action_stops_the_whole_step(last, message):
    environment = Environment(3, seed=0)
    before = environment.observe()
    with pytest.raises(tablic.TablicError, match=message):
        environment.step(before.masks.argmax(axis=1).tolist()[:2] + last)
    assert same(environment.observe(), before) and environment.steps == 0


def test_sizes_and_rows_are_checked():
    for size in (0, 2**18 + 1, 1.0):
        with pytest.raises(tablic.ArgumentError, match="n must be"):
            Environment(size)
    with pytest.raises(tablic.ArgumentError, match="row must be"):
        Environment(2).deal(2)
