"""The main paths of the page at a phone's size: on the server and as a static site, in Chromium and in Firefox."""

import json
import re
from contextlib import ExitStack

import pytest

import tablic

pytestmark = pytest.mark.extras
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from browser_support import (  # noqa: E402
    QUICK,
    SETTINGS_KEY,
    control,
    expect_cards,
    expect_usable,
    exported,
    firefox,
    open_record,
    phone,
    play_out_deal,
    resume_known_game,
    spoken,
    start_advice,
    starting,
    static_host,
    tap,
    tap_cards,
    touch,
)

MARKUP = "<img src=x>Đorđe"
# The king could have cleared the table.
BLUNDER = f"""tablic record 1
player 1: {MARKUP}
player 2: Bora
table: AH 3C 6D 8S
hand 1: 2C 4C 5S 7H 9D KS
7H
5H
5S:5H
"""


@pytest.fixture(scope="module", params=["server", "site", "offline", "firefox site"])
def carried(request, playwright, browser):
    """One tab for all the tests of a carrier, since the site's engine takes seconds to start."""
    with ExitStack() as stack, ExitStack() as hosting:
        url = request.getfixturevalue("address") if "server" in request.param else hosting.enter_context(static_host())
        if "firefox" in request.param:
            browser = stack.enter_context(firefox(playwright))
        tab = stack.enter_context(phone(browser, url))
        if request.param == "offline":
            tab.evaluate("navigator.serviceWorker.ready.then(() => {})")
            hosting.close()
            tab.context.set_offline(True)
            tab.reload()
        yield tab


@pytest.fixture
def page(carried):
    carried.evaluate(
        """([key, settings]) => {
          localStorage.clear();
          localStorage.setItem(key, settings);
          location.hash = `#/?${Math.random()}`;
          dispatchEvent(new StorageEvent("storage"));
        }""",
        [SETTINGS_KEY, json.dumps(QUICK)],
    )
    return carried


def test_play_with_refusals_a_hint_and_undo(page):
    resume_known_game(page)
    tap_cards(page, "Hand", "JD")
    expect(page.get_by_role("button", name="can be taken")).to_have_count(2)
    tap_cards(page, "Table", "4D")
    expect(page.locator("#prompt")).to_contain_text("is in no group that adds up to 12")
    tap_cards(page, "Table", "9S")
    expect(control(page, "Take")).to_be_disabled()
    tap_cards(page, "Table", "3D")
    expect_usable(page)
    tap(page, "Take")
    expect(page.locator("#prompt")).to_contain_text(re.compile("Opponent: .*Your move"))
    expect(page.get_by_role("log")).to_contain_text("You: jack of diamonds takes three of diamonds + nine of spades")
    tap(page, "Last")
    expect(page.locator("dialog h3")).to_have_count(2)
    tap(page, "Close", "Still out")
    expect(page.locator("dialog .out li")).to_have_count(15)
    tap(page, "Close", "Rules")
    expect(page.locator("dialog")).to_contain_text("at the end go to the dealer's side")
    tap(page, "Close", "Undo")
    expect_cards(page, "Table", "3D 4D 4S 9S")
    tap(page, "Hint")
    expect(page.locator("dialog .why")).to_contain_text("Expected lead")
    expect_usable(page)
    tap(page, "Play it")
    expect(page.locator(".hand:not(.resting) .card")).to_have_count(5)


def test_advice_follows_a_real_table_through_slips_and_gaps(page):
    start_advice(page)
    tap_cards(page, "Cards", "A 3 6 8")
    expect(page.locator("#prompt")).to_contain_text("Your new hand")
    tap_cards(page, "Cards", "K 9 4 2C 7 5")
    expect(page.locator(".advice h2")).to_have_text(re.compile(r"takes A \+ 3 \+ 6 \+ 8"))
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    expect_usable(page)
    tap_cards(page, "Hand", "K")
    tap(page, starting("Takes 6 + 8"))
    tap_cards(page, "Cards", "7")
    expect_cards(page, "Table", "A 3 7")
    tap(page, "I play that")
    expect(page.locator(".hand .card")).to_have_count(4)
    expect_usable(page)
    tap(page, "Undo")
    expect(page.locator(".hand .card")).to_have_count(5)

    tap(page, "Mend", starting("Move 2"))
    tap_cards(page, "Cards", "Q")
    expect_cards(page, "Table", "A 3 Q")
    tap(page, "Mend", starting("Opening table"))
    tap_cards(page, "Table", "6")
    tap_cards(page, "Cards", "5")
    expect(page.locator("dialog")).to_contain_text("Move 1 of deal 1 would not fit")
    tap(page, "Mend that too")
    tap_cards(page, "Hand", "K")
    tap(page, starting("Takes A + 5 + 8"))
    expect_cards(page, "Table", "3 Q")

    tap(page, "I missed a move")
    tap_cards(page, "Table", "Q")
    tap_cards(page, "Cards", "J")
    tap_cards(page, "Hand", "9 4")
    expect_usable(page)
    tap(page, "Go on")
    expect(page.locator(".caveat")).to_contain_text("Not known any more")
    expect(control(page, "I play that")).to_be_visible()
    record = exported(page)
    open_record(page, record.encode())
    expect(page.get_by_role("heading", name="Review")).to_be_visible()
    tap(page, "Menu", "Continue")
    expect_cards(page, "Table", "3 J")
    assert exported(page) == record


