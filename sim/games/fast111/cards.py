"""What each card does. Every `use_` function returns the car that it was used on, or NOBODY."""

from sim.engine.bar import other_place
from sim.engine.referee import NOBODY, ask, tell
from sim.engine.streams import swap_in
from sim.games.fast111.moments import (
    is_prevented,
    is_turned_back,
    more_steps,
    note_going_off,
    note_move,
    open_to_card,
    struck_out,
)
from sim.games.fast111.moves import is_blocked, is_off, lift, list_ends, place, plan_skid, slide_of
from sim.games.fast111.state import (
    FINISH,
    FORWARDS,
    NOWHERE,
    Decision,
    Effect,
    Event,
    Race,
    State,
    pack,
    row_of,
    unpack,
)
from sim.house_rules.hooks.moments import call_queued, has_rule_at, has_rules, is_cancelled, new_moment
from sim.house_rules.hooks.state import When
from sim.jit.bits import either, lowest_bit, rarely
from sim.jit.kernels import kernel, variant_only
from sim.jit.records import clear


@kernel
def shuffle_top_card(state: State) -> None:
    """The pile is shuffled a card at a time, one ahead of the draw, so cards never reached cost nothing."""
    left = state.seen.cards_left
    swap_in(state.deck_stream, state.pile, max(left - 1, 0), 0, left)


@kernel
def turn_up(race: Race, card: int) -> None:
    race.card, race.effect, race.spaces = card, race.rules.cards[card].effect, race.rules.cards[card].spaces
    race.discards[card] += 1


@kernel
def reshuffle(state: State) -> None:
    state.seen.cards_left = state.seen.rules.deck_size - state.seen.cards_kept
    clear(state.seen.discards)
    shuffle_top_card(state)


@kernel
def draw_card(state: State) -> None:
    race = state.seen
    if rarely(race.cards_left == 0):
        reshuffle(state)
    race.cards_left -= 1
    bar, top = state.referee.bar, race.cards_left
    if rarely(bar.seat == race.me + 1) and state.pile[top] == bar.card:
        other = other_place(bar, state.pile, 0, top + 1, state.deck_stream, top)
        state.pile[top], state.pile[other] = state.pile[other], bar.card
    turn_up(race, state.pile[race.cards_left])
    shuffle_top_card(state)
    tell(state.referee, Event.DREW, 0, 0, 0)


@kernel
def choose(state: State, decision: int, count: int) -> int:
    return ask(state.referee, state.seen, decision, count - struck_out(state, decision, count))


@kernel
def move_car(state: State, car: int, space: int) -> None:
    race, before = state.seen, state.seen.space[car]
    if rarely(space == FINISH):
        if is_turned_back(race, car):
            return
        race.winner, state.extras.moved_over_by = car, race.me + 1
        race.steps_left[car] = state.standings.nearest = 0
    else:
        race.occupant[before] = 0
        place(state, car, space)
        note_move(race, car, before, True)
    tell(state.referee, Event.MOVED, car, before, 0)


@kernel
def send_off(state: State, car: int) -> None:
    lift(state, car)
    state.extras.times_off[car] += 1
    note_going_off(state.seen, car)
    tell(state.referee, Event.WENT_OFF, car, 0, 0)


@kernel
def is_trailing(race: Race, car: int) -> bool:
    """Whether its row is lower than every other car's, on the track or off."""
    not_ahead = 0
    for other in range(race.players):
        not_ahead += row_of(race.space[other]) <= row_of(race.space[car]) and not race.out_cars >> other & 1
    return not_ahead == 1


@kernel
def use_ahead_or_back(state: State, cars: int) -> int:
    race, count = state.seen, 0
    bonus = either(race.effect == Effect.AHEAD, race.rules.trailer_bonus, 0)
    spares_start = (race.effect == Effect.BACK) & (race.spaces >= 2)
    while cars:
        car = lowest_bit(cars)
        cars &= cars - 1
        steps = race.spaces + (bonus if rarely(bonus != 0) and is_trailing(race, car) else 0)
        is_spared = spares_start & race.track.is_start[race.space[car]]
        if has_rules(race):
            steps = steps * (not is_spared) + more_steps(race, car, steps * (not is_spared))
            is_spared = steps == 0
        if not rarely(is_spared):
            count = list_ends(state, count, car, race.effect, steps)
    if rarely(count == 0):
        return NOBODY
    car, space = unpack(choose(state, Decision.USE_CARD, count))
    if not is_prevented(race, car, space):
        move_car(state, car, space)
    return car


