"""What a learned player of Fast 111's sees: the odds of the cards left, and the cars as an option would leave them.

Most options move one car, so its features are added apart from the others', which are then summed only once. Saved
players rest on their order and sizes; see sim/learning/weights.py.
"""

from sim.common.limits import MAX_PLAYERS
from sim.engine.players import Params
from sim.engine.referee import NOBODY
from sim.games.fast111.state import (
    BARRIER,
    FINISH,
    FORWARDS,
    NOWHERE,
    SPACES,
    Decision,
    Effect,
    Option,
    Race,
    lane_of,
    row_of,
    unpack,
)
from sim.house_rules.hooks.state import QUESTION
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import DOUBLE, FLAG, INT, WORD, Array, address_of, field, record, record_at
from sim.learning.network import Network, activate, card_in, end_group, one_hot, places_on, seat_after
from sim.learning.rule_features import describe_answer, describe_symbols
from strategies.fast111.helpers import preview
from strategies.fast111.outlook import Odds, count_cards, finish_chance, odds_in, skids_off

_NEAR, _CHANCES, _FAR, _OFF, _GAP = 9, 8, 40, 24, 16
# The rows of one car: by its steps left, its luck with the next card, its lead on the own car, and its space.
_LUCK = _NEAR * _CHANCES + _FAR
_LEVEL = _LUCK + _OFF + 1 + _GAP
_SPACE = _LEVEL + _GAP + 1
# Before those: the leader with the own car's ways ahead, and the ways of the next three cars.
_RIVALS_WAYS = 4 * MAX_PLAYERS
_CARS = _RIVALS_WAYS + 64


@record
class Cars:
    """Counted from the deciding seat's."""

    # From the odds of the next card.
    finish_rows: Array = field(INT, _NEAR)
    skid_lanes: int = field(INT)
    skid_row: int = field(INT)
    blue: int = field(INT)  # in 256ths of a row for each step

    spaces: Array = field(INT, MAX_PLAYERS)
    steps: Array = field(INT, MAX_PLAYERS)
    is_off: Array = field(FLAG, MAX_PLAYERS)
    rows: Array = field(INT, MAX_PLAYERS, 3)
    ways: int = field(INT)  # two bits for each car
    leader: int = field(INT)  # see _lead_of
    second: int = field(INT)
    a_step: Array = field(DOUBLE, MAX_PLAYERS)  # what one more to go adds to an option's logit; see learner.py

    # Of the car that moves, and of the rest without it.
    mover: int = field(INT)
    mover_row: int = field(INT)
    symbols_row: int = field(INT)
    others_ways: int = field(INT)
    others_leader: int = field(INT)

    taken_by: Array = field(WORD, SPACES)  # a bit for each car
    in_way_of: Array = field(WORD, SPACES)  # what a car there takes from `ways`


@kernel
def cars_in(net: Network) -> Cars:
    return record_at(Cars, address_of(net.spare))


@kernel
def describe_position(race: Race, net: Network, params: Params) -> None:
    odds, cars = count_cards(race, params), cars_in(net)
    one_hot(net, int(4 * odds.mean_ahead), 16)
    one_hot(net, int(24 * odds.harmful), 12)
    one_hot(net, int(40 * odds.skid), 8)
    one_hot(net, 8 * min(int(40 * odds.leader), 7) + min(int(40 * odds.blue), 7), 64)
    for steps in range(_NEAR):
        cars.finish_rows[steps] = steps * _CHANCES + int((_CHANCES - 0.01) * finish_chance(odds, steps))
    cars.skid_lanes, cars.skid_row = int(odds.skid_spaces), 6 * min(1 + int(16 * odds.skid), 3)
    cars.blue = int(2048 * odds.blue)


@kernel
def _car_row(race: Race, later: int) -> int:
    return _CARS + later * (_SPACE + race.track.rows * race.track.lanes + 1)


@kernel
def _rows_of(race: Race, cars: Cars, space: int, is_off: bool) -> tuple[int, int, int]:
    track = race.track
    steps = track.to_go[space]
    by_steps = _NEAR * _CHANCES + min(steps - _NEAR, steps >> 1, _FAR - 1)
    if rarely(steps < _NEAR):
        by_steps = cars.finish_rows[steps]
    luck = either(skids_off(race, space, cars.skid_lanes), cars.skid_row, 0)
    luck += min(max(cars.blue * track.blue_gain[space] >> 8, 0), 5)
    place = min(row_of(space), track.rows) * track.lanes + lane_of(space)  # FINISH is one past the last.
    return by_steps, _LUCK + either(is_off, _OFF, luck), _SPACE + place


@kernel
def _gap_row(own: int, rival: int) -> int:
    return _LEVEL + min(max(own - rival, -_GAP), _GAP)


@kernel
def _ways_ahead(race: Race, cars: Cars, later: int, space: int) -> int:
    ways = 0
    for side in range(3):
        ways += cars.taken_by[race.track.going[FORWARDS].step[space][side]] & ~(1 << later) == 0
    return ways << 2 * later


@kernel
def _lead_of(later: int, space: int) -> int:
    """Highest for the leader, whose seat is in the lowest bits."""
    return row_of(space) * MAX_PLAYERS + MAX_PLAYERS - 1 - later


