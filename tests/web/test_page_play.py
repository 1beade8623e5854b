"""Playing the engine on the page: lost connections, finished games, house rules and bonuses."""

import json
import random

import pytest

import tablic
from cli_support import wait_until
from support import lively_move

pytestmark = pytest.mark.extras
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from browser_support import (  # noqa: E402
    SITE,
    control,
    cut_off,
    expect_cards,
    expect_on_first_screen,
    expect_usable,
    exported,
    go_on_with,
    open_record,
    phone,
    played_record,
    resume_known_game,
    starting,
    static_host,
    tap,
    tap_cards,
)


def half_of_the_file(handler, says_length):
    data = (SITE / handler.path.lstrip("/")).read_bytes()
    handler.send_response(200)
    if says_length:
        handler.send_header("Content-Length", str(len(data)))
    handler.end_headers()
    handler.wfile.write(data[: len(data) // 2])


def tablanette_where(test):
    """A seed, and a first move that takes the whole table and passes `test`."""
    for seed in range(1000):
        match = tablic.Match.new("tablanette", seed, dealer=1)
        for move in match.legal_moves():
            if len(move.taken) == len(match.deal.table) and test(move):
                return seed, move
    raise AssertionError


def won_match():
    match, rng = tablic.Match.new(tablic.Rules.preset(target=1, must_capture=True), 1, dealer=1), random.Random(0)
    while not match.is_over:
        match.play(lively_move(match, rng))
    return match


def test_a_download_that_is_cut_can_be_tried_again(browser):
    faults = {".wasm": lambda handler: half_of_the_file(handler, True)}
    with static_host(faults) as url, phone(browser, url) as page:
        tap(page, "Play")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        faults[".wasm"] = lambda handler: half_of_the_file(handler, False)
        tap(page, "Try again", "Close")
        expect(page.locator("main")).not_to_contain_text("Dealing")
        faults.clear()
        tap(page, "Try again")
        expect(page.locator(".hand:not(.resting) .card")).to_have_count(6)


def test_missing_weights_are_announced_and_fetched_later(browser):
    faults = {"tablanette-2.weights": lambda handler: half_of_the_file(handler, False)}
    keys = {"rules": "tablanette", "hand": "9 K", "table": "3 6", "nodes": 50}
    asked = f"import('./app/engine.js').then((engine) => engine.ask('analyse', {json.dumps(keys)}))"
    with static_host(faults) as url, phone(browser, url) as page:
        assert page.evaluate(asked)["evaluator"] == "plain"
        expect(page.get_by_role("alert")).to_contain_text("more weakly")
        faults.clear()
        wait_until(lambda: page.evaluate(asked)["evaluator"] == "learned")
        expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("silent", ["v1", "carrier.json"])
def test_a_server_that_never_answers_is_given_up(visit, silent):
    visit.clock.install()
    resume_known_game(visit)
    visit.route(f"**/{silent}", lambda route: None, times=1)
    with visit.expect_request(f"**/{silent}"):
        visit.reload()
    visit.clock.fast_forward(31_000)
    tap(visit, "Try again")
    expect(visit.locator("#prompt")).to_contain_text("Your move")


def test_a_move_that_was_never_made_is_not_shown(visit):
    resume_known_game(visit)
    reconnect = cut_off(visit)
    tap_cards(visit, "Hand", "KC")
    tap(visit, starting("Lay K"), "Close")
    expect_cards(visit, "Table", "3D 4D 4S 9S")
    expect_cards(visit, "Hand", "AD 10C 10H JD KC KH")
    reconnect()
    tap_cards(visit, "Hand", "KH")
    tap(visit, starting("Lay K"))
    expect_cards(visit, "Hand", "AD 10C 10H JD KC")


@pytest.mark.parametrize("command", ["view", "best", "choices"])
def test_a_game_goes_on_after_any_request_is_lost_and_its_notice_closed(visit, command):
    resume_known_game(visit)
    reconnect = cut_off(visit, command)
    tap_cards(visit, "Hand", "KC")
    tap(visit, starting("Lay K"), "Close")
    reconnect()
    tap(visit, "Try again")
    expect(visit.locator(".hand:not(.resting) .card")).to_have_count(5)
    assert len(tablic.Record.parse(exported(visit)).deals[0].moves) == 2


@pytest.mark.parametrize(("tool", "shown"), [("Hint", "Expected lead"), ("Rules", "The match goes to 101")])
def test_trying_a_sheet_again_shows_it(visit, tool, shown):
    resume_known_game(visit)
    cut_off(visit, times=1)
    tap(visit, tool, "Try again")
    expect(visit.locator("dialog")).to_contain_text(shown)


def test_failed_advice_says_so_and_a_failed_entry_changes_nothing(visit):
    reconnect = cut_off(visit, "analyse")
    go_on_with(visit, "tablic record 1\nnote command: advise\ntable: A 3 6 8\nhand 1: K 9 4 2C 7 5\n")
    expect(visit.locator(".advice")).to_contain_text("cannot be reached")
    reconnect()
    tap(visit, "Try again")
    expect(control(visit, "I play that")).to_be_visible()
    reconnect = cut_off(visit, "choices")
    tap(visit, "I play that", "Close")
    reconnect()
    assert tablic.Record.parse(exported(visit)).deals[0].moves == ()
    tap(visit, "Try again")
    expect(visit.locator(".hand .card")).to_have_count(5)


def test_a_finished_game_names_its_winner_keeps_its_result_and_is_played_again(visit):
    match = won_match()
    open_record(visit, played_record(match.history, target=1, must_capture=True).encode())
    tap(visit, "Menu", "Games")
    expect(visit.locator(".games li")).to_contain_text(f"Winner: {['You', 'Opponent'][match.winner]}")
    expect_usable(visit)
    tap(visit, "Result", "Undo", "Keep the result")
    expect(visit.locator(".count tfoot tr").last.locator("td")).to_have_text(list(map(str, match.scores)))
    assert tablic.Record.parse(exported(visit)).is_over
    tap(visit, "Play again")
    expect(visit.locator(".hand:not(.resting) .card")).to_have_count(6)
    again = tablic.Record.parse(exported(visit))
    assert (again.rules, again.notes["level"], again.is_over) == (match.rules, "casual", False)
    visit.go_back()
    tap(visit, "Undo", "Take it back")
    expect(visit.locator(".hand:not(.resting) .card")).to_have_count(1)


def test_a_finished_record_opens_at_its_result(visit):
    match = won_match()
    open_record(visit, str(tablic.Record.from_match(match, ["Ana", "Bora"])).encode())
    tap(visit, "Menu", "Games", "Result")
    expect_on_first_screen(visit, visit.get_by_text(f"The match goes to {['Ana', 'Bora'][match.winner]}"))


def test_changing_the_game_keeps_the_house_rules_and_only_those(visit):
    tap(visit, "Rules and level")
    visit.get_by_text("House rules").tap()
    visit.get_by_label("A card that can take must take").select_option(label="Yes")
    for value in "12", "14":
        visit.get_by_label("A king is worth").select_option(label=value)
        expect(control(visit, "Deal the cards")).to_be_enabled()
    visit.get_by_label("Game").select_option(label="Tablanette")
    expect(visit.get_by_label("Points to win")).to_have_value("251")
    expect(visit.locator("summary")).to_have_text("House rulesA card that can take must take: Yes")
    tap(visit, "Deal the cards")
    expect(visit.locator(".hand:not(.resting) .card")).to_have_count(6)
    assert tablic.Record.parse(exported(visit)).rules == tablic.Rules.preset("tablanette", must_capture=True)


def test_rules_without_a_trained_evaluator_say_so(visit):
    tap(visit, "Rules and level")
    visit.get_by_text("House rules").tap()
    expect(visit.locator(".rules")).not_to_contain_text("not trained")
    visit.get_by_label("Cards score points").select_option(label="No")
    expect(visit.locator(".rules")).to_contain_text("not trained")


def test_the_level_picker_holds_six_levels_on_a_small_phone(browser, address):
    levels = ["beginner", "casual", "club", "expert", "strong", "master"]
    with phone(browser, address, viewport={"width": 320, "height": 568}) as page:
        page.route("**/v1", lambda route: route.fulfill(json=route.fetch().json() | {"levels": levels}))
        tap(page, "Rules and level")
        page.get_by_label("Level").select_option(label="Strong player")
        expect(page.get_by_label("Level").locator("option")).to_have_count(6)
        expect_usable(page)


def test_a_jacks_sweep_is_not_called_a_clearing(visit):
    seed, move = tablanette_where(lambda move: move.card.rank == "J")
    go_on_with(visit, played_record(rules="tablanette", seed=seed))
    tap_cards(visit, "Hand", str(move.card))
    tap_cards(visit, "Table", str(move.taken[0]))
    expect(visit.locator("#prompt")).to_contain_text("takes the whole table or nothing")
    tap_cards(visit, "Table", " ".join(map(str, move.taken[1:])))
    expect(visit.locator("#prompt")).to_contain_text("the whole table, no bonus")
    tap(visit, "Take")
    expect(visit.locator("#spoken")).to_contain_text("no bonus")
    expect(visit.locator("#spoken, .scoreboard").filter(has_text="clear")).to_have_count(0)


def test_a_bonus_is_shown_apart_and_explains_an_end_in_mid_deal(visit):
    seed, move = tablanette_where(lambda move: move.card.rank != "J")
    match = tablic.Match.new("tablanette", seed, (250, 0), dealer=1)
    match.play(move)
    bonus = match.scores[0] - 250
    go_on_with(visit, played_record(rules="tablanette", seed=seed, scores=[250, 0]))
    tap_cards(visit, "Hand", str(move.card))
    tap_cards(visit, "Table", " ".join(map(str, move.taken)))
    expect(visit.locator("#prompt")).to_contain_text(f"{bonus} for clearing the table")
    tap(visit, "Take")
    expect(visit.locator(".tally")).to_contain_text("this deal's cards are not counted")
    expect(visit.locator(".count tbody tr")).to_have_text([f"Tables cleared{bonus}0"])
    tap(visit, "Menu", "Score sheet")
    expect(visit.locator("dialog .count")).to_have_count(1)
