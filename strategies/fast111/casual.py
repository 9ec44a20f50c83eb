"""A Fast 111's player who is more like a person. Its numbers are assumed, not fitted to people."""

import math
from dataclasses import replace

from sim.engine.players import MOST_LISTED, Params, luckiest, player_with
from sim.games.fast111.counters import is_harmful, leading_opponents
from sim.games.fast111.state import FINISH, NOWHERE, Decision, Option, Race, pack, unpack
from sim.games.racing.partners import is_teammate
from sim.jit.bits import either, rarely
from sim.jit.kernels import checked, kernel
from strategies.chance import MISJUDGE, slip
from strategies.define import define
from strategies.fast111.helpers import WIN, gain_of, preview

_A_STEP = (-0.15, -0.75, 1.0)  # what it counts for an opponent, for one that is ahead, and for its own team
_SLIP = 1.5  # steps, either way
_NEVER = 1000  # more than any steps gained, and less than a win


@kernel
def _ahead(race: Race) -> int:
    """A bit for each leading opponent, and for each car that is off the track with fewer steps left."""
    cars = 0
    for car in range(race.players):
        cars |= (race.steps_left[car] < race.steps_left[race.me]) << car
    return cars & race.off_cars | leading_opponents(race)


@kernel
def _slip(option: Option, params: Params) -> float:
    return _SLIP * slip(params, pack(option.car, option.space))


@kernel
def _worth(race: Race, option: Option, car: int, gain: int, ahead: int) -> float:
    """Of one car's gain."""
    is_own, is_ahead = is_teammate(race, car), ahead >> car & 1
    speeds_on = (race.decision == Decision.USE_CARD) & (option.space != NOWHERE) & (not is_harmful(race.effect))
    is_wrong = either(is_own, gain < 0, is_ahead & ((gain > 0) | (speeds_on & (car == option.car))))
    return _A_STEP[either(is_own, 2, is_ahead)] * gain - _NEVER * is_wrong


@checked
def _score(race: Race, option: Option, params: Params) -> float:
    if option.space == FINISH:
        return WIN if is_teammate(race, option.car) else -WIN
    after, ahead, score = preview(race, option), _ahead(race), _slip(option, params)
    for car in range(race.players):
        score += _worth(race, option, car, gain_of(race, car, after.space[car], after.off[car]), ahead)
    return score


@kernel
def _shortlist(race: Race, params: Params) -> int:
    """Most options move one car to an empty space. The others stay put, and add nothing to the score."""
    is_ordinary, ahead, best, ties = race.option_count <= MOST_LISTED, _ahead(race), -math.inf, 0
    for car in range(race.players):  # A house rule may have given a car other steps than those of its space.
        is_ordinary &= race.steps_left[car] == race.track.to_go[race.space[car]]
    if rarely(not is_ordinary):
        return 0
    for index in range(race.option_count):
        option = unpack(race.options[index])
        if (option.space < FINISH) & (race.occupant[option.space] == 0):
            gain = gain_of(race, option.car, option.space, False)
            score = _slip(option, params) + _worth(race, option, option.car, gain, ahead)
        else:
            score = _score(race, option, params)
        ties, best = either(score > best, 0, ties) | (score >= best) << index, max(best, score)
    return 1 << luckiest(player_with(params).stream, ties)


@define("fast111", misjudge=MISJUDGE)
def casual(race: Race, option: Option, params: Params) -> float:
    """Gains ground, hurts whoever is ahead, and sometimes misjudges. It never chooses to help the leader or to
    set itself or a partner back.
    """
    return _score(race, option, params)


casual = replace(casual, shortlist=_shortlist)
