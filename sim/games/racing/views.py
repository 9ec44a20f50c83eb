"""What a seat sees of a race. Rows, lanes, lines and columns are those that a replay prints."""

from collections.abc import Sequence
from functools import cached_property

from sim.engine.views import Views
from sim.engine.words import Data
from sim.games.racing.words import RaceWords
from sim.house_rules.hooks.state import HAND, HookedState
from sim.house_rules.keeping import Keeping
from sim.house_rules.shown_cards import ShownCards
from sim.house_rules.source.needs import PLACING, VISITING, uses
from sim.house_rules.wording import ordinal


class RaceViews(Views):
    words: RaceWords
    state: HookedState

    @cached_property
    def keeping(self) -> Keeping:
        words = self.words
        return Keeping(self.rules, self.state, bool(words.hand_decisions), words.spaces(), words.space_in_words)

    @cached_property
    def shown(self) -> ShownCards:
        return ShownCards(self.rules, self.state, self.hands)

    def _by_rules(self, car: int, viewer: int | None) -> Data:
        """Only the keys that the rules in force can fill."""
        status, keys = self.state.hooks.status, dict[str, object]()
        if uses(self.rules, PLACING):
            keys["finished"] = ordinal(status.places[car]) if status.places[car] else ""
        if uses(self.rules, VISITING):
            goal, lap = status.visits[car], status.visit_laps[car]
            keys["must_visit"] = f"{self.words.of_rules.goal(goal)} by lap {lap}" if lap else ""
        if self.shown.are_in_use:
            keys["shown"] = self.shown.known(viewer, car)
        return keys

    @property
    def has_secrets(self) -> bool:
        calls = (rule.declared.calls for rule in self.rules.in_force.values())
        return bool(self.words.hand_decisions) or any("hand_of" in each for each in calls)

    def own_keys(self, seat: int | None, decision: int | None) -> Data:
        cars = [self.car(car) | {"steps_left": self.steps_left(car)} for car in range(self.rules.players)]
        house = {}
        if self.rules.in_force:
            cars = [keys | self._by_rules(car, seat) for car, keys in enumerate(cars)]
            house = {"house": self.keeping.view(seat) | self.visits()}
        return {f"{self.words.car_word}s": cars, **self.beside_cars(seat, decision), **house}

    def visits(self) -> Data:
        """A key of `house`, in a game in which a rule may send a car somewhere."""
        return {}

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
        return 0 if self.state.hooks.status.places[seat] else self.view.steps_left[seat]

    def stance(self, seat: int) -> Data:
        """Whether a car is `off` the track, and its `heading`."""
        raise NotImplementedError

    def car(self, seat: int) -> Data:
        """What every seat sees of one."""
        raise NotImplementedError

    def beside_cars(self, seat: int | None, decision: int | None) -> Data:
        raise NotImplementedError
