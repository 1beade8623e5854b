"""The presets, and the house rules that can be laid over them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import index
from typing import Any, Literal, NamedTuple, NoReturn, final

from tablic_core.errors import FormatError, RulesError, did_you_mean, shown
from tablic_core.notation.parser import parse_number
from tablic_core.rules.compiled import PRESETS, CompiledRules, compile_rules, rule_choices

__all__ = ["PRESETS", "RULE_FIELDS", "RuleField", "RuleValue", "Rules", "as_rules", "parse_rule", "rule_text"]

RuleValue = bool | int | str


class RuleField(NamedTuple):
    """One rule that can be overridden."""

    type: type
    values: str
    """What it may be, in words."""
    help: str
    numbers: Sequence[int] = ()
    words: tuple[str, ...] = ()


_HELP = {
    "players": "How many play; four play in partnerships",
    "jack_value": "What a jack is worth in a capture",
    "queen_value": "What a queen is worth in a capture",
    "king_value": "What a king is worth in a capture",
    "mixed_aces": "Each ace in a play is 1 or 11 on its own, rather than all alike",
    "jack_takes_table": "A played jack takes the whole table, for no bonus",
    "clearing_bonus": "Points for clearing the table; sum is the sum of the play",
    "last_card_bonus": "Clearing the table scores with the deal's last card too",
    "leftovers": "Which side gets the cards left on the table",
    "bury_jacks": "Jacks among the first four table cards go under the stock",
    "reshuffle": "The stock is reshuffled between rounds",
    "target": "The points that win a match",
    "instant_bonus": "A clearing bonus counts at once, and can end the match in mid-deal",
    "card_points": "Aces, tens, court cards and the 2 of clubs score",
    "two_of_clubs": "What the 2 of clubs scores, where cards do",
    "most_cards": "Points for capturing the most cards",
    "tied_most_cards": "Sides that share the most cards each get those points",
    "multiple_groups": "One capture may take several groups",
    "must_capture": "A card that can capture may not be laid",
    "show_bottom": "The bottom card of the stock, the dealer's last, is shown",
}


def _rule_field(name: str, numbers: Sequence[int], words: dict[int, str]) -> RuleField:
    if "yes" in words.values():
        return RuleField(bool, "yes or no", _HELP[name])
    if len(numbers) <= 3:
        *others, last = *map(str, numbers), *words.values()
        values = f"{', '.join(others)} or {last}"
    else:
        apart, span = ([], numbers) if isinstance(numbers, range) else ([str(numbers[0])], numbers[1:])
        values = ", or ".join([*apart, f"{span[0]} to {span[-1]}", *words.values()])
    return RuleField(int if numbers else str, values, _HELP[name], numbers, tuple(words.values()))


RULE_FIELDS = {choices[0]: _rule_field(*choices) for choices in rule_choices()}
_WORDS = {name: words for name, _, words in rule_choices()}

_SWITCH_WORDS = dict.fromkeys(("yes", "y", "true", "on", "1", "da"), True) | dict.fromkeys(
    ("no", "n", "false", "off", "0", "ne"), False
)
_PICKLE_FORMAT = 1
_MADE_PRESETS: dict[str, Rules] = {}


@final
class Rules(CompiledRules):
    """A preset with any house rules laid over it. Two are equal when they play the same game, whatever their names."""

    __slots__ = ("_values", "name", "sides", *RULE_FIELDS)

    name: str
    sides: int
    players: int
    jack_value: int
    queen_value: int
    king_value: int
    mixed_aces: bool
    jack_takes_table: bool
    clearing_bonus: int | Literal["sum"]
    last_card_bonus: bool
    leftovers: Literal["dealer", "last_capture"]
    bury_jacks: bool
    reshuffle: bool
    target: int
    instant_bonus: bool
    card_points: bool
    two_of_clubs: int
    most_cards: int
    tied_most_cards: bool
    multiple_groups: bool
    must_capture: bool
    show_bottom: bool
    _values: tuple[RuleValue, ...]

    def __new__(cls, /, name: str = "tablic", **overrides: RuleValue) -> Rules:
        name = _preset_name(name)
        given = (f"{key}={rule_text(_checked(key, value))}" for key, value in overrides.items())
        self = super().__new__(cls)
        values = {
            key: bool(number) if RULE_FIELDS[key].type is bool else _WORDS[key].get(number, number)
            for key, number in zip(RULE_FIELDS, compile_rules(self, " ".join([name, *given])), strict=True)
        }
        derived = {"name": name, "sides": 3 if values["players"] == 3 else 2, "_values": tuple(values.values())}
        for key, value in (values | derived).items():
            getattr(cls, key).__set__(self, value)
        return self

    @staticmethod
    def preset(name: str = "tablic", **overrides: RuleValue) -> Rules:
        """The preset `name`, with further keywords overriding single rules."""
        return Rules(name, **overrides) if overrides else _preset(_preset_name(name))

    def replace(self, /, **overrides: RuleValue) -> Rules:
        """These rules with some changed."""
        for key in overrides:
            _field(key)
        return Rules(self.name, **(self.overrides | overrides))

    @property
    def overrides(self) -> dict[str, RuleValue]:
        """The keywords that make these rules from their preset."""
        preset = dict(zip(RULE_FIELDS, _preset(self.name)._values, strict=True))
        preset |= {"jack_takes_table": self.jack_value == 0}
        return {key: value for key, value in zip(RULE_FIELDS, self._values, strict=True) if value != preset[key]}

    def __eq__(self, other: object) -> bool:
        return self._values == other._values if isinstance(other, Rules) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._values)

    def __repr__(self) -> str:
        keywords = "".join(f", {key}={value!r}" for key, value in self.overrides.items())
        return f"Rules.preset({self.name!r}{keywords})"

    def __str__(self) -> str:
        return " ".join([self.name, *(f"{key}={rule_text(value)}" for key, value in self.overrides.items())])

    def __reduce__(self) -> tuple[Callable[..., Rules], tuple[object, ...]]:
        return _unpickle, (_PICKLE_FORMAT, self.name, self.overrides)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("Rules cannot be changed: replace() makes a changed copy")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("Rules cannot be changed: replace() makes a changed copy")


def as_rules(rules: Rules | str) -> Rules:
    """What every `rules=` argument goes through: a Rules as it is, or the preset of that name."""
    if isinstance(rules, Rules):
        return rules
    return _preset(rules if type(rules) is str and rules in PRESETS else _preset_name(rules))


def parse_rule(name: str, text: object) -> RuleValue:
    """The value of one rule from a flag, a cell or JSON: `yes`, `4`, `sum`, or a value that already has its type."""
    field = _field(name)
    value = text
    if isinstance(text, str) and len(text) <= 100:
        word = text.strip().lower().replace("-", "_").replace(" ", "_")
        if field.type is bool:
            value = _SWITCH_WORDS.get(word, text)
        elif word in field.words:
            value = word
        elif (number := parse_number(text)) is not None:
            value = number
    elif field.type is bool and type(text) is int and text in (0, 1):
        value = bool(text)
    elif type(text) is float and text.is_integer():
        value = int(text)
    return _checked(name, value)


def rule_text(value: RuleValue) -> str:
    """A rule's value as `parse_rule` reads it."""
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _preset(name: str) -> Rules:
    """The same object for ever, even where threads race to make it: compiled code borrows its tables."""
    return _MADE_PRESETS.get(name) or _MADE_PRESETS.setdefault(name, Rules(name))


