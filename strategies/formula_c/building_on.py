"""Scores from the strategies that another builds on."""

from sim.engine.players import MAX_PARTS, Params, part_score, scores_now
from sim.games.formula_c.state import ACT, Decision, Option, Race, pack
from sim.jit.kernels import checked
from strategies.formula_c.helpers import greedy_score


@checked
def _packed(option: Option) -> int:
    return pack(option.card, option.target, option.powerup) | option.pose | ACT * option.acts


@checked
def base_score(race: Race, option: Option, params: Params) -> float:
    """What the strategy's `base` makes of an option."""
    return part_score(params, 0, race, _packed(option)) if scores_now(params, 0, race) else greedy_score(race, option)


def combined(race: Race, option: Option, params: Params) -> float:
    """Plays as greedy does, with all the habits that it is named after."""
    total, habits = 0.0, 0
    for index in range(MAX_PARTS):
        if scores_now(params, index, race):
            score = part_score(params, index, race, _packed(option))
            if score < 0 and race.decision != Decision.STEER:  # A card that one habit holds back stays in the hand.
                return score
            total, habits = total + score, habits + 1
    return total - (habits - 1) * greedy_score(race, option) if habits > 1 else total  # Each score holds greedy's.
