"""PettingZoo's interface over positions. Only this module imports it."""

import secrets
from typing import ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from sim.common.errors import InputError, quoted
from sim.common.words import listed
from sim.engine.encoding import Encoding
from sim.engine.results import WON
from sim.engine.schema import Rules
from sim.engine.streams import fresh_seed
from sim.engine.words import name_in_words
from sim.games.registry import game_named
from sim.positions.position import Position, new_game, stepped_to

_RENDER_MODES = ["ansi", "human"]


class Environment(AECEnv):
    """A winner's reward is 1, and every other is 0. A game that reaches max_turns is truncated."""

    metadata: ClassVar[dict[str, object]] = {
        "name": "insidelane_v0",
        "render_modes": _RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise InputError(f'The render_mode must be "ansi" or "human", not {quoted(render_mode)}.')
        self.rules, self.render_mode, self._next_seed = rules, render_mode, secrets.randbelow(10**9)
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self.position: Position = new_game(rules, 0)
        self._decisions = [name_in_words(each.name) for each in game_named(rules.game).decisions]
        self._decisions += rules.in_force
        self._action_count = self._encoding.action_count()
        self.actions: list[int] = []
        size, (low, high) = len(self._numbers(0)), self._encoding.bounds()
        self.action_spaces = {agent: spaces.Discrete(self._action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
            )
            for agent in self.possible_agents
        }

    @property
    def _encoding(self) -> Encoding:
        """Not an attribute: it points into compiled state, which cannot be copied or pickled."""
        with stepped_to(self.position) as shared:
            return shared.encoding

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def _numbers(self, seat: int) -> list[float]:
        view = self.position.view(seat)
        asked = [view["decision"] == each for each in self._decisions]
        return [seat, view["turn"], *asked, *self._encoding.observation(view)]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        seat, mask = self.possible_agents.index(agent), np.zeros(self._action_count, np.int8)
        mask[self.actions] = seat == self.position.seat
        return {"observation": np.array(self._numbers(seat), np.float32), "action_mask": mask}

    def _move_to(self, position: Position) -> None:
        with stepped_to(position) as shared:
            actions = [] if position.is_over else shared.encoding.actions()
        self.position, self.actions = position, actions  # in the same order as its options
        self.agent_selection = self.possible_agents[position.seat or 0]
        results = dict(zip(self.agents, position.results or (), strict=False))
        self.rewards = {agent: float(results.get(agent) == WON) for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, position.results is not None)
        self.truncations = dict.fromkeys(self.agents, position.is_over and position.results is None)
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Without a seed, the game follows from the last seed that was given."""
        seed = self._next_seed if seed is None else seed
        self.agents, self._next_seed = list(self.possible_agents), fresh_seed(seed, "next game")
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos = {agent: dict[str, object]() for agent in self.agents}
        self._move_to(new_game(self.rules, seed))

    def step(self, action: int | None) -> None:
        if not hasattr(self, "agents"):
            raise InputError("Call reset() before the first step.")
        if self.position.is_over:
            self._was_dead_step(action)
        elif action is not None and action in self.actions:
            self._move_to(self.position.play(self.actions.index(action)))
        else:
            raise InputError(
                f"The action {quoted(action)} is not on offer. The mask allows {listed(sorted(self.actions))}."
            )

    def render(self) -> str | None:
        """The position as text, which "human" prints and "ansi" returns."""
        if self.render_mode is None:
            return None
        options = (f"{action}: {option}" for action, option in zip(self.actions, self.position.options, strict=True))
        text = "\n".join([repr(self.position), *self._encoding.lines(self.position.view()), *options])
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""
