"""Reviews, shared positions, and games that travel between files and tabs."""

import re

import pytest

import tablic

pytestmark = pytest.mark.extras
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from browser_support import (  # noqa: E402
    control,
    cut_off,
    expect_cards,
    expect_on_first_screen,
    exported,
    go_on_with,
    open_record,
    played_record,
    resume_known_game,
    starting,
    tap,
    tap_cards,
)

# The king could have cleared the table, and each later move passes up a capture or leaves one.
BLUNDERS = """tablic record 1
table: AH 3C 6D 8S
hand 1: 2C 4C 10S 7H 9D KS
KS:6D+8S
4H:AH+3C
2C
8C
7H
7S:7H
4C
10D:2C+8C
"""


def costs(page):
    return [float(text.replace("−", "-")) for text in page.locator(".mistakes .entry b").all_inner_texts()]


def expect_judged(page):
    expect(page.locator(".mistakes")).to_contain_text("in 4 moves judged")


def test_the_costliest_mistake_comes_first_with_what_it_gave_away(visit):
    open_record(visit, BLUNDERS.encode())
    expect_judged(visit)
    assert len(costs(visit)) > 1
    assert costs(visit) == sorted(costs(visit))
    expect_on_first_screen(visit, visit.locator(".mistakes .entry").first)
    expect(control(visit, starting("Deal 1 Move 1"))).to_contain_text("Misses 2 points")
    line = [tuple(map(float, point.split(","))) for point in visit.locator("polyline").get_attribute("points").split()]
    for dot in visit.locator(".chart circle").all():
        after = line.index((float(dot.get_attribute("cx")), float(dot.get_attribute("cy"))))
        assert line[after - 1][0] == line[after][0] and line[after - 1][1] < line[after][1]
    assert visit.locator(".chart circle").count() == len(costs(visit))


def test_a_reload_keeps_the_place_and_the_judgements(visit):
    open_record(visit, BLUNDERS.encode())
    expect_judged(visit)
    tap(visit, "Next move", "Next move")
    found = costs(visit)
    cut_off(visit, "judge")
    visit.reload()
    expect_judged(visit)
    expect(visit.locator("#prompt")).to_contain_text("3. Player 1")
    assert costs(visit) == found


def test_a_review_that_was_cut_off_says_so_and_goes_on(visit):
    reconnect = cut_off(visit, "judge")
    open_record(visit, BLUNDERS.encode())
    expect(visit.locator(".mistakes")).to_contain_text("Not finished")
    expect(visit.locator("main")).not_to_contain_text("Thinking")
    reconnect()
    tap(visit, "Try again")
    expect_judged(visit)


def test_a_reviews_address_shows_no_hidden_hand(visit):
    open_record(visit, played_record().encode())
    expect_cards(visit, "Hand", "AD 10C 10H JD KC KH")
    visit.goto(f"{visit.url}?player=1&deal=9&step=x")
    visit.reload()
    expect_cards(visit, "Hand", "AD 10C 10H JD KC KH")


@pytest.mark.parametrize(
    "keys",
    [
        "hand=K+9+4&table=A+3+6+8&utm_source=x&fbclid=1",
        "hand=K,9,4&table=a;3;6;8?utm_medium=mail",
        "Hand=kralj,+9,+4&table=[kec,3,6,8]&match_scores=10,20&must_capture=no",
    ],
)
def test_a_shared_position_answers_on_its_first_screen(visit, address, keys):
    visit.goto(f"{address}#/position?{keys}")
    expect(visit.locator(".answer")).to_contain_text(re.compile("Best: .* takes"))
    expect_on_first_screen(visit, visit.locator(".answer strong"))
    expect_cards(visit, "Hand", "K 9 4")
    expect_cards(visit, "Table", "A 3 6 8")
    expect(visit.locator(".caveat")).to_have_count(0)


def test_a_key_that_could_change_the_answer_is_not_dropped_in_silence(visit, address):
    visit.goto(f"{address}#/position?hand=K&table=3&playrs=4")
    expect(visit.locator(".caveat")).to_contain_text("playrs")


@pytest.mark.parametrize("kind", ["play", "advise"])
def test_notes_survive_an_import_a_move_and_an_export(visit, kind):
    notes = {"date": "2026-12-25", "place": "Niš <b>", "comment": "a long night"}
    record = played_record().replace("command: play", f"command: {kind}")
    go_on_with(
        visit, record.replace("note you", "".join(f"{key}: {text}\n" for key, text in notes.items()) + "note you")
    )
    tap_cards(visit, "Hand", "KC")
    if kind == "play":
        tap(visit, starting("Lay K"))
    expect(visit.locator(".hand:not(.resting) .card")).to_have_count(5)
    assert notes.items() <= tablic.Record.parse(exported(visit)).notes.items()


def test_a_review_tab_follows_the_game_and_a_deleted_game_stays_deleted(visit):
    resume_known_game(visit)
    other = visit.context.new_page()
    other.goto(visit.url.replace("/play/", "/review/"))
    expect(other.locator(".mistakes")).to_contain_text("in 0 moves judged")
    tap_cards(visit, "Hand", "KC")
    tap(visit, starting("Lay K"))
    expect(visit.locator(".hand:not(.resting) .card")).to_have_count(5)
    expect(other.locator(".mistakes")).to_contain_text("in 1 move judged")
    assert exported(other) == exported(visit)
    tap(other, "Menu", "Games", "Delete", "Delete")
    expect(visit.get_by_role("alert")).to_contain_text("not saved in this browser")


def test_a_tab_that_has_not_heard_of_a_deletion_does_not_undo_it(visit):
    resume_known_game(visit)
    visit.evaluate("localStorage.clear()")
    tap_cards(visit, "Hand", "KC")
    tap(visit, starting("Lay K"))
    expect(visit.locator(".hand:not(.resting) .card")).to_have_count(5)
    assert visit.evaluate("localStorage.length") == 0
