"""A move under house rules. It has the steps of driving.py, and pauses between them for the rules to be heard."""

from sim.engine.referee import NOBODY
from sim.games.formula_c.driving import drive, sets_off, steer
from sim.games.formula_c.moments import has_landed
from sim.games.formula_c.moves import cart_in_reach, steps_to_win, toggle_cart
from sim.games.formula_c.state import Cart, Race, State, heading_of, square_of
from sim.house_rules.hooks.cells import is_marked
from sim.house_rules.hooks.moments import begin, consult, is_heard, settle
from sim.house_rules.hooks.state import When
from sim.jit.kernels import kernel, subroutine, variant_only


@subroutine
def _pause(state: State, when: int, dv: int, number: int, origin: int) -> int:
    """With the cart set down on the board meanwhile. Return what the rules make of the number."""
    race, cart, notes = state.seen, state.seen.carts[state.seen.me], state.hooks.notes
    steps_before, race.steps_left[race.me] = race.steps_left[race.me], steps_to_win(race, cart)
    pose = cart.pose
    toggle_cart(race, race.me)
    is_elsewhere = settle(race) or cart.pose != pose
    if when != NOBODY and not is_elsewhere:
        now = begin(race, when, race.me)
        now.dv, now.origin, now.space, now.heading = dv, square_of(origin), square_of(pose), heading_of(pose)
        now.number, now._may_change = number, when == When.DV_BEGINS or when == When.SPACE_ENTERED
        if when == When.SPACE_ENTERED:
            now._moves = notes.moves[race.me]
        elif when == When.CRASH:
            now.other = cart_in_reach(race, pose, 0)
        consult(race, now)
        number = max(now.number, 0)
        settle(race)
    toggle_cart(race, race.me)  # If it is out of the race, this is undone as the move ends.
    race.steps_left[race.me] = steps_before
    return number


@kernel
def _heard(state: State, when: int, dv: int, number: int, origin: int) -> int:
    return _pause(state, when, dv, number, origin) if is_heard(state.seen, when) else number


@kernel
def _goes_on(state: State) -> bool:
    race, notes = state.seen, state.hooks.notes
    if notes.delivered < notes.pending:
        _pause(state, NOBODY, 0, 0, 0)
    return not (notes.is_stopped or race.winner != NOBODY or race.target != NOBODY or race.out_cars >> race.me & 1)


@kernel
def _squares_to_symbol(state: State, cart: Cart, squares: int) -> int:
    """Or more than `squares`, if there is none on the way."""
    at = state.seen.track.poses[cart.pose]
    if is_heard(state.seen, When.SPACE_ENTERED):
        for driven in range(1, min(squares, at.room) + 1):
            if is_marked(state.hooks, square_of(cart.pose + driven * at.stride)):
                return driven
    return squares + 1


@kernel
def _drives(state: State, cart: Cart, dv: int) -> bool:
    race, start, total = state.seen, cart.pose, 0
    squares = _heard(state, When.DV_BEGINS, dv, race.squares, start)
    if not _goes_on(state):
        return False
    race.dvs_left -= 1
    while True:
        before, most = cart.pose, _squares_to_symbol(state, cart, squares)
        state.hooks.notes.squares_to_symbol = most
        driven, lost, is_cut_short, goes_on = drive(state, cart, squares)
        total, squares = total + driven, 0 if lost or (is_cut_short and goes_on) else squares - driven
        if driven == most:
            squares = _pause(state, When.SPACE_ENTERED, dv, squares, before)
        elif lost:
            _heard(state, When.CRASH, dv, lost, before)
        if not _goes_on(state) or squares == 0:
            break
    _heard(state, When.DV_ENDS, dv, total, start)
    return _goes_on(state)


@kernel
def _steers(state: State, cart: Cart) -> bool:
    before = cart.pose
    steer(state, cart)
    has_landed(state.seen, state.seen.me, before)
    return _goes_on(state)


@variant_only
def hooked_move(state: State, cart: Cart) -> None:
    race, dv = state.seen, 0
    if race.dvs_left <= 0 or not _goes_on(state) or not sets_off(state, cart):
        return
    is_driving = race.steers_due == 0
    while (not is_driving or _drives(state, cart, dv + 1)) and _steers(state, cart) and race.dvs_left > 0:
        dv, is_driving = dv + is_driving, True


@variant_only
def ends_move(race: Race, origin: int) -> None:
    cart = race.carts[race.me]
    if is_heard(race, When.MOVE_ENDS) and not settle(race):
        now = begin(race, When.MOVE_ENDS, race.me)
        now.origin, now.space, now.heading = square_of(origin), square_of(cart.pose), heading_of(cart.pose)
        consult(race, now)
