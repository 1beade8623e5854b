"""`tablic play` and `tablic advise`, driven through standard input."""

import io
import os
import random
import re
import sys
from pathlib import Path

import pytest
from rich.console import Console

import tablic
from cli_support import tablic_command
from support import PRESET_RULES, laid_out_deal, lively_move, rules_id, run_python, texts
from tablic import Record
from tablic.bots import LEVELS
from tablic.cli.main import main
from tablic.cli.output import table_view
from tablic.game.game import Game
from tablic.game.undo import without_last_move
from tablic.record import writing
from tablic.session.move_menu import MoveMenu

GAME = Path("game.tablic")
PLAY = "play game.tablic --seed 1 --level casual --dealer 2"
ADVISE = "advise game.tablic --dealer 2"
OPENING = ["A 3 6 8", "K 9 4 2C 7 5"]


class Keyboard(io.StringIO):
    """Types each string, and calls each function in between."""

    def __init__(self, lines):
        super().__init__()
        self.lines = iter(lines)

    def readline(self, size=-1):
        for line in self.lines:
            if not callable(line):
                return line + "\n"
            line()
        return ""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command, lines=(), status=0):
        monkeypatch.setattr(sys, "stdin", Keyboard(lines))
        words = command.split() if isinstance(command, str) else command
        ended = main([*words, "--nodes", "300"])
        printed = "".join(reversed(capsys.readouterr()))
        assert ended == status, printed
        return printed

    return run


def moves_saved(path=GAME):
    return [str(move) for deal in Record.load(path).deals for move in deal.moves]


def row(label, printed):
    return [int(number) for number in re.search(rf"^{label}.*?((?: +\d+)+) *$", printed, re.MULTILINE)[1].split()]


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_a_whole_match_is_played_and_counted(run, rules):
    printed = run(f"{PLAY} --rules {rules.name} --players {rules.players} --target 20", ["1"] * 500)
    record = Record.load(GAME)
    assert record.is_over
    assert record.rules == rules.replace(target=20)
    assert f"the match, {'-'.join(map(str, sorted(record.scores, reverse=True)))}." in printed
    assert row("This deal", printed) == list(record.deals[0].points)
    assert "\x1b" not in printed


@pytest.mark.parametrize("dealer", [1, 2, 3])
def test_the_count_gives_each_side_what_it_captured(run, dealer):
    printed = run(f"play game.tablic --seed 4 --level casual --players 3 --target 1 --dealer {dealer}", ["1"] * 16)
    deal = Record.load(GAME).deals[0]
    piles, table = [[], [], []], set(deal.table)
    for ply, move in enumerate(deal.moves):
        table ^= set(move.taken or [move.card])
        piles[deal.player_at(ply)] += [move.card, *move.taken] if move.is_capture else []
    piles[dealer - 1] += table
    assert row("Aces", printed) == [sum(card.rank == "A" for card in pile) for pile in piles]
    assert f"Most cards ({'-'.join(str(len(pile)) for pile in piles)}" in printed
    rows = [row(label, printed) for label in ("Aces", "Tens", "Jacks", "2C", "Most cards", "Clearing")]
    assert [sum(column) for column in zip(*rows, strict=True)] == list(deal.points)
    assert (f"{['You get', 'East gets', 'West gets'][dealer - 1]} the leftovers" in printed) == bool(table)


@pytest.mark.parametrize("level", LEVELS)
def test_resuming_and_undoing_do_not_change_the_game(run, level):
    run(f"play whole.tablic --seed 3 --level {level}", ["1"] * 4)
    run(f"play game.tablic --seed 3 --level {level}", ["1", "1", "2", "undo"])
    run("play game.tablic", ["1", "1"])
    assert GAME.read_text() == Path("whole.tablic").read_text()


def test_undo_goes_back_into_the_previous_deal(run):
    run(PLAY, ["1"] * 24)
    assert len(moves_saved()) == 49
    run(PLAY, ["undo"])
    assert len(moves_saved()) == 46


