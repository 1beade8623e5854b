"""libtablic through ctypes, as a program in any language would bind it."""

import ctypes as c
import math

import tablic

_RESERVED = "reserved", c.c_uint64 * 8


def _fields(kind, names):
    return [(name, kind) for name in names.split()]


class Move(c.Structure):
    _fields_ = ("card", c.c_int32), ("taken", c.c_uint64)

    def __str__(self):
        return str(tablic.Move.from_masks(self.card, self.taken))


class Options(c.Structure):
    _fields_ = (
        ("seconds", c.c_double),
        *_fields(c.c_int64, "nodes effort"),
        ("seed", c.c_uint64),
        *_fields(c.c_int32, "depth threads level search objective opponent"),
        ("every_move", c.c_bool),
        _RESERVED,
    )


class Value(c.Structure):
    _fields_ = (
        ("move", Move),
        *_fields(c.c_double, "value error win_chance"),
        *_fields(c.c_bool, "exact bound"),
        ("reserved", c.c_uint64 * 2),
    )


class Result(c.Structure):
    _fields_ = (
        ("move", Move),
        *_fields(c.c_double, "value error win_chance"),
        ("nodes", c.c_int64),
        ("depth", c.c_int32),
        *_fields(c.c_bool, "exact plain"),
        ("moves", c.POINTER(Value)),
        ("move_count", c.c_size_t),
        _RESERVED,
    )


class Position(c.Structure):
    _fields_ = (
        *_fields(c.c_uint64, "hand table played"),
        ("known", c.c_uint64 * 4),
        ("known_stock", c.c_uint64),
        *_fields(c.c_int32, "seat last_capture"),
        *_fields(c.c_int32 * 3, "captured points"),
        _RESERVED,
    )


_RETURNS = {
    c.c_char_p: "version error_text",
    c.c_bool: "game_is_over game_needs_hand engine_stop",
    c.c_uint64: "game_hand game_table",
    Options: "default_options",
    Position: "default_position",
}


class RefusedError(Exception):
    pass


def move_of(move):
    return Move(move.card.index, move.taken_mask)


def mask_of(cards):
    return c.c_uint64(tablic.to_mask(cards))


def scored(found):
    """As `parity.mjs` writes it."""
    chance = found.win_chance
    return [
        str(found.move),
        found.value,
        found.error,
        found.exact,
        None if chance is None or math.isnan(chance) else chance,
    ]


class Library:
    """`library.NAME` is `tablic_NAME`."""

    def __init__(self, path):
        self._functions = c.CDLL(str(path))
        for kind, names in _RETURNS.items():
            for name in names.split():
                getattr(self, name).restype = kind
        self.engine = self.new("engine_new")

    def __getattr__(self, name):
        return getattr(self._functions, f"tablic_{name}")

    def call(self, name, *arguments):
        if error := getattr(self, name)(*arguments):
            raise RefusedError(self.error_text(error).decode())

    def new(self, name, *arguments):
        made = c.c_void_p()
        self.call(name, *arguments, c.byref(made))
        return made

    def rules(self, rules):
        return self.new("rules_new", str(rules).encode())

    def deal(self, rules, seed, match_scores=None):
        return self.in_match(self.new("game_deal", self.rules(rules), c.c_uint64(seed)), match_scores)

    def in_match(self, game, scores):
        if scores is not None:
            self.call("game_set_match_scores", game, (c.c_int32 * 3)(*scores), c.c_size_t(len(scores)))
        return game

    def moves(self, game, distinct=False):
        count = c.c_size_t()
        self.call("game_moves", game, distinct, None, c.c_size_t(0), c.byref(count))
        moves = (Move * count.value)()
        self.call("game_moves", game, distinct, moves, count, c.byref(count))
        return list(map(str, moves))

    def search(self, game, call="best_move", **given):
        options, result = self.default_options(), Result()
        for name, value in given.items():
            setattr(options, name, value)
        self.call(call, self.engine, game, c.byref(options), c.byref(result))
        return result
