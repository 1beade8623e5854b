"""Drives the page as a visitor does, by what its controls are called."""

import json
import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from cli_support import HANG_SECONDS

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True, "reduced_motion": "reduce"}
QUICK = {"pace": "instant", "effort": "quick", "level": "casual"}
SETTINGS_KEY = "tablic.1.settings"

RANKS = ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"]
NAMES = dict(zip(["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"], RANKS, strict=True))
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

# What is wrong with the screen as it stands, for a finger or a screen reader.
FAULTS = """() => {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const faults = root.scrollWidth > screen.width ? ["scrolls sideways"] : [];
  if (/undefined|NaN|\\[object|[{}]/.test(root.innerText)) faults.push(root.innerText);
  for (const control of root.querySelectorAll("button, a, select, input, summary")) {
    if (!control.checkVisibility()) continue;
    const name = control.ariaLabel || control.labels?.[0]?.innerText || control.innerText;
    const { width, height } = (control.matches(".unseen") ? control.labels[0] : control).getBoundingClientRect();
    if (!name || Math.min(width, height) < 43.9) faults.push(`${control.outerHTML.slice(0, 80)} ${width} x ${height}`);
  }
  return faults;
}"""

expect.set_options(timeout=1000 * HANG_SECONDS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@contextmanager
def phone(browser, url, **options):
    """A first visit. It fails on a script's error, a breach of the content policy, or a request to another host."""
    stored = [{"origin": url.rstrip("/"), "localStorage": [{"name": SETTINGS_KEY, "value": json.dumps(QUICK)}]}]
    with browser.new_context(**PHONE | {"locale": "en-GB"} | options, storage_state={"origins": stored}) as context:
        faults = []
        context.set_default_timeout(1000 * HANG_SECONDS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        context.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(url) or faults.append(sent.url))
        page = context.new_page()
        page.goto(url)
        yield page
        assert faults == []


def control(page, name):
    """The button or link with that name, in the open sheet if there is one."""
    root = page.locator("dialog[open], body:not(:has(dialog[open]))")
    found = root.get_by_role("button", name=name, exact=True).or_(root.get_by_role("link", name=name, exact=True))
    return found.first


def tap(page, *names):
    for name in names:
        control(page, name).tap()


def starting(text):
    return re.compile(f"^{re.escape(text)}")


def spoken(card):
    return f"{NAMES[card[:-1]]} of {SUITS[card[-1]]}" if card[-1] in SUITS else NAMES[card]


def tap_cards(page, row, cards):
    """`row` is "Hand", "Table", or "Cards" for the pad."""
    group = page.get_by_role("group", name=row, exact=True)
    for card in cards.split():
        expect(page.locator(".entering[aria-busy=true]")).to_have_count(0)
        group.get_by_role("button", name=re.compile(f"^{spoken(card)}(,|$)")).first.tap()


def expect_cards(page, row, cards):
    shown = page.get_by_role("group", name=row, exact=True).locator(".card")
    expect(shown).to_have_count(len(cards.split()))
    for place, card in enumerate(cards.split()):
        expect(shown.nth(place)).to_have_accessible_name(re.compile(f"^{spoken(card)}(,|$)"))


def expect_usable(page):
    assert page.evaluate(FAULTS) == []


def open_record(page, data):
    page.evaluate("location.hash = '#/games'")
    page.get_by_label("Open a record").set_input_files({"name": "a.tablic", "mimeType": "text/plain", "buffer": data})


def exported(page):
    tap(page, "Menu")
    with page.expect_download() as download:
        tap(page, "Export")
    tap(page, "Close")
    return download.value.path().read_text(encoding="utf-8")


def play_out_deal(page):
    """Plays the first card of the hand each time, with the capture that the page offers for it."""
    card, count = page.locator(".hand:not(.resting) .card").first, page.locator(".tally")
    while True:
        card.or_(count).wait_for()
        if count.is_visible():
            return
        card.dispatch_event("click")
        page.locator(".actions .main").dispatch_event("click")
