"""Fast 111's strategies that are `greedy` plus one habit. None passes up a win for its habit."""

from sim.common.parameter import Parameter
from sim.engine.players import MAX_PARTS, Params, part_score, scores_now
from sim.games.fast111.state import Decision, Effect, Option, Race, pack, row_of
from sim.jit.kernels import checked
from strategies.define import define
from strategies.fast111.basic import greedy
from strategies.fast111.helpers import (
    greedy_score,
    is_drawing,
    is_leading_opponent,
    lanes_inward,
    opponents_blocked,
    uses_harmful_card,
)

INSIST = 10_000  # more than any steps gained, and less than a win
LANE_WEIGHT = Parameter(0.5, 0, 10, "steps that each lane is worth")


@define("fast111", weight=LANE_WEIGHT)
def inside_lane(race: Race, option: Option, params: Params) -> float:
    """Keeps its car towards the inside of the next bend."""
    return greedy_score(race, option) + params.weight * lanes_inward(race, option)


@define("fast111", weight=LANE_WEIGHT)
def outside_lane(race: Race, option: Option, params: Params) -> float:
    """Keeps its car towards the outside of the next bend."""
    return greedy_score(race, option) - params.weight * lanes_inward(race, option)


@checked
def _spaces_offered(race: Race) -> int:
    """How far the card would take the player's own car ahead. A harmful card counts as 0."""
    row = row_of(race.space[race.me])
    if race.effect == Effect.BLUE and race.track.blue_count[row]:
        return max(race.steps_left[race.me] - race.track.to_go[race.track.next_blue[row][0]], 1)
    return race.spaces if race.effect == Effect.AHEAD else 0


@define("fast111", greedy, on=Decision.USE_CARD, up_to=Parameter(3, 0, about="the highest card that it gives away"))
def opponent_first(race: Race, option: Option, params: Params) -> float:
    """Gives a low or harmful first card to an opponent, and keeps a higher one."""
    gives = _spaces_offered(race) <= params.up_to
    return greedy_score(race, option) + INSIST * (race.first_play & (gives == (option.car != race.me)))


@define("fast111", greedy, on=(Decision.DRAW_OR_RESCUE, Decision.USE_CARD))
def self_first(race: Race, option: Option, params: Params) -> float:
    """Always uses the first card on its own car, whatever the card."""
    for_itself = is_drawing(race, option) if race.decision == Decision.DRAW_OR_RESCUE else option.car == race.me
    return greedy_score(race, option) + INSIST * (race.first_play & for_itself)


@define("fast111", greedy, on=Decision.USE_CARD, rate=Parameter(1, 0, 1, "share of harmful cards aimed at the leader"))
def attacker(race: Race, option: Option, params: Params) -> float:
    """Aims harmful cards at the leading opponent, not where they would gain the most."""
    aims = uses_harmful_card(race) and params.chance < params.rate
    return greedy_score(race, option) + INSIST * (aims and is_leading_opponent(race, option.car))


@define("fast111", weight=Parameter(2, 0, 20, "steps that each blocked opponent is worth"))
def blocker(race: Race, option: Option, params: Params) -> float:
    """Likes to leave opponents with no step ahead."""
    return greedy_score(race, option) + params.weight * opponents_blocked(race, option)


def combined(race: Race, option: Option, params: Params) -> float:
    """Plays as greedy does, with all the habits that it is named after."""
    total, habits = 0.0, 0
    for index in range(MAX_PARTS):
        if scores_now(params, index, race):
            total, habits = total + part_score(params, index, race, pack(option.car, option.space)), habits + 1
    return total - (habits - 1) * greedy_score(race, option)  # Each habit's score holds greedy's.
