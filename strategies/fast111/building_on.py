"""Scores from the strategies that another builds on."""

from sim.engine.players import MAX_PARTS, Params, part_score, scores_now
from sim.games.fast111.state import Option, Race, pack
from sim.jit.kernels import checked
from strategies.fast111.helpers import greedy_score


@checked
def base_score(race: Race, option: Option, params: Params) -> float:
    """What the strategy's `base` makes of an option."""
    packed = pack(option.car, option.space)
    return part_score(params, 0, race, packed) if scores_now(params, 0, race) else greedy_score(race, option)


def combined(race: Race, option: Option, params: Params) -> float:
    """Plays as greedy does, with all the habits that it is named after."""
    total, habits = 0.0, 0
    for index in range(MAX_PARTS):
        if scores_now(params, index, race):
            total, habits = total + part_score(params, index, race, pack(option.car, option.space)), habits + 1
    return total - (habits - 1) * greedy_score(race, option)  # Each habit's score holds greedy's.
