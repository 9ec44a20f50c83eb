"""Formula C Minus strategies that are `greedy` but for one habit."""

from sim.common.parameter import Parameter
from sim.engine.players import MAX_PARTS, Params, part_score, scores_now
from sim.games.formula_c.counters import last_lap_begun
from sim.games.formula_c.state import Decision, Option, Race
from strategies.define import define
from strategies.formula_c.basic import greedy
from strategies.formula_c.helpers import (
    AT_ONCE,
    aims_at_partner,
    greedy_score,
    hit_chance,
    is_harmful,
    is_leading_opponent,
    lanes_inward,
    packed,
    squares_a_turn,
    turns_after_steer,
    turns_given_up,
)

LANE_WEIGHT = Parameter(0.5, 0, 3, "squares of progress that it will pay for each lane")


@define("formula-c", greedy, on=Decision.ATTACK)
def pacifist(race: Race, option: Option, params: Params) -> float:
    """Never attacks."""
    return -1.0 if option.acts else 0.0


@define(
    "formula-c",
    greedy,
    on=Decision.ATTACK,
    rate=Parameter(0.3, 0, 1, "share of its chances that it takes"),
    give_up=Parameter(1000, 0, about="the most squares of movement that it will lose for one"),
)
def attacker(race: Race, option: Option, params: Params) -> float:
    """Takes a share of its chances to attack, whatever the odds."""
    if not option.acts:
        return 0.0
    if aims_at_partner(race, option):
        return -1.0
    takes = params.chance < params.rate and turns_given_up(race) * squares_a_turn(race) <= params.give_up
    return 1 + hit_chance(race, option.target, 0) if takes else -1.0


@define("formula-c", greedy, on=Decision.STEER, weight=LANE_WEIGHT)
def inside_lane(race: Race, option: Option, params: Params) -> float:
    """Slides towards the inside of the bends."""
    return params.weight * lanes_inward(race, option) / squares_a_turn(race) - turns_after_steer(race, option)


@define("formula-c", greedy, on=Decision.STEER, weight=LANE_WEIGHT)
def outside_lane(race: Race, option: Option, params: Params) -> float:
    """Slides towards the outside of the bends."""
    return -params.weight * lanes_inward(race, option) / squares_a_turn(race) - turns_after_steer(race, option)


@define(
    "formula-c", greedy, on=Decision.PLAY_CARD, rate=Parameter(1, 0, 1, "share of harmful cards aimed at the leader")
)
def saboteur(race: Race, option: Option, params: Params) -> float:
    """Plays harmful cards on the leading opponent, not on its nearest rival."""
    aims = is_harmful(race, option) and params.chance < params.rate
    return greedy_score(race, option) + AT_ONCE * (aims and is_leading_opponent(race, option.target))


@define(
    "formula-c", greedy, on=Decision.PLAY_CARD, keep=Parameter(10, 0, about="the most harmful cards that it holds back")
)
def hoarder(race: Race, option: Option, params: Params) -> float:
    """Holds its harmful cards until some cart is on the last lap."""
    if is_harmful(race, option) and not last_lap_begun(race):
        held = 0
        for card in range(race.rules.kinds):
            held += race.hand.count[card] * (race.rules.harmful_cards >> card & 1)
        if held <= params.keep:
            return -1.0
    return greedy_score(race, option)


def combined(race: Race, option: Option, params: Params) -> float:
    """Plays as greedy does, with all the habits that it is named after."""
    total, habits = 0.0, 0
    for index in range(MAX_PARTS):
        if scores_now(params, index, race):
            score = part_score(params, index, race, packed(option))
            if score < 0 and race.decision != Decision.STEER:  # A card that one habit holds back stays in the hand.
                return score
            total, habits = total + score, habits + 1
    return total - (habits - 1) * greedy_score(race, option) if habits > 1 else total  # Each score holds greedy's.
