"""A match: rules, a line-up and a seed. They fix every game, however many are played and wherever."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.common.errors import InputError, StrategyError, quoted
from sim.engine.game import Game
from sim.engine.schema import Rules
from sim.games.registry import game_named, game_of
from sim.house_rules.catalogue import require_trusted_rules
from sim.jit.fingerprint import Fingerprint
from sim.matches.fitting import fitted
from sim.matches.fixed_luck import fixed_luck
from sim.matches.revision import LATEST, revision_in_use, revision_of
from sim.matches.seating import seatings
from sim.matches.strategy import Entrant, Strategy
from sim.rules.loading import rules_from_dict

PYTHON = f"{sys.version_info[0]}.{sys.version_info[1]}"


@dataclass(frozen=True)
class Setup:
    """A match as a run's folder records it, without the strategies' code."""

    rules: Rules
    entrants: tuple[Entrant, ...]  # one a seat
    seed: int
    fixed_seats: bool = False
    behaviour: int = 1  # of the engine that played; see Game
    python: str = PYTHON  # whose bytecode the entrants' fingerprints are of
    revision: int = LATEST  # of the players' play

    @property
    def game(self) -> Game:
        return game_of(self.rules)

    @property
    def players(self) -> int:
        return self.rules.players

    @cached_property
    def labels(self) -> list[str]:
        return [entrant.label for entrant in self.entrants]

    @cached_property
    def names(self) -> list[str]:
        """The distinct strategies, in the order given."""
        return list(dict.fromkeys(self.labels))

    @cached_property
    def block_size(self) -> int:
        return len(seatings(self.labels, self.fixed_seats)[0])

    def blocks_for(self, games: int) -> int:
        return -(-games // self.block_size)

    def as_dict(self) -> dict[str, Any]:
        strategies = [entrant.as_dict() for entrant in self.entrants]
        return {
            "rules": self.rules.as_dict(),
            "strategies": strategies,
            "seed": self.seed,
            "fixed_seats": self.fixed_seats,
            "behaviour": self.behaviour,
            "python": self.python,
            "revision": self.revision,
        }

    @cached_property
    def identity(self) -> str:
        """The name of its folder among a study's trials. It must not change, or old studies would play again."""
        entrants = [replace(each, source="", code="", about="", numbers="").as_dict() for each in self.entrants]
        described = {
            "rules": self.rules.as_played(),
            "strategies": entrants,
            "seed": self.seed,
            "fixed_seats": self.fixed_seats,
        }
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()[:12]

    def edited_since(self, now: "Setup") -> list[str]:
        """The labels of the strategies that are no longer what they were."""
        pairs = zip(self.entrants, now.entrants, strict=True)
        return list(dict.fromkeys(a.label for a, b in pairs if a.was_edited_into(b, self.python == now.python)))

    @staticmethod
    def from_dict(data: dict[str, Any], origin: str) -> "Setup":
        entrants = tuple(Entrant(**entrant) for entrant in data["strategies"])
        played_by = data.get("behaviour", 1), data.get("python", PYTHON), revision_of(data)
        return Setup(rules_from_dict(data["rules"], origin), entrants, data["seed"], data["fixed_seats"], *played_by)


class Entry(NamedTuple):
    """A strategy that is ready to play under some rules."""

    strategy: Strategy
    entrant: Entrant
    prepared: np.ndarray


def _prepared(strategy: Strategy, rules: Rules) -> np.ndarray:
    if strategy.prepare is None:
        return np.zeros(0)
    tables = []
    for _ in range(2 if Fingerprint(strategy.prepare, users_only=True).draws_at_random else 1):
        try:
            with fixed_luck():
                tables.append(np.asarray(strategy.prepare(rules), dtype=float).reshape(-1))
        except Exception as error:  # It is the user's code, and may raise anything.
            raise StrategyError(f"The strategy {strategy.label} failed to prepare its table: {error!r}.") from error
    if tables[0].tobytes() != tables[-1].tobytes():
        raise StrategyError(
            f"The strategy {strategy.label} prepares other numbers each time, so no game could be repeated. "
            "Give its generator a seed, or use params.chance in play."
        )
    return tables[0]


def enter(rules: Rules, strategies: Sequence[Strategy]) -> list[Entry]:
    """The strategies, renamed where two different ones would be pooled under one label."""
    by_label: dict[str, list[tuple[Entrant, object]]] = {}
    entries: list[Entry] = []
    for strategy in strategies:
        if not isinstance(strategy, Strategy):
            raise InputError(f"{quoted(strategy)} is neither a Strategy nor the name of one.")
        if strategy.game != game_named(rules.game).key:
            raise InputError(f"The strategy {strategy.label} plays {strategy.game}, not {rules.game}.")
        if known := next((entry for entry, given in zip(entries, strategies, strict=False) if given is strategy), None):
            entries.append(known)
            continue
        strategy, prepared = fitted(strategy, rules), _prepared(strategy, rules)
        namesakes, entrant = by_label.setdefault(strategy.label, []), strategy.entrant(prepared.tolist())
        # Two functions in plain Python may have the same code and hold different models.
        identity = entrant, strategy.function if strategy.is_python and not strategy.source else None
        if identity not in namesakes:
            namesakes.append(identity)
        if number := namesakes.index(identity):
            strategy = strategy.named(f"{strategy.label} ({number + 1})")
        entries.append(Entry(strategy, replace(entrant, label=strategy.label), prepared))
    return entries


def setup_of(
    rules: Rules, entries: Sequence[Entry], seed: int, fixed_seats: bool = False, revision: int | None = None
) -> Setup:
    entrants, behaviour = tuple(entry.entrant for entry in entries), game_named(rules.game).behaviour
    return Setup(rules, entrants, seed, fixed_seats, behaviour, revision=revision or revision_in_use())


class Match:
    def __init__(
        self,
        rules: Rules,
        strategies: Sequence[Strategy],
        seed: int,
        fixed_seats: bool = False,
        revision: int | None = None,
    ) -> None:
        """The last strategy fills the seats left. To play a stored run's games again, give its `revision`."""
        if not 1 <= len(strategies) <= rules.players:
            raise InputError(
                f"{len(strategies)} strategies were given for {rules.players} seats. "
                "Give at least one and at most one a seat, or change rules.players."
            )
        require_trusted_rules(rules)  # Now, as a study makes its matches before it plays any.
        given = enter(rules, strategies)
        self.entries = (*given, *given[-1:] * (rules.players - len(given)))
        self.lineup = tuple(entry.strategy for entry in self.entries)
        self.setup = setup_of(rules, self.entries, seed, fixed_seats, revision)

    def with_seed(self, seed: int) -> "Match":
        return Match(self.setup.rules, self.lineup, seed, self.setup.fixed_seats, self.setup.revision)