def test_a_move_records_no_earlier_deal_again():
    game, rng = Game.dealt(tablic.Match.new(seed=1)), random.Random(0)
    for _ in range(98):
        game = game.after(lively_move(game.source, rng))
    first, text, written = game.deals[0], writing.write_game(game), writing._deal.cache_info().misses
    game = game.after(lively_move(game.source, rng))
    assert len(writing.write_game(game)) > len(text)
    assert writing._deal.cache_info().misses == written + 1
    for _ in range(3):
        game, _ = without_last_move(game, 0)
        assert game.deals[0] is first
        assert writing.write_game(game) == str(Record.from_match(game.source))
    assert len(game.deals) == 2


def test_each_move_is_on_disk_before_the_next_and_ctrl_c_keeps_it(run):
    seen = []

    def interrupt():
        raise KeyboardInterrupt

    printed = run(PLAY, ["1", lambda: seen.append(len(moves_saved())), "1", interrupt], status=130)
    assert seen == [2]
    assert len(moves_saved()) == 4
    assert "To go on: tablic play game.tablic" in printed


def test_the_hint_can_be_played_by_number_or_by_cards(run):
    best = tablic.best_move(tablic.Match.new(seed=1, dealer=1).view(), depth=1, seed=0)
    number = re.search(r"Hint: \[(\d+)\]", run(f"{PLAY} --depth 1", ["hint"]))[1]
    run(PLAY, [number])
    assert tablic.Move.parse(moves_saved()[0]).is_equivalent(best)
    run(PLAY, ["undo", " ".join(texts([best.card, *best.taken])).lower()])
    assert moves_saved()[0] == str(best)


def test_nothing_that_is_shown_depends_on_hidden_cards(run):
    printed = run(PLAY, ["hint", "why", "out", "help", ""])
    position = tablic.Match.new(seed=1, dealer=1).view()
    table_talk = printed.partition("> help")[0].replace("Not seen yet: 2C", "").replace("10D\n", "")
    assert set(re.findall(r"\b(?:10|[2-9AJQK])[CDHS]\b", table_talk)) <= set(texts(position.hand + position.table))
    assert "Engine holds, %" in printed


@pytest.mark.parametrize("line", ["0", "99", "undo", "KS KS", "hnit", "quit now", "\x1b[2J", "[/bold]", "K " * 3000])
def test_a_bad_line_in_play_changes_nothing(run, line):
    printed = run(PLAY, [line, "1"])
    assert printed.count("Not done: ") == 1
    assert len(moves_saved()) == 2
    assert "\x1b" not in printed


def test_a_number_that_could_be_a_card_is_pointed_out(run):
    printed = run("play game.tablic --seed 5 --level casual --dealer 1", ["3"])
    assert "If you meant your 3, `undo` and type 3S" in printed
    assert moves_saved()[1] == "AD"


def test_names_stay_text(run):
    printed = run([*PLAY.split(), "--names", "[red]Ana[/] :smile:,\x1b]0;x\x07"], ["1"])
    assert "[red]Ana[/] :smile:" in printed
    assert printed.replace("\n", "").isprintable()


@pytest.mark.parametrize("size", [8, 40])
def test_the_menu_starts_with_the_richest_capture_on_any_table(size):
    deal = laid_out_deal("tablic", 2, size)
    menu, console = MoveMenu(deal.view()), Console(file=io.StringIO(), width=80)
    table_view.show_menu(console, menu, menu.first_page)
    gains = []
    for move in (menu.pick(1), tablic.Engine().policy_move(deal.view(), "greedy", seed=0)):
        after = deal.copy()
        after.play(move)
        gains.append((after.scores, after.captured))
    assert gains[0] == gains[1]
    assert ("too many captures" in console.file.getvalue()) == (size == 40)


def test_the_menus_pages_hold_every_distinct_move_once():
    position = tablic.Position("KS QH JD 9C 7D 2H", "AH 2C 3D 4S 5H 6C 7S 9D")
    moves = position.legal_moves(distinct=True)
    menu, console = MoveMenu(position), Console(file=io.StringIO(), width=200)
    table_view.show_menu(console, menu, menu.first_page)
    with pytest.raises(ValueError, match="no more captures"):
        while True:
            table_view.show_menu(console, menu, menu.next_page())
    numbers = list(range(1, len(moves) + 1))
    assert len(moves) > 20
    assert [int(number) for number in re.findall(r"\[(\d+)\]", console.file.getvalue())] == numbers
    assert sorted(map(menu.number_of, moves)) == numbers


