"""Whole games through the protocol."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablic
from cli_support import answered as ask
from cli_support import json_values, keys_of, reply_to
from support import PRESET_RULES, lively_move, rules_id, texts


def cards_in(reply):
    return set(re.findall(r"\b(?:10|[2-9AJQK])[CDHS]\b", json.dumps(reply)))


def played(game, plies):
    rng = random.Random(1)
    for _ in range(plies):
        game.play(lively_move(game, rng))
    return texts(game.history)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_a_match_goes_as_in_the_library_and_shows_no_hidden_card(rules):
    rules, rng, seed = rules.replace(target=20), random.Random(0), 2**64 - 5
    match, state = tablic.Match.new(rules, seed), ask("start", seed=str(seed), **keys_of(rules))
    while not match.is_over:
        deal, mover, watcher = match.deal, match.turn, rng.randrange(rules.players)
        assert (state["turn"], state["deal"], state["over"]) == (mover, match.deal_number, False)
        view = ask("view", game=state["game"], player=watcher)
        assert tablic.Position.from_dict(view["position"]) == match.view(watcher)
        seat = view["seats"].index(watcher)
        hidden = {*deal.stock, *(card for hand in deal.hands for card in hand)} - {*deal.hands[seat], *deal.buried}
        assert cards_in(view).isdisjoint(texts(hidden))
        assert str(seed) not in json.dumps(view)

        move = match.play(lively_move(match, rng))
        state = ask("play", game=state["game"], player=mover, move=str(move).lower())
        side, before = deal.turn % rules.sides, deal.scores
        deal.play(move)
        assert (state["played"]["move"], state["scores"]) == (str(move), list(match.scores))
        assert deal.is_over or state["played"]["points"] == deal.scores[side] - before[side]
    assert (state["turn"], state["over"], state["winner"]) == (None, True, match.winner)
    assert ask("view", game=state["game"], player=0)["over"]
    assert reply_to({"command": "play", "game": state["game"], "move": "KS"})["kind"] == "move"
    deals = ask("score", game=state["game"])["deals"]
    assert [deal["points"] for deal in deals] == [list(result.points) for result in match.results]
    for deal in filter(lambda deal: deal["count"], deals):
        assert list(map(sum, zip(*deal["count"].values(), strict=True))) == deal["points"]
        assert sum(deal["cards"]) == 52
    assert ask("record", game=state["game"])["record"] == str(tablic.Record.from_match(match))


def test_a_single_deal():
    deal, game = tablic.Deal.new(seed=7), ask("start", match=False, seed=7)["game"]
    assert tablic.Position.from_dict(ask("view", game=game, player=1)["position"]) == deal.view(1)
    assert ask("score", game=game)["deals"][0]["count"] is None
    game["moves"] = played(deal, 48)
    score = ask("score", game=game)
    assert (score["over"], score["scores"], score["deals"][0]["points"]) == (True, list(deal.scores), list(deal.scores))
    assert tablic.Record.parse(ask("record", game=game, names=["Ana", "Bora"])["record"]).names == ("Ana", "Bora")


def test_a_start_takes_its_keys_but_not_the_seed_of_the_search():
    state = ask("start", scores=[95, 90.0], dealer=0)
    assert (state["scores"], state["turn"]) == ([95, 90], 1)
    assert state["game"]["seed"] != ask("start")["game"]["seed"]


def test_a_game_keeps_its_rules_whatever_the_defaults():
    defaults = {"players": 4, "rules": "tablic-classic"}
    assert reply_to({"command": "start"}, defaults)["game"]["players"] == 4
    view = reply_to({"command": "view", "game": GAME, "player": 0}, defaults)
    moves = reply_to({"command": "moves", "position": view["position"]}, defaults)["moves"]
    assert (view["position"]["players"], moves) == (2, texts(tablic.Match.new(seed=1, dealer=1).legal_moves()))


GAME = ask("start", seed=1, dealer=1)["game"]
OPENING = {"table": "A 3 6 8", "hands": ["K 9 4 2C 7 5"]}
FOLLOW = {"command": "follow", "dealer": 1}


@pytest.mark.parametrize(
    ("request_", "kind", "cause"),
    [
        ({"command": "start", "scores": [101, 0]}, "argument", "already won"),
        ({"command": "start", "match": False, "dealer": 0}, "argument", "for a match"),
        ({"command": "start", "seed": "x"}, "argument", "seed"),
        ({"command": "view", "game": GAME}, "argument", "player is missing"),
        ({"command": "view", "game": GAME, "player": 2}, "argument", "player"),
        ({"command": "play", "game": GAME, "move": "A 2 3 4 5 6 7"}, "move", "there is no"),
        ({"command": "play", "game": GAME, "move": "KS", "player": 1}, "move", "turn of player 0"),
        ({"command": "play", "game": GAME, "move": "ZZ"}, "notation", "ZZ"),
        ({"command": "score", "game": "mine"}, "format", "game must be"),
        ({"command": "score", "game": GAME | {"seed": None}}, "format", "game must be"),
        ({"command": "score", "game": GAME | {"moves": ["KS", "KS"]}}, "format", "damaged"),
        ({"command": "score", "game": GAME | {"scoers": [1, 2]}}, "format", "did you mean scores"),
        ({"command": "review"}, "argument", "either"),
        ({"command": "review", "record": "tablic record 1\nKS"}, "format", "line 2"),
        ({"command": "follow"}, "argument", "dealer is missing"),
        (FOLLOW | {"deals": [OPENING | {"moves": ["K 6 8", "9 9"]}]}, "position", "deals[0]: move 2"),
        (FOLLOW | {"deals": [OPENING, OPENING]}, "position", "deals[1]: deal 1 is not over"),
        (FOLLOW | {"deals": [OPENING | {"hands": ["K"] * 5}]}, "position", "4 rounds"),
        (FOLLOW | {"deals": [OPENING | {"moves": ["ZZ"]}]}, "notation", "move 1"),
        (FOLLOW | {"deals": [OPENING | {"move": []}]}, "argument", "did you mean moves"),
    ],
)
def test_a_bad_request_names_its_cause(request_, kind, cause):
    reply = reply_to(request_)
    assert (reply["kind"], cause in reply["error"]) == (kind, True), reply


SOUND = [
    {"command": "start", "match": True, "seed": 1, "dealer": 1, "scores": [0, 0], "rules": "tablic"},
    {"command": "play", "game": GAME, "move": "KS", "player": 0},
    {"command": "record", "game": GAME, "names": ["Ana", "Bora"]},
    {"command": "review", "record": "tablic record 1", "player": 0, "min_cost": 1, "seed": 1},
    {"command": "check", "hand": "K", "table": "6 8", "move": "K 6 8"},
    {"command": "best", "hand": "K", "table": "6 8", "level": "club", "depth": 1, "seed": 1},
    FOLLOW | {"scores": [0, 0], "deals": [], "names": ["Ana", "Bora"]},
    {"command": "rules", "rules": "tablic", "target": 5},
    {"command": "choices", "hand": "K", "table": "6 8", "card": "K", "taken": ["6"], "limit": 1},
    {"command": "open", "data": ""},
    {"command": "replay", "record": "tablic record 1\ntable: A 3 6 8", "deal": 0, "player": 0},
    {"command": "judge", "hand": "K", "table": "6 8", "move": "K", "nodes": 1, "seed": 1, "threads": 1},
]


@given(data=st.data(), value=json_values)
def test_no_value_causes_an_internal_error(data, value):
    requests = [request | {data.draw(st.sampled_from(list(request)[1:])): value} for request in SOUND]
    requests += [{"command": "score", "game": GAME | {key: value}} for key in GAME]
    requests += [
        FOLLOW | {"deals": [OPENING | {key: value}]} for key in ("table", "bottom", "hands", "moves", "totals")
    ]
    gap = {"table": "A 3", "hand": "K 9", "turn": 0, "round": 1}
    requests += [FOLLOW | {"deals": [{"moves": [gap | {key: value}]}]} for key in gap]
    assert [request for request in requests if reply_to(request).get("kind") == "internal"] == []


def test_a_review_is_that_of_the_library():
    match = tablic.Match.new(seed=1, dealer=1)
    game = GAME | {"moves": played(match, 24)}
    found = tablic.review(tablic.Record.from_match(match), players=[1], nodes=300)
    reply = ask("review", game=game, player=1)
    assert reply == ask("review", record=ask("record", game=game)["record"], player=1)
    assert (reply["judged"], reply["skipped"]) == ([0, 12], [0, 0])
    assert found.mistakes
    assert [(mistake["ply"], mistake["better"], mistake["cost"]) for mistake in reply["mistakes"]] == [
        (mistake.ply, str(mistake.better.move), round(mistake.cost, 3)) for mistake in found.mistakes
    ]


@pytest.mark.parametrize("rules", [*PRESET_RULES[1::2], tablic.Rules.preset(show_bottom=True)], ids=rules_id)
def test_a_real_match_is_followed_by_giving_what_is_needed(rules):
    rules, rng, deals = rules.replace(target=20), random.Random(2), []
    match = tablic.Match.new(rules, seed=3, dealer=1, scores=range(rules.sides))
    request = {**keys_of(rules), "dealer": 1, "scores": list(range(rules.sides)), "deals": deals}
    while need := (reply := ask("follow", **request))["need"]:
        if need == "table":
            deals.append({"table": texts(match.deal.table + match.deal.buried), "hands": [], "moves": []})
        elif need == "bottom":
            deals[-1]["bottom"] = str(match.deal.deck[-1])
        elif need == "hand":
            deals[-1]["hands"].append(texts(match.view(0).hand))
        else:
            assert (reply["turn"], tablic.Position.from_dict(reply["position"])) == (match.turn, match.view(0))
            deals[-1]["moves"].append(str(match.play(lively_move(match, rng))))
    assert (reply["over"], reply["winner"], reply["scores"]) == (True, match.winner, list(match.scores))
    assert tablic.Record.parse(reply["record"]).scores == match.scores


def test_bare_ranks_are_followed_and_the_advice_is_taken_back():
    deal = {"table": "10 10 6 8", "hands": ["K 9 4 10 7 5"], "moves": []}
    best = ask("best", position=ask("follow", dealer=1, deals=[deal])["position"])["best"]
    reply = ask("follow", dealer=1, deals=[deal | {"moves": [best, "10"]}])
    assert (reply["turn"], reply["assumed"]) == (0, ["10D"])