@kernel
def skid(state: State, chosen: int, distance: int) -> None:
    race = state.seen
    spaces = race.track.space_at[row_of(race.space[chosen])]
    lanes, slides = plan_skid(race, chosen, distance)
    while lanes:  # From the left, so that each space is empty by the time a car slides into it.
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        car = race.occupant[spaces[lane]] - 1
        reached, falls = slide_of(slides, lane)
        if reached != lane:
            race.occupant[spaces[lane]] = 0
            place(state, car, spaces[reached])
            note_move(race, car, spaces[lane], False)
            tell(state.referee, Event.SKIDDED, car, spaces[lane], 0)
        if falls:
            send_off(state, car)


@kernel
def use_skid_or_off(state: State, cars: int) -> int:
    race, count = state.seen, 0
    for car in range(race.players):
        race.options[count] = pack(car, NOWHERE)
        count += cars >> car & 1
    if rarely(count == 0):
        return NOBODY
    car = unpack(choose(state, Decision.USE_CARD, count)).car
    if is_prevented(race, car, NOWHERE) or (has_rules(race) and race.effect == Effect.RULE):
        return car
    if race.effect == Effect.SKID:
        skid(state, car, race.spaces)
    else:
        send_off(state, car)
    return car


@kernel
def use_blue(state: State, cars: int) -> int:
    race, count = state.seen, 0
    while cars:
        car = lowest_bit(cars)
        cars &= cars - 1
        if not is_blocked(race, car):
            row = row_of(race.space[car])
            for index in range(race.track.blue_count[row]):
                race.options[count] = pack(car, race.track.next_blue[row][index])
                count += 1
    if count == 0:
        return NOBODY
    car, space = unpack(choose(state, Decision.USE_CARD, count))
    if is_prevented(race, car, space):
        return car
    if race.occupant[space]:
        send_off(state, race.occupant[space] - 1)
    move_car(state, car, space)
    return car


@kernel
def leading_cars(race: Race) -> int:
    """A bit for each on-track car of the highest row."""
    top = leaders = 0
    for car in range(race.players):
        top = max(top, either(race.off_cars >> car & 1 != 0, 0, row_of(race.space[car])))
    for car in range(race.players):
        leaders |= (row_of(race.space[car]) == top) << car
    return leaders & ~race.off_cars


@kernel
def use_leader(state: State) -> int:
    """Counts as used on an opponent only if opponents alone moved."""
    race, leaders = state.seen, leading_cars(state.seen)
    if has_rules(race):
        leaders = open_to_card(race, leaders)
    earlier = leaders & ((1 << race.me) - 1)
    in_order = (leaders ^ earlier) | earlier << 8  # from the player's seat on, then round the table
    opponent_moved, own_moved = NOBODY, False
    while in_order and race.winner == NOBODY:
        car = lowest_bit(in_order) & 7
        in_order &= in_order - 1
        steps = race.spaces + more_steps(race, car, race.spaces)
        count = (
            0 if has_rules(race) and (is_off(race, car) or steps == 0) else list_ends(state, 0, car, FORWARDS, steps)
        )
        if count:
            space = unpack(choose(state, Decision.MOVE_LEADER, count)).space
            if not is_prevented(race, car, space):
                move_car(state, car, space)
            call_queued(race)
            opponent_moved, own_moved = car, own_moved | (car == race.me)
    return NOBODY if own_moved else opponent_moved


@kernel
def use_card(state: State, cars: int) -> int:
    """Use the drawn card on one of `cars`, if that is possible."""
    effect = state.seen.effect
    if has_rules(state.seen) and effect != Effect.LEADER:
        cars = open_to_card(state.seen, cars)
    if effect <= Effect.BACK:
        return use_ahead_or_back(state, cars)
    if effect <= Effect.OFF or (has_rules(state.seen) and effect == Effect.RULE):
        return use_skid_or_off(state, cars)
    if effect == Effect.BLUE:
        return use_blue(state, cars)
    return use_leader(state)


@variant_only
def gets_card(state: State) -> bool:
    """Draw, unless a house rule gives this play its card or takes it away."""
    race, status = state.seen, state.hooks.status
    status.has_card = False
    if has_rule_at(race, When.PLAY_BEGINS) and (
        is_cancelled(race, new_moment(race, When.PLAY_BEGINS, race.me)) | call_queued(race)
    ):
        return False
    if not status.has_card:
        if race.cards_kept == race.rules.deck_size:
            return False
        draw_card(state)
    race.target = race.rules.cards[race.card].target
    if not has_rule_at(race, When.CARD_DRAWN):
        return True
    now = new_moment(race, When.CARD_DRAWN, race.me)
    now.card = race.card
    return not (is_cancelled(race, now) | call_queued(race))
