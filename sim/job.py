"""A job: rules, a line-up and a seed. They fix every game, however many are played and wherever."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from sim.errors import InputError, quoted
from sim.game import Game
from sim.games import game_named
from sim.rules.loading import rules_from_dict
from sim.rules.schema import Rules
from sim.seating import seatings
from sim.strategy import Entrant, Strategy


@dataclass(frozen=True)
class Setup:
    """A job as a run's folder records it, without the strategies' code."""

    rules: Rules
    entrants: tuple[Entrant, ...]  # one a seat
    seed: int
    fixed_seats: bool = False

    @property
    def game(self) -> Game:
        return game_named(self.rules.game)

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
        strategies = [asdict(entrant) for entrant in self.entrants]
        return {
            "rules": self.rules.as_dict(),
            "strategies": strategies,
            "seed": self.seed,
            "fixed_seats": self.fixed_seats,
        }

    @staticmethod
    def from_dict(data: dict[str, Any], origin: str) -> "Setup":
        entrants = tuple(Entrant(**entrant) for entrant in data["strategies"])
        return Setup(rules_from_dict(data["rules"], origin), entrants, data["seed"], data["fixed_seats"])


def told_apart(game: str, strategies: Sequence[Strategy]) -> list[Strategy]:
    """The strategies, renamed where two different ones would be pooled under one label."""
    by_label: dict[str, list[Entrant]] = {}
    result = []
    for strategy in strategies:
        if not isinstance(strategy, Strategy):
            raise InputError(f"{quoted(strategy)} is not a Strategy. Look names up with strategies.find(game, name).")
        if strategy.game != game:
            raise InputError(f"The strategy {strategy.label} plays {strategy.game}, not {game}.")
        namesakes, entrant = by_label.setdefault(strategy.label, []), strategy.entrant()
        if entrant not in namesakes:
            namesakes.append(entrant)
        number = namesakes.index(entrant) + 1
        result.append(strategy if number == 1 else strategy.named(f"{strategy.label} ({number})"))
    return result


class Job:
    def __init__(self, rules: Rules, strategies: Sequence[Strategy], seed: int, fixed_seats: bool = False) -> None:
        """The last strategy fills the seats left."""
        if not 1 <= len(strategies) <= rules.players:
            raise InputError(
                f"{len(strategies)} strategies were given for {rules.players} seats. "
                "Give at least one and at most one a seat, or change rules.players."
            )
        given = told_apart(rules.game, strategies)
        self.lineup = (*given, *given[-1:] * (rules.players - len(given)))
        self.setup = Setup(rules, tuple(strategy.entrant() for strategy in self.lineup), seed, fixed_seats)

    def with_seed(self, seed: int) -> "Job":
        return Job(self.setup.rules, self.lineup, seed, self.setup.fixed_seats)
