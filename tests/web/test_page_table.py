"""The page at a real table: double taps, mended cards, missed moves and missed ends."""

import re

import pytest

import tablic

pytestmark = pytest.mark.extras
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from browser_support import (  # noqa: E402
    control,
    expect_cards,
    expect_usable,
    exported,
    go_on_with,
    phone,
    start_advice,
    starting,
    tap,
    tap_cards,
)

START = "tablic record 1\nplayer 1: You\nplayer 2: Opponent\nnote command: advise\n"
OPENING = f"{START}table: A 3 6 8\nhand 1: K 9 4 2C 7 5\n"
WITH_GAP = f"{OPENING}9\ngap until 5: 3 Q | K 4 2C 7\nK\n7\n7 7\n"


def expect_prompt(page, text):
    expect(page.locator(".entering #prompt")).to_contain_text(text)


def double_tap(page, target, then):
    """Taps `target`, and 250 ms later by the page's clock `then`, which the first tap has brought."""
    expect(page.locator("[data-fresh]")).to_have_count(0)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 600)
    target.tap()
    expect(then).to_be_visible()
    page.clock.run_for(250)
    box = then.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.clock.resume()
    expect(page.locator("[data-fresh], .entering[aria-busy=true]")).to_have_count(0)


def test_no_tap_lands_on_a_control_that_has_only_just_appeared(browser, address):
    with phone(browser, address, guarded=True) as page:
        page.clock.install()
        page.reload()
        go_on_with(page, OPENING)
        double_tap(page, control(page, "king"), control(page, "Takes nothing"))
        expect_prompt(page, "What does K take?")
        double_tap(page, control(page, "Another card"), control(page, "I play that"))
        expect(page.locator(".hand .card")).to_have_count(6)
        double_tap(page, control(page, "I play that"), control(page, "queen"))
        expect_prompt(page, "Opponent plays which card?")
        double_tap(page, control(page, "Mend"), page.locator("dialog .entry").first)
        expect(page.locator("dialog")).to_be_visible()
        double_tap(page, control(page, "Close"), page.locator(".pad .key").first)
        assert len(tablic.Record.parse(exported(page)).deals[0].moves) == 1


def test_a_pad_that_now_asks_for_something_else_is_a_new_control(browser, address):
    with phone(browser, address, guarded=True) as page:
        page.clock.install()
        page.reload()
        start_advice(page)
        tap_cards(page, "Cards", "3 3 6")
        key = page.locator(".pad").get_by_role("button", name="eight")
        asking_for_hand = page.locator(".entering", has_text="Your new hand").get_by_role("button", name="eight")
        double_tap(page, key, asking_for_hand)
        expect_prompt(page, "Tap 6 cards")


@pytest.mark.parametrize(("special", "rank", "points"), [("10D", "10", "2 points"), ("2C", "2", "0 points")])
def test_a_mended_card_is_mended_where_it_was_taken_too(visit, special, rank, points):
    go_on_with(visit, f"{START}table: 5 Q K 9\nhand 1: {rank} Q 5 6 8 4\nQ\n{special}\n{rank} {special}\n")
    tap(visit, "Mend", starting("Move 2"))
    tap_cards(visit, "Cards", rank)
    expect(visit.locator(".scoreboard li").first).to_contain_text(points)
    expect(visit.locator(".out .gone")).to_have_count(0)
    assert special not in exported(visit)


def test_a_deal_whose_end_was_missed_is_closed_with_a_score_that_it_can_have(visit):
    go_on_with(visit, f"{OPENING}K A 3 6 8\n")
    tap(visit, "I missed a move")
    expect_usable(visit)
    tap(visit, "The deal is over")
    for own, theirs, refusal in (0, 0, "gives 23 to 50"), (9, 170, "adds 179"), (1, 25, "at least 3 : 0"), (15, 11, ""):
        visit.get_by_role("spinbutton", name="You").fill(str(own))
        visit.get_by_role("spinbutton", name="Opponent").fill(str(theirs))
        tap(visit, "Go on")
        expect(visit.get_by_role("alert") if refusal else visit.locator(".tally")).to_contain_text(refusal)
    tap(visit, "Menu", "Score sheet")
    expect(visit.locator("dialog .count tfoot td")).to_have_text(["15", "11", "15", "11"])
    tap(visit, "Close", "Undo", "Undo")
    expect_prompt(visit, "Opponent plays which card?")


def test_a_drop_says_what_it_takes_and_can_be_brought_back(visit):
    go_on_with(visit, f"{WITH_GAP}gap until the end\ntotals: 14 11\ndeal\ntable: 2 3 4 5\n")
    whole = exported(visit)
    tap(visit, "Mend")
    visit.locator("dialog summary", has_text="Deal 1").tap()
    tap(visit, starting("Move 6"))
    tap_cards(visit, "Cards", "8")
    expect(visit.locator("dialog")).to_contain_text(
        re.compile("Move 7 of deal 1.*2 moves of this deal and 1 later deal")
    )
    tap(visit, "Drop it and all that follows")
    expect_cards(visit, "Table", "3 Q K 8")
    visit.reload()
    tap(visit, "Undo")
    expect_prompt(visit, "Your new hand")
    assert exported(visit) == whole


def test_what_was_dropped_can_be_brought_back_after_playing_on(visit):
    go_on_with(visit, WITH_GAP)
    tap(visit, "Mend", starting("Move 6"))
    tap_cards(visit, "Cards", "8")
    tap(visit, "Drop it and all that follows")
    expect_cards(visit, "Table", "3 Q K 8")
    tap_cards(visit, "Hand", "7")
    for table in "3 Q K 8 7", "3 Q K", "3 Q K 8 7":
        expect_cards(visit, "Table", table)
        tap(visit, "Mend", "Bring back what was dropped")


def test_moves_after_a_gap_have_their_own_numbers(visit):
    go_on_with(visit, WITH_GAP)
    tap(visit, "Mend")
    expect(visit.locator("dialog .entry small")).to_have_text(
        ["Opening table", "Hand 1", *(f"Move {n}" for n in (7, 6, 5, 2, 1))]
    )
    tap(visit, "Close", "Menu", "Review", "Next move", "Next move")
    expect(visit.locator("#prompt")).to_contain_text("5. You: K")


@pytest.mark.parametrize("moves", ["", "9\n"], ids=["on your turn", "on theirs"])
def test_a_changed_table_card_with_no_move_missed_points_to_mend(visit, moves):
    go_on_with(visit, OPENING + moves)
    tap(visit, "I missed a move")
    tap_cards(visit, "Table", "8")
    tap_cards(visit, "Cards", "Q")
    tap(visit, "Go on")
    expect(visit.get_by_role("alert")).to_contain_text("use Mend")
    tap(visit, "Mend", starting("Opening table"))
    expect(visit.locator(".detour")).to_contain_text("Mending: Opening table")


def test_a_refusal_is_worded_in_serbian(browser, address):
    with phone(browser, address, locale="sr-Latn-RS") as page:
        page.evaluate("location.hash = '#/games'")
        faulty = {"name": "a.tablic", "mimeType": "text/plain", "buffer": f"{OPENING}K 5 9".encode()}
        page.get_by_label("Otvori zapis").set_input_files(faulty)
        expect(page.get_by_role("alert")).to_contain_text("U 7. redu: Karte 5 nema na talonu.")
        expect(page.locator("[lang=en]")).to_have_count(0)
