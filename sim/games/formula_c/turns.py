"""The deal, a turn and a game."""

from sim.engine.progress import check_marks, end_round, end_with_winners, start_standings
from sim.engine.referee import DEALT, NOBODY, TURN_BEGINS, count_chance, tell
from sim.engine.starts import deal_starts
from sim.engine.streams import below
from sim.games.formula_c.cards import (
    card_window,
    choose_card_or_none,
    discard,
    end_one_shots,
    make_pit_stop,
    place_powerup,
    roll_die,
)
from sim.games.formula_c.chance import open_streams
from sim.games.formula_c.counters import PITTING
from sim.games.formula_c.driving import move, says_yes
from sim.games.formula_c.moments import change_in, ends_move, forfeits_turn
from sim.games.formula_c.moves import room_to_wall, steps_to_win, toggle_cart
from sim.games.formula_c.piles import (
    add,
    draw_up_to,
    lowest_cap,
    pick_up_hand,
    pull,
    put_down_hand,
    put_in_play,
    take_from_pile,
)
from sim.games.formula_c.state import Cart, Decision, Event, Kind, Race, State, Window, square_of
from sim.games.formula_c.visits import follow_visit, may_stop_by_rule, note_turn_end
from sim.house_rules.hooks.moments import call_at_rest, call_queued, has_rules
from sim.house_rules.hooks.rounds import closes_game, next_seat, reset_hooks, sets_up, sits_out
from sim.house_rules.hooks.state import When
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel, subroutine, variant_only
from sim.jit.records import clear


@kernel
def is_trailing(race: Race, seat: int) -> bool:
    as_far = 0
    for other in range(race.players):
        as_far += race.steps_left[other] >= race.steps_left[seat] and not race.out_cars >> other & 1
    return race.players > 1 and as_far == 1


@kernel
def dvs_of(race: Race, cart: Cart, more: int) -> int:
    """The DVs of the player whose turn it is, with `more` added."""
    trailer = race.rules.trailer_dv if rarely(race.rules.trailer_dv != 0) and is_trailing(race, race.me) else 0
    return max(race.rules.base_dv + cart.mods.dv + trailer + more, 1)


@kernel
def squares_of(race: Race, cart: Cart, roll: int) -> int:
    cap = lowest_cap(race, cart.powerups.kinds | cart.pits.kinds | race.shots.kinds)
    return max(min(roll + cart.mods.roll, cap), 1)


@kernel
def resolve_attack(state: State, cart: Cart) -> None:
    race = state.seen
    tell(state.referee, Event.DECLARED, race.target, 0, 0)
    card_window(state, Window.BEFORE_DICE)
    if call_queued(race):
        return
    attack = 1 + below(state.attack_dice, 6) + cart.mods.attack
    defense = 1 + below(state.attack_dice, 6) + race.carts[race.target].mods.defense
    margin = attack + race.rules.attacker_wins_ties - defense
    hit = margin + change_in(race, When.ATTACK_ROLLED, race.target, margin) > 0
    state.extras.attacks_made[race.me] += 1
    state.extras.attacks_won[race.me] += hit
    tell(state.referee, Event.ATTACKED, attack, defense, hit)
    goes_again = not forfeits_turn(race, hit) and hit
    race.extra_turns += goes_again
    race.attack_turns += goes_again


@kernel
def stays_in_pits(state: State, cart: Cart) -> bool:
    has_cause = cart.pits.size + may_stop_by_rule(state.seen) > 0
    if not rarely(state.seen.track.poses[cart.pose].is_pit & has_cause):
        return False
    stays = says_yes(state, Decision.STAY)
    if state.referee.surveying:
        count_chance(state.referee, PITTING, state.seen.me, stays)
    return stays


