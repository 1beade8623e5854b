"""The exact solver, and each search by depth."""

import pytest

import oracle
import tablic
from positions import GRADES, graded_deals
from support import plain_deal

DEPTHS = {"rollouts": (1, 3, 6, 12), "minimax": (1, 3, 4, 5), "expectimax": (1, 3, 4, 5)}


@pytest.mark.parametrize("moves", ["best", "every"])
@pytest.mark.parametrize("grade", GRADES)
def test_solve_two_players(each, grade, moves):
    deals = graded_deals(36, grade)
    answers = each("solve 12 cards, two players", lambda deal: tablic.solve(deal, moves == "every"), deals)
    assert all(answer.exact for answer in answers)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("grade", GRADES)
def test_solve_four_players(benchmark, grade, threads):
    deals = graded_deals(24, grade, players=4, count=3)
    benchmark.group = f"solve 24 cards, four players (a set of {len(deals)})"
    answers = benchmark.pedantic(lambda: [tablic.solve(deal, threads=threads) for deal in deals], rounds=3)
    assert all(answer.exact for answer in answers)


def test_solve_six_cards(each):
    assert all(answer.exact for answer in each("solve 6 cards", tablic.solve, graded_deals(42, "medium")))


def test_solve_six_cards_in_oracle(each):
    def solve(plain):
        oracle.forget()
        return oracle.final_lead(plain)

    deals = graded_deals(42, "medium")
    values = each("solve 6 cards", solve, [plain_deal(deal) for deal in deals])
    assert values == [tablic.solve(deal).value for deal in deals]


@pytest.mark.parametrize("grade", GRADES)
@pytest.mark.parametrize(("search", "depth"), [(search, depth) for search in DEPTHS for depth in DEPTHS[search]])
def test_search(each, search, depth, grade):
    views = [deal.view() for deal in graded_deals(14, grade, count=5)]
    answers = each(f"{search} by depth", lambda view: tablic.analyse(view, depth=depth, seed=0, search=search), views)
    assert {answer.search for answer in answers} == {search}


@pytest.mark.parametrize("threads", [1, 2])
def test_threads(each, threads):
    views = [deal.view() for deal in graded_deals(14, "medium", count=5)]
    each("200,000 nodes", lambda view: tablic.analyse(view, nodes=200_000, seed=0, threads=threads), views)
