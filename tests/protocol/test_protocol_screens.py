"""What a page asks of the protocol: choices, scenes, gaps in a real game, and records."""

import base64
import random
import re
from collections import Counter

import pytest

import tablic
from cli_support import answered as ask
from cli_support import keys_of, reply_to, tablic_command
from support import PRESET_RULES, lively_move, random_deal, rules_id, texts


def kind(card):
    return str(card) if str(card) in ("2C", "10D") else card.rank


def said(cards):
    """As at a table: suits only on the 2s and the 10s."""
    return [str(card) if card.rank in ("2", "10") else card.rank for card in cards]


def ranks(cards):
    return Counter(card.rstrip("CDHS") for card in texts(cards))


def opened(text, encoding="utf-8"):
    return ask("open", data=base64.b64encode(text.encode(encoding)).decode())["games"]


def test_the_rules_are_data():
    reply = ask("rules", players=3, two_of_clubs=0)
    assert (reply["sides"], reply["rounds"]) == (3, [6, 6, 4])
    assert (reply["plain"], ask("rules", card_points=False)["plain"]) == (False, True)
    assert reply["points"] == {"A": 1, "10": 1, "10D": 2, "J": 1, "Q": 1, "K": 1}
    assert tablic.Rules.preset(**reply["rules"]) == tablic.Rules.preset(players=3, two_of_clubs=0)
    assert (reply["choices"]["clearing_bonus"][-2:], reply["choices"]["target"]["min"]) == ([50, "sum"], 1)
    assert reply_to({"command": "rules", "show_bottom": True, "reshuffle": True})["fields"] == [
        "reshuffle",
        "show_bottom",
    ]


@pytest.mark.parametrize("rules", [*PRESET_RULES[::2], tablic.Rules.preset(must_capture=True)], ids=rules_id)
def test_tapping_reaches_just_the_legal_moves(rules):
    for seed in range(6):
        position = random_deal(rules, seed, 3 + seed).view()
        reached, waiting = set(), {(card, frozenset()) for card in texts(position.hand)}
        while waiting:
            card, taken = waiting.pop()
            choice = ask("choices", position=position.to_dict(), card=card, taken=[*taken])["cards"][card]
            assert {*choice["takeable"], *choice["refusals"], *taken} == set(texts(position.table))
            assert choice["move"] or choice["takeable"]
            assert all(taken <= set(texts(tablic.Move.parse(move["move"]).taken)) for move in choice["captures"])
            reached |= {choice["move"]["move"]} if choice["move"] else set()
            waiting |= {(card, taken | {other}) for other in choice["takeable"]}
        assert reached == set(texts(position.legal_moves()))


@pytest.mark.parametrize(
    ("keys", "refusals"),
    [
        ({"hand": "7", "table": "K 5 3 4"}, {"K": "too_high", "5": "no_sum"}),
        ({"hand": "Q", "table": "A A 2 5 7", "taken": "A A 2"}, {"5": "mixed_aces", "7": "mixed_aces"}),
        ({"hand": "7", "table": "7 3 4", "taken": "7", "multiple_groups": False}, dict.fromkeys("34", "one_group")),
        ({"hand": "7", "table": "J", "rules": "tablanette"}, {"J": "jack_alone"}),
    ],
)
def test_a_refusal_has_a_code(keys, refusals):
    assert ask("choices", **keys)["cards"][keys["hand"]]["refusals"] == refusals


def test_a_crowded_table_is_answered_in_part():
    choice = ask("choices", hand="K", table=" ".join(["A", "3", "4", "5", "6", "7", "8"] * 3))["cards"]["K"]
    assert (choice["complete"], len(choice["captures"]), len(choice["takeable"])) == (False, 12, 21)


