"""The two yardsticks of Formula C Minus."""

from typing import Any

from sim.formula_c.state import Option, Race
from strategies import chance
from strategies.define import strategy
from strategies.formula_c.senses import greedy_score

random = strategy("formula-c", picks=True)(chance.random)


@strategy("formula-c")
def greedy(race: Race, option: Option, params: Any) -> float:
    """Drives for the fewest turns to the finish, keeps its fastest POWERUPs, attacks only when that costs
    no movement, and plays harmful cards at once on its nearest rival.
    """
    return greedy_score(race, option)
