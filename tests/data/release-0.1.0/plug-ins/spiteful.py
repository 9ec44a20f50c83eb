import numpy as np

from strategies import Parameter, strategy
from strategies.fast111 import Decision, Effect, greedy_score, is_leading_opponent

SPITE = {"back": 1.0, "skid": 2.0}
LANES = np.array([0.0, 0.1, 0.2, 0.3])


@strategy("fast111", prepare=lambda rules: [SPITE["back"], SPITE["skid"]], weight=Parameter(1.5, 0, 5))
def spiteful(race, option, params):
    """Prefers to send the leader back or sideways."""
    score = greedy_score(race, option) + LANES[option.space & 3]
    if race.decision == Decision.USE_CARD and is_leading_opponent(race, option.car):
        if race.effect == Effect.BACK:
            score += params.weight * params.table[0]
        if race.effect == Effect.SKID:
            score += params.weight * params.table[1]
    return score