def test_review_finds_a_mistake_and_keeps_names_as_text(page):
    open_record(page, BLUNDER.encode("cp1250"))
    expect(page.locator(".mistakes")).to_contain_text("in 2 moves judged")
    expect(page.locator("#prompt")).to_contain_text(f"1. {MARKUP}: 7")
    tap(page, "Next move")
    expect(page.locator("#prompt")).to_contain_text("2. Bora: 5")
    tap(page, starting("Deal 1 Move 1"))
    expect(page.locator(".mistake")).to_contain_text(
        re.compile("is about .* better. That is chiefly because.*Better: .* takes A")
    )
    expect(page.locator(".chart circle").first).to_be_visible()
    expect(page.locator("img")).to_have_count(0)
    expect_usable(page)


def test_a_position_is_valued_and_travels_as_a_link(page):
    tap(page, starting("Set up a position"))
    tap_cards(page, "Cards", "9 10D")
    tap(page, "Table")
    tap_cards(page, "Cards", "3 6")
    expect(page.locator(".values li")).to_have_count(3)
    expect(page.locator(".values li").first).to_contain_text("9 takes 3 + 6")
    tap(page, starting("9 to the table"))
    expect(page.locator(".panel h2")).to_have_text("9 to the table")
    expect_usable(page)
    tap(page, "Share")
    link = page.get_by_label("The link to this position").input_value()
    tap(page, "Close", "Home")
    page.goto(link)
    expect_cards(page, "Hand", "9 10D")
    expect(page.locator(".values li")).to_have_count(3)
    tap_cards(page, "Cards", "10D")
    expect(page.get_by_role("alert")).to_be_visible()


def test_a_match_under_house_rules_is_counted_and_exported(page):
    tap(page, "Rules and level")
    page.get_by_label("Game").select_option(label="Tablanette")
    tap(page, "4")
    touch(page.get_by_text("House rules"))
    page.get_by_label("The bottom card is shown").select_option(label="Yes")
    expect(page.get_by_role("alert")).to_contain_text("These rules do not go together")
    expect(control(page, "Deal the cards")).to_be_disabled()
    page.get_by_label("The bottom card is shown").select_option(label="No")
    page.get_by_label("Clearing counts in the match at once").select_option(label="No")
    for key in "ControlOrMeta+a", "1":  # Over BiDi `fill` adds to a number.
        page.get_by_label("Points to win").press(key)
    expect(page.locator("summary")).to_contain_text(re.compile(r"Points to win: 1\b"))
    expect_usable(page)
    tap(page, "Deal the cards")
    play_out_deal(page)
    while control(page, "Next deal").is_visible():  # A tie.
        tap(page, "Next deal")
        page.locator(".board").wait_for()
        play_out_deal(page)
    record = tablic.Record.parse(exported(page))
    assert record.is_over
    assert record.rules == tablic.Rules.preset("tablanette", players=4, instant_bonus=False, target=1)
    expect(page.locator(".count tfoot tr").last.locator("td")).to_have_text(list(map(str, record.scores)))
    expect(page.locator(".count tbody tr")).to_have_count(6)
    expect(page.locator(".tally h2")).to_contain_text("You win" if record.scores[0] > record.scores[1] else "goes to")


def test_a_whole_deal_at_a_real_table_is_counted_as_it_was_played(visit):
    def as_on_the_pad(cards):
        return " ".join(str(card) if str(card) in ("2C", "10D") else card.rank for card in cards)

    deal, prompt = tablic.Deal.new(seed=4), visit.locator(".entering #prompt")
    start_advice(visit)
    tap_cards(visit, "Cards", as_on_the_pad(deal.table))
    for ply in range(48):
        if ply % 12 == 0:
            expect(prompt).to_contain_text("Your new hand")
            tap_cards(visit, "Cards", as_on_the_pad(deal.view(0).hand))
        if ply == 12:
            expect(prompt).to_contain_text("instead")
            tap(visit, "Undo")
            expect(prompt).to_contain_text("Your new hand")
            tap_cards(visit, "Cards", as_on_the_pad(deal.view(0).hand))
        expect(prompt).to_contain_text("plays which card" if ply % 2 else "instead")
        move = max(deal.legal_moves(), key=lambda move: len(move.taken))
        tap_cards(visit, "Cards" if ply % 2 else "Hand", as_on_the_pad([move.card]))
        for card in as_on_the_pad(move.taken).split():
            visit.locator(f'.table [aria-label="{spoken(card)}, can be taken"]').first.dispatch_event("click")
        if move.taken:
            tap(visit, re.compile("^Takes (?!nothing)"))
        deal.play(move)
    expect(visit.locator(".count tfoot tr").last.locator("td")).to_have_text(list(map(str, deal.scores)))


