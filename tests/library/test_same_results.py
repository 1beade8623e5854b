"""The same rules, seed and limits give the same moves and values from Python, C, Node and Chromium."""

import json
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import tablic
from c_library import Library, scored
from installing import run

pytestmark = pytest.mark.extras

SETTINGS = [
    ("tablic", None, {"nodes": 4000}),
    ("tablic", [88, 95], {"nodes": 1500}),
    ("tablic players=4 show_bottom=yes", None, {"effort": 500}),
    ("tablic-classic players=3", [90, 70, 85], {"nodes": 1500}),
    ("tablanette", [235, 240], {"nodes": 1000}),
    ("tablanette-classic players=4", None, {"depth": 1}),
    ("tablic clearing_bonus=3 must_capture=yes", [20, 10], {"effort": 300}),  # borrowed weights
    ("tablic most_cards=50", [0, 60], {"nodes": 1000}),  # none
    ("tablanette most_cards=50", [245, 248], {"nodes": 1000}),  # a win in mid-deal that no new weights can change
]
CASES = [
    {"rules": rules, "seed": seed, "matchScores": scores, "options": options}
    for seed, (rules, scores, options) in enumerate(SETTINGS)
]
PLAY = "import { playAll } from './parity.mjs'; const played = load().then((tablic) => playAll(tablic, %s));"
PLAY %= json.dumps(CASES)


def python_rules(text):
    name, *overrides = text.split()
    pairs = (word.split("=") for word in overrides)
    return tablic.Rules.preset(name, **{key: value == "yes" or int(value) for key, value in pairs})


def play_in_python(rules, seed, matchScores, options):
    """A Match knows when a bonus ends it. Its deal's numbers are the players' where the last one deals."""
    rules, turns = python_rules(rules), []
    first = tablic.Deal.new(rules, seed)
    match = tablic.Match.from_decks(
        [first.deck], rules, buried=[first.buried], scores=matchScores, dealer=rules.players - 1
    )
    while not match.results:
        view = match.view() if matchScores else match.deal.view()
        analysis = tablic.analyse(view, seed=len(turns), **options)
        turns.append([scored(analysis.score(analysis.best)), analysis.nodes, list(map(scored, analysis.moves))])
        match.play(analysis.best)
    totals = list(match.results[0].totals) if matchScores else None
    return [turns, list(match.results[0].deal.scores), totals, match.winner if matchScores else None]


@cache
def expected():
    return [play_in_python(**case) for case in CASES]


def play_in_c(library, rules, seed, matchScores, options):
    game, turns, sides = library.deal(rules, seed, matchScores), [], range(python_rules(rules).sides)
    while not library.game_is_over(game):
        best = library.search(game, seed=len(turns), **options)
        found = library.search(game, seed=len(turns), every_move=True, threads=2, **options)
        turns.append([scored(best), found.nodes, list(map(scored, found.moves[: found.move_count]))])
        library.call("game_play", game, best.move)
    totals = [library.game_match_score(game, side) for side in sides] if matchScores else None
    winner = library.game_winner(game)
    return [turns, [library.game_score(game, side) for side in sides], totals, None if winner < 0 else winner]


def test_the_deals_reach_a_win_in_mid_deal_and_one_at_the_end():
    assert {len(turns) == 48 for turns, _, _, winner in expected() if winner is not None} == {False, True}


@pytest.mark.parametrize("path", ["", "avx2", "portable"])
def test_c(prefix, monkeypatch, path):
    monkeypatch.setenv("TABLIC_KERNEL", path)
    library = Library(prefix / "lib" / "libtablic.so")
    assert [play_in_c(library, **case) for case in CASES] == expected()


def test_node(project):
    script = f"import {{ load }} from 'tablic'; {PLAY} console.log(JSON.stringify(await played));"
    (project / "in-node.mjs").write_text(script)
    assert json.loads(run("node", "in-node.mjs", cwd=project)) == expected()


@contextmanager
def page_in(folder):
    """From a host that sends no special headers."""
    from browser_support import chromium

    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with (
        pytest.importorskip("playwright.sync_api").sync_playwright() as playwright,
        chromium(playwright) as browser,
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as host,
    ):
        threading.Thread(target=host.serve_forever).start()
        try:
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{host.server_port}/")
            yield page
        finally:
            host.shutdown()


@pytest.mark.parametrize("bundled", [False, True], ids=["as it is", "bundled"])
def test_chromium_in_a_page_and_in_a_worker(project, bundled):
    start = f"import {{ load }} from '{'tablic' if bundled else './node_modules/tablic/index.js'}'; {PLAY}"
    (project / "worker.mjs").write_text(f"{start} played.then(postMessage, (error) => postMessage(String(error)));")
    (project / "page.mjs").write_text(f"""{start}
        const worker = new Worker(new URL("./worker.mjs", import.meta.url), {{ type: "module" }});
        const sent = new Promise((resolve) => (worker.onmessage = worker.onerror = ({{ data }}) => resolve(data)));
        window.both = Promise.all([played, sent]).then(JSON.stringify);
    """)
    (project / "index.html").write_text('<script type="module" src="./page.mjs"></script>')
    if bundled:
        run("npx", "vite", "build", cwd=project)
    with page_in(project / "dist" if bundled else project) as page:
        assert json.loads(page.evaluate("both")) == [expected(), expected()]
