"""Views and options as numbers, for PettingZoo."""

import math
from collections import Counter

from sim.engine.record_data import data_in_words, fields_of
from sim.engine.views import Views
from sim.engine.words import Data


def _flat(data: object) -> list[float]:
    if isinstance(data, dict | list):
        return [number for item in (data.values() if isinstance(data, dict) else data) for number in _flat(item)]
    return [data] if isinstance(data, int | float) else []


class Encoding:
    """By default an action is an option's index, and an observation is the fields of the View record."""

    def __init__(self, views: Views) -> None:
        self.views, self.rules, self.view = views, views.rules, views.view

    def bounds(self) -> tuple[float, float]:
        return -math.inf, math.inf

    def action_count(self) -> int:
        """Every option that these rules can offer has a number below this."""
        return len(self.view.options)

    def actions(self) -> list[int]:
        """Of the options on offer."""
        return list(range(self.view.option_count))

    def observation(self, view: Data) -> list[float]:
        """A view as numbers, as many in every position."""
        room, numbers = Counter[str](), []
        for path, each in fields_of(self.view).items():
            room[path.partition(".")[0]] += len(each.numbers)
        for key in self.views.own_keys(None, None):
            own = _flat(view[key])
            numbers += own + [0] * (room[key] - len(own))
        return numbers

    def lines(self, view: Data) -> list[str]:
        """A view as text."""
        return [data_in_words(view)]
