"""Drives the page as a visitor does, by what its controls are called."""

import json
import os
import re
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cli_support import HANG_SECONDS, answered

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FIREFOX = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
SITE = Path(os.environ.get("TABLIC_SITE", Path(__file__).parents[2] / "build" / "site"))
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "locale": "en-GB"}
ONLY_CHROMIUM = {"is_mobile": True, "reduced_motion": "reduce"}
QUICK = {"pace": "instant", "effort": "quick", "level": "casual"}
SETTINGS_KEY = "tablic.1.settings"

RANKS = ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"]
NAMES = dict(zip(["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"], RANKS, strict=True))
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

# What is wrong with the screen as it stands, for a finger or a screen reader.
FAULTS = """() => {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const faults = root.scrollWidth > Math.min(screen.width, innerWidth) ? ["scrolls sideways"] : [];
  if (/undefined|NaN|\\[object|[{}]/.test(root.innerText)) faults.push(root.innerText);
  for (const control of root.querySelectorAll("button, a, select, input, summary")) {
    if (!control.checkVisibility()) continue;
    const name = control.ariaLabel || control.labels?.[0]?.innerText || control.innerText;
    const { width, height } = (control.matches(".unseen") ? control.labels[0] : control).getBoundingClientRect();
    if (!name || Math.min(width, height) < 43.9) faults.push(`${control.outerHTML.slice(0, 80)} ${width} x ${height}`);
  }
  return faults;
}"""

# A test taps sooner than a person could, and would wait at every step for the page's guard against double taps.
UNGUARDED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("[data-fresh] { pointer-events: auto !important }");
  document.adoptedStyleSheets.push(sheet);
}"""

CATCH_FILE = """() => {
  const address = URL.createObjectURL;
  window.caught = new Promise((resolve) => (URL.createObjectURL = (file) => (resolve(file.text()), address(file))));
}"""

expect.set_options(timeout=1000 * HANG_SECONDS)


def chromium(playwright):
    if CHROMIUM is None:
        pytest.skip("there is no chromium on PATH")
    return playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


def firefox(playwright):
    """The system's own, which this channel drives over WebDriver BiDi."""
    if FIREFOX is None:
        pytest.skip("there is no firefox on PATH")
    preferences = {"ui.prefersReducedMotion": 1}
    return playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=preferences)


@contextmanager
def static_host(faults=None):
    """Serves the site. `faults` maps the end of a path to a function that answers in its place."""
    if not SITE.is_dir():
        pytest.skip("`make site` has not been run")

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=SITE)

        def do_GET(self):
            answers = [answer for end, answer in dict(faults or {}).items() if self.path.endswith(end)]
            answers[0](self) if answers else super().do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        threading.Thread(target=host.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}/"
        finally:
            host.shutdown()


@contextmanager
def phone(browser, url, guarded=False, stored=None, script="", **options):
    """A first visit. It fails on a script's error, a bad attribute, a breach of the content policy, or another host."""
    items = [{"name": key, "value": text} for key, text in (stored or {SETTINGS_KEY: json.dumps(QUICK)}).items()]
    state = {"origins": [{"origin": url.rstrip("/"), "localStorage": items}]}
    options = PHONE | (ONLY_CHROMIUM if browser.browser_type.name == "chromium" else {}) | options
    with browser.new_context(**options, storage_state=state) as context:
        faults, complaint = [], re.compile("Content.Security.Policy|attribute")
        context.set_default_timeout(1000 * HANG_SECONDS)
        context.add_init_script(script if guarded else UNGUARDED + script)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: complaint.search(line.text) and faults.append(line.text))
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


def is_firefox(page):
    return page.context.browser.browser_type.name == "firefox"


def touch(locator):
    """Over BiDi a tap does nothing, so Firefox gets a click."""
    locator.click() if is_firefox(locator.page) else locator.tap()


def tap(page, *names):
    for name in names:
        touch(control(page, name))


def starting(text):
    return re.compile(f"^{re.escape(text)}")


def spoken(card):
    return f"{NAMES[card[:-1]]} of {SUITS[card[-1]]}" if card[-1] in SUITS else NAMES[card]


def tap_cards(page, row, cards):
    """`row` is "Hand", "Table", or "Cards" for the pad."""
    group = page.get_by_role("group", name=row, exact=True)
    for card in cards.split():
        expect(page.locator(".entering[aria-busy=true]")).to_have_count(0)
        touch(group.get_by_role("button", name=re.compile(f"^{spoken(card)}(,|$)")).first)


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


def go_on_with(page, record):
    open_record(page, record.encode())
    expect(page.get_by_role("heading", name="Review")).to_be_visible()
    tap(page, "Menu", "Continue")


def played_record(moves=(), **start):
    """By default the hand is AD 10C 10H JD KC KH, and the table 3D 4D 4S 9S."""
    game = answered("start", **{"seed": 1, "dealer": 1} | start)["game"] | {"moves": list(map(str, moves))}
    return answered("record", game=game, level="casual", names=["You", "Opponent"])["record"]


def resume_known_game(page):
    go_on_with(page, played_record())
    expect(page.locator("#prompt")).to_contain_text("Your move")


def start_advice(page, start="Start with a new deal"):
    tap(page, starting("At a real table"), "Opponent", start)


def cut_off(page, command=None, times=None):
    """Requests with that command, or all, find no server. Returns the function that mends the connection."""

    def handle(route):
        route.abort() if command in (None, route.request.post_data_json["command"]) else route.fallback()

    page.route("**/v1", handle, times=times)
    return lambda: page.unroute("**/v1", handle)


def expect_on_first_screen(page, locator):
    expect(locator).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("scrollY") == 0


def exported(page):
    tap(page, "Menu")
    if is_firefox(page):  # Over BiDi no download is reported, so the file is read on its way there.
        page.evaluate(CATCH_FILE)
        tap(page, "Export", "Close")
        return page.evaluate("window.caught")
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
