"""What browsers do to the page: stored games, eviction, iPads and service workers."""

import json
import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

import tablic
from cli_support import serving
from support import TESTS

pytestmark = pytest.mark.extras
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from browser_support import (  # noqa: E402
    control,
    expect_cards,
    exported,
    phone,
    resume_known_game,
    starting,
    static_host,
    tap,
    tap_cards,
)


def test_what_a_release_stored_opens_whole(browser, address):
    stored = json.loads((TESTS / "formats" / "page-storage-2.json").read_bytes())
    with phone(browser, address, stored=stored) as page:
        tap(page, starting("Games and review"))
        expect(page.locator(".games li")).to_contain_text(["Bora", "15 : 0", "Winner: Opponent"])
        tap(page, "Result")
        expect(page.locator(".count tfoot tr").last.locator("td")).to_have_text(["9", "16"])
        tap(page, "Home", starting("Continue"))
        expect_cards(page, "Table", "A 3 6 8 2")
        tap_cards(page, "Hand", "K")
        tap(page, "Takes nothing")
        expect_cards(page, "Table", "A 3 6 8 2 K")
        assert tablic.Record.parse(exported(page)).scores == (15, 0)


@pytest.mark.parametrize("is_granted", [True, False])
def test_persistent_storage_is_asked_for_and_a_refusal_is_told(browser, address, is_granted):
    persist = f"async () => (window.asked = true, {json.dumps(is_granted)})"
    script = f"if (navigator.storage) navigator.storage.persist = {persist}"
    with phone(browser, address, script=script) as page:
        expect(control(page, "Play")).to_be_visible()
        assert page.evaluate("window.asked") is None
        resume_known_game(page)
        assert page.evaluate("window.asked")
        tap(page, "Home")
        expect(control(page, starting("Continue"))).to_be_visible()
        expect(page.get_by_text(re.compile("Export .* or install"))).to_have_count(0 if is_granted else 1)


def test_the_site_tells_its_worker_of_touch_and_gives_way_to_a_server_on_its_port(browser):
    script = "Object.defineProperty(navigator, 'maxTouchPoints', { value: 5 })"
    with ExitStack() as hosting, phone(browser, url := hosting.enter_context(static_host()), script=script) as page:
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        assert page.workers[0].evaluate("navigator.maxTouchPoints") == 5
        hosting.close()
        with serving("--workers", "1", "--port", str(urlsplit(url).port)):
            with page.expect_response(
                lambda reply: reply.url.endswith("carrier.json") and not reply.from_service_worker
            ):
                page.reload()
            with page.expect_request("**/v1"):
                tap(page, "Play")
