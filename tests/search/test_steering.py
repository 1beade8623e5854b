"""What a caller can tell a search, and how it stops one."""

import threading

import numpy as np
import pytest

import tablic
from cli_support import answered, wait_until
from support import PRESET_RULES, random_deal, rules_id, texts
from tablic import batch

OPENING = tablic.Position("KS 9D 4C 2C 7H 7S", "AH 3C 6D 8S", seat=0)
SEARCHES = ["rollouts", "minimax", "expectimax"]


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("moves", [["7S", tablic.Move("9D", "3C 6D"), "7S"], "7S, 9D:3C+6D"])
def test_only_the_moves_asked_for_are_valued(search, moves):
    analysis = tablic.analyse(OPENING, nodes=3000, seed=0, search=search, moves=moves)
    assert sorted(str(scored.move) for scored in analysis.moves) == ["7S", "9D:3C+6D"]
    assert analysis.best == analysis.moves[0].move == analysis.line[0]
    assert str(tablic.best_move(OPENING, moves=["7S"])) == "7S"


def test_moves_asked_for_in_a_last_round_get_their_exact_values():
    deal = random_deal("tablic", 3, 38)
    *_, second, worst = tablic.solve(deal, every_move=True).moves
    assert set(tablic.analyse(deal.view(), nodes=10**7, moves=[worst.move, second.move]).moves) == {worst, second}


@pytest.mark.parametrize(("moves", "reason"), [([], "empty"), (["QS"], "QS"), (["9D:3C"], "3C"), (5, "list of moves")])
def test_moves_that_cannot_be_valued_are_refused(moves, reason):
    with pytest.raises(tablic.TablicError, match=reason):
        tablic.analyse(OPENING, moves=moves)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("plies", [0, 7])
def test_given_beliefs_are_the_beliefs(players, plies):
    position = random_deal(tablic.Rules.preset(players=players), 1, plies).view()
    seat = (position.seat + 1) % players
    sure, never, likely = list(dict.fromkeys(card.rank for card in position.unseen))[-3:]
    given = {seat: {sure: 1, never: 0, likely: 0.8}}
    beliefs = tablic.analyse(position, nodes=5000, seed=0, beliefs=given).beliefs[seat]
    assert (beliefs[sure], beliefs[never]) == (1, 0)
    assert beliefs[likely] == pytest.approx(0.8, abs=0.02 if players == 2 else 0.05)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_move_is_worth_less_when_the_answer_to_it_is_surely_held(search):
    position = tablic.Position("KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S QH", seat=0)
    safe, unsafe = (
        tablic.analyse(
            position, nodes=9000, seed=0, search=search, beliefs={1: {"Q": chance}}, moves=["KS:AH+3C+6D+8S"]
        )
        for chance in (0, 1)
    )
    assert safe.value > unsafe.value + 0.5


@pytest.mark.parametrize("plies", [5, 30, 41])
def test_an_analysiss_beliefs_can_be_given_back(plies):
    position = random_deal("tablic", 2, plies).view()
    first = tablic.analyse(position, nodes=5000, seed=0)
    again = tablic.analyse(position, nodes=5000, seed=1, beliefs=first.to_dict()["beliefs"])
    assert again.beliefs[1 - position.seat] == pytest.approx(first.beliefs[1 - position.seat], abs=0.04)


