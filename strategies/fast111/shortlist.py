"""`expert`'s scores for all the options at once. Most move one car, so the others are weighed only once.

These are the sums of weighing.py in another order and with rough logarithms, so near ties are left to that.
"""

import math
from typing import NamedTuple

from sim.engine.players import MOST_LISTED, Params, ShortlistNotes, lot_of, player_with
from sim.games.fast111.state import FINISH, FORWARDS, Decision, Race, lane_of, row_of, unpack
from sim.jit.bits import either, lowest_bit, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.rough import ERROR, rough_exp, rough_log
from strategies.fast111.helpers import WIN
from strategies.fast111.outlook import Odds, count_cards, finish_chance, odds_in, skids_off
from strategies.fast111.weighing import expert_score

_FURTHEST = 90.0  # in spreads. weighing.py cuts off a distance of 200 between two cars, which this does not.
_THIRDS = (1.0, 1 / 3, 1 / 9, 1 / 27)


class _Terms(NamedTuple):
    """The weights, times the odds of this decision."""

    blue: float
    finish: float
    skid: float
    skid_lanes: int
    hemmed: float
    leading: float


@kernel
def _terms(odds: Odds, params: Params, finish: float, skid: float) -> _Terms:
    hemmed, leading = params.hemmed_in * (1 - odds.harmful), params.leading * odds.leader
    return _Terms(params.blue * odds.blue, finish, skid * odds.skid, int(odds.skid_spaces), hemmed, leading)


@kernel
def _margin(params: Params) -> float:
    return 4 * ERROR * (params.rivals * params.spread + 1)


@kernel
def _on_track(race: Race, space: int, odds: Odds, terms: _Terms) -> tuple[float, int]:
    """A car's standing on a space, and a number that is the same for spaces that are sure to stand alike."""
    steps, by_blue = race.track.to_go[space], race.track.blue_gain[space]
    falls = skids_off(race, space, terms.skid_lanes)
    standing = terms.blue * by_blue - steps + (terms.finish * finish_chance(odds, steps) - terms.skid * falls)
    return standing, (by_blue << 16) + (steps << 1) + falls


@kernel
def _standing(race: Race, car: int, odds: Odds, terms: _Terms, off_cost: float) -> float:
    is_off, space = race.off_cars >> car & 1, race.space[car]
    return _on_track(race, space, odds, terms)[0] * (1 - is_off) - (race.track.to_go[space] + off_cost) * is_off


@kernel
def _ways_ahead(race: Race, space: int, left: int, entered: int) -> int:
    """From a space, when some car has left one space and entered another."""
    ways = 0
    for side in range(3):
        ahead = race.track.going[FORWARDS].step[space][side]
        ways += ((race.occupant[ahead] == 0) | (ahead == left)) & (ahead != entered)
    return ways


@kernel
def _rivals_but(race: Race, notes: ShortlistNotes, mover: int) -> tuple[float, int, int]:
    """Of the opponents that stay put: their threat, their front row, and the most steps that one has left."""
    threat, front_row, furthest = 0.0, 0, 0
    for car in range(race.players):
        stays, is_off = (car != race.me) & (car != mover), race.off_cars >> car & 1
        threat += notes.by_seat[car] * stays
        front_row = max(front_row, row_of(race.space[car]) * (stays & (is_off == 0)))
        furthest = max(furthest, either(is_off != 0, WIN, race.track.to_go[race.space[car]]) * stays)
    return threat, front_row, furthest


@kernel
def _is_plain_move(race: Race, index: int, car: int) -> bool:
    """Whether there is such an option, and it takes this car to an empty space short of the finish."""
    moved, space = unpack(race.options[min(index, race.option_count - 1)])
    return (index < race.option_count) & (moved == car) & (space < FINISH) & (race.occupant[space] == 0)


@kernel
def _weigh_own(
    race: Race, params: Params, index: int, own: _Terms, start: float, second: float, rescue: float
) -> tuple[int, float]:
    """The run of own moves from `index`. Returns where it ends, and the furthest that a standing is from `start`."""
    odds, notes, home, widest = odds_in(params), player_with(params).notes, race.space[race.me], 0.0
    threat, front_row, furthest = _rivals_but(race, notes, race.me)
    fixed = rescue - params.rivals * (start + params.spread * rough_log(threat))
    fixed -= second * params.second_wins * finish_chance(odds, furthest)
    left = either(race.off_cars >> race.me & 1 != 0, -1, home)
    while _is_plain_move(race, index, race.me):
        space = unpack(race.options[index]).space
        standing, kind = _on_track(race, space, odds, own)
        ways, leads = _ways_ahead(race, space, left, space), row_of(space) >= front_row
        lanes = race.track.inside[row_of(space)] * (lane_of(space) - lane_of(home))
        notes.scores[index] = (
            standing + (own.leading * leads - own.hemmed * _THIRDS[ways]) + (fixed + params.lane * lanes)
        )
        notes.kinds[index] = (kind << 10) + (lanes + 8 << 6) + (2 * ways + leads << 3) + race.me
        index, widest = index + 1, max(widest, abs(standing - start))
    return index, widest


