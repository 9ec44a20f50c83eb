"""A race as numbers. The game's own actions come first, and then the answers to house rules, from NOBODY on."""

from collections import Counter
from collections.abc import Iterable
from typing import Generic

from sim.common.errors import InputError
from sim.engine.encoding import Encoding
from sim.engine.words import Data
from sim.games.racing.views import RaceViews
from sim.games.racing.words import Option
from sim.house_rules.hooks.state import MAX_OFFERS
from sim.house_rules.wording import Answer

_LARGEST = 10**7


class RaceEncoding(Encoding, Generic[Option]):
    views: RaceViews

    def bounds(self) -> tuple[float, float]:
        return -_LARGEST if self.rules.in_force else 0, _LARGEST

    def action_count(self) -> int:
        if not any(
            rule.declared.calls & {"choose", "choose_secretly", "agrees"} for rule in self.rules.in_force.values()
        ):
            return self.own_action_count()
        # An answer is a card, a car, a space or a small number.
        return self.own_action_count() + 1 + max(MAX_OFFERS, 1 + max(self.views.words.spaces()))

    def _action_of(self, option: Option | Answer) -> int:
        if not isinstance(option, Answer):
            return self.own_action(option)
        if (action := self.own_action_count() + option.number + 1) >= self.action_count():
            raise InputError(f"A house rule offers the answer {option.number}, which is too large for an action.")
        return action

    def actions(self) -> list[int]:
        return [self._action_of(option) for option in self.views.words.options()]

    def by_kind(self, names: Iterable[str | None] | dict[str, int]) -> list[int]:
        counts = Counter(names)
        return [counts[name] for name in self.rules.cards]

    def _of_house_rules(self, house: Data, seats: list[int]) -> list[float]:
        words = self.views.words
        numbers = [house["round"], *(seat in house["out"] for seat in seats), *self.by_kind(house["table"])]
        numbers += [counts[index] for counts in house["counters"].values() for index in (*seats, -1)]
        for counts in house["symbols"].values():
            numbers += [counts.get(words.space_in_words(space), 0) for space in words.spaces()]
        if "finished" in house:
            numbers += [house["finished"].index(seat) + 1 if seat in house["finished"] else 0 for seat in seats]
        for visit in (house["visits"][seat] or {} for seat in seats if "visits" in house):
            numbers += [visit.get("lap", 0), *(visit.get("to") == name for name in house["symbols"])]
        if "hand" in house:
            numbers += self.by_kind(house["hand"])
            for seat in seats:
                numbers += [house["hand_sizes"][seat], house["lost_turns"][seat], *self.by_kind(house["in_play"][seat])]
        return numbers

    def observation(self, view: Data) -> list[float]:
        seats = [(view["seat"] + later) % self.rules.players for later in range(self.rules.players)]
        of_rules = self._of_house_rules(view["house"], seats) if "house" in view else []
        for car in (view[f"{self.views.words.car_word}s"][seat] for seat in seats[1:]):
            of_rules += self.by_kind(car["shown"]) if "shown" in car else []
        return self.own_observation(view, seats) + of_rules

    def lines(self, view: Data) -> list[str]:
        return [str(car) for car in view[f"{self.views.words.car_word}s"]]

    def own_action_count(self) -> int:
        raise NotImplementedError

    def own_action(self, option: Option) -> int:
        raise NotImplementedError

    def own_observation(self, view: Data, seats: list[int]) -> list[float]:
        """`seats` are in order of play from the viewer's."""
        raise NotImplementedError
