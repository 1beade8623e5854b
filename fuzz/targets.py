"""What must hold for any bytes at all: a parser gives a sound result, or a TablicError with a one-line message."""

import json
import pickle
import zlib
from collections.abc import Callable
from typing import TypeVar

import tablic
from tablic_core.errors import FormatError, TablicError
from tablic_core.notation.parser import card_text, move_text, parse_card, parse_cards, parse_lists, parse_move

Result = TypeVar("Result")

# The hand and the table each hold a card whose suit matters beside one of the same rank.
HAND = sum(1 << card for card in parse_cards("KS 10D 10H 2S AC JH"))
TABLE = sum(1 << card for card in parse_cards("2C 2D 6D 6H 8H AH 10S"))


def attempt(parse: Callable[[], Result], refusal: type[TablicError] = TablicError) -> Result | None:
    """The result, or None after a refusal that is fit to print."""
    try:
        return parse()
    except refusal as error:
        assert str(error).isprintable() and 0 < len(str(error)) < 500, repr(error)
        return None


def cards(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    card = attempt(lambda: parse_card(text))
    found = attempt(lambda: parse_cards(text))
    if found is None:
        assert card is None
        return
    assert card == (found[0] if len(found) == 1 else None)
    assert len(set(found)) == len(found) and set(found) <= set(range(52))
    assert parse_cards(" ".join(map(card_text, found))) == found
    if lists := attempt(lambda: parse_lists({"hand": text, "table": "KC 2D 10 10"})):
        assert [card >> 2 for card in lists[0]["hand"]] == [card >> 2 for card in found]
        assert not set(lists[0]["hand"]) & set(lists[0]["table"])


def move(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    shapes = set()
    for hand, table in ((None, None), (HAND, None), (None, TABLE), (HAND, TABLE)):
        if found := attempt(lambda: parse_move(text, hand=hand, table=table)):  # noqa: B023
            card, taken = found
            assert 0 <= card < 52 and 0 <= taken < 1 << 52 and not taken >> card & 1
            assert parse_move(move_text(card, taken)) == found
            shapes.add((card >> 2, *((taken >> 4 * rank & 0b1111).bit_count() for rank in range(13))))
    assert len(shapes) <= 1, "the ranks of a move depend on where it is played"


def position(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    found = attempt(lambda: tablic.Position.from_json(data) if text.startswith("{") else tablic.Position.parse(text))
    if found is None:
        return
    copies = [
        tablic.Position.parse(str(found)),
        tablic.Position.from_json(found.to_json()),
        pickle.loads(pickle.dumps(found)),
        found.replace(),
    ]
    assert all(copy == found and copy.guessed == found.guessed for copy in copies)
    if found.hand:
        deal = found.sample(seed=zlib.crc32(data))
        assert deal.table == found.table
        assert deal.hands[deal.turn if found.seat is None else found.seat] == found.hand


def record(data: bytes) -> None:
    from tablic.record import Record, parse_records

    for game in attempt(lambda: parse_records(data), FormatError) or ():
        assert Record.parse(str(game)) == game


def protocol(data: bytes) -> None:
    from tablic.protocol.commands import answer

    if _asks_for_much_work(data):
        return
    line = answer(data, defaults={"nodes": 200})
    assert line.isascii() and line.isprintable()
    reply = json.loads(line)
    assert reply.get("kind") != "internal", reply
    assert len(reply.keys() & {"error", "best", "protocol", "complete"}) == 1, reply


def _asks_for_much_work(data: bytes) -> bool:
    """A request may rightly ask for an hour's search, which would only stall the fuzzer."""
    try:
        request = json.loads(data)
    except (ValueError, RecursionError):
        return False
    if not isinstance(request, dict):
        return False
    for key, most in {"time": 0.002, "nodes": 20_000, "depth": 2, "threads": 4, "limit": 5000}.items():
        try:
            if most < float(request.get(key) or 0) < float("inf"):
                return True
        except (TypeError, ValueError, OverflowError):
            continue
    return False


TARGETS = {target.__name__: target for target in (cards, move, position, record, protocol)}
