"""A move: driving, steering, crossing the line and declaring an attack.

Each step returns whether the move goes on, which it does not after a win or an attack.
"""

from sim.formula_c.cards import choose, discard, place_powerup
from sim.formula_c.habits import ATTACKING, note_drive
from sim.formula_c.moves import (
    cart_in_reach,
    chances_ahead,
    crossing_by_steer,
    is_barred,
    list_steers,
    room_to_cart,
    room_to_wall,
)
from sim.formula_c.piles import draw_up_to, list_cards
from sim.formula_c.state import ACT, DOUBLE_STEERS, PASS, SINGLE_STEERS, Cart, Decision, Event, Pose, Table, pack
from sim.native.bits import either, lowest_bit, rarely, shift_down
from sim.native.compiler import kernel, subroutine
from sim.referee import NOBODY, count_habit, tell


@kernel
def says_yes(table: Table, decision: int) -> bool:
    table.race.options[0], table.race.options[1] = PASS, ACT
    return choose(table, decision, 2).acts


@subroutine
def cross_line(table: Table, cart: Cart, crossing: int) -> bool:
    race = table.race
    cart.crossings += crossing
    race.aim.known = False
    if cart.crossings <= cart.laps:
        return True
    cart.laps += 1
    if cart.laps == race.rules.laps:
        race.winner = race.me
        return False
    tell(table.referee, Event.LAP, 0, 0, 0)
    if race.rules.limits_grow:
        cart.hand_limit += 1
        cart.powerup_limit += 1
        draw_up_to(table, race.hand.size + 2)
    place_powerup(table)
    while race.hand.size > cart.hand_limit:
        discard(table, choose(table, Decision.TRIM, list_cards(race, 0, race.hand.kinds)).card)
    return True


@subroutine
def declines_attack(table: Table, cart: Cart) -> bool:
    race, count = table.race, 1
    race.options[0] = PASS
    for quarter_turns in range(4):
        seat = cart_in_reach(race, cart.pose, quarter_turns)
        race.options[count] = pack(NOBODY, seat, NOBODY)
        count += seat != NOBODY
    race.target = choose(table, Decision.ATTACK, count).target
    if rarely(table.referee.surveying):
        count_habit(table.referee, ATTACKING, race.me, race.target != NOBODY)
    return race.target == NOBODY


@kernel
def has_chance(table: Table, cart: Cart) -> bool:
    return table.race.may_attack & (chances_ahead(table.race, table.race.track.poses[cart.pose]) & 1 != 0)


@kernel
def steer(table: Table, cart: Cart) -> bool:
    race, before = table.race, cart.pose
    cart.pose = choose(table, Decision.STEER, list_steers(race, before, race.steers_due, is_barred(cart))).pose
    race.steers_due = 0
    tell(table.referee, Event.STEERED, before, 0, 0)
    crossing = crossing_by_steer(race.track, before, cart.pose)
    if rarely(crossing != 0) and not cross_line(table, cart, crossing):
        return False
    return not (has_chance(table, cart) & (cart.pose != before)) or declines_attack(table, cart)


@kernel
def _steers_after_dv(cart: Cart) -> int:
    return either(cart.mods.steer_twice > 0, DOUBLE_STEERS, SINGLE_STEERS)


@subroutine
def _drive_by_squares(table: Table, cart: Cart, at: Pose, driven: int, end: int) -> tuple[int, bool, bool]:
    """The rest of a DV begun `at`. Returns the squares driven, if it was cut short, and if the move goes on."""
    race = table.race
    chances = either(race.may_attack, chances_ahead(race, at), 0)
    while driven < end:
        cart.pose, driven = cart.pose + at.stride, driven + 1
        race.squares_left = race.squares - driven
        if driven == at.to_line and not cross_line(table, cart, at.crossing):
            return driven, True, False
        race.steers_due = _steers_after_dv(cart)
        if shift_down(chances, driven) & 1 and not declines_attack(table, cart):
            return driven, True, False
        if race.squares_left <= cart.mods.brake and driven < end and says_yes(table, Decision.BRAKE):
            return driven, True, True
    return driven, False, True


@kernel
def drive(table: Table, cart: Cart) -> bool:
    """One DV. The cart jumps over the squares on which nothing can happen."""
    race, start, at = table.race, cart.pose, table.race.track.poses[cart.pose]
    to_wall = room_to_wall(at, is_barred(cart))
    end = min(race.squares, to_wall, room_to_cart(race, at))
    before_a_chance = lowest_bit(either(race.may_attack, chances_ahead(race, at) >> 1, 0))
    before_braking = either(cart.mods.brake > 0, max(race.squares - cart.mods.brake - 1, 0), end)
    driven, stopped, goes_on = min(end, at.to_line - 1, before_a_chance, before_braking), False, True
    cart.pose += driven * at.stride
    race.dvs_left -= 1
    if rarely(driven < end):
        driven, stopped, goes_on = _drive_by_squares(table, cart, at, driven, end)
    lost = either(stopped, 0, race.squares - driven)
    table.extras.wall_squares[race.me] += either(driven == to_wall, lost, 0)
    race.squares_left, race.steers_due = 0, _steers_after_dv(cart)
    if rarely(table.referee.surveying):
        note_drive(table, start, driven)
    tell(table.referee, Event.DROVE, driven, lost, driven == to_wall)
    return goes_on


@subroutine
def _steer_first(table: Table, cart: Cart) -> bool:
    return steer(table, cart)


@kernel
def move(table: Table, cart: Cart) -> None:
    race = table.race
    race.squares_left, race.steers_due = 0, either(cart.mods.steer_first > 0, SINGLE_STEERS, 0)
    if has_chance(table, cart) and not declines_attack(table, cart):
        return
    if race.steers_due and not _steer_first(table, cart):
        return
    while drive(table, cart) and steer(table, cart) and race.dvs_left > 0:
        pass