@pytest.mark.parametrize("colours", ["256", None])
def test_card_faces_need_a_colour_terminal(colours):
    console = Console(file=io.StringIO(), force_terminal=True, color_system=colours, width=80)
    table_view.show_cards(console, tablic.Position(hand="KS 9D", table="AH"), faces=True)
    assert ("Hand   9D KS" in console.file.getvalue()) == (colours is None)


def test_a_new_game_takes_a_free_name_and_resume_finds_the_latest(run):
    run("play --seed 1 --level casual --dealer 2", ["1"])
    os.utime("play-1.tablic", (0, 0))
    assert "To go on with your last: tablic play play-1.tablic" in run("play --seed 2 --level casual --dealer 2")
    run("play --resume", ["1", "1"])
    assert (len(moves_saved("play-1.tablic")), len(moves_saved("play-2.tablic"))) == (2, 4)
    assert "no unfinished" in run("advise --resume", status=2)
    assert "no game to resume" in run("play other.tablic --resume", status=2)


@pytest.mark.parametrize("command", ["play", "advise"])
@pytest.mark.parametrize("text", ["my thesis\n", "tablic record 1\ntable: A 2 3 4\n", "tablic record 2\n"])
def test_another_file_is_never_overwritten(run, command, text):
    GAME.write_text(text)
    assert "left as it is" in run(f"{command} game.tablic", ["1"], status=2)
    assert GAME.read_text() == text


@pytest.mark.parametrize("flag", ["--rules tablanette", "--players 4", "--seed 2", "--dealer 1", "--scores 5,0"])
def test_a_flag_cannot_contradict_the_saved_game(run, flag):
    run(PLAY, ["1"])
    before = GAME.read_text()
    assert flag.split()[0] in run(f"play game.tablic {flag}", ["1"], status=2)
    assert GAME.read_text() == before


def test_a_file_changed_during_the_game_is_left_alone(run):
    printed = run(PLAY, ["1", lambda: GAME.write_text("another game"), "1"])
    assert GAME.read_text() == "another game"
    assert len(moves_saved("game-1.tablic")) == 4
    assert "goes on in game-1.tablic" in printed


@pytest.mark.parametrize("command", [PLAY, ADVISE])
@pytest.mark.parametrize("lands", [False, True])
def test_ctrl_c_during_a_save_does_not_fork_the_game(run, monkeypatch, command, lands):
    replace = os.replace

    def interrupted(draft, target):
        monkeypatch.setattr(os, "replace", replace)
        if lands:
            replace(draft, target)
        raise KeyboardInterrupt

    opening, move = ([], "1") if command == PLAY else (OPENING, "K 6 8")
    printed = run(command, [*opening, lambda: monkeypatch.setattr(os, "replace", interrupted), move], status=130)
    assert "something else" not in printed
    assert os.listdir() == [GAME.name]
    assert len(moves_saved()) == 1


def test_resuming_removes_what_a_killed_save_left(run):
    run(PLAY, ["1"])
    kill = "import os, tablic; os.replace = lambda *paths: os._exit(0); tablic.Record.load({0!r}).save({0!r})"
    Path("other.tablic").write_bytes(GAME.read_bytes())
    for name in (GAME.name, "other.tablic"):
        run_python(kill.format(os.path.abspath(name)))
    assert len(list(Path().glob(".*.tmp"))) == 2
    run(PLAY)
    assert [path.name[:13] for path in Path().glob(".*")] == [".other.tablic"]


def test_a_game_that_cannot_be_saved_goes_on_and_is_printed(run):
    os.mkdir("stick")
    printed = run(PLAY.replace("game", "stick/game"), ["1", lambda: os.rename("stick", "gone"), "1"], status=2)
    assert "could not save" in printed
    assert len(Record.parse(printed[printed.index("tablic record 1") :]).deals[0].moves) == 4


