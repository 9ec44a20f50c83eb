"""What the verbs of house rules do in Formula C Minus. The verbs have checked that carts, cards and squares exist."""

from enum import IntEnum

from sim.engine.referee import NOBODY, tell
from sim.engine.streams import below
from sim.games.formula_c.cards import card_window, make_pit_stop
from sim.games.formula_c.driving import cross_line
from sim.games.formula_c.moments import note_landing
from sim.games.formula_c.moves import is_barred, room_to_cart, room_to_wall, steps_to_win, toggle_cart
from sim.games.formula_c.piles import add, add_mods, pick_up_hand, put_down_hand, reshuffle, take, take_from_pile
from sim.games.formula_c.state import Cards, Cart, Event, Kind, State, Window, heading_of, square_of
from sim.games.formula_c.turns import count_upshifts, squares_of
from sim.games.formula_c.visits import follow_visit, send
from sim.house_rules.hooks.counts import kept_at
from sim.house_rules.hooks.handlers import handler_entry
from sim.house_rules.hooks.moments import note_range
from sim.house_rules.hooks.shown import note_card_moved
from sim.house_rules.hooks.state import DISCARDS, HAND, IN_PLAY, PILE, TABLE, Verb
from sim.jit.kernels import kernel, subroutine

MOST_BONUS = 50


class Bonus(IntEnum):
    """What a house rule can add to a cart, as a POWERUP would."""

    DV = 0
    ROLL = 1
    ATTACK = 2
    DEFENSE = 3
    BRAKE = 4
    STEER_FIRST = 5
    STEER_TWICE = 6
    HAND_LIMIT = 7
    POWERUP_LIMIT = 8


@subroutine
def _take_seat(state: State, seat: int) -> None:
    put_down_hand(state)
    pick_up_hand(state, seat)


@kernel
def _cards_at(state: State, place: int, card: int) -> Cards:
    """Of the discards, a hand that has been put down, or a cart."""
    if place == DISCARDS:
        return state.seen.discards
    if place < IN_PLAY:
        return state.hands[place - HAND]
    cart = state.seen.carts[place - IN_PLAY]
    return cart.pits if state.seen.rules.cards[card].kind == Kind.PITS else cart.powerups


@subroutine
def _change_cards(state: State, place: int, card: int, more: int) -> None:
    race, hooks = state.seen, state.hooks
    if place == TABLE:
        hooks.counts[kept_at(hooks, TABLE, card)] += more
    elif place == PILE and more > 0:
        state.pile[race.cards_left] = card
        race.cards_left += 1
    elif place == PILE:
        index = 0
        while state.pile[index] != card:
            index += 1
        take_from_pile(state, index)
    elif more > 0:
        add(_cards_at(state, place, card), card)
    else:
        take(_cards_at(state, place, card), card)
    if place >= IN_PLAY:
        add_mods(race.carts[place - IN_PLAY].mods, race.rules.cards[card].mods, more)
    elif place >= HAND:
        race.carts[place - HAND].hand_size = state.hands[place - HAND].size


@kernel
def _move_card(state: State, card: int, source: int, goal: int) -> None:
    kind = state.seen.rules.cards[card].kind
    if goal >= IN_PLAY and kind != Kind.POWERUP and kind != Kind.PITS:
        raise ValueError("it put a card in play that is neither a POWERUP nor THE PITS")
    note_card_moved(state.seen, card, source, goal)
    put_down_hand(state)
    _change_cards(state, source, card, -1)
    _change_cards(state, goal, card, 1)
    pick_up_hand(state, state.seen.me)


@kernel
def _top_card(state: State) -> int:
    if state.seen.cards_left == 0:
        reshuffle(state)
    return state.pile[below(state.deck_stream, state.seen.cards_left)] if state.seen.cards_left else NOBODY


@subroutine
def _set_down(state: State, seat: int, pose: int, crossings: int) -> None:
    """A cart that has been lifted off the board."""
    race, cart, before = state.seen, state.seen.carts[seat], state.seen.carts[seat].pose
    cart.pose, cart.crossings = pose, crossings
    toggle_cart(race, seat)
    race.steps_left[seat] = cart.best_steps = steps_to_win(race, cart)
    state.standings.nearest = min(state.standings.nearest, race.steps_left[seat])
    tell(state.referee, Event.SHIFTED, seat, before, 0)
    note_landing(race, seat, before)


@subroutine
def _complete_laps(state: State, seat: int) -> None:
    cart, status, player = state.seen.carts[seat], state.hooks.status, state.seen.me
    rule, status.rule = status.rule, 0  # Strategies are asked.
    _take_seat(state, seat)
    while cart.crossings > cart.laps and state.seen.winner == NOBODY:
        cross_line(state, cart, 0)
    _take_seat(state, player)
    status.rule = rule


@kernel
def _move(state: State, seat: int, squares: int) -> bool:
    """Straight ahead or back, as far as walls and carts allow."""
    race, cart = state.seen, state.seen.carts[seat]
    at = race.track.poses[cart.pose ^ 2 * (squares < 0)]
    squares = min(abs(squares), room_to_wall(at, is_barred(cart)), room_to_cart(race, at))
    if squares:
        toggle_cart(race, seat)
        _set_down(state, seat, cart.pose + squares * at.stride, cart.crossings + at.crossing * (squares >= at.to_line))
        _complete_laps(state, seat)
    return squares > 0