@kernel
def roll_and_move(state: State, cart: Cart) -> None:
    race, standings = state.seen, state.standings
    roll_die(state)
    card_window(state, Window.AFTER_ROLL)
    race.dvs_left, race.squares = dvs_of(race, cart, 0), squares_of(race, cart, race.roll)
    if has_rules(race):
        race.dvs_left = max(race.dvs_left + change_in(race, When.MOVE_BEGINS, NOBODY, race.dvs_left), 0)
        if call_queued(race):
            return
    race.may_attack = race.rules.attacks & (race.attack_turns != race.rules.max_attack_turns)
    race.aim.known = False
    tell(state.referee, Event.MOVE, race.dvs_left, race.squares, 0)
    origin = cart.pose
    toggle_cart(race, race.me)
    move(state, cart)
    toggle_cart(race, race.me)
    race.steps_left[race.me] = 0 if race.winner == race.me else steps_to_win(race, cart)
    cart.moves_stuck = either(race.steps_left[race.me] < cart.best_steps, 0, cart.moves_stuck + 1)
    cart.best_steps = min(cart.best_steps, race.steps_left[race.me])
    standings.nearest = min(standings.nearest, race.steps_left[race.me])
    ends_move(race, origin)
    check_marks(state.standings, state.referee, race.steps_left)


@kernel
def take_turn(state: State) -> None:
    race, cart = state.seen, state.seen.carts[state.seen.me]
    race.target = NOBODY
    if sits_out(race, state.is_extra_turn):
        return
    if cart.owes:
        cart.owes -= 1
        state.extras.lost_turns[race.me] += 1
        tell(state.referee, Event.LOST_TURN, 0, 0, 0)
        if race.track.poses[cart.pose].is_pit:
            make_pit_stop(state)
        return
    option = choose_card_or_none(state, Decision.DISCARD, race.hand.kinds)
    if option.acts:
        discard(state, option.card)
    draw_up_to(state, cart.hand_limit)
    while not call_queued(race) and place_powerup(state):
        pass
    card_window(state, Window.BEFORE_ROLL)
    if call_queued(race):
        return
    if stays_in_pits(state, cart):
        make_pit_stop(state)
        return
    roll_and_move(state, cart)
    if race.target != NOBODY and not (has_rules(race) and (call_queued(race) or race.out_cars >> race.target & 1)):
        resolve_attack(state, cart)
    elif race.winner == NOBODY:
        card_window(state, Window.AFTER_MOVE)
    end_one_shots(race)


@variant_only
def _ends_turn(state: State) -> None:
    race = state.seen
    call_queued(race)
    end_one_shots(race)
    note_turn_end(state)
    call_at_rest(race, When.TURN_ENDS, race.me)
    race.extra_turns *= not call_queued(race)
    state.hooks.status.is_extra_turn = race.extra_turns > 0


@kernel
def play_game(state: State) -> None:
    race, referee = state.seen, state.referee
    seat = race.me
    while race.turn < race.rules.max_turns and race.winner == NOBODY and not (has_rules(race) and seat == NOBODY):
        race.me = seat
        if has_rules(race):  # A rule's luck may come at once, and a position deals afresh just before luck.
            pick_up_hand(state, seat)
        tell(referee, TURN_BEGINS, 0, 0, 0)
        pick_up_hand(state, seat)
        if sets_up(race):
            seat = next_seat(state)
            continue
        follow_visit(state)
        race.turn += 1
        state.extras.extra_turns[seat] += state.is_extra_turn
        tell(referee, Event.TURN, state.is_extra_turn, 0, 0)
        take_turn(state)
        _ends_turn(state)
        put_down_hand(state)
        tell(referee, Event.TURN_ENDED, 0, 0, 0)
        state.is_extra_turn = race.extra_turns > 0
        if state.is_extra_turn:
            race.extra_turns -= 1
            continue
        seat, race.attack_turns = seat + 1, 0
        if has_rules(race):
            seat = next_seat(state)
            state.is_extra_turn = state.hooks.status.is_extra_turn
        elif seat == race.players:
            seat = 0
            if race.winner == NOBODY:
                end_round(state.standings, referee, race.steps_left)
    pick_up_hand(state, max(seat, 0))
    if not closes_game(state):
        winners = 0 if race.winner == NOBODY else race.teams[race.winner]
        end_with_winners(state.standings, referee, race.steps_left, race.winner, winners, race.turn)