@pytest.mark.parametrize(
    ("position", "beliefs", "reason"),
    [
        (tablic.Position("KS KD KH 2C 7H 5S", "KC 3C 6D 8S"), {1: {"K": 0.5}}, "rank K.*none is unseen"),
        (OPENING, {1: dict.fromkeys(["A", "2", "3", "4", "5", "6", "7"], 1)}, "more than its 6 unknown cards"),
        (OPENING, {1: dict.fromkeys([*"A23456789JQ", "10"], 0)}, "no way to place"),
        (OPENING.replace(players=4), {1: {"7": 1}, 2: {"7": 1}, 3: {"7": 1}}, "more than the 2 unseen"),
        (OPENING.replace(known={1: "QH"}), {1: {"Q": 0}}, "known to hold the rank Q"),
        (tablic.Position("KS 4C", "AH", unseen="9D 2C", captured=(24, 23)), {1: {"9": 0.5}}, "rank 9"),
        (OPENING, {0: {"K": 1}}, "seat 0"),
        (OPENING, {2: {"K": 1}}, "seat"),
        (OPENING, {1: {"X": 1}}, "X"),
        (OPENING, {1: {"K": 1.5}}, "0 to 1"),
        (OPENING, {1: {"K": float("nan")}}, "0 to 1"),
        (OPENING, [1], "mapping"),
    ],
)
def test_beliefs_that_no_hand_can_meet_are_refused_with_the_reason(position, beliefs, reason):
    with pytest.raises(tablic.TablicError, match=reason):
        tablic.analyse(position, beliefs=beliefs)


@pytest.mark.parametrize("rules", PRESET_RULES[:5], ids=rules_id)
def test_the_learned_policy_plays_out_as_a_search_of_one_card(rules):
    deal = tablic.Deal.new(rules.name if rules.players == 2 else rules, seed=1)
    deal = deal if not rules.bury_jacks else tablic.Deal.from_deck(deal.deck, rules)
    [scores] = tablic.rollouts(deal, 1, "learned")
    while not deal.is_over:
        deal.play(tablic.Engine().policy_move(deal.view(), "learned"))
    assert tuple(scores) == deal.scores
    assert np.array_equal(tablic.playouts(70, "learned", rules), tablic.playouts(70, "learned", rules, threads=2))


def test_an_evaluator_is_shown_real_moves_and_what_the_mover_sees():
    deal, batches = random_deal("tablic", 1, 14), []

    def likes_high_cards(rows):
        batches.append(rows)
        return rows["card"] // 4

    analysis = tablic.analyse(deal.view(), depth=1, evaluator=likes_high_cards)
    assert (analysis.evaluator, analysis.best.card.rank) == ("custom", max(deal.hands[0]).rank)
    for row in batches[0]:
        hand, table, unseen = (tablic.from_mask(int(row[name])) for name in ("hand", "table", "unseen"))
        assert [[card.rank for card in cards] for cards in (hand, table, unseen)] == [
            [card.rank for card in cards] for cards in (deal.hands[0], deal.table, deal.view().unseen)
        ]
        assert tablic.Move.from_masks(int(row["card"]), int(row["taken"])) in tablic.Position(hand, table).legal_moves()
        assert (row["seat"], row["ply"], row["lead"]) == (0, 14, deal.scores[0] - deal.scores[1])


def test_against_an_opponent_who_never_captures_every_move_is_worth_more():
    sound, meek = (
        tablic.analyse(OPENING, depth=11, seed=0, opponent=opponent)
        for opponent in ("engine", lambda rows: -50.0 * (rows["taken"] != 0))
    )
    assert meek.value > sound.value + 1


@pytest.mark.parametrize("players", [3, 4])
def test_an_opponent_function_plays_the_last_cards_too(players):
    position, asked = random_deal(tablic.Rules.preset(players=players), 1, 48 - 2 * players).view(), []
    without_history = tablic.Position(position.hand, position.table, position.rules, unseen=position.unseen)
    tablic.analyse(without_history, nodes=2000, seed=0, opponent=lambda rows: asked.append(rows) or rows["points"])
    assert asked


@pytest.mark.parametrize("role", ["evaluator", "opponent", "progress"])
@pytest.mark.parametrize("threads", [1, 2])
def test_an_exception_in_a_function_reaches_the_caller_and_leaves_the_engine_usable(role, threads):
    engine, calls, position = tablic.Engine(), [], random_deal("tablic", 1, 15).view()

    def failing(rows):
        calls.append(rows)
        if role == "progress" or len(calls) == 30:
            raise ZeroDivisionError
        return np.zeros(len(rows))

    with pytest.raises(ZeroDivisionError):
        engine.analyse(position, nodes=10**12, threads=threads, **{role: failing})
    assert len(calls) == (1 if role == "progress" else 30)
    assert engine.analyse(position, nodes=3000, seed=0).moves == tablic.analyse(position, nodes=3000, seed=0).moves