@kernel
def _put_on(state: State, seat: int, square: int) -> None:
    """It is taken to have gone the shorter way round, forwards or back."""
    race, cart, lap = state.seen, state.seen.carts[seat], state.seen.track.lap_length
    if race.cart_on[square] != 0 and race.cart_on[square] != seat + 1:
        raise ValueError("it put a cart on a square that is taken. Look first, with car_on")
    pose = 4 * square + heading_of(cart.pose)
    further = race.track.poses[pose].to_cross - race.track.poses[cart.pose].to_cross
    toggle_cart(race, seat)
    _set_down(state, seat, pose, cart.crossings + int(2 * further > lap) - int(2 * further < -lap))
    _complete_laps(state, seat)


@kernel
def _swap(state: State, seat: int, other: int) -> None:
    race, one, two = state.seen, state.seen.carts[seat], state.seen.carts[other]
    pose, crossings = one.pose, one.crossings
    toggle_cart(race, seat)
    toggle_cart(race, other)
    _set_down(state, seat, two.pose, two.crossings)
    _set_down(state, other, pose, crossings)
    _complete_laps(state, seat)
    _complete_laps(state, other)


@kernel
def give_bonus(cart: Cart, bonus: int, more: int) -> None:
    mods = cart.mods
    mods.dv += more * (bonus == Bonus.DV)
    mods.roll += more * (bonus == Bonus.ROLL)
    mods.attack += more * (bonus == Bonus.ATTACK)
    mods.defense += more * (bonus == Bonus.DEFENSE)
    mods.brake += more * (bonus == Bonus.BRAKE)
    mods.steer_first += more * (bonus == Bonus.STEER_FIRST)
    mods.steer_twice += more * (bonus == Bonus.STEER_TWICE)
    cart.hand_limit = max(cart.hand_limit + more * (bonus == Bonus.HAND_LIMIT), 0)
    cart.powerup_limit = max(cart.powerup_limit + more * (bonus == Bonus.POWERUP_LIMIT), 0)


@kernel
def _check_bonuses(state: State, seat: int) -> None:
    mods = state.seen.carts[seat].mods
    most = max(mods.dv, mods.roll, mods.attack, mods.defense, mods.brake)
    least = min(mods.dv, mods.roll, mods.attack, mods.defense, mods.brake)
    if most > MOST_BONUS or least < -MOST_BONUS:
        note_range(state.seen, most if most > MOST_BONUS else least, -MOST_BONUS, MOST_BONUS)
        raise ValueError("its bonuses to one cart add up to too much, as each lasts until it is taken back")


@subroutine
def _offer_cards(state: State) -> None:
    """Modifiers played now hold for the DVs that are left."""
    race, cart, status = state.seen, state.seen.carts[state.seen.me], state.hooks.status
    rule, status.rule, dvs, cards = status.rule, 0, cart.mods.dv, race.shots.size
    card_window(state, Window.BETWEEN_DVS)
    status.rule = rule
    if race.shots.size != cards:
        race.dvs_left, race.squares = max(race.dvs_left + cart.mods.dv - dvs, 0), squares_of(race, cart, race.roll)


@kernel
def _after_set_up(state: State) -> None:
    race = state.seen
    for seat in range(race.players):
        count_upshifts(state, seat)
        for start in range(race.track.start_count):
            is_there = square_of(race.carts[seat].pose) == square_of(race.track.start_pose[start])
            if is_there and state.hooks.status.moves[seat]:
                state.starts.start[seat] = start + 1


@kernel
def _use(state: State, verb: int, a: int, b: int, c: int) -> int:
    race, player = state.seen, state.seen.me
    if verb == Verb.COUNT_CARDS:
        return (race.hand if a == HAND + race.me else _cards_at(state, a, b)).count[b]
    result = 1
    if verb == Verb.TOP_CARD:
        result = _top_card(state)
    elif verb == Verb.MOVE_CARD:
        _move_card(state, a, b, c)
    elif verb == Verb.MOVE:
        result = int(_move(state, a, b))
    elif verb == Verb.PUT_ON:
        _put_on(state, a, b)
    elif verb == Verb.SWAP:
        _swap(state, a, b)
    elif verb == Verb.TURN:
        toggle_cart(race, a)
        _set_down(state, a, race.carts[a].pose & ~3 | heading_of(race.carts[a].pose + b), race.carts[a].crossings)
    elif verb == Verb.TAKE_OUT or verb == Verb.GIVE_PLACE:
        toggle_cart(race, a)
        race.out_cars |= 1 << a
    elif verb == Verb.DECLARE_WINNER:
        race.winner = a
    elif verb == Verb.LOSE_TURNS:
        race.carts[a].owes = max(race.carts[a].owes + b, 0)
    elif verb == Verb.BONUS:
        give_bonus(race.carts[a], b, c)
        _check_bonuses(state, a)
    elif verb == Verb.PIT_STOP:
        _take_seat(state, a)
        make_pit_stop(state)
        _take_seat(state, player)
    elif verb == Verb.OFFER_CARDS:
        _offer_cards(state)
    elif verb == Verb.AFTER_SET_UP:
        _after_set_up(state)
    elif verb == Verb.MUST_VISIT:
        send(state, a, b, c)
    follow_visit(state)
    race.aim.known = False
    return result


VERB_HANDLER = handler_entry(State, _take_seat, _use)
