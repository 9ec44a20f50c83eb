"""Fast 111's as numbers."""

from functools import cached_property

from sim.engine.words import Data
from sim.games.fast111.state import FINISH, NOWHERE, Option
from sim.games.racing.encoding import RaceEncoding


class Fast111Encoding(RaceEncoding[Option]):
    @cached_property
    def _ends(self) -> dict[int, int]:
        return {space: number for number, space in enumerate([NOWHERE, FINISH, *sorted(self.views.words.spaces())])}

    def own_action_count(self) -> int:
        return 1 + self.rules.players * len(self._ends)

    def own_action(self, option: Option) -> int:
        """0 draws. Then each car, from the player's own on, with each space where it may end."""
        if self.views.words.is_idle(option):
            return 0
        return 1 + (option.car - self.view.me) % self.rules.players * len(self._ends) + self._ends[option.space]

    def own_observation(self, view: Data, seats: list[int]) -> list[float]:
        numbers = [view["cars"][seat][key] for seat in seats for key in ("row", "lane", "off", "steps_left")]
        numbers += self.by_kind([view["card"]]) + self.by_kind(view["discards"])
        return [*numbers, view["first_play"], view["cards_left"]]
