"""The browsers and the server of the page's tests. Playwright is imported late, since `make test` runs without it."""

import pytest

from cli_support import serving


@pytest.fixture(scope="module")
def playwright():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    from browser_support import chromium

    with chromium(playwright) as launched:
        yield launched


@pytest.fixture(scope="module")
def address():
    with serving("--workers", "2") as process:
        yield f"http://127.0.0.1:{process.port}/"


@pytest.fixture
def visit(browser, address):
    from browser_support import phone

    with phone(browser, address) as tab:
        yield tab
