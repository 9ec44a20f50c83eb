"""PettingZoo's interface over positions. Only this module imports it."""

import secrets
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from sim.common.errors import InputError, quoted
from sim.common.words import listed
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.engine.streams import fresh_seed
from sim.games.racing.pieces import Pieces
from sim.games.registry import game_named
from sim.house_rules.hooks.state import MAX_OFFERS
from sim.house_rules.wording import Answer
from sim.positions.position import Position, new_game, stepped_to

_LARGEST = 10**7


class Environment(AECEnv):
    """The winner's reward is 1, and every other is 0. A game that reaches max_turns is truncated."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "insidelane_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f'The render_mode must be "ansi" or "human", not {quoted(render_mode)}.')
        self.rules, self.render_mode, self._next_seed = rules, render_mode, secrets.randbelow(10**9)
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self.position: Position = new_game(rules, 0)
        self._decisions = [each.name.lower().replace("_", " ") for each in game_named(rules.game).decisions]
        self._decisions += rules.in_force
        with stepped_to(self.position) as shared:
            self._own_actions = shared.pieces.action_count()
        asks = any(rule.declared.calls & {"choose", "agrees"} for rule in rules.in_force.values())
        # A house rule's answers are cards, cars, spaces or small numbers, and come last, from NOBODY on.
        self._action_count = self._own_actions + asks * (
            1 + max(MAX_OFFERS, 1 + max(required(game_named(rules.game).board).spaces(rules)))
        )
        self.actions: list[int] = []
        size = len(self._numbers(0))
        self.action_spaces = {agent: spaces.Discrete(self._action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST * bool(rules.in_force), _LARGEST, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
            )
            for agent in self.possible_agents
        }

    @property
    def _pieces(self) -> Pieces:
        """Not an attribute: it points into compiled state, which cannot be copied or pickled."""
        with stepped_to(self.position) as shared:
            return shared.pieces

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def _numbers(self, seat: int) -> list[float]:
        view, pieces = self.position.view(seat), self._pieces
        return [
            seat,
            view["turn"],
            *(view["decision"] == each for each in self._decisions),
            *pieces.observation(view),
            *(pieces.keeping.observation(view, pieces.by_kind) if "house" in view else ()),
        ]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        seat, mask = self.possible_agents.index(agent), np.zeros(self._action_count, np.int8)
        mask[self.actions] = seat == self.position.seat
        return {"observation": np.array(self._numbers(seat), np.float32), "action_mask": mask}

    def _action_of(self, option: Any, pieces: Pieces) -> int:
        if not isinstance(option, Answer):
            return pieces.action_of(option)
        if self._own_actions + option.number + 1 >= self._action_count:
            raise InputError(f"A house rule offers the answer {option.number}, which is too large for an action.")
        return self._own_actions + option.number + 1

    def _move_to(self, position: Position) -> None:
        with stepped_to(position) as shared:
            options = [] if position.is_over else shared.narrator.options()
            actions = [self._action_of(option, shared.pieces) for option in options]
        self.position, self.actions = position, actions  # in the same order as its options
        self.agent_selection = self.possible_agents[position.seat or 0]
        self.rewards = {agent: float(seat == position.winner) for seat, agent in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, position.winner is not None)
        self.truncations = dict.fromkeys(self.agents, position.is_over and position.winner is None)
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Without a seed, the game follows from the last seed that was given."""
        seed = self._next_seed if seed is None else seed
        self.agents, self._next_seed = list(self.possible_agents), fresh_seed(seed, "next game")
        self._cumulative_rewards, self.infos = (
            dict.fromkeys(self.agents, 0.0),
            {agent: dict[str, Any]() for agent in self.agents},
        )
        self._move_to(new_game(self.rules, seed))

    def step(self, action: Any) -> None:
        if not hasattr(self, "agents"):
            raise InputError("Call reset() before the first step.")
        if self.position.is_over:
            self._was_dead_step(action)
        elif action in self.actions:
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
        text = "\n".join([repr(self.position), *map(str, self.position.view()[self._pieces.cars]), *options])
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""