def test_every_offered_move_of_another_player_is_followed():
    deal = {"table": "2C 2 7 7", "hands": ["7 7 10 10 10 K"], "moves": []}
    cards = ask("choices", position=ask("follow", dealer=0, deals=[deal])["position"])["cards"]
    assert set(cards) == {"A", "2", "3", "4", "5", "6", "8", "9", "10D", "J", "Q", "K"}
    for move in [move for choice in cards.values() for move in (choice["move"], *choice["captures"])]:
        [logged] = ask("follow", dealer=0, deals=[deal | {"moves": [move["move"]]}])["scene"]["log"]
        assert logged["points"] == move["points"]


@pytest.mark.parametrize("rules", PRESET_RULES[1::2], ids=rules_id)
def test_a_scene_is_the_same_in_play_and_in_replay(rules):
    match, rng = tablic.Match.new(rules, seed=5, dealer=0), random.Random(0)
    game, scenes = ask("start", seed=5, dealer=0, **keys_of(rules))["game"], []
    while not match.deal_number:
        view, deal = ask("view", game=game, player=0, scene=True), match.deal
        scene, sides = view["scene"], [match.deal_side(side) for side in range(rules.sides)]
        assert (scene["hand"], sorted(scene["table"])) == (texts(match.view(0).hand), sorted(texts(deal.table)))
        shown = set(re.findall(r"\w+", str(scene | {"out_special": None})))
        assert shown.isdisjoint(texts(match.view(0).unseen))
        assert scene["hand_sizes"] == [len(match.view(player).hand) for player in range(rules.players)]
        assert (scene["turn"], scene["stock"]) == (match.turn, len(deal.stock))
        assert scene["points"] == [deal.scores[side] for side in sides]
        assert +Counter(scene["out"]) == ranks(match.view(0).unseen)
        assert [entry["move"] for entry in scene.pop("log")] == game["moves"]
        if view["undo"] is not None:
            assert ask("score", game=game | {"moves": game["moves"][: view["undo"]]})["turn"] == 0
            assert len(game["moves"]) - view["undo"] <= rules.players
        scenes.append(scene)
        game["moves"].append(str(match.play(lively_move(match, rng))))
    steps = ask("replay", record=ask("record", game=game)["record"], deal=0, player=0)["steps"]
    assert [step["scene"] for step in steps[:-1]] == scenes
    assert [step["played"] and step["played"]["move"] for step in steps] == [*game["moves"], None]


def test_judging_a_move_agrees_with_the_search():
    keys = {"hand": "KS 9D 4C", "table": "AH 3C 6D 8S"}
    reply = ask("judge", move="KS", **keys)
    best = reply["mistake"]["better"]
    assert reply["mistake"]["cost"] == pytest.approx(reply["best_value"] - reply["value"], abs=0.001)
    assert (reply["mistake"]["better_details"]["clears"], ask("judge", move=best, **keys)["mistake"]) == (True, None)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", [*PRESET_RULES, tablic.Rules.preset(show_bottom=True)], ids=rules_id)