@pytest.mark.parametrize("answer", [None, 1.0, "many", [1.0], np.full(99, 1.0)])
def test_a_function_must_give_a_number_a_row(answer):
    with pytest.raises(tablic.ArgumentError, match="number for each row"):
        tablic.analyse(OPENING, evaluator=lambda rows: answer)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("threads", [1, 2])
def test_another_thread_stops_an_endless_search_with_its_best_so_far(search, threads):
    engine, started, reports = tablic.Engine(), threading.Event(), []
    stopper = threading.Thread(target=lambda: started.wait() and engine.stop())
    stopper.start()
    analysis = engine.analyse(
        OPENING,
        nodes=10**15,
        search=search,
        threads=threads,
        progress=lambda best: (reports.append(best), started.set()),
    )
    stopper.join()
    assert {str(analysis.best), str(reports[0].move)} <= set(texts(OPENING.legal_moves()))
    assert not engine.stop()
    assert engine.analyse(OPENING, nodes=3000, seed=0).moves == tablic.analyse(OPENING, nodes=3000, seed=0).moves


def test_progress_reports_change_nothing():
    reports = []
    watched = tablic.analyse(OPENING, nodes=30_000, seed=0, progress=reports.append)
    assert reports
    assert watched.moves == tablic.analyse(OPENING, nodes=30_000, seed=0).moves


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("K 6 8, 9", ["9D", "KS:6D+8S"]),
        ("K 6 8", ["KS:6D+8S"]),
        ("KS 9D", ["9D", "KS"]),
        ("K; 9 3 6", ["9D:3C+6D", "KS"]),
    ],
)
def test_one_text_is_the_same_moves_in_python_and_the_protocol(text, moves):
    assert sorted(str(scored.move) for scored in tablic.analyse(OPENING, nodes=100, moves=text).moves) == moves
    reply = answered("analyse", **OPENING.to_dict(), moves=text)
    assert sorted(scored["move"] for scored in reply["moves"]) == moves


def test_a_text_that_could_be_one_move_or_several_is_refused():
    with pytest.raises(tablic.AmbiguousError, match="one move or 3"):
        tablic.analyse(tablic.Position("9S 4C 5C", "4D 5D"), moves="9 4 5")


@pytest.mark.parametrize(
    "work",
    [
        lambda engine: batch.best_moves([OPENING] * 3, nodes=10**15, depth=48, search="minimax", engine=engine),
        lambda engine: engine.playouts(10**7, "learned"),
        lambda engine: engine.rollouts(OPENING, 10**7, "learned", threads=2),
        lambda engine: tablic.review(tablic.Record.from_deal(random_deal("tablic", 0, 9)), nodes=10**12, engine=engine),
    ],
    ids=["best_moves", "playouts", "rollouts", "review"],
)
def test_work_that_is_no_use_in_part_ends_and_says_that_it_was_stopped(work):
    engine = tablic.Engine()
    stopper = threading.Thread(target=wait_until, args=[engine.stop])
    stopper.start()
    with pytest.raises(tablic.LimitReachedError, match="stopped"):
        work(engine)
    stopper.join()
    assert not engine.stop()
    assert engine.playouts(5).tolist() == tablic.playouts(5).tolist()


def test_a_callback_can_read_the_values_of_an_earlier_search():
    earlier, read = tablic.analyse(OPENING, nodes=500, seed=0), []
    tablic.analyse(OPENING, nodes=5000, seed=0, progress=lambda _: read.append(earlier.score("KS") in earlier.moves))
    assert read and all(read)
