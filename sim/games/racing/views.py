"""What a seat sees of a race. Rows, lanes, lines and columns are those that a replay prints."""

from collections.abc import Sequence
from functools import cached_property

from sim.engine.views import Views
from sim.engine.words import Data
from sim.games.racing.words import RaceWords
from sim.house_rules.hooks.state import HAND, HookedState
from sim.house_rules.keeping import Keeping


class RaceViews(Views):
    words: RaceWords
    state: HookedState

    @cached_property
    def keeping(self) -> Keeping:
        words = self.words
        return Keeping(self.rules, self.state, bool(words.hand_decisions), words.spaces(), words.space_in_words)

    @property
    def has_secrets(self) -> bool:
        calls = (rule.declared.calls for rule in self.rules.in_force.values())
        return bool(self.words.hand_decisions) or any("hand_of" in each for each in calls)

    def own_keys(self, seat: int | None, decision: int | None) -> Data:
        cars = [self.car(car) | {"steps_left": self.steps_left(car)} for car in range(self.rules.players)]
        house = {"house": self.keeping.view(seat)} if self.rules.in_force else {}
        return {f"{self.words.car_word}s": cars, **self.beside_cars(seat, decision), **house}

    def hands(self) -> list[list[str]]:
        return [self.keeping.cards_at(HAND + seat) for seat in range(self.rules.players)] if self.has_secrets else []

    def on_board(self) -> list[Data]:
        return [
            {"cell": self.cell(seat), **self.stance(seat), "steps_left": self.steps_left(seat)}
            | ({"out": True} if self.view.out_cars >> seat & 1 else {})
            for seat in range(self.rules.players)
        ]

    def symbols(self) -> list[tuple[int, str]]:
        return self.keeping.symbols()

    def counted_by_name(self, counts: Sequence[int]) -> dict[str, int]:
        return {name: count for name, count in zip(self.words.cards, counts, strict=False) if count}

    def cell(self, seat: int) -> int:
        raise NotImplementedError

    def steps_left(self, seat: int) -> int:
        return self.view.steps_left[seat]

    def stance(self, seat: int) -> Data:
        """Whether a car is `off` the track, and its `heading`."""
        raise NotImplementedError

    def car(self, seat: int) -> Data:
        """What every seat sees of one."""
        raise NotImplementedError

    def beside_cars(self, seat: int | None, decision: int | None) -> Data:
        raise NotImplementedError