@kernel
def _weigh_rival(
    race: Race, params: Params, notes: ShortlistNotes, first: int, rival: _Terms, start: float, fixed: float
) -> tuple[int, float]:
    """The same for an opponent's car. A move that cannot beat the most harmful one gets a figure that is too high."""
    car, home, is_on = unpack(race.options[first]).car, race.space[race.me], 1 - (race.off_cars >> race.me & 1)
    threat, front_row, _ = _rivals_but(race, notes, car)
    left, end, least, most = either(race.off_cars >> car & 1 != 0, -1, race.space[car]), first, math.inf, -math.inf
    while _is_plain_move(race, end, car):
        space = unpack(race.options[end]).space
        standing, kind = _on_track(race, space, odds_in(params), rival)
        ways, leads = _ways_ahead(race, home, left, space), row_of(home) >= max(front_row, row_of(space))
        notes.scores[end] = fixed + (rival.leading * leads - rival.hemmed * _THIRDS[ways]) * is_on
        notes.kinds[end], notes.standings[end] = (kind << 10) + (2 * ways + leads << 3) + car, standing - start
        end, least, most = end + 1, min(least, standing - start), max(most, standing - start)
    weight, to_beat, own_threat = params.rivals * params.spread, -math.inf, rough_exp(least / params.spread)
    loss, slope = weight * rough_log(threat + own_threat), params.rivals * own_threat / (threat + own_threat)
    for index in range(first, end):
        to_beat = max(to_beat, notes.scores[index] - WIN * (notes.standings[index] > least))
    for index in range(first, end):  # The loss curves upwards, so it is at least what its tangent says.
        gain = notes.standings[index] - least
        if rarely((gain > 0) & (notes.scores[index] - slope * gain >= to_beat - 2 * _margin(params))):
            notes.scores[index] -= weight * rough_log(threat + rough_exp(notes.standings[index] / params.spread))
        else:
            notes.scores[index] -= loss + slope * gain
    return end, max(-least, most)


@subroutine
def _weigh_all(race: Race, params: Params, notes: ShortlistNotes) -> bool:
    """Fill in `notes.scores`, and `notes.kinds`, which are equal only for options of the very same score."""
    if rarely((race.option_count > MOST_LISTED) | race.has_teams):
        return False
    me, odds, per_step, widest, index = race.me, count_cards(race, params), 1 / params.spread, 0.0, 0
    own = _terms(odds, params, params.own_finish, params.own_skid)
    rival = _terms(odds, params, params.rival_finish, params.rival_skid)
    start = _standing(race, me, odds, own, params.own_off)
    for car in range(race.players):
        ahead = _standing(race, car, odds, rival, params.rival_off) - start
        notes.by_seat[car], widest = rough_exp(ahead * per_step), max(widest, abs(ahead))
    second = 1.0 * ((race.decision == Decision.USE_CARD) & race.first_play)
    own_second = params.own_second + params.card_size * (odds.mean_ahead - 2 * odds.harmful - 1.7)
    is_on = 1 - (race.off_cars >> me & 1)
    own_second += params.second_wins * finish_chance(odds, race.track.to_go[race.space[me]]) * is_on
    rescue = params.rescue * ((race.decision == Decision.DRAW_OR_RESCUE) & (not race.first_play))
    fixed = rescue + start * (1 - params.rivals) + second * own_second
    while index < race.option_count:
        option = unpack(race.options[index])
        if not _is_plain_move(race, index, option.car):
            notes.scores[index], notes.kinds[index] = expert_score(race, option, params), (1 << 60) + index
            index, reach = index + 1, 0.0
        elif option.car == me:
            index, reach = _weigh_own(race, params, index, own, start, second, rescue)
        else:
            index, reach = _weigh_rival(race, params, notes, index, rival, start, fixed)
        widest = max(widest, reach)
    return (widest + abs(own.hemmed)) * per_step < _FURTHEST


@kernel
def shortlist(race: Race, params: Params) -> int:
    player = player_with(params)
    notes = player.notes
    if not _weigh_all(race, params, notes):
        return 0
    best, near = notes.scores[0], 0
    for index in range(1, race.option_count):
        best = max(best, notes.scores[index])
    for index in range(race.option_count):
        near |= (notes.scores[index] >= best - _margin(params)) << index
    first, others = lowest_bit(near), near & near - 1
    chosen, highest = first, lot_of(player.stream, first)
    while others:
        index = lowest_bit(others)
        if notes.kinds[index] != notes.kinds[first]:
            return near
        lot, others = lot_of(player.stream, index), others & others - 1
        chosen, highest = either(lot > highest, index, chosen), max(lot, highest)
    return 1 << chosen
