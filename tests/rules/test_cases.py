"""The engine and the oracle against the fixed results in cases/."""

import dataclasses

import pytest

import oracle
import tablic
from support import played, read_cases, texts


def replay(case):
    rules = tablic.Rules.preset(case["rules"], players=case["players"])
    return played(tablic.Deal.from_deck(case["deck"], rules), case["moves"])


def replay_in_oracle(case):
    rules = dataclasses.replace(oracle.PRESETS[case["rules"]], players=case["players"])
    deal = oracle.Deal.from_deck(oracle.cards(case["deck"]), rules)
    for move in case["moves"].split():
        deal = deal.play(oracle.parse_move(move))
    return deal


def expected_captures(case):
    return sorted(f"{case['card']}:{taken}" for taken in case["captures"])


def test_captures():
    for case in read_cases("captures"):
        found = tablic.captures(case["card"], case["table"], rules=case["rules"])
        assert sorted(texts(found)) == expected_captures(case), case


def test_capture_counts_on_large_tables():
    for case in read_cases("large"):
        found = tablic.captures(case["card"], case["table"], rules=case["rules"])
        assert len(found) == len(set(found)) == case["count"], case


def test_final_scores():
    for case in read_cases("deals"):
        deal = replay(case)
        assert deal.is_over, case
        assert list(deal.scores) == case["scores"], case


def test_perft():
    for case in read_cases("perft"):
        deal = replay(case)
        assert [tablic.perft(deal, depth) for depth in (1, 2, 3, 4)] == case["perft"], case


def test_solve():
    for case in read_cases("endgames"):
        deal, values = replay(case), case["move_values"]
        answer = tablic.solve(deal)
        assert answer.value == values[str(answer.best)] == case["value"], case
        assert {str(each.move): each.value for each in tablic.solve(deal, every_move=True).moves} == values, case


def test_a_two_player_last_round_is_exact_from_one_seat():
    for case in read_cases("endgames"):
        if case["players"] == 2:
            deal = replay(case)
            analysis = tablic.analyse(deal.view(), nodes=10**9)
            scores = {str(move): analysis.score(move) for move in deal.legal_moves()}
            assert {move: score.value for move, score in scores.items() if score.exact} == case["move_values"], case
            assert analysis.value == case["value"], case


@pytest.mark.parametrize("name", oracle.PRESETS)
def test_presets(name):
    rules, expected = tablic.Rules.preset(name), dataclasses.asdict(oracle.PRESETS[name])
    assert {field: getattr(rules, field) for field in expected} == expected


def test_oracle_captures():
    for case in read_cases("captures"):
        [card] = oracle.cards(case["card"])
        found = oracle.captures(card, frozenset(oracle.cards(case["table"])), oracle.PRESETS[case["rules"]])
        assert sorted(oracle.move_text((card, taken)) for taken in found) == expected_captures(case), case


def test_oracle_final_scores():
    for case in read_cases("deals"):
        assert list(replay_in_oracle(case).scores) == case["scores"], case


def test_oracle_perft():
    for case in read_cases("perft"):
        assert [oracle.perft(replay_in_oracle(case), depth) for depth in (1, 2)] == case["perft"][:2], case


def test_oracle_minimax():
    short_cases = [case for case in read_cases("endgames") if len(case["moves"].split()) >= 42]
    assert short_cases
    for case in short_cases:
        values = oracle.move_values(replay_in_oracle(case))
        assert {oracle.move_text(move): value for move, value in values.items()} == case["move_values"], case
