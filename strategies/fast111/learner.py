"""A learned player of Fast 111's takes the option that leaves it the best chance."""

import math
from typing import Any

from sim.engine.referee import NOBODY
from sim.games.fast111.state import FINISH, Decision, Race, unpack
from sim.house_rules.hooks.counts import worth_of
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel
from sim.learning.mind import APPEAL, Mind, output_of, seat_after, sum_into
from sim.learning.thinking import thinker, wins_tie
from strategies.fast111.features import (
    Cars,
    cars_in,
    describe_mover,
    describe_option,
    describe_others,
    describe_position,
    see_cars,
)

DECISIONS, NEEDS_ITS_BOARD = tuple(Decision), True
_CERTAIN = 1e9
# Where the critic can hardly tell options apart, a rule of thumb steadies it: gain steps, most of all on the leader,
# keep the own move for the second card, and count what house rules say that an option is worth.
_A_STEP, _RIVALS_STEP, _OWN_CAR_FIRST, _OFF_STEPS, _WIDEST = 0.04, 0.08, -0.06, 5, 32
_THREAT = tuple(7**lead / 6**lead for lead in range(2 * _WIDEST + 1))  # by an opponent's lead, from the lowest


@kernel
def _weigh_steps(race: Race, cars: Cars) -> None:
    own, total = race.steps_left[race.me], 0.0
    for later in range(1, race.players):
        car = seat_after(race, later)
        lead = own - race.steps_left[car] - _OFF_STEPS * (race.off_cars >> car & 1)
        cars.a_step[later] = _THREAT[min(max(lead, -_WIDEST), _WIDEST) + _WIDEST]
        total += cars.a_step[later]
    cars.a_step[0], scale = -_A_STEP, _RIVALS_STEP / total
    for later in range(1, race.players):
        cars.a_step[later] *= scale


@kernel
def _by_thumb(cars: Cars, later: int, steps: int, is_off: bool) -> float:
    return cars.a_step[later] * (steps + _OFF_STEPS * is_off)


@kernel
def _best_ahead(race: Race, mind: Mind, params: Any, first_row: int) -> int:
    best, best_appeal, summed_for, others, cars = 0, -math.inf, NOBODY, 0.0, cars_in(mind)
    own_car_first = 0.0
    if mind.diary == 0:  # In training the critic must meet its own mistakes.
        _weigh_steps(race, cars)
        own_car_first = _OWN_CAR_FIRST * (race.first_play & (race.decision == Decision.USE_CARD))
    for index in range(race.option_count):
        car, space = unpack(race.options[index])
        is_off, moves_alone = False, (space <= FINISH) & (race.occupant[space] == 0)
        if (car != summed_for) | (not moves_alone):
            if (summed_for == NOBODY) | (not moves_alone):
                see_cars(race, mind, either(moves_alone, NOBODY, index))
            mind.count, mind.next_row, summed_for = 0, first_row, either(moves_alone, car, NOBODY)
            others = own_car_first * (car == race.me)
            describe_others(race, mind, params, index)
            sum_into(mind, mind.shared, mind.position, mind.critic)
            for later in range(race.players):
                others += _by_thumb(cars, later, cars.steps[later], cars.is_off[later]) * (later != cars.mover)
            if not moves_alone:
                space, is_off = cars.spaces[cars.mover], cars.is_off[cars.mover]
        mind.count = 0
        describe_mover(race, mind, space, is_off)
        sum_into(mind, mind.units, mind.shared, mind.critic)
        by_thumb = others + _by_thumb(cars, cars.mover, race.track.to_go[space], is_off)
        appeal = output_of(mind, mind.critic, APPEAL) + by_thumb - cars.a_step[0] * worth_of(race, index)
        if rarely(space == FINISH):
            appeal = _CERTAIN if car == race.me else -_CERTAIN
        if rarely(appeal == best_appeal) and wins_tie(mind, params, index, best):
            best = index
        best, best_appeal = either(appeal > best_appeal, index, best), max(appeal, best_appeal)
    return best


think = thinker(describe_position, describe_option, _best_ahead)
