"""The moments of Formula C Minus at which house rules are called. Each kernel gives 0 where they change nothing."""

from sim.engine.referee import NOBODY
from sim.games.formula_c.moves import cart_in_reach, room_to_cart, steps_to_win, toggle_cart
from sim.games.formula_c.state import DOUBLE_STEERS, Cart, Decision, Race, State, heading_of, square_of, unpack
from sim.house_rules.hooks.counts import has_symbols, hooks_of, is_marked, space_worth
from sim.house_rules.hooks.moments import (
    aiming,
    call_queued,
    call_rules,
    changed_number,
    has_rule_at,
    is_cancelled,
    is_kept_from,
    new_moment,
    note_arrival,
    option_filter,
    queue_moment,
    racing_cars,
)
from sim.house_rules.hooks.state import SHARED_FIELDS, Now, Target, When
from sim.jit.bits import lowest_bit
from sim.jit.kernels import kernel, subroutine, variant_only

MOMENT_FIELDS = SHARED_FIELDS | {
    When.OPTION: "car card other_card number acts",
    When.CARD_PLAYED: "car card other_card space",
    When.SPACE_ENTERED: "car origin space heading number dv",
    When.MOVE_ENDS: "car origin space heading",
    When.FINISH: "car",
    When.POWERUP_PLACED: "car card other_card",
    When.ROLLED: "car space number",
    When.MOVE_BEGINS: "car space number",
    When.DV_BEGINS: "car origin space heading number dv",
    When.CRASH: "car other origin space heading number dv",
    When.DV_ENDS: "car origin space heading number dv",
    When.LAP: "car number",
    When.ATTACK_ROLLED: "car other space number",
    When.ATTACK_SETTLED: "car other space number",
    When.PIT_STOP: "car number",
}
OPTION_FIELDS = {"STEER": "origin space heading"}


@kernel
def _progress(race: Race, seat: int) -> int:
    return -race.steps_left[seat]


aimed_at = aiming(_progress)


@kernel
def _worth_of_steer(state: State, pose: int) -> float:
    """Of the symbols on the square that it slides to, and on the way of the next DV."""
    race, hooks, at = state.seen, state.hooks, state.seen.track.poses[pose]
    first = int(square_of(pose) == square_of(race.carts[race.me].pose))
    worth, squares = 0.0, min(race.squares, at.room, room_to_cart(race, at)) * (race.dvs_left > 0)
    for driven in range(first, squares + 1):
        worth += space_worth(hooks, square_of(pose + driven * at.stride))
    return worth


@kernel
def _describe(state: State, now: Now, packed: int) -> None:
    option = unpack(packed)
    now.acts, now.card, now.other_card = option.acts, option.card, option.powerup
    now.car = state.seen.me if option.target == NOBODY else option.target
    if state.seen.decision == Decision.STEER:
        now.origin = square_of(state.seen.carts[now.car].pose)
        now.space, now.heading = square_of(option.pose), heading_of(option.pose)
        if state.hooks.has_worths:
            now._worth = _worth_of_steer(state, option.pose)


@kernel
def _has_worth(state: State, count: int) -> bool:
    return state.seen.decision == Decision.STEER and has_symbols(state.hooks)


_struck_out = option_filter(_describe, _has_worth)


@subroutine
def _close_steers(race: Race, count: int) -> None:
    """The options left are in the order of `open_steers`, which planners rely on."""
    steers, listed = race.track.poses[race.carts[race.me].pose].steers, 0
    for way in range(DOUBLE_STEERS):
        if race.open_steers >> way & 1 and listed < count and steers[way] == race.options[listed]:
            listed += 1
        else:
            race.open_steers &= ~(1 << way)


@variant_only
def struck_out(state: State, decision: int, count: int) -> int:
    struck = _struck_out(state, decision, count)
    if struck and decision == Decision.STEER:
        _close_steers(state.seen, count - struck)
    return struck


@variant_only
def is_spared(race: Race, card: int, seat: int) -> bool:
    """Whether a card may not be played on a cart."""
    target = race.rules.cards[card].target
    allowed = racing_cars(race) if target == Target.ANY else aimed_at(race, target, race.me, racing_cars(race))
    return not allowed >> seat & 1 or is_kept_from(race, card, seat, square_of(race.carts[seat].pose))


@variant_only
def spared_cards(race: Race, kinds: int) -> int:
    """Those of some ONE SHOTs that may not be played."""
    spared = 0
    while kinds and has_rule_at(race, When.TARGET):
        spared |= is_spared(race, lowest_bit(kinds), race.me) << lowest_bit(kinds)
        kinds &= kinds - 1
    return spared


