"""Suites: what is shipped, making one, and reading one."""

import itertools
import json
import math
import statistics
from collections import Counter

import pytest

import oracle
import tablic
from cli_support import tablic_command
from support import TESTS, plain_deal, plain_move, random_deal
from tablic import suites
from tablic.suites._build import RECIPES
from tablic.suites._format import read_problems
from tablic_core.errors import ArgumentError, FormatError
from tablic_core.search.reading import final_leads

LINE = {"version": 1, "position": "hand=2H KS table=KD", "values": {"KS:KD": 4, "2H": [1, 0.5], "KS": 0}}


def built(tmp_path, name, **keywords):
    path = tmp_path / f"{len(list(tmp_path.iterdir()))}.jsonl"
    suites.build(name, path, **{"workers": 1, **keywords})
    return suites.load(path)


def oracle_values(problem, deal):
    oracle.forget()
    values = oracle.move_values(plain_deal(deal))
    return {move: values[plain_move(move)] for move in problem.values}


@pytest.mark.parametrize("name", suites.NAMES)
def test_a_shipped_suite_is_what_its_recipe_says(name):
    problems, recipe = suites.load(name), RECIPES[name]
    assert len({problem.position for problem in problems}) == recipe.positions
    assert {problem.position.rules for problem in problems} == {recipe.rules}
    assert all(problem.position.history and len(problem.values) > 1 for problem in problems)
    stages = Counter(problem.stage for problem in problems)
    if recipe.cards_left:
        assert stages == dict.fromkeys(("easy", "medium", "hard"), recipe.positions // 3)
        assert {(48 - problem.deal.ply, bool(problem.errors)) for problem in problems} == {(recipe.cards_left, False)}
    else:
        assert len(stages) == 8 // recipe.rules.players
        for problem in problems:
            is_exact = problem.stage == "round 4"
            assert (problem.deal, problem.errors.keys()) == (None, set() if is_exact else problem.values.keys())


def test_shipped_last_rounds_agree_with_the_oracle():
    late = list(itertools.islice((each for each in read_problems("decisions") if each.position.ply >= 42), 20))
    assert len(late) == 20
    for problem in late:
        assert problem.values == oracle_values(problem, problem.position.sample(seed=0))


@pytest.mark.parametrize("name", ["open-12", "open-18", "open-24", "open-36"])
def test_the_solver_gives_the_shipped_values(name):
    [score] = suites.bench(name, ["solve"], stage="easy", positions=3, workers=1).scores
    assert (score.losses, score.overall.exact_claims, score.overall.wrong_claims) == ((0, 0, 0), 3, 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_playout_ends_in_the_solved_last_round(seed):
    deal = random_deal(tablic.Rules.preset("tablanette"), seed, 37 + seed)
    solved = tablic.solve(deal, every_move=True)
    for move in deal.legal_moves(distinct=True):
        assert set(final_leads(deal.view(), move, range(3), seed)) == {solved.score(move).value}


def test_playouts_agree_with_playing_on_move_by_move():
    position = random_deal(tablic.Rules.preset(), 5, 31).view()
    move, leads = tablic.best_move(position, depth=1), []
    for seed in range(400):
        deal = position.sample(seed, weighted=True)
        deal.play(move)
        while deal.ply < 36:
            deal.play(tablic.best_move(deal.view(), depth=1))
        leads.append(-tablic.solve(deal).value)  # seat 0 leads the last round, and seat 1 is the mover
    played = final_leads(position, move, range(800), 0)
    assert abs(statistics.fmean(played) - statistics.fmean(leads)) < 4 * statistics.stdev(leads) * math.sqrt(3 / 800)
    assert final_leads(position, move, range(790, 800), 0) == played[790:]


def test_a_suite_for_house_rules_is_the_same_on_any_workers(tmp_path):
    keywords = {"rules": tablic.Rules.preset("tablanette", players=3), "positions": 4, "worlds": 70}
    problems = built(tmp_path, "decisions", **keywords)
    assert {problem.position.rules for problem in problems} == {keywords["rules"]}
    assert built(tmp_path, "decisions", workers=2, **keywords) == problems
    assert built(tmp_path, "decisions", seed=1, **keywords)[0].position != problems[0].position


@pytest.mark.parametrize("preset", tablic.PRESETS)
def test_the_command_makes_open_positions_under_each_preset(tmp_path, preset):
    path = tmp_path / "ours.jsonl"
    assert tablic_command("suite", "open-12", path, "--rules", preset, "--positions=12", "--workers=1").status == 0
    problems = suites.load(path)
    assert {problem.deal.rules.name for problem in problems} == {preset}
    nodes = {stage: [] for stage in ("easy", "medium", "hard")}
    for problem in problems:
        solved = tablic.solve(problem.deal)
        assert problem.values[problem.listed(solved.best)] == solved.value == max(problem.values.values())
        nodes[problem.stage].append(solved.nodes)
    assert max(nodes["easy"]) <= min(nodes["medium"]) <= max(nodes["medium"]) <= min(nodes["hard"])


def test_a_build_overwrites_nothing_and_keeps_its_work_when_interrupted(tmp_path):
    def interrupt(done, total):
        if (done, total) == (2, 300):
            raise KeyboardInterrupt

    path = tmp_path / "ours.jsonl"
    with pytest.raises(KeyboardInterrupt):
        suites.build("open-12", path, workers=1, progress=interrupt)
    with pytest.raises(ArgumentError, match="already exists"):
        suites.build("open-12", path)
    assert len(suites.load(path)) == 2
    assert "two sides" in tablic_command("suite", "open-12", tmp_path / "new", "--players", "3").refusal()
    assert "no worlds" in tablic_command("suite", "open-12", tmp_path / "new", "--worlds", "9").refusal()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_as_editors_do(tmp_path, encoding):
    path = tmp_path / "ours.jsonl"
    line = LINE | {"id": "čudo", "position": {"hand": "2H KS", "table": "KD"}, "note": "is ignored"}
    path.write_bytes(f"# mine\r\n\r\n {json.dumps(line, ensure_ascii=False)} \r\n".encode(encoding))
    [problem] = suites.load(path)
    assert (problem.id, list(problem.values.values()), list(problem.errors.values())) == ("čudo", [4, 1, 0], [0.5])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "its version is 2"),
        ({"position": "hand=2H 2H table=KD"}, "2H"),
        ({"position": 7}, "position"),
        ({"values": {"KS:KD": 4, "2H": 1}}, "the legal move KS has no value"),
        ({"values": LINE["values"] | {"2H:KD": 9}}, "2H:KD has a value, but is not a legal move"),
        ({"values": LINE["values"] | {"2h": 9}}, "2H has two values"),
        ({"values": LINE["values"] | {"KS": "3"}}, "the value of KS must be a number"),
        ({"values": LINE["values"] | {"KS": math.nan}}, "the value of KS must be a number"),
        ({"values": []}, "values must hold"),
        ({"deck": "AS"}, "needs its history"),
        ({"note": "x" * 70_000}, "longer than"),
    ],
)
def test_a_bad_line_is_named(tmp_path, changes, cause):
    path = tmp_path / "ours.jsonl"
    path.write_text(f"{json.dumps(LINE)}\n{json.dumps(LINE | changes)}\n")
    with pytest.raises(FormatError, match=f"ours.jsonl, line 2: .*{cause}"):
        suites.load(path)


def test_a_deck_must_fit_its_position(tmp_path):
    first = next(read_problems("open-12"))
    deck = list(first.deal.deck)
    deck[-1], deck[-7] = deck[-7], deck[-1]  # one card of each last hand
    path = tmp_path / "ours.jsonl"
    path.write_text(first._replace(deal=tablic.Deal.from_deck(deck)).to_json())
    with pytest.raises(FormatError, match="lead to another position"):
        suites.load(path)


def test_the_first_version_still_opens():
    path = TESTS / "formats" / "suite-1.jsonl"
    assert [problem.to_json() for problem in suites.load(path)] == path.read_text().splitlines()
