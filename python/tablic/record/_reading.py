"""From the lines of a game to its script. Whether a game can have happened is for `Game` to say."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from tablic._rounds import PLIES, round_of, rounds_of
from tablic._seating import Seating
from tablic.game.deal import DealRecord
from tablic.game.game import Game
from tablic.game.labels import NOTE_KEY, as_label, checked_names, read_player
from tablic.game.script import END, Codes, DealScript, Gap, Script, blaming
from tablic_core.errors import FormatError, NotationError, RulesError, TablicError, closest, shown
from tablic_core.notation.codes import counted
from tablic_core.notation.parser import read_cards, read_move
from tablic_core.rules.rules import RULE_FIELDS, Rules, RuleValue, parse_rule

MAX_GAME_LINES = 200_000

_SECTION = re.compile(r"(deal|round)(?: ?:)? ?([0-9]{1,9})? ?[:.]?")
_OF_PLAYER = re.compile(r"(player|hand) ?([0-9]{1,9})")
_GAP = re.compile(r"gap until (?:move )?([0-9]{1,9})")
MOVE_NUMBER = re.compile(r"([0-9]{1,9}) ?[.)]")
_SCORES = re.compile(r"[0-9]{1,9}(?:(?: ?[-–—:,;/] ?| )[0-9]{1,9})*")
_END_KEYS = ("gap_until_the_end", "gap_until_end")
_CARD_KEYS = ("table", "buried", "bottom")
_RESULT_KEYS = ("points", "totals")
_HEADING_KEYS = ("rules", "match_score", *RULE_FIELDS)
_DEAL_KEYS = ("dealer", *_CARD_KEYS, *_RESULT_KEYS)
# These need no `note` before them. Any other unknown key could be a rule, and passing over it would change the game.
_NOTE_LABELS = (
    *("date", "time", "place", "location", "site", "venue", "event", "title", "comment", "notes", "source"),
    *("datum", "vreme", "mesto", "naslov", "napomena", "komentar"),
)
_FIRST_CHECK = 8


def fault_in(line: int, cause: TablicError | str) -> FormatError:
    """The error of one line."""
    error = FormatError(cause) if isinstance(cause, str) else cause
    return error.recast(FormatError, f"line {line}: {error}").about(line=line, spot=())


def kind_of(bare: str) -> str | None:
    """What a line other than a move gives: a key such as "table" or "rules", or "player", "section" or "note"."""
    label, colon, _ = (part.strip() for part in bare.lower().partition(":"))
    if _SECTION.fullmatch(bare.lower()):
        return "section"
    if colon and _key(label) in (*_HEADING_KEYS, *_DEAL_KEYS):
        return _key(label)
    if _key(label) in _END_KEYS or (colon and (_OF_PLAYER.fullmatch(label) or _GAP.match(label))):
        return "player"
    return "note" if colon and _note_key(label) else None


def key_meant(label: str) -> str | None:
    """The key that a label would be without a typing slip."""
    keys = [*_HEADING_KEYS, *_DEAL_KEYS, "hand_1", "player_1", "round_1", "deal_1"]
    return closest(_key(label), keys, cutoff=0.75)


def _key(label: str) -> str:
    return re.sub("[ -]", "_", label)


def _note_key(label: str) -> str | None:
    if label.partition(" ")[0] == "note":
        return label[5:] or "text"
    return label if label in _NOTE_LABELS else None


class GameReader:
    """Gathers one game, and remembers the line on which each thing was said."""

    def __init__(self, first_line: int, asked_rules: Rules | None) -> None:
        self._asked_rules = asked_rules
        self._line, self._lines_read = first_line, 0
        self._lines: dict[tuple[str | int, ...], int] = {("game",): first_line}
        self._preset = "tablic"
        self._overrides: dict[str, RuleValue] = {}
        self._rules: Rules | None = None
        self._names: dict[int, str] = {}
        self._notes: dict[str, str] = {}
        self._repeats: Counter[str] = Counter()
        self._match_scores: tuple[int, ...] | None = None
        self._first_dealer = -1  # The last player, however many there are.
        self._deals: list[DealScript] = []
        self._ply = 0
        self._round: int | None = None
        self._results: dict[tuple[int, str], tuple[int, ...]] = {}

    def read(self, number: int, line: str, bare: str) -> None:
        """Take in one line; `bare` is the line without its comment."""
        self._line, self._lines_read = number, self._lines_read + 1
        if self._lines_read > MAX_GAME_LINES:
            raise fault_in(number, f"this game is longer than the limit of {MAX_GAME_LINES:,} lines")
        try:
            self._dispatch(line, bare)
        except TablicError as error:
            raise self._located(error) from None

    @property
    def takes_moves(self) -> bool:
        """Whether the deal being read has room for another move."""
        is_counted = (len(self._deals) - 1, "totals") in self._results
        return not self._deals or (self._ply < PLIES and not is_counted)

    def finish(self) -> Game | FormatError:
        """The game that was read, or its first fault."""
        self._line = self._lines["game",]
        try:
            game = Game.followed(self._script())
            for (number, key), written in self._results.items():
                with blaming(number, key):
                    _check_result(game.deals[number], key, written)
        except TablicError as error:
            return self._located(error)
        return game

    def _script(self) -> Script:
        """Several deals, or a gap, make a match, even with no score to start from."""
        rules = self._settled_rules()
        for number, deal in enumerate(self._deals):
            if deal.has_gap:
                self._deals[number] = deal._replace(totals=self._results.get((number, "totals"), ()))
            if (number, "table") not in self._lines and (deal.moves or not deal.has_gap):
                raise FormatError("this deal needs its opening table, as in `table: AH 3C 6D 8S`").about(spot=(number,))
        is_match = len(self._deals) > 1 or any(deal.has_gap for deal in self._deals)
        scores = self._match_scores or ((0,) * rules.sides if is_match else None)
        return Script(
            rules, self._named_players(), self._notes, scores, self._first_dealer % rules.players, tuple(self._deals)
        )

    def _located(self, error: TablicError) -> FormatError:
        """The error with the line of its spot, or else of its deal, or else the line being read."""
        lines = [self._lines[spot] for spot in (error.spot, error.spot[:1]) if spot and spot in self._lines]
        return fault_in([*lines, self._line][0], error)

    def _dispatch(self, line: str, bare: str) -> None:
        label, colon, value = (part.strip() for part in bare.partition(":"))
        label = label.lower()
        key = _key(label)
        # In a name or a note, `#` is text like any other.
        whole_value = line.partition(":")[2]
        of_player = _OF_PLAYER.fullmatch(label) if colon else None
        if section := _SECTION.fullmatch(bare.lower()):
            begin = self._begin_deal if section[1] == "deal" else self._begin_round
            begin(int(section[2]) if section[2] else None)
        elif colon and (note := _note_key(label)):
            self._read_note(note, whole_value)
        elif of_player and of_player[1] == "player":
            self._in_heading("player", int(of_player[2]) - 1)
            self._names[int(of_player[2]) - 1] = whole_value
        elif of_player:
            self._read_hand(of_player[2], value)
        elif colon and (gap := _GAP.fullmatch(label)):
            self._read_gap(int(gap[1]), value)
        elif key in _END_KEYS and not value:
            self._add(END)
        elif colon and key in _HEADING_KEYS:
            self._read_heading(key, value)
        elif colon and key in _DEAL_KEYS:
            self._read_deal_line(key, value)
        else:
            self._read_move(bare, key)

    def _said(self, what: str, *spot: str | int) -> None:
        if spot in self._lines:
            raise FormatError(f"{what} was already given on line {self._lines[spot]}")
        self._lines[spot] = self._line

    def _in_heading(self, key: str, *player: int) -> None:
        what = " ".join([key, *(str(number + 1) for number in player)])
        if self._deals:
            raise FormatError(f"`{what}` belongs above the first deal")
        self._said(f"`{what}`", key, *player)

    def _read_note(self, key: str, text: str) -> None:
        if key in self._notes:
            self._repeats[key] += 1
            self._read_note(f"{key} {self._repeats[key] + 1}", text)
            return
        if not NOTE_KEY.fullmatch(key):
            raise FormatError(f"a note's key is a few words in English letters, not {shown(key)}")
        self._notes[key] = as_label(text)

    def _read_heading(self, key: str, value: str) -> None:
        if key == "match_score":
            self._in_heading("match score")
            self._match_scores = _scores(value)
            return
        self._in_heading(key)
        if key == "rules":
            self._preset = Rules.preset(value).name
        else:
            self._overrides[key] = parse_rule(key, value)

    def _settled_rules(self) -> Rules:
        """The rules, once the heading has ended."""
        if self._rules is None:
            try:
                self._rules = Rules.preset(self._preset, **self._overrides)
            except RulesError as error:
                raise error.about(spot=tuple(key for key in self._overrides if key in error.fields)[-1:]) from None
            if self._asked_rules is not None and not self._overrides and ("rules",) not in self._lines:
                self._rules = self._asked_rules
            elif self._asked_rules not in (None, self._rules):
                message = f"this game was played by the rules `{self._rules}`, not `{self._asked_rules}`"
                raise FormatError(message).about(spot=("game",))
            for player in self._names:
                if not 0 <= player < (players := self._rules.players):
                    message = f"there is no player '{player + 1}', as the rule `players` is {players}"
                    raise FormatError(message).about(spot=("player", player))
        return self._rules

    def _named_players(self) -> tuple[str, ...]:
        rules = self._settled_rules()
        return checked_names(rules, [self._names.get(player, "") for player in range(rules.players)])

    def _begin_deal(self, number: int | None) -> None:
        self._settled_rules()
        if number not in (None, len(self._deals) + 1):
            raise FormatError(f"deal {len(self._deals) + 1} comes next, not deal {number}")
        if len(self._deals) >= _FIRST_CHECK and len(self._deals).bit_count() == 1:
            Game.followed(self._script())  # At each doubling, so that a long game's fault need not wait for its end.
        self._lines[(len(self._deals),)] = self._line
        self._deals.append(DealScript())
        self._ply, self._round = 0, None

    def _deal(self) -> DealScript:
        """The deal being read. The first needs no `deal` line."""
        if not self._deals:
            self._begin_deal(None)
        return self._deals[-1]

    def _begin_round(self, number: int | None) -> None:
        rounds = len(rounds_of(self._settled_rules()))
        self._deal()
        if number is None or not 1 <= number <= rounds:
            raise FormatError(f"a round needs its number, from 1 to {rounds}")
        self._said(f"round {number}", len(self._deals) - 1, "round", number)
        self._round = number - 1

    def _read_deal_line(self, key: str, value: str) -> None:
        deal, number = self._deal(), len(self._deals) - 1
        self._said(f"`{key}`", number, key)
        if key in _RESULT_KEYS:
            self._results[number, key] = _scores(value)
        elif key in _CARD_KEYS:
            cards: dict[str, Any] = {key: tuple(read_cards(value, key))}
            self._deals[-1] = deal._replace(**cards)
        else:
            dealer = read_player(value, self._named_players())
            self._first_dealer = self._first_dealer if number else dealer
            if dealer != (due := Seating(self._settled_rules().players, self._first_dealer).after(number).dealer):
                raise FormatError(f"the deal passes to the next player, so player {due + 1} deals, not {dealer + 1}")

    def _read_hand(self, holder: str, value: str) -> None:
        deal, player = self._deal(), read_player(holder, self._named_players())
        number = max(self._round or 0, round_of(self._settled_rules(), self._ply))
        self._said(f"hand {player + 1} of round {number + 1}", len(self._deals) - 1, "hand", number, player)
        codes = tuple(read_cards(value, f"hand {player + 1}"))
        self._deals[-1] = deal._replace(hands={**deal.hands, (number, player): codes})

    def _read_move(self, text: str, key: str) -> None:
        numbered = MOVE_NUMBER.match(text)
        try:
            codes = tuple(read_move(text[numbered.end() :].strip() if numbered else text, "move"))
        except NotationError as error:
            if close := key_meant(key):
                raise FormatError(f"cannot read {shown(text)}; is `{close.replace('_', ' ')}` meant?") from None
            if re.match(r"[a-zA-Z]{4}[a-zA-Z _-]*:", text) and NOTE_KEY.fullmatch(key):
                raise FormatError(f"{error}. If the line is free text, put `note` before it") from None
            raise
        self._deal()
        if (ply := self._ply) == PLIES:
            raise FormatError(f"the deal is over after {PLIES} moves: start the next with a line `deal`")
        if numbered and int(numbered[1]) != ply + 1:
            raise FormatError(f"move {ply + 1} comes next, not move {int(numbered[1])}")
        if self._round and ply < (start := rounds_of(self._settled_rules())[self._round].plies.start):
            raise FormatError(
                f"round {self._round + 1} starts after {start} moves, and there are {counted(ply, 'move')}"
            )
        self._add(codes)

    def _read_gap(self, number: int, value: str) -> None:
        table, bar, hand = value.partition("|")
        if not bar or not 1 <= number <= PLIES:
            raise FormatError("a gap gives the next move's number, the table and hand 1: `gap until 9: A 3 7 | 4 5`")
        self._add(Gap(number - 1, tuple(read_cards(table, "table")), tuple(read_cards(hand, "hand"))))

    def _add(self, entry: Codes | Gap) -> None:
        deal = self._deal()
        if len(deal.entries) > PLIES:
            raise FormatError(f"a deal has only {PLIES} moves")
        self._lines[len(self._deals) - 1, "move", len(deal.entries)] = self._line
        self._deals[-1] = deal.with_entry(len(deal.entries), entry)
        self._ply = entry.ply if isinstance(entry, Gap) else self._ply + 1


def _check_result(deal: DealRecord, key: str, written: tuple[int, ...]) -> None:
    """Hold a written result against the count, which shows up a missing house rule or a wrong suit."""
    if deal.points is None and deal.has_gap:
        raise FormatError("a deal with a gap cannot be counted: give its `totals`")
    if deal.points is None:
        raise FormatError(f"the deal is not over: it has {len(deal.moves)} of {PLIES} moves")
    if written != (count := (key == "totals" and deal.totals) or deal.points):
        raise FormatError(
            f"by these rules the {key} are {' '.join(map(str, count))}, not {' '.join(map(str, written))}; "
            "check the house rules and the moves, or leave this line out"
        )


def _scores(text: str) -> tuple[int, ...]:
    if not _SCORES.fullmatch(text):
        raise FormatError(f"a score is a number for each side, such as `14 11`, not {shown(text)}")
    return tuple(map(int, re.findall("[0-9]+", text)))