def _preset_name(name: object) -> str:
    if not isinstance(name, str):
        raise RulesError(f"rules must be a Rules or the name of a preset, not {shown(name)}")
    plain = name[:100].strip().lower().replace("ć", "c").replace("_", "-").replace(" ", "-")
    if plain not in PRESETS or len(name) > 100:
        raise RulesError(f"rules: there is no preset {shown(name)}; choose from {', '.join(PRESETS)}")
    return plain


def _field(name: str) -> RuleField:
    if name not in RULE_FIELDS:
        hint = did_you_mean(name, RULE_FIELDS, f"choose from {', '.join(RULE_FIELDS)}")
        raise RulesError(f"there is no rule {shown(name)}; {hint}")
    return RULE_FIELDS[name]


def _checked(name: str, value: Any) -> RuleValue:
    field = _field(name)
    if field.type is bool:
        if isinstance(value, bool):
            return value
        raise RulesError(f"{name} must be true or false, not {shown(value)}").about(fields=(name,))
    if isinstance(value, str):
        if value in field.words:
            return str(value)
    elif not isinstance(value, bool):
        try:
            if index(value) in field.numbers:
                return index(value)
        except TypeError:
            pass
    raise RulesError(f"{name} must be {field.values}, not {shown(value)}").about(fields=(name,))


def _unpickle(*state: Any) -> Rules:
    """Stored pickles name this function, so it must keep its name and module."""
    if not state or state[0] != _PICKLE_FORMAT:
        raise FormatError("these pickled Rules are damaged, or come from a later release")
    try:
        _, name, overrides = state
        return Rules.preset(name, **overrides)
    except (TypeError, ValueError) as error:
        raise FormatError(f"these pickled Rules are damaged: {error}") from None
