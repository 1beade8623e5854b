"""One deal as a PettingZoo AEC environment, with the actions and observations of `tablic.batch`."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from tablic._extras import import_extra
from tablic.adapters._stepped import SteppedDeal
from tablic.batch import ACTIONS, OBSERVATION_HIGH
from tablic_core.cards import Move
from tablic_core.checks import one_of, seed_or_fresh
from tablic_core.errors import PositionError
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
from tablic_core.rules.rules import Rules, RuleValue, as_rules

if TYPE_CHECKING:
    import gymnasium
    import pettingzoo
    from pettingzoo.utils import wrappers
else:
    pettingzoo = import_extra("pettingzoo", "pettingzoo")
    wrappers = import_extra("pettingzoo.utils.wrappers", "pettingzoo")
    gymnasium = import_extra("gymnasium", "pettingzoo")

__all__ = ["TablicEnv", "env", "raw_env"]

_Observation = dict[str, npt.NDArray[Any]]
_RENDER_MODES = ("ansi", "human")


class TablicEnv(pettingzoo.AECEnv[str, _Observation, int | None]):
    """The environment without wrappers. Agent `player_N` has seat N, and acts until its move is whole.

    The only reward comes at the end: the side's lead in points over the best other side.
    """

    metadata = {"name": "tablic_v0", "render_modes": list(_RENDER_MODES), "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, rules: Rules | str = "tablic", render_mode: str | None = None, **overrides: RuleValue) -> None:
        self._rules = as_rules(rules).replace(**overrides) if overrides else as_rules(rules)
        self.render_mode = None if render_mode is None else one_of("render_mode", render_mode, _RENDER_MODES)
        self.possible_agents = [f"player_{seat}" for seat in range(self._rules.players)]
        # Each agent has spaces of its own, since a space holds the generator that it samples with.
        self.action_spaces = {agent: _action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: _observation_space() for agent in self.possible_agents}
        self._seeds = random.Random()
        self._current: SteppedDeal | None = None

    @property
    def rules(self) -> Rules:
        """The rules of every deal in this environment."""
        return self._rules

    @property
    def deal(self) -> Deal:
        """A copy of the deal, for records and spectators. It shows every hand, so keep it from the agents."""
        return self._play.deal.copy()

    def position(self, agent: str | None = None) -> Position:
        """All that an agent has seen, in the form that the engine takes; by default the agent to move."""
        return self._play.deal.view(None if agent is None else self._seat(agent))

    def actions_for(self, move: Move | str) -> list[int]:
        """The actions with which the agent to move plays `move`, or an equivalent one, from here."""
        return self._play.actions_for(move)

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        """The same discrete actions under all rules."""
        return self.action_spaces[one_of("agent", agent, self.possible_agents)]

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        """A dictionary of "observation" and "action_mask"."""
        return self.observation_spaces[one_of("agent", agent, self.possible_agents)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal anew. A seed gives the deck of `Deal.new`, and fixes those of later resets. There are no options."""
        if seed is None:
            seed = self._seeds.getrandbits(64)
        else:
            seed = seed_or_fresh(seed)
            self._seeds.seed(seed)
        self._current = SteppedDeal(Deal.new(self._rules, seed))
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> _Observation:
        """What the agent can see. Its mask is empty unless it is to move."""
        seen = self._play.seen_by(self._seat(agent))
        return {"observation": seen.observation(), "action_mask": seen.mask().astype(np.int8)}

    def step(self, action: int | None) -> None:
        """Act for the agent to move. An action outside the mask raises an error and changes nothing."""
        play = self._play
        if play.deal.is_over:
            self._was_dead_step(action)
            return
        play.step(action)  # type: ignore[arg-type]  # It refuses None like any other non-action.
        self.agent_selection = self.possible_agents[play.deal.turn]
        if play.deal.is_over:
            self.rewards = dict(zip(self.agents, play.leads(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"scores": play.deal.scores} for agent in self.agents}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The deal with all hands open: returned in the mode "ansi", and printed in the mode "human"."""
        if self.render_mode == "ansi":
            return str(self._play)
        if self.render_mode == "human":
            print(self._play, end="\n\n")
        else:
            gymnasium.logger.warn('render() needs an environment made with render_mode="ansi" or "human"')
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is a `render`."""

    @property
    def _play(self) -> SteppedDeal:
        if self._current is None:
            raise PositionError("there is no deal yet: call reset() first")
        return self._current

    def _seat(self, agent: str) -> int:
        return self.possible_agents.index(one_of("agent", agent, self.possible_agents))


raw_env = TablicEnv
"""PettingZoo's usual name for an environment without wrappers."""


def env(
    rules: Rules | str = "tablic", render_mode: str | None = None, **overrides: RuleValue
) -> pettingzoo.AECEnv[str, _Observation, int | None]:
    """A TablicEnv in PettingZoo's order-enforcing wrapper. Further keywords, such as `players`, override rules."""
    return wrappers.OrderEnforcingWrapper(TablicEnv(rules, render_mode, **overrides))


def _action_space() -> gymnasium.Space[Any]:
    return gymnasium.spaces.Discrete(ACTIONS)


def _observation_space() -> gymnasium.Space[Any]:
    return gymnasium.spaces.Dict(
        observation=gymnasium.spaces.Box(0, np.array(OBSERVATION_HIGH, np.int16), dtype=np.int16),
        action_mask=gymnasium.spaces.Box(0, 1, (ACTIONS,), dtype=np.int8),
    )
