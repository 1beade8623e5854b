"""One deal as the OpenSpiel game `python_tablic`, which importing this module registers, and the engine as a bot."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from tablic._extras import import_extra
from tablic._rounds import CARDS, OPENING_CARDS
from tablic._search import analyse
from tablic.adapters._chance import PACK, ChanceDeal, cards_of
from tablic.adapters._observers import Observer, RecallingObserver, checked_seat
from tablic.adapters._stepped import SteppedDeal, listed
from tablic.batch import ACTION_NAMES, ACTIONS, MAX_STEPS_PER_DEAL
from tablic.bots import make_bot
from tablic_core.cards import Move
from tablic_core.checks import one_of, whole_number, wrong_type
from tablic_core.errors import ArgumentError, IllegalMoveError, PositionError
from tablic_core.position.position import Position
from tablic_core.rules.queries import card_points
from tablic_core.rules.rules import Rules

if TYPE_CHECKING:
    import pyspiel
else:
    pyspiel = import_extra("pyspiel", "openspiel")

__all__ = ["EngineBot", "TablicGame", "TablicState"]

_DEFAULTS: dict[str, Any] = {"rules": "tablic", "players": 2}
_JACKS = 4
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


class TablicGame(pyspiel.Game):  # type: ignore[misc]
    """The game for a preset (`rules`) and a number of `players`. Load it with `pyspiel.load_game`."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        params = _DEFAULTS | {one_of("a parameter", key, _DEFAULTS): value for key, value in (params or {}).items()}
        rules = Rules.preset(params["rules"], players=params["players"])
        zero_sum, highest = rules.sides == 2, float(_highest_lead(rules))
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTIONS,
            max_chance_outcomes=CARDS,
            num_players=rules.players,
            min_utility=-highest,
            max_utility=highest,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=MAX_STEPS_PER_DEAL,
        )
        super().__init__(_game_type(zero_sum), info, {"rules": rules.name, "players": rules.players})
        self.rules = rules

    def new_initial_state(self) -> TablicState:
        """The state before the first card is dealt."""
        return TablicState(self)

    def max_chance_nodes_in_history(self) -> int:
        """One for each card, and another for each jack that is buried."""
        return CARDS + _JACKS * self.rules.bury_jacks

    def make_py_observer(self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None) -> Observer | None:
        """An observer of the public cards and one player's own, with or without perfect recall; else None."""
        if isinstance(iig_obs_type, Mapping):  # Asked for no particular type, OpenSpiel passes the parameters first.
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ArgumentError(f"the observers take no parameters, but got {', '.join(params)}")
        if iig_obs_type is None:
            return Observer()
        if not iig_obs_type.public_info or iig_obs_type.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return RecallingObserver(self.rules) if iig_obs_type.perfect_recall else Observer()

    def __reduce__(self) -> tuple[object, ...]:
        """OpenSpiel's own pickling would lose the Python side of the game."""
        return TablicGame, (self.get_parameters(),)


