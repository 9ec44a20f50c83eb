"""The two baseline strategies of Formula C Minus."""

from dataclasses import replace

from sim.engine.players import Params
from sim.games.formula_c.state import Decision, Option, Race
from sim.jit.kernels import kernel
from strategies import chance
from strategies.define import define
from strategies.formula_c.driving.steering import quickest_steer
from strategies.formula_c.helpers import score_of_acting

random = replace(define("formula-c", picks=True)(chance.random), plans=False)


def _all_but_steering(race: Race, option: Option, params: Params) -> float:
    return score_of_acting(race, option) if option.acts else 0.0


@kernel
def _steering(race: Race, params: Params) -> int:
    """Drives for the fewest turns to the finish, keeps its fastest POWERUPs, attacks only when that costs
    no movement, and plays harmful cards at once on its nearest rival.
    """
    return quickest_steer(race, params.luck)


# This takes the option with the highest `greedy_score`, but finds the best steer without planning them all.
_REST = define("formula-c", name="greedy")(_all_but_steering)
greedy = define("formula-c", _REST, on=Decision.STEER, name="greedy", picks=True)(_steering)