@subroutine
def _take_head_start(state: State, seat: int) -> None:
    """Hop to the furthest empty square in range straight ahead, short of completing a lap."""
    race, cart = state.seen, state.seen.carts[seat]
    at = race.track.poses[cart.pose]
    squares = min(race.rules.head_start[seat], room_to_wall(at, cart.crossings == cart.laps))
    toggle_cart(race, seat)
    while race.cart_on[square_of(cart.pose + squares * at.stride)]:
        squares -= 1
    cart.pose += squares * at.stride
    cart.crossings += at.crossing * (squares >= at.to_line)
    toggle_cart(race, seat)
    race.steps_left[seat] = steps_to_win(race, cart)
    tell(state.referee, Event.HEAD_START, seat, squares, 0)


@subroutine
def _fix_opening_card(state: State, seat: int, card: int) -> int:
    """Deal one chosen card first, keeping the POWERUPs last in the pile. Return 1 if it was no POWERUP."""
    race, index = state.seen, 0
    while state.pile[index] != card:
        index += 1
    for later in range(index, race.cards_left - 1):
        state.pile[later] = state.pile[later + 1]
    take_from_pile(state, race.cards_left - 1)
    is_powerup = race.rules.cards[card].kind == Kind.POWERUP
    if is_powerup and race.rules.powerups > 0:
        put_in_play(race, race.carts[seat], race.carts[seat].powerups, card)
    else:
        add(state.hands[seat], card)
    return 0 if is_powerup else 1


@kernel
def count_upshifts(state: State, seat: int) -> None:
    rules, upshifts = state.seen.rules, 0
    for card in range(rules.kinds):
        upshifts += state.seen.carts[seat].powerups.count[card] * (rules.cards[card].mods.dv > 0)
    state.extras.opening_upshifts[seat] = min(upshifts, rules.powerups)


@kernel
def _deal_cards(state: State) -> None:
    race, rules, referee = state.seen, state.seen.rules, state.referee
    for index in range(rules.deck_size):
        state.pile[index] = rules.deck[index]
    race.cards_left, first_powerup = rules.deck_size, rules.first_powerup
    clear(race.discards)
    for seat in range(race.players):
        card = referee.by_lineup[referee.player_in[seat]].opening_card
        if rarely(card != NOBODY):
            first_powerup -= _fix_opening_card(state, seat, card)
    for seat in range(race.players):
        cart = race.carts[seat]
        while cart.powerups.size < rules.powerups:
            put_in_play(race, cart, cart.powerups, pull(state, first_powerup, seat))
        count_upshifts(state, seat)
    for seat in range(race.players):
        pick_up_hand(state, seat)
        draw_up_to(state, rules.hand + rules.extra_cards[seat])
        put_down_hand(state)


@subroutine
def deal(state: State, luck: int) -> None:
    race, track, referee = state.seen, state.seen.track, state.referee
    clear(state.extras)
    reset_hooks(race, luck)
    start_standings(state.standings, track.route)
    open_streams(state, luck)
    deal_starts(state.starts, luck, race.players, track.start_count)
    clear(race.carts_in)
    for seat in range(race.players):
        race.cart_on[square_of(race.carts[seat].pose)] = 0
    race.cart_on[0] = 1  # WALL
    race.turn, race.winner, race.extra_turns, race.attack_turns = 0, NOBODY, 0, 0
    race.roll = race.squares = race.dvs_left = race.window = race.threat = 0
    race.squares_left, race.steers_due, race.open_steers, race.may_attack = 0, 0, 0, False
    for seat in range(race.players):
        cart, start = race.carts[seat], state.starts.order[seat]
        clear(cart)
        clear(state.hands[seat])
        cart.pose, cart.crossings = track.start_pose[start], track.start_crossings[start]
        cart.hand_limit, cart.powerup_limit = race.rules.hand, race.rules.powerups
        race.steps_left[seat] = cart.best_steps = steps_to_win(race, cart)
        toggle_cart(race, seat)
    _deal_cards(state)
    pick_up_hand(state, 0)
    state.is_extra_turn = False
    tell(referee, DEALT, 0, 0, 0)
    for seat in range(race.players):
        if rarely(race.rules.head_start[seat] > 0):
            _take_head_start(state, seat)
