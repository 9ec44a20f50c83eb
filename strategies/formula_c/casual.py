"""A Formula C Minus player who is more like a person. Its numbers are assumed, not fitted to people."""

import math

from sim.engine.players import Params
from sim.games.formula_c.state import Decision, Option, Race, option_at
from sim.house_rules.hooks.counts import worth_of
from sim.jit.kernels import kernel
from strategies.chance import MISJUDGE, slip
from strategies.define import define
from strategies.formula_c.driving.steering import quickest_steer
from strategies.formula_c.helpers import (
    AT_ONCE,
    aims_at_partner,
    is_harmful,
    lead_over_me,
    score_of_acting,
    squares_a_turn,
    turns_after_steer,
    turns_cost,
)

_STEERING_SLIP, _AIMING_SLIP = 0.15, 1.0  # turns, either way
_LEAST_HARM = 0.05  # turns


def _cards_and_attacks(race: Race, option: Option, params: Params) -> float:
    if not is_harmful(race, option) or aims_at_partner(race, option):
        return score_of_acting(race, option) if option.acts else 0.0
    harm, lead = turns_cost(race, option), lead_over_me(race, option.target) / squares_a_turn(race)
    is_on_the_grid = race.steps_left[option.target] >= race.track.route
    if harm < _LEAST_HARM or is_on_the_grid or lead < -1:
        return -1.0
    return AT_ONCE + lead + _AIMING_SLIP * slip(params, option.target) + 0.01 * harm


@kernel
def _steering(race: Race, params: Params) -> int:
    """Drives as `greedy` does but sometimes misjudges, and plays harmful cards on whoever is ahead. It keeps a card
    that would do no harm, and spares carts that are on the grid or far behind.
    """
    if params.chance >= params.misjudge:
        return quickest_steer(race, params.luck)
    best, fewest = 0, math.inf
    for index in range(race.option_count):
        turns = turns_after_steer(race, option_at(race, index))
        turns += _STEERING_SLIP * (1 + slip(params, index)) * (turns > 0 or race.aim.jostling)  # It never misses a win.
        turns -= worth_of(race, index)
        if turns < fewest:
            best, fewest = index, turns
    return best


_REST = define("formula-c", name="casual", misjudge=MISJUDGE)(_cards_and_attacks)
casual = define("formula-c", _REST, on=Decision.STEER, name="casual", picks=True, misjudge=MISJUDGE)(_steering)