def test_a_save_with_other_cards_than_its_seed_is_refused(run):
    run(PLAY)
    GAME.write_text(GAME.read_text().replace("note seed: 1", "note seed: 2"))
    assert "cannot be played on" in run("play game.tablic", status=2)


def dictation(match, plies):
    """The lines that player 0 would type while the match is played, with only the 2s and 10s given suits."""
    rng = random.Random(1)

    def said(cards):
        return " ".join(str(card) if card.rank in ("2", "10") else card.rank for card in cards)

    while plies and not match.is_over:
        deal = match.deal
        if deal.ply == 0:
            yield said(deal.table + deal.buried)
            if deal.rules.show_bottom:
                yield said(deal.deck[-1:])
        if deal.ply % (6 * deal.rules.players) == 0:
            yield said(match.view(0).hand)
        move = match.play(lively_move(match, rng))
        yield said([move.card, *move.taken])
        plies -= 1


@pytest.mark.parametrize("rules", [*PRESET_RULES, tablic.Rules.preset(show_bottom=True)], ids=rules_id)
def test_advise_keeps_the_score_of_a_real_match_across_a_break(run, rules):
    match = tablic.Match.new(rules, seed=11, dealer=1, scores=range(rules.sides))
    lines = list(dictation(match, 52))
    flags = f"--rules {rules.name} --players {rules.players} --show-bottom={'yes' if rules.show_bottom else 'no'}"
    printed = run(f"advise game.tablic {flags} --scores {','.join(map(str, range(rules.sides)))}", ["2", *lines[:30]])
    printed += run("advise game.tablic", lines[30:])
    assert "Not done" not in printed
    record = Record.load(GAME)
    assert record.scores == match.scores
    assert (record.deals[1].dealer, record.deals[1].match_scores) == (match.dealer, match.results[0].totals)
    assert row("Match .to", printed) == list(match.results[0].totals)


def test_advise_undoes_every_line_in_turn(run):
    lines = list(dictation(tablic.Match.new(tablic.Rules.preset(show_bottom=True), seed=2, dealer=1), 50))
    states = []
    run(f"{ADVISE} --show-bottom", [step for line in lines for step in (lambda: states.append(GAME.read_text()), line)])
    undone = []
    run("advise game.tablic", ["undo", lambda: undone.append(GAME.read_text())] * len(lines))
    assert undone == states[::-1]


def test_advise_counts_the_cards_and_advises_as_the_engine_does(run):
    printed = run(f"{ADVISE} --seed 0", [*OPENING, "ok"])
    position = tablic.Tracker(*OPENING, match_scores=(0, 0)).view()
    analysis = tablic.analyse(position, nodes=300, seed=0)
    assert row("Still out", printed) == [3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 3]
    assert row("Opponent holds", printed) == [round(100 * chance) for chance in analysis.beliefs[1].values()]
    assert "Not seen yet: 10D" in printed
    assert "Hand   2C 4 5 7 9 K" in printed
    assert f"On average you end this deal at {analysis.value:+.1f}, with {analysis.win_chance:.0%} to win" in printed
    assert re.search(r"Next best: .*? \(loses (.*?)\)", printed)[1] == f"{analysis.value - analysis.moves[1].value:.1f}"
    assert str(analysis.explain()) in printed
    assert moves_saved() == [str(analysis.best)]


def test_hint_and_why_give_the_reasons(run):
    hint, why, one = run(PLAY, ["hint", "why", "why 2"]).split("Your move (")[1:4]
    assert hint.splitlines()[-1] == why.splitlines()[-1] != one.splitlines()[-1]
    assert "The next best" in hint
    assert "9 is laid and leaves A 3 6 8 9" in run("advise other.tablic --dealer 2", [*OPENING, "why 9"])