def test_after_any_gaps_nothing_false_is_claimed(rules, seed):
    match, rng = tablic.Match.new(rules.replace(target=500), seed=seed, dealer=seed % 2), random.Random(seed)
    deal = {"hands": [None] * len(ask("rules", **keys_of(rules))["rounds"]), "moves": []}
    request = {**keys_of(match.rules), "dealer": match.dealer, "deals": [deal]}

    def miss(count):
        for _ in range(count):
            match.play(lively_move(match, rng))
        cards = {"table": said(match.deal.table), "hand": said(match.view(0).hand)}
        deal["moves"].append(cards | {"turn": match.turn, "round": match.deal.ply // (6 * rules.players)})

    if seed:
        deal["table"] = said(match.deal.table + match.deal.buried)
    else:
        miss(rng.randrange(20))
    while (reply := ask("follow", **request))["need"] in ("bottom", "hand", "move"):
        seen, scene = match.view(0), reply["scene"]
        if reply["need"] == "bottom":
            deal["bottom"] = said(match.deal.deck[-1:])
        elif reply["need"] == "hand":
            deal["hands"][reply["round"]] = said(seen.hand)
        else:
            position = tablic.Position.from_dict(reply["position"])
            assert (position.ply, position.seat, reply["turn"]) == (seen.ply, seen.seat, match.turn)
            for mine, true in ((position.table, seen.table), (position.hand, seen.hand)):
                assert Counter(map(kind, mine)) == Counter(map(kind, true))
            assert ranks(seen.unseen) <= +Counter(scene["out"])
            assert (ranks(seen.unseen) == +Counter(scene["out"])) == ("cards" not in reply["lost"])
            assert len(scene["log"]) == len(deal["moves"])
            assert reply["lost"] or position.points == seen.points
            if match.turn == 0:
                assert not ask("analyse", position=reply["position"], nodes=30)["exact"] or not reply["lost"]
            if seen.ply < 40 and rng.random() < 0.12:
                miss(rng.choice([1, 1, 2, 3, 7]))
            else:
                move = match.play(lively_move(match, rng))
                deal["moves"].append(" ".join(said([move.card, *move.taken])))
    if reply["need"] == "scores":
        deal["totals"] = match.scores
        reply = ask("follow", **request)
    assert (reply["need"], reply["scores"], reply["lost"]) == ("table", list(match.scores), [])
    [game] = opened(reply["record"])
    assert game["record"] == reply["record"] == ask("follow", **game["rules"], **game["advise"])["record"]
    steps = ask("replay", record=game["record"], deal=0, player=0)["steps"]
    own = sum(step["player"] == 0 for step in steps)
    assert ask("review", record=game["record"], player=0, nodes=5)["judged"][0] == own


GAP = {"table": "3 Q", "hand": "K 4 2C 7", "turn": 0, "round": 0}
OPENING = {"table": "A 3 6 8", "hands": ["K 9 4 2C 7 5"]}


@pytest.mark.parametrize(
    ("deal", "entry", "index", "cause"),
    [
        ({"moves": ["9", "ZZ"]}, "move", 1, "not a card"),
        ({"hands": ["K 9"]}, "hand", 0, "6 cards"),
        ({"moves": [GAP | {"hand": "K 4 2C Q"}]}, "move", 0, "no Q in the hand"),
        ({"moves": [GAP | {"hand": ""}]}, "move", 0, "never hold"),
        ({"moves": [GAP | {"table": "J J J Q Q Q"}]}, "move", 0, "cannot leave"),
        ({"moves": [GAP, GAP]}, "move", 1, "known already"),
        ({"moves": [GAP, "K 3 Q"]}, "move", 1, "cannot play K:3+Q"),
        ({"moves": [GAP], "totals": [4, 20]}, "totals", 0, "cannot fall"),
    ],
)
def test_a_refusal_of_follow_says_where(deal, entry, index, cause):
    reply = reply_to({"command": "follow", "dealer": 1, "scores": [5, 5], "deals": [OPENING | deal]})
    assert (reply["where"], cause in reply["error"]) == ({"deal": 0, "entry": entry, "index": index}, True), reply


def test_a_game_goes_between_the_protocol_and_the_terminal(tmp_path):
    path, game = tmp_path / "game.tablic", ask("start", seed=1, dealer=1, target=51)["game"]
    path.write_text(ask("record", game=game, names=["Đorđe", "<b>"], level="casual")["record"], "utf-8")
    assert tablic_command("play", path, stdin=b"1\n").status == 0
    good, bad = opened(path.read_text("utf-8") + "tablic record 1\nKS\n", "cp1250")
    assert (good["names"], good["play"]["level"], good["advise"]) == (["Đorđe", "<b>"], "casual", None)
    assert good["play"]["game"] == game | {"moves": texts(tablic.Record.load(path).deals[0].moves)} != game
    assert bad["error"].startswith(f"line {bad['line']}: ")