@variant_only
def is_prevented(race: Race, card: int, seat: int, powerup: int) -> bool:
    """As a card is about to take effect: whether a rule cancels it, or has taken away what it is to destroy."""
    if not has_rule_at(race, When.CARD_PLAYED):
        return False
    now = new_moment(race, When.CARD_PLAYED, seat)
    now.card, now.other_card, now.space = card, powerup, square_of(race.carts[seat].pose)
    return is_cancelled(race, now) or (powerup != NOBODY and race.carts[seat].powerups.count[powerup] == 0)


@variant_only
def queue_for_rules(race: Race, when: int, card: int, other_card: int) -> None:
    """Of the deciding seat, for the rules to be called when the game is at rest."""
    if has_rule_at(race, when) and hooks_of(race).status.is_set_up:
        now = queue_moment(race, when, race.me)
        now.card, now.other_card, now.number = card, other_card, race.carts[race.me].laps


@variant_only
def waits_for_rules(race: Race) -> bool:
    """At the finish: whether rules must be called before the cart has won."""
    now = queue_moment(race, When.FINISH, race.me)
    now._may_cancel = True
    return has_rule_at(race, When.FINISH)


@variant_only
def change_in(race: Race, when: int, other: int, number: int) -> int:
    """What the rules add to a number of the deciding seat's."""
    if not has_rule_at(race, when):
        return 0
    now = new_moment(race, when, race.me)
    now.other, now.space = other, square_of(race.carts[race.me].pose)
    return changed_number(race, now, number) - number


@variant_only
def forfeits_turn(race: Race, hit: bool) -> bool:
    """Once an attack is settled: whether a rule takes the place of the extra turn."""
    now = new_moment(race, When.ATTACK_SETTLED, race.me)
    now.other, now.number, now.space = race.target, hit, square_of(race.carts[race.me].pose)
    return is_cancelled(race, now)


@variant_only
def note_landing(race: Race, seat: int, before: int) -> None:
    """By a slide, or at the hands of a rule."""
    hooks, square = hooks_of(race), square_of(race.carts[seat].pose)
    hooks.status.moves[seat] += square != square_of(before)
    if square != square_of(before) and is_marked(hooks, square):
        now = queue_moment(race, When.SPACE_ENTERED, seat)
        now.number, now._may_change = 0, True
        note_arrival(race, now, square_of(before), square)


@subroutine
def _pause(state: State, when: int, dv: int, number: int, origin: int) -> int:
    """With the cart set down on the board meanwhile. Return what the rules make of the number."""
    race, cart, status = state.seen, state.seen.carts[state.seen.me], state.hooks.status
    steps_before, race.steps_left[race.me] = race.steps_left[race.me], steps_to_win(race, cart)
    pose = cart.pose
    toggle_cart(race, race.me)
    is_elsewhere = call_queued(race) or cart.pose != pose
    if when != NOBODY and not is_elsewhere:
        now = new_moment(race, when, race.me)
        now.dv, now.origin, now.space, now.heading = dv, square_of(origin), square_of(pose), heading_of(pose)
        now.number, now._may_change = number, when == When.DV_BEGINS or when == When.SPACE_ENTERED
        if when == When.SPACE_ENTERED:
            now._moves = status.moves[race.me]
        elif when == When.CRASH:
            now.other = cart_in_reach(race, pose, 0)
        call_rules(race, now)
        number = max(now.number, 0)
        call_queued(race)
    toggle_cart(race, race.me)  # If it is out of the race, this is undone as the move ends.
    race.steps_left[race.me] = steps_before
    return number


@variant_only
def pause_at(state: State, when: int, dv: int, number: int, origin: int) -> int:
    """A moment in the middle of a move. Return what the rules make of the number."""
    return _pause(state, when, dv, number, origin) if has_rule_at(state.seen, when) else number


@variant_only
def may_go_on(state: State) -> bool:
    """With the move, once the rules have been called for what has happened in it."""
    race, status = state.seen, state.hooks.status
    if status.dequeued < status.queued:
        _pause(state, NOBODY, 0, 0, 0)
    return not (status.is_stopped or race.winner != NOBODY or race.target != NOBODY or race.out_cars >> race.me & 1)


@variant_only
def squares_to_symbol(state: State, cart: Cart, squares: int) -> int:
    """Or more than `squares`, if there is none on the way."""
    at = state.seen.track.poses[cart.pose]
    if has_rule_at(state.seen, When.SPACE_ENTERED):
        for driven in range(1, min(squares, at.room) + 1):
            if is_marked(state.hooks, square_of(cart.pose + driven * at.stride)):
                return driven
    return squares + 1


@variant_only
def ends_move(race: Race, origin: int) -> None:
    cart = race.carts[race.me]
    if has_rule_at(race, When.MOVE_ENDS) and not call_queued(race):
        now = new_moment(race, When.MOVE_ENDS, race.me)
        now.origin, now.space, now.heading = square_of(origin), square_of(cart.pose), heading_of(cart.pose)
        call_rules(race, now)