@pytest.mark.parametrize(
    ("typo", "reason"),
    [
        ("Q 6", "no Q in the hand"),
        ("K 5 9", "no 5 on the table"),
        ("K 3 6", "K"),
        ("K 6 8x", "'8x' is not a card"),
        ("13", "different cards"),
        ("udno", "did you mean `undo`"),
        ("fix 1 K", "nothing of that kind"),
        ("fix table A 3", "4 cards, not 2"),
        ("fix hand 6 6 6 6 7 5", "fifth 6"),
    ],
)
def test_a_typo_in_advise_loses_nothing(run, typo, reason):
    printed = run(ADVISE, [*OPENING, typo, "K 6 8"])
    assert reason in re.search("Not done: (.*)", printed)[1]
    assert moves_saved() == ["KC:6C+8C"]


def test_fix_mends_an_early_line_and_keeps_the_rest(run):
    printed = run(ADVISE, [*OPENING, "K 6 8", "Q", "9", "9 9", "fix 2 J", "fix 3 7", "fix hand K 9 4 2C 7 7", "moves"])
    assert "Not done: then move 4, 9:9, would not fit" in printed
    assert moves_saved() == ["KC:6C+8C", "JC", "9C", "9D:9C"]
    assert "hand 1: K 9 4 2C 7 7" in GAME.read_text()


def test_fix_reaches_an_earlier_round_and_deal(run):
    lines = list(dictation(tablic.Match.new(seed=11, dealer=1), 50))
    run(ADVISE, lines)
    saved, hand = GAME.read_text(), lines[1].split()
    printed = run(ADVISE, [f"fix deal 1 round 1 {' '.join(hand[::-1])}", "fix deal 1 1 K K K", "fix deal 3 1 K"])
    assert (printed.count("Fixed."), printed.count("Not done")) == (1, 2)
    assert GAME.read_text() == saved.replace(lines[1], " ".join(hand[::-1]), 1) != saved


def test_a_missed_move_that_the_table_gives_away_loses_nothing(run):
    printed = run(ADVISE, [*OPENING, "9", "missed", "A 3 9", "K 4 2C 7 5", "me", "1"])
    assert "nothing is lost.\nOpponent takes 6 + 8 with K" in printed
    assert moves_saved() == ["9C", "KD:6C+8C"]


def test_advise_goes_on_after_missed_moves_and_says_what_it_lost(run):
    run(ADVISE, [*OPENING, "9", "missed", "Q", "undo", "missed", "3 Q", "K 4 2C 7", "1", "1"])
    printed = run(ADVISE, ["fix 3", "3 J", "K 4 2C 7", "1", "1", "ok", "moves"])
    assert "captured unseen" in printed
    assert all(20 < chance < 45 for chance in row("Opponent holds, %", printed))
    assert "from here on" in printed
    assert row("Still out", printed) == [3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 3, 3]
    assert "gap until 5: 3 J | K 4 2C 7\n 5. " in GAME.read_text()
    run(ADVISE, ["undo", "undo"])
    assert "gap" not in GAME.read_text()


def test_advise_joins_a_deal_and_asks_for_its_score(run):
    printed = run(ADVISE, ["join", "3 4", "7", "1", "4", "ok", "K", "5", "14 11", "fix scores 12 13", "A 3 6 8"])
    assert "Advice: Take 3 + 4 with 7" in printed
    assert printed.count("Not done") == 1
    assert Record.load(GAME).deals[1].match_scores == (12, 13)


def test_advise_closes_a_deal_whose_end_was_missed(run):
    printed = run(ADVISE, [*OPENING, "9", "over", "0 0", "9 170", "14 11", "A 3 6 8"])
    assert printed.count("this deal gives 22 to 49 in all") == 2
    assert Record.load(GAME).deals[1].match_scores == (14, 11)
    run(ADVISE, ["undo"] * 3)
    assert "gap" not in GAME.read_text()


def test_fix_mends_a_scoring_card_where_it_was_taken_too(run):
    printed = run(ADVISE, ["3 7 K 9", "10 Q 5 6 8 4", "Q", "10D", "10 10D", "fix 2 10"])
    assert "You 2 (2 cards)" in printed.partition("Fixed.")[2]
    assert "10D" not in GAME.read_text()


@pytest.mark.parametrize("moves", [[], ["9"]])
def test_a_changed_table_card_with_no_move_missed_points_to_fix(run, moves):
    table, hand = " ".join(["A 3 6 Q", *moves]), "K 4 2C 7 5" + " 9" * (not moves)
    assert "mend it with `fix`" in run(ADVISE, [*OPENING, *moves, "missed", table, hand, "1", "1"])
    assert "gap" not in GAME.read_text()