def test_joining_in_mid_deal_ends_with_the_score_from_the_table(visit):
    start_advice(visit, "Join in mid-deal")
    tap_cards(visit, "Cards", "5")
    tap(visit, "Hand")
    tap_cards(visit, "Cards", "5")
    visit.get_by_role("group", name="Round").get_by_role("button", name="4").tap()
    tap(visit, "Go on", "I play that")
    tap_cards(visit, "Cards", "9")
    tap(visit, "+10", "+10", "+5", "Go on")
    expect(visit.locator(".count tfoot tr").last.locator("td")).to_have_text(["25", "0"])
    expect(visit.locator("#prompt").last).to_contain_text("The opening table")


def test_one_tap_starts_a_game_that_a_reload_and_a_second_tab_keep(visit):
    tap(visit, "Play")
    first = visit.locator(".hand:not(.resting) .card")
    expect(first).to_have_count(6)
    other = visit.context.new_page()
    other.goto(visit.url)
    second = other.locator(".hand:not(.resting) .card")
    for tab, hand, left in (visit, first, 5), (other, second, 4):
        hand.first.tap()
        tab.locator(".actions .main").tap()
        expect(first).to_have_count(left)
        expect(second).to_have_count(left)
    record = exported(other)
    other.close()
    visit.reload()
    expect(first).to_have_count(4)
    assert exported(visit) == record


@pytest.mark.parametrize(
    "script",
    [
        "for (let size = 1 << 23; size; size >>= 1) try { localStorage[size] = 'x'.repeat(size) } catch {}",
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })",
    ],
    ids=["full", "refused"],
)
def test_without_storage_it_says_so_and_plays_on(visit, script):
    visit.evaluate(f"() => {{ {script} }}")
    resume_known_game(visit)
    expect(visit.get_by_role("alert")).to_contain_text("storage is full or refused")
    tap_cards(visit, "Hand", "KC")
    tap(visit, starting("Lay K"))
    expect(visit.locator(".hand:not(.resting) .card")).to_have_count(5)
    assert str(tablic.Record.parse(exported(visit)).deals[0].moves[0]) == "KC"


def test_a_move_by_keyboard_survives_a_lost_connection(visit):
    resume_known_game(visit)
    visit.route("**/v1", lambda route: route.abort(), times=1)
    control(visit, "king of hearts").press("Enter")
    control(visit, starting("Lay K")).press("Space")
    expect(visit.get_by_role("alert")).to_contain_text("cannot be reached")
    control(visit, "Try again").press("Enter")
    expect(visit.locator("#prompt")).to_contain_text("Your move")
    expect(visit.locator("#prompt")).to_be_focused()
    visit.keyboard.press("Tab")
    expect(control(visit, "ace of diamonds")).to_be_focused()
    expect_cards(visit, "Hand", "AD 10C 10H JD KC")


def test_a_bad_file_or_link_is_refused_with_its_cause(visit):
    open_record(visit, (BLUNDER + BLUNDER.replace("5S:5H", "5S:5D")).encode())
    expect(visit.get_by_role("alert")).to_contain_text(re.compile("opened: 1.*Not readable: 1.*line 16"))
    tap(visit, "Delete", "Delete")
    expect(visit.locator(".games li")).to_have_count(0)
    visit.evaluate("location.hash = '#/position?hand=9+<b>&table=3'")
    expect(visit.get_by_role("alert")).to_contain_text("These are not cards: <B>")


@pytest.mark.parametrize(("locale", "play", "label"), [("sr-RS", "Играј", "Језик"), ("sr-Latn-RS", "Igraj", "Jezik")])
def test_the_language_follows_the_browser_until_it_is_changed(browser, address, locale, play, label):
    with phone(browser, address, locale=locale, viewport={"width": 320, "height": 568}) as tab:
        tap(tab, play)
        expect(tab.locator(".hand:not(.resting) .card")).to_have_count(6)
        expect_usable(tab)
        tab.locator(".bar button").last.tap()
        tab.get_by_label(label).select_option(label="English")
        tab.reload()
        expect(control(tab, "Hint")).to_be_visible()


def test_each_text_has_the_same_values_in_both_languages(visit):
    english, serbian = visit.evaluate(
        "Promise.all(['english', 'serbian'].map(async (name) => (await import(`./text/${name}.js`))[name]))"
    )
    slots = [{key: set(re.findall(r"{(\w+)", text)) for key, text in texts.items()} for texts in (english, serbian)]
    assert slots[0] == slots[1]
    # Cyrillic has no such letters.
    assert [text for text in serbian.values() if re.search("[qwxy]", re.sub(r"{\w+", "", text), re.IGNORECASE)] == []
