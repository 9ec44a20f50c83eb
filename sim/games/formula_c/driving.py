"""A move: driving, steering, crossing the line and declaring an attack.

Each step returns whether the move goes on, which it does not after a win or an attack. House rules are called
between the steps, and then have the last word on that.
"""

from sim.engine.referee import NOBODY, count_chance, tell
from sim.games.formula_c.cards import choose, discard, place_powerup
from sim.games.formula_c.counters import ATTACKING, note_drive
from sim.games.formula_c.moments import (
    may_go_on,
    note_landing,
    pause_at,
    queue_for_rules,
    squares_to_symbol,
    waits_for_rules,
)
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
from sim.games.formula_c.visits import follow_visit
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
    follow_visit(state)
    if cart.laps >= race.rules.laps:
        race.winner = NOBODY if waits_for_rules(race) else race.me
        return False
    tell(state.referee, Event.LAP, 0, 0, 0)
    queue_for_rules(race, When.LAP, NOBODY, NOBODY)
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
    goes_on = not rarely(crossing != 0) or cross_line(state, cart, crossing)
    if goes_on and has_chance(state, cart) & (cart.pose != before):
        goes_on = declines_attack(state, cart)
    note_landing(race, race.me, before)
    return may_go_on(state) if has_rules(race) else goes_on


@kernel
def _steers_after_dv(cart: Cart) -> int:
    return either(cart.mods.steer_twice > 0, DOUBLE_STEERS, SINGLE_STEERS)


@subroutine
def _drive_by_squares(
    state: State, cart: Cart, at: Pose, squares: int, driven: int, until: int, end: int
) -> tuple[int, bool, bool]:
    """The rest of a drive begun `at`. Returns the squares driven, if it was cut short, and if the move goes on."""
    race = state.seen
    chances = either(race.may_attack, chances_ahead(race, at), 0)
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


@kernel
def drive(state: State, cart: Cart, squares: int, to_symbol: int) -> tuple[int, int, bool, bool]:
    """Straight ahead, jumping over any squares where nothing can happen.

    Return the squares driven, those lost to a wall or a cart, whether the brake, an attack or the finish cut it short,
    and whether the move goes on.
    """
    race, start, at = state.seen, cart.pose, state.seen.track.poses[cart.pose]
    to_wall = room_to_wall(at, is_barred(cart))
    end = min(squares, to_wall, room_to_cart(race, at))
    until = min(end, to_symbol) if has_rules(race) else end
    before_a_chance = lowest_bit(either(race.may_attack, chances_ahead(race, at) >> 1, 0))
    before_braking = either(cart.mods.brake > 0, max(squares - cart.mods.brake - 1, 0), end)
    driven, stopped, goes_on = min(until, at.to_line - 1, before_a_chance, before_braking), False, True
    cart.pose += driven * at.stride
    if rarely(driven < until):
        driven, stopped, goes_on = _drive_by_squares(state, cart, at, squares, driven, until, end)
    lost = either(stopped or (has_rules(race) and driven == to_symbol), 0, squares - driven)
    state.extras.wall_squares[race.me] += either(driven == to_wall, lost, 0)
    race.squares_left, race.steers_due = 0, _steers_after_dv(cart)
    if rarely(state.referee.surveying):
        note_drive(state, start, driven)
    tell(state.referee, Event.DROVE, driven, lost, driven == to_wall)
    return driven, lost, stopped, goes_on


@kernel
def take_dv(state: State, cart: Cart, dv: int) -> bool:
    """One drive, unless it pauses on the symbols of house rules."""
    race, start, total = state.seen, cart.pose, 0
    squares = pause_at(state, When.DV_BEGINS, dv, race.squares, start) if has_rules(race) else race.squares
    if has_rules(race) and not may_go_on(state):
        return False
    race.dvs_left -= 1
    while True:
        before, to_symbol = cart.pose, squares_to_symbol(state, cart, squares)
        driven, lost, stopped, goes_on = drive(state, cart, squares, to_symbol)
        if not has_rules(race):
            return goes_on
        total, squares = total + driven, 0 if lost or (stopped and goes_on) else squares - driven
        if driven == to_symbol:
            squares = pause_at(state, When.SPACE_ENTERED, dv, squares, before)
        elif lost:
            pause_at(state, When.CRASH, dv, lost, before)
        if not may_go_on(state) or squares == 0:
            pause_at(state, When.DV_ENDS, dv, total, start)
            return may_go_on(state)


@subroutine
def _steer_first(state: State, cart: Cart) -> bool:
    return steer(state, cart)


@kernel
def move(state: State, cart: Cart) -> None:
    race, dv = state.seen, 1
    if has_rules(race) and not (race.dvs_left > 0 and may_go_on(state)):
        return
    race.squares_left, race.steers_due = 0, either(cart.mods.steer_first > 0, SINGLE_STEERS, 0)
    if has_chance(state, cart) and not declines_attack(state, cart):
        return
    if race.steers_due and not _steer_first(state, cart):
        return
    while take_dv(state, cart, dv) and steer(state, cart) and race.dvs_left > 0:
        dv += 1
