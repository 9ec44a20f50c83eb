"""A Fast 111's player who is more like a person. Its numbers are assumed, not fitted to people."""

from sim.engine.players import Params
from sim.games.fast111.counters import is_harmful, leading_opponents
from sim.games.fast111.state import FINISH, NOWHERE, Decision, Option, Race, pack
from sim.games.racing.partners import is_teammate
from strategies.chance import MISJUDGE, slip
from strategies.define import define
from strategies.fast111.helpers import WIN, gain_of, is_off, preview

_LEADER, _OTHERS = 0.75, 0.15  # what an opponent's step counts against one of its own
_SLIP = 1.5  # steps, either way
_NEVER = 1000  # more than any steps gained, and less than a win


@define("fast111", misjudge=MISJUDGE)
def casual(race: Race, option: Option, params: Params) -> float:
    """Gains ground, hurts whoever is ahead, and sometimes misjudges. It never chooses to help the leader or to
    set itself or a partner back.
    """
    if option.space == FINISH:
        return WIN if is_teammate(race, option.car) else -WIN
    after, leaders = preview(race, option), leading_opponents(race)
    score = _SLIP * slip(params, pack(option.car, option.space))
    speeds_on = race.decision == Decision.USE_CARD and option.space != NOWHERE and not is_harmful(race.effect)
    for car in range(race.players):
        gain = gain_of(race, car, after.space[car], after.off[car])
        if is_teammate(race, car):
            score += gain - _NEVER * (gain < 0)
        elif leaders >> car & 1 or (is_off(race, car) and race.steps_left[car] < race.steps_left[race.me]):
            score -= _LEADER * gain + _NEVER * (gain > 0 or (speeds_on and car == option.car))
        else:
            score -= _OTHERS * gain
    return score