@kernel
def _option_of(race: Race, index: int) -> Option:
    return Option(race.me, NOWHERE) if index == NOBODY or race.decision == QUESTION else unpack(race.options[index])


@kernel
def _side_of(race: Race, option: Option) -> int:
    """Who plays next follows from whether this play counts for the own car, and whether it was the first."""
    if option.space == NOWHERE and race.decision != Decision.USE_CARD:
        return 2 + (race.open_cars >> race.me & 1)
    return either(option.car != race.me, 1, 4 * (race.decision == Decision.MOVE_LEADER))


@kernel
def _describe_play(race: Race, net: Network, odds: Odds, option: Option, mover: int) -> None:
    side = _side_of(race, option)
    next_card = min(max(int(4 * (odds.mean_ahead - 2 * odds.harmful)), 0), 11)
    one_hot(net, 2 * side + race.first_play, 10)
    one_hot(net, 12 * (2 * min(side, 2) + race.first_play) + next_card, 72)
    is_ruled = race.effect == Effect.RULE and race.decision == Decision.USE_CARD
    card_in(net, race.card if is_ruled else NOBODY, mover, race.players * (net.rules > 0))


@subroutine
def see_cars(race: Race, net: Network, index: int) -> None:
    """As an option would leave them."""
    cars, after = cars_in(net), preview(race, _option_of(race, index))
    step = race.track.going[FORWARDS].step
    for later in range(race.players):
        space = cars.spaces[later]
        cars.taken_by[space] = 0
        for side in range(3):
            cars.in_way_of[step[space][side]] = 0
    leader, second, ways = 0, 0, 0
    for later in range(race.players):
        car = seat_after(race, later)
        space, is_off = after.space[car], after.off[car]
        cars.spaces[later], cars.steps[later], cars.is_off[later] = space, race.track.to_go[space], is_off
        rows, first = cars.rows[later], _car_row(race, later)
        by_steps, by_luck, by_space = _rows_of(race, cars, space, is_off)
        rows[0], rows[1], rows[2] = first + by_steps, first + by_luck, first + by_space
        lead = _lead_of(later, space) * (not is_off)
        leader, second = max(leader, lead), max(second, min(leader, lead))
        cars.taken_by[space] |= (not is_off) << later
        for side in range(3):
            cars.in_way_of[step[space][side]] += (not is_off) << 2 * later
    cars.taken_by[BARRIER], cars.taken_by[FINISH], cars.in_way_of[FINISH] = 1 << MAX_PLAYERS, 0, 0
    for later in range(race.players):
        ways |= _ways_ahead(race, cars, later, cars.spaces[later]) * (not cars.is_off[later])
    cars.leader, cars.second, cars.ways = leader, second, ways


@kernel
def describe_others(race: Race, net: Network, params: Params, index: int) -> None:
    """All but the option's own car, after `see_cars`."""
    cars, option = cars_in(net), _option_of(race, index)
    mover = places_on(race, option.car)
    _describe_play(race, net, odds_in(params), option, mover)
    describe_answer(race, net, index)
    cars.symbols_row = net.next_row
    end_group(net, net.names)
    for other in range(race.players - 1):
        later = other + (other >= mover)
        for row in range(3):
            activate(net, cars.rows[later][row])
        activate(net, _car_row(race, later) + _gap_row(cars.steps[0], cars.steps[later]))
        net.count -= (mover == 0) | (later == 0)
    home, is_on = cars.spaces[mover], not cars.is_off[mover]
    cars.mover, cars.mover_row = mover, _car_row(race, mover)
    cars.others_ways = cars.ways + cars.in_way_of[home] * is_on
    cars.others_leader = either(is_on & (cars.leader == _lead_of(mover, home)), cars.second, cars.leader)


@kernel
def describe_mover(race: Race, net: Network, space: int, is_off: bool) -> None:
    cars, steps = cars_in(net), race.track.to_go[space]
    mover, first = cars.mover, cars.mover_row
    by_steps, by_luck, by_space = _rows_of(race, cars, space, is_off)
    others_ways = cars.others_ways - cars.in_way_of[space] * (not is_off)
    ways = others_ways & ~(3 << 2 * mover) | _ways_ahead(race, cars, mover, space) * (not is_off)
    leader = max(cars.others_leader, _lead_of(mover, space) * (not is_off)) % MAX_PLAYERS
    activate(net, first + by_steps)
    activate(net, first + by_luck)
    activate(net, first + by_space)
    activate(net, 4 * leader + (ways & 3))
    activate(net, _RIVALS_WAYS + (ways >> 2 & 63))
    if mover:
        activate(net, first + _gap_row(cars.steps[0], steps))
    else:
        for later in range(1, race.players):
            activate(net, _car_row(race, later) + _gap_row(steps, cars.steps[later]))
    if rarely(net.names > 0):
        first, net.next_row = net.next_row, cars.symbols_row
        describe_symbols(race, net, space)
        net.next_row = first


@kernel
def describe_option(race: Race, net: Network, params: Params, index: int) -> None:
    cars = cars_in(net)
    see_cars(race, net, index)
    describe_others(race, net, params, index)
    describe_mover(race, net, cars.spaces[cars.mover], cars.is_off[cars.mover])
    end_group(net, _car_row(race, race.players))