class TablicState(pyspiel.State):  # type: ignore[misc]
    """Chance deals one card at a time, by its index. Players use the actions of `tablic.batch`."""

    def __init__(self, game: TablicGame) -> None:
        super().__init__(game)
        self._deal = ChanceDeal(game.rules)

    def position(self, player: int | None = None) -> Position:
        """All that a player has seen, in the form that the engine takes; by default the player to move."""
        return self._play.deal.view(player)

    def actions_for(self, move: Move | str) -> list[int]:
        """The actions with which the player to move plays `move`, or an equivalent one, from here."""
        return self._play.actions_for(move)

    def current_player(self) -> int:
        """The seat to move, or OpenSpiel's id for chance or for the end."""
        play = self._deal.play
        if play is None:
            return _CHANCE
        return _TERMINAL if play.deal.is_over else play.deal.turn

    def is_terminal(self) -> bool:
        """Whether the last card has been played."""
        return self._deal.play is not None and self._deal.play.deal.is_over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each card that may be dealt next, with its chance."""
        cards = self._deal.drawable() if self._deal.play is None else []
        return [(card, 1 / len(cards)) for card in cards]

    def returns(self) -> list[float]:
        """At the end, each player's lead in points over the best other side. Zeros until then."""
        return self._play.leads() if self.is_terminal() else [0.0] * self._deal.rules.players

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> TablicState:
        """A state that the player cannot tell from this one, with the hidden cards drawn evenly."""
        deal = self._deal
        hand_cards = iter(deal.redealt(checked_seat(deal, player_id), probability_sampler)[OPENING_CARDS:])
        history = self.full_history()
        if deal.play and deal.play.deal.turn != player_id:  # The player has not seen a capture that is still open.
            history = history[: len(history) - len(deal.play.builder.actions)]
        opening_draws = OPENING_CARDS + len(deal.buried)
        state: TablicState = self.get_game().new_initial_state()
        for number, step in enumerate(history):
            state.apply_action(next(hand_cards) if step.player == _CHANCE and number >= opening_draws else step.action)
        return state

    def __str__(self) -> str:
        if self._deal.play is not None:
            return str(self._deal.play)
        dealt, buried = listed(cards_of(self._deal.deck)), listed(cards_of(self._deal.buried))
        return f"dealt: {dealt}\nburied: {buried}\nmoves: {listed(self._deal.moves)}"

    def _legal_actions(self, player: int) -> list[int]:
        return self._play.builder.legal_actions()

    def _apply_action(self, action: int) -> None:
        if self._deal.play is None:
            self._deal.draw(action)
        else:
            self._deal.step(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return f"deal {PACK[whole_number('a chance outcome', action, 0, CARDS - 1)]}"
        return ACTION_NAMES[whole_number("action", action, 0, ACTIONS - 1)]

    @property
    def _play(self) -> SteppedDeal:
        if self._deal.play is None:
            raise PositionError("cards are being dealt: apply a chance outcome first")
        return self._deal.play


class EngineBot(pyspiel.Bot):  # type: ignore[misc]
    """The engine as an OpenSpiel bot, for any seat. It is shown only what that seat has seen.

    The arguments are those of `tablic.bots.make_bot`: `EngineBot(time=0.01)`, `EngineBot("club", seed=1)`.
    """

    def __init__(
        self, spec: str | Callable[[Position], Move | str] = "engine", *, seed: int | None = None, **options: Any
    ) -> None:
        super().__init__()
        self._bot = make_bot(spec, seed=seed, **options)
        self._plan: list[int] = []
        self._planned_for: Position | None = None

    def step(self, state: TablicState) -> int:
        """The next action. The bot chooses its move once, at the move's first action."""
        if not isinstance(state, TablicState):
            raise wrong_type("state", state, "a state of python_tablic")
        if state.current_player() < 0:
            raise PositionError("no player is to move")
        position, begun = state.position(), list(state._play.builder.actions)
        if not begun or position != self._planned_for:
            self._plan, self._planned_for = state._play.builder.actions_for(self._bot(position)), position
        return self._plan[len(begun)] if self._plan[: len(begun)] == begun else _continue_capture(state)

    def provides_policy(self) -> bool:
        """Yes: all weight is on the action that `step` takes."""
        return True

    def get_policy(self, state: TablicState) -> list[tuple[int, float]]:
        """The action of `step`, with certainty."""
        return [(self.step(state), 1.0)]

    def step_with_policy(self, state: TablicState) -> tuple[list[tuple[int, float]], int]:
        """The policy and its one action."""
        policy = self.get_policy(state)
        return policy, policy[0][0]

    def restart_at(self, state: TablicState) -> None:
        """Any state will do, since each holds all that the bot needs."""


def _continue_capture(state: TablicState) -> int:
    """Go on with a capture that someone else began, towards the best move that it can still become."""
    for scored in analyse(state.position(), depth=1, nodes=100_000, seed=0).moves:
        with suppress(IllegalMoveError):
            return state.actions_for(scored.move)[0]
    return state._play.builder.legal_actions()[0]  # A crowded table has moves that the analysis does not list.


def _highest_lead(rules: Rules) -> int:
    """A bound on one side's points: every card, most cards, and each card used once in clearing the table."""
    if rules.clearing_bonus == "sum":
        bonuses = 4 * (sum(range(2, 12)) + rules.jack_value + rules.queen_value + rules.king_value)
    else:
        bonuses = CARDS // 2 * rules.clearing_bonus
    return card_points(rules, 2**CARDS - 1) + rules.most_cards + bonuses


def _game_type(zero_sum: bool) -> pyspiel.GameType:
    return pyspiel.GameType(
        short_name="python_tablic",
        long_name="Python Tablic",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM if zero_sum else pyspiel.GameType.Utility.GENERAL_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=4,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
    )


pyspiel.register_game(_game_type(zero_sum=True), TablicGame)
