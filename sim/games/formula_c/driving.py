"""A move: driving, steering, crossing the line and declaring an attack.

Each step returns whether the move goes on, which it does not after a win or an attack.
"""

from typing import NamedTuple

from sim.engine.referee import NOBODY, count_chance, tell
from sim.games.formula_c.cards import choose, discard, place_powerup
from sim.games.formula_c.counters import ATTACKING, note_drive
from sim.games.formula_c.moments import note_for_rules, waits_for_rules
from sim.games.formula_c.moves import (
    cart_in_reach,
    chances_ahead,
    crossing_by_steer,
    is_barred,
    list_steers,
    room_to_cart,
    room_to_wall,
)
from sim.games.formula_c.piles import draw_up_to, list_cards
from sim.games.formula_c.state import ACT, DOUBLE_STEERS, PASS, SINGLE_STEERS, Cart, Decision, Event, Pose, State, pack
from sim.house_rules.hooks.moments import has_rules
from sim.house_rules.hooks.state import When
from sim.jit.bits import either, lowest_bit, rarely, shift_down
from sim.jit.kernels import kernel, subroutine


@kernel
def says_yes(state: State, decision: int) -> bool:
    state.seen.options[0], state.seen.options[1] = PASS, ACT
    return choose(state, decision, 2).acts


@subroutine
def cross_line(state: State, cart: Cart, crossing: int) -> bool:
    race = state.seen
    cart.crossings += crossing
    race.aim.known = False
    if cart.crossings <= cart.laps:
        return True
    cart.laps += 1
    if cart.laps >= race.rules.laps:
        race.winner = NOBODY if waits_for_rules(race) else race.me
        return False
    tell(state.referee, Event.LAP, 0, 0, 0)
    note_for_rules(race, When.LAP, NOBODY, NOBODY)
    if race.rules.limits_grow:
        cart.hand_limit += 1
        cart.powerup_limit += 1
        draw_up_to(state, race.hand.size + 2)
    place_powerup(state)
    while race.hand.size > cart.hand_limit:
        discard(state, choose(state, Decision.TRIM, list_cards(race, 0, race.hand.kinds)).card)
    return True


@subroutine
def declines_attack(state: State, cart: Cart) -> bool:
    race, count = state.seen, 1
    race.options[0] = PASS
    for quarter_turns in range(4):
        seat = cart_in_reach(race, cart.pose, quarter_turns)
        race.options[count] = pack(NOBODY, seat, NOBODY)
        count += seat != NOBODY
    race.target = choose(state, Decision.ATTACK, count).target
    if rarely(state.referee.surveying):
        count_chance(state.referee, ATTACKING, race.me, race.target != NOBODY)
    return race.target == NOBODY


@kernel
def has_chance(state: State, cart: Cart) -> bool:
    return state.seen.may_attack & (chances_ahead(state.seen, state.seen.track.poses[cart.pose]) & 1 != 0)


@kernel
def steer(state: State, cart: Cart) -> bool:
    race, before = state.seen, cart.pose
    cart.pose = choose(state, Decision.STEER, list_steers(race, before, race.steers_due, is_barred(cart))).pose
    race.steers_due = 0
    tell(state.referee, Event.STEERED, before, 0, 0)
    crossing = crossing_by_steer(race.track, before, cart.pose)
    if rarely(crossing != 0) and not cross_line(state, cart, crossing):
        return False
    return not (has_chance(state, cart) & (cart.pose != before)) or declines_attack(state, cart)


@kernel
def _steers_after_dv(cart: Cart) -> int:
    return either(cart.mods.steer_twice > 0, DOUBLE_STEERS, SINGLE_STEERS)


@subroutine
def _drive_by_squares(
    state: State, cart: Cart, at: Pose, squares: int, driven: int, end: int
) -> tuple[int, bool, bool]:
    """The rest of a drive begun `at`. Returns the squares driven, if it was cut short, and if the move goes on."""
    race = state.seen
    chances = either(race.may_attack, chances_ahead(race, at), 0)
    until = min(end, state.hooks.notes.squares_to_symbol) if has_rules(race) else end
    while driven < until:
        cart.pose, driven = cart.pose + at.stride, driven + 1
        race.squares_left = squares - driven
        if driven == at.to_line and not cross_line(state, cart, at.crossing):
            return driven, True, False
        race.steers_due = _steers_after_dv(cart)
        if shift_down(chances, driven) & 1 and not declines_attack(state, cart):
            return driven, True, False
        if race.squares_left <= cart.mods.brake and driven < end and says_yes(state, Decision.BRAKE):
            return driven, True, True
    return driven, False, True


class Drive(NamedTuple):
    driven: int
    lost: int  # to a wall or a cart
    is_cut_short: bool  # by the brake, an attack or the finish
    goes_on: bool


@kernel
def drive(state: State, cart: Cart, squares: int) -> Drive:
    """The squares of a DV, or those up to a house rule's symbol. The cart jumps over any where nothing can happen."""
    race, start, at = state.seen, cart.pose, state.seen.track.poses[cart.pose]
    to_wall = room_to_wall(at, is_barred(cart))
    end = min(squares, to_wall, room_to_cart(race, at))
    most = state.hooks.notes.squares_to_symbol
    until = min(end, most) if has_rules(race) else end
    before_a_chance = lowest_bit(either(race.may_attack, chances_ahead(race, at) >> 1, 0))
    before_braking = either(cart.mods.brake > 0, max(squares - cart.mods.brake - 1, 0), end)
    driven, stopped, goes_on = min(until, at.to_line - 1, before_a_chance, before_braking), False, True
    cart.pose += driven * at.stride
    race.dvs_left -= not has_rules(race)  # There a DV may take several drives.
    if rarely(driven < until):
        driven, stopped, goes_on = _drive_by_squares(state, cart, at, squares, driven, end)
    lost = either(stopped or (has_rules(race) and driven == most), 0, squares - driven)
    state.extras.wall_squares[race.me] += either(driven == to_wall, lost, 0)
    race.squares_left, race.steers_due = 0, _steers_after_dv(cart)
    if rarely(state.referee.surveying):
        note_drive(state, start, driven)
    tell(state.referee, Event.DROVE, driven, lost, driven == to_wall)
    return Drive(driven, lost, stopped, goes_on)


@subroutine
def _steer_first(state: State, cart: Cart) -> bool:
    return steer(state, cart)


@kernel
def sets_off(state: State, cart: Cart) -> bool:
    state.seen.squares_left, state.seen.steers_due = 0, either(cart.mods.steer_first > 0, SINGLE_STEERS, 0)
    return not has_chance(state, cart) or declines_attack(state, cart)


@kernel
def move(state: State, cart: Cart) -> None:
    race = state.seen
    if not sets_off(state, cart) or (race.steers_due and not _steer_first(state, cart)):
        return
    while drive(state, cart, race.squares).goes_on and steer(state, cart) and race.dvs_left > 0:
        pass