def test_advise_fits_forty_columns_with_every_rank(tmp_path):
    typed = "\n".join([*OPENING, "why"]).encode()
    words = "advise", tmp_path / GAME, "--dealer", 2, "--nodes", 300
    shown = tablic_command(*words, stdin=typed, terminal=True, COLUMNS="40", NO_COLOR="1").out
    lines = shown[shown.index("Still out") - 41 : shown.index("Saved")].splitlines()
    assert max(len(line) for line in lines if "> " not in line) <= 40
    assert [word for line in lines if line.startswith("Still out") for word in line.split()[2:]] == [*"3333333334443"]
    assert "…" not in shown
    assert re.search(r"^2 +\S+ +[+-]\d+\.\d\d +-?\d+\.\d\d +\d+\.\d%", shown, re.MULTILINE)


def test_advise_asks_which_two_is_meant(run):
    printed = run(ADVISE, ["2C 2H 6 8", "K 9 4 10 7 5", "10 2 8", "10 2C 8"])
    assert "which 2" in printed
    assert moves_saved() == ["10C:2C+8C"]


@pytest.mark.parametrize("opening", [["3 6 6 9", "A 2C 2 4 8 10"], ["2C 2 10D 10", "A 2 4 10 J Q"]])
def test_advise_accepts_every_move_as_it_printed_it(run, opening):
    printed = run(f"{ADVISE} --seed 0", [*opening, "why"])
    advice = re.search("Advice: (.*)", printed)[1]
    moves = ["ok", advice, *re.findall(r"^\d  (lay \S+|\S+)", printed, re.MULTILINE)]
    assert len(moves) > 7
    printed = run(ADVISE, [line for move in moves for line in (move, "undo")])
    assert printed.count("Took back move 1") == len(moves)


def test_play_accepts_every_move_as_it_printed_it(run):
    printed = run(PLAY.replace("seed 1", "seed 3"), ["hint", "why"])
    moves = [
        *re.findall(r"Hint: \[\d+\] (.*)", printed),
        *re.findall(r"\] (\w+ +takes .*?)  +\d cards", printed),
        *re.findall(r"^ *\[\d+\]  (lay \S+|\S+:\S+)", printed, re.MULTILINE),
    ]
    assert len(moves) > 9
    printed = run("play game.tablic", [line for move in moves for line in (move, "undo")])
    assert "Not done" not in printed


def test_advise_says_when_it_assumes_the_ten_of_diamonds(run):
    assert "counts as" not in run(ADVISE, ["10 10 6 8", "K 9 4 10 7 5", "9"])
    assert "The last 10 counts as the 10D" in run(ADVISE, ["10"])
    assert moves_saved()[1] == "10D"


def test_a_slip_that_ends_the_match_can_be_undone(run):
    printed = run(f"{ADVISE} --rules tablanette --scores 240,0", ["6 J 6 5 7", "Q 2 3 4 8 9", "Q 6 6 5 7", "undo"])
    assert "You win the match, 276-0." in printed
    assert not Record.load(GAME).is_over
    assert "buried: J" in GAME.read_text()


@pytest.mark.parametrize("typed", ["ok", "lay 2", "2"])
def test_advise_accepts_its_own_advice_beside_the_two_of_clubs(run, typed):
    printed = run("advise game.tablic --dealer 2 --nodes 1000 --seed 0", ["3 6 6 9", "A 2C 2 4 8 10", typed])
    assert "Not done" not in printed
    assert typed == "ok" or moves_saved() == ["2D"]
    assert len(moves_saved()) == 1


def test_play_advise_and_review_say_when_the_evaluator_is_plain(run):
    assert "plain evaluator" not in run(ADVISE, OPENING)
    GAME.unlink()
    assert "plain evaluator" in run(f"{ADVISE} --no-card-points", OPENING)
    assert "plain evaluator" in tablic_command("review", GAME).out
    assert "plain evaluator" in run("play --no-card-points", [])
