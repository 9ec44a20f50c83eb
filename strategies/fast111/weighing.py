"""What `expert` makes of an option. Stored runs rest on every bit of these sums, so their order must stay."""

import math
from typing import Any

from sim.common.parameter import Parameter
from sim.engine.players import Params
from sim.games.fast111.state import FINISH, Decision, Option, Preview, Race, row_of
from sim.games.racing.partners import is_teammate
from sim.jit.bits import count_bits, rarely
from sim.jit.kernels import kernel, subroutine
from strategies.fast111.helpers import WIN, is_drawing, lanes_inward, preview, ways_ahead
from strategies.fast111.outlook import Odds, count_cards, finish_chance, skids_off

WEIGHTS: dict[str, Any] = dict(  # noqa: C408
    rivals=Parameter(1.83, 0, 3, "weight of the opponents' standing"),
    spread=Parameter(6.37, 0.5, 20, "steps behind the best opponent at which another matters a third as much"),
    own_off=Parameter(4.22, 0, 10, "cost of being off the track"),
    rival_off=Parameter(6.19, 0, 10, "the same for an opponent"),
    own_skid=Parameter(6.36, -10, 30, "cost of standing where a skid throws it off, times the odds of one"),
    rival_skid=Parameter(4.02, -10, 30, "the same for an opponent"),
    own_finish=Parameter(2.34, -10, 20, "worth of the chance that one card takes it over the line"),
    rival_finish=Parameter(7.99, -10, 20, "the same for an opponent"),
    hemmed_in=Parameter(0.876, -5, 10, "cost of being blocked, or nearly"),
    blue=Parameter(0.256, -3, 5, "weight of what To Blue would gain"),
    leading=Parameter(2.35, -10, 30, "worth of leading, times the odds of a Leader card"),
    lane=Parameter(0.299, -1, 1, "worth of a lane towards the inside"),
    own_second=Parameter(2.36, -3, 8, "worth of keeping the second card for its own car"),
    card_size=Parameter(1.41, -2, 5, "how that grows when the cards left are good"),
    second_wins=Parameter(4.57, 0, 40, "worth of the chance that the second card decides the game"),
    rescue=Parameter(-2.61, -5, 10, "worth of a rescue, which spares it a card for an opponent"),
)


@kernel
def _standing(race: Race, after: Preview, car: int, own: bool, odds: Odds, params: Params) -> float:
    """How well a car is placed, in steps."""
    space = after.space[car]
    steps_left = race.track.to_go[space]
    if after.off[car]:
        return -steps_left - (params.own_off if own else params.rival_off)
    falls = odds.skid * skids_off(race, space, int(odds.skid_spaces))
    standing = params.blue * (odds.blue * race.track.blue_gain[space]) - steps_left
    standing += (params.own_finish if own else params.rival_finish) * finish_chance(odds, steps_left)
    standing -= (params.own_skid if own else params.rival_skid) * falls
    if own:
        standing -= params.hemmed_in * (1 - odds.harmful) / 3 ** ways_ahead(race, after, car)
    return standing


@kernel
def _second_card(race: Race, after: Preview, for_own_car: bool, odds: Odds, params: Params) -> float:
    """What the card still to come is worth, given the side that it must be used on."""
    if for_own_car:
        steps_left = race.track.to_go[after.space[race.me]]
        worth = params.own_second + params.card_size * (odds.mean_ahead - 2 * odds.harmful - 1.7)
        return worth + params.second_wins * finish_chance(odds, steps_left) * (not after.off[race.me])
    furthest = 0
    for car in range(race.players):
        if car != race.me:
            furthest = max(furthest, WIN if after.off[car] else race.track.to_go[after.space[car]])
    return -params.second_wins * finish_chance(odds, furthest)  # Every opponent would go over the line.


@subroutine
def _second_card_of_a_team(race: Race, after: Preview, for_own_car: bool, odds: Odds, params: Params) -> float:
    """A card for another car suits a team either way: a good one goes to a partner, and a bad one to an opponent."""
    if for_own_car or count_bits(race.teams[race.me]) == 1:
        return _second_card(race, after, for_own_car, odds, params)
    chance = 0.0
    for car in range(race.players):
        if is_teammate(race, car) and car != race.me and not after.off[car]:
            chance = max(chance, finish_chance(odds, race.track.to_go[after.space[car]]))
    return (
        params.own_second + params.card_size * (odds.mean_ahead + 2 * odds.harmful - 1.7) + params.second_wins * chance
    )


@subroutine
def _score_for_a_team(race: Race, option: Option, params: Params) -> float:
    """A step of its team counts as much as one of the opponents'."""
    if option.space == FINISH:
        return WIN if is_teammate(race, option.car) else -WIN
    odds, after = count_cards(race, params), preview(race, option)
    own = _standing(race, after, race.me, True, odds, params)
    ours, theirs, our_row, their_row = 0.0, 0.0, -1, 0
    for car in range(race.players):
        is_ours = is_teammate(race, car)
        weight = math.exp(
            min(max((_standing(race, after, car, is_ours, odds, params) - own) / params.spread, -200), 200)
        )
        row = -1 if after.off[car] else row_of(after.space[car])
        if is_ours:
            ours, our_row = ours + weight, max(our_row, row)
        else:
            theirs, their_row = theirs + weight, max(their_row, row)
    # Soft maxima on both sides, as one car over the line is enough.
    score = params.rivals * params.spread * math.log(ours / theirs)
    score += params.leading * odds.leader * (our_row >= their_row) + params.lane * lanes_inward(race, option)
    if race.decision == Decision.DRAW_OR_RESCUE:
        return score + params.rescue * (not is_drawing(race, option)) * (not race.first_play)
    if race.decision == Decision.USE_CARD and race.first_play:
        score += _second_card_of_a_team(race, after, option.car != race.me, odds, params)
    return score


@subroutine
def expert_score(race: Race, option: Option, params: Params) -> float:
    if rarely(race.has_teams):
        return _score_for_a_team(race, option, params)
    if option.space == FINISH:
        return WIN if option.car == race.me else -WIN
    odds, after = count_cards(race, params), preview(race, option)
    threat, front_row = 0.0, 0
    own = _standing(race, after, race.me, True, odds, params)
    for car in range(race.players):
        if car != race.me:
            lead = _standing(race, after, car, False, odds, params) - own
            threat += math.exp(min(max(lead / params.spread, -200), 200))
            front_row = max(front_row, row_of(after.space[car]) * (not after.off[car]))
    # A soft maximum: the best-placed opponent counts most, and one far behind hardly at all.
    score = own - params.rivals * (own + params.spread * math.log(threat))
    leads = row_of(after.space[race.me]) >= front_row and not after.off[race.me]
    score += params.leading * odds.leader * leads + params.lane * lanes_inward(race, option)
    if race.decision == Decision.DRAW_OR_RESCUE:
        return score + params.rescue * (not is_drawing(race, option)) * (not race.first_play)
    if race.decision == Decision.USE_CARD and race.first_play:
        score += _second_card(race, after, option.car != race.me, odds, params)
    return score
