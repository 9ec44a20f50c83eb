"""What the verbs of house rules do in Fast 111's. The verbs have checked that cars, cards and spaces exist."""

from sim.engine.referee import FAR, NOBODY, tell
from sim.games.fast111.cards import move_car, reshuffle, send_off, shuffle_top_card, skid, turn_up
from sim.games.fast111.moments import aimed_at, note_move, struck_out
from sim.games.fast111.moves import is_blocked, is_off, lift, list_ends, place
from sim.games.fast111.state import BACKWARDS, CELLS, FINISH, FORWARDS, Decision, Effect, Event, State, row_of, unpack
from sim.house_rules.hooks.counts import kept_at, space_worth
from sim.house_rules.hooks.handlers import ask_outside_rule, handler_entry
from sim.house_rules.hooks.moments import racing_cars
from sim.house_rules.hooks.shown import note_card_moved
from sim.house_rules.hooks.state import DISCARDS, PILE, Target, Verb
from sim.jit.kernels import kernel, subroutine

_UNLISTED = 7 * CELLS  # a part of race.options that no decision reaches
_OFF_TRACK, _SKID, _WIN = -3, -1, 1000  # as `card_gain` counts them, in steps


@kernel
def _take_seat(state: State, seat: int) -> None:
    state.seen.me = seat


@kernel
def _swap_in_pile(state: State, one: int, other: int) -> None:
    state.pile[one], state.pile[other] = state.pile[other], state.pile[one]


@subroutine
def _move_card(state: State, card: int, source: int, goal: int) -> None:
    """`pile` holds the draw pile and then the discards, and every card passes through its end."""
    race, hooks = state.seen, state.hooks
    note_card_moved(race, card, source, goal)
    end = race.rules.deck_size - race.cards_kept
    if source == PILE or source == DISCARDS:
        index = race.cards_left - 1 if source == PILE else end - 1
        while state.pile[index] != card:
            index -= 1
        if source == PILE:
            race.cards_left -= 1
            _swap_in_pile(state, index, race.cards_left)
            index = race.cards_left
        race.discards[card] -= source == DISCARDS
        end -= 1
        _swap_in_pile(state, index, end)
    else:
        hooks.counts[kept_at(hooks, source, card)] -= 1
    if goal == PILE or goal == DISCARDS:
        state.pile[end], end = card, end + 1
        race.discards[card] += goal == DISCARDS
    else:
        hooks.counts[kept_at(hooks, goal, card)] += 1
    if goal == PILE:
        _swap_in_pile(state, race.cards_left, end - 1)
        race.cards_left += 1
    race.cards_kept = race.rules.deck_size - end
    if source == PILE or goal == PILE:
        shuffle_top_card(state)


@kernel
def _top_card(state: State) -> int:
    if state.seen.cards_left == 0:
        reshuffle(state)
    return state.pile[state.seen.cards_left - 1] if state.seen.cards_left else NOBODY


@subroutine
def _list_moves(state: State, listed: int, car: int, steps: int) -> int:
    if steps == 0 or is_off(state.seen, car):
        return listed
    return list_ends(state, listed, car, FORWARDS if steps > 0 else BACKWARDS, abs(steps))


@subroutine
def _move(state: State, car: int, steps: int) -> bool:
    """Its owner picks the route."""
    race, player, count = state.seen, state.seen.me, _list_moves(state, 0, car, steps)
    if count == 0:
        return False
    race.me = car
    count -= struck_out(state, Decision.MOVE_LEADER, count)
    space = unpack(ask_outside_rule(state, Decision.MOVE_LEADER, count)).space
    race.me = player
    move_car(state, car, space)
    return True


@subroutine
def _set_down(state: State, car: int, origin: int, space: int) -> None:
    place(state, car, space)
    note_move(state.seen, car, origin, False)
    tell(state.referee, Event.MOVED, car, origin, 0)


@kernel
def _put_on(state: State, car: int, space: int) -> None:
    race = state.seen
    if race.occupant[space] != 0 and race.occupant[space] != car + 1:
        raise ValueError("it put a car on a space that is taken. Look first, with car_on")
    if not is_off(race, car):
        lift(state, car)
    _set_down(state, car, race.space[car], space)


@kernel
def _swap(state: State, car: int, other: int) -> bool:
    race, here, there = state.seen, state.seen.space[car], state.seen.space[other]
    if is_off(race, car) or is_off(race, other):
        return False
    lift(state, car)
    lift(state, other)
    _set_down(state, car, here, there)
    _set_down(state, other, there, here)
    return True


@subroutine
def _gain_for(state: State, card: int, car: int) -> tuple[float, float]:
    """The most and the least that a card can gain a car, or the most below the least if it cannot be used."""
    race, kind, most, least = state.seen, state.seen.rules.cards[card], float(-FAR), float(FAR)
    space, row = race.space[car], row_of(race.space[car])
    if kind.effect == Effect.SKID or kind.effect == Effect.OFF or kind.effect == Effect.RULE:
        gain = kind.worth + _SKID * (kind.effect == Effect.SKID) + _OFF_TRACK * (kind.effect == Effect.OFF)
        return gain, gain
    count = _UNLISTED
    if kind.effect != Effect.BLUE:
        count = _list_moves(state, count, car, -kind.spaces if kind.effect == Effect.BACK else kind.spaces)
    elif race.track.blue_count[row] and not is_blocked(race, car):
        race.options[count], count = race.track.next_blue[row][0], count + 1
    for index in range(_UNLISTED, count):
        end = unpack(race.options[index]).space
        gain = race.track.to_go[space] - race.track.to_go[end] + space_worth(state.hooks, end)
        most, least = max(most, gain + _WIN * (end == FINISH)), min(least, gain + _WIN * (end == FINISH))
    return most, least


@subroutine
def _card_gain(state: State, card: int) -> int:
    """In hundredths of a step, by its best use in this play."""
    race, kind, best = state.seen, state.seen.rules.cards[card], float(-FAR)
    cars = race.open_cars & ~race.off_cars
    if kind.target or kind.effect == Effect.LEADER:
        target = kind.target if kind.target else int(Target.LEADER)
        cars = aimed_at(race, target, race.me, racing_cars(race) & ~race.off_cars)
    for car in range(race.players):
        if cars >> car & 1:
            most, least = _gain_for(state, card, car)
            if most >= least:
                best = max(best, most if car == race.me else -least * race.rules.one_opponent)
    return 0 if best == -FAR else int(100 * best)


@kernel
def _after_set_up(state: State) -> None:
    race = state.seen
    for car in range(race.players):
        for start in range(race.track.start_count):
            if race.space[car] == race.track.starts[start] and state.hooks.status.moves[car]:
                state.starts.start[car] = start + 1


@kernel
def _use(state: State, verb: int, a: int, b: int, c: int) -> int:
    race, status = state.seen, state.hooks.status
    if verb == Verb.CAN_MOVE:
        return int(_list_moves(state, _UNLISTED, a, b) > _UNLISTED)
    if verb == Verb.COUNT_CARDS:
        return race.discards[b]  # The hooks count the cards in every other place.
    if verb == Verb.TOP_CARD:
        return _top_card(state)
    if verb == Verb.CARD_GAIN:
        return _card_gain(state, a)
    if verb == Verb.MOVE:
        return int(_move(state, a, b))
    if verb == Verb.SWAP:
        return int(_swap(state, a, b))
    if verb == Verb.MOVE_CARD:
        _move_card(state, a, b, c)
    elif verb == Verb.PUT_ON:
        _put_on(state, a, b)
    elif verb == Verb.SKID:
        skid(state, a, b)
    elif verb == Verb.SEND_OFF:
        send_off(state, a)
    elif verb == Verb.TAKE_OUT or verb == Verb.GIVE_PLACE:
        if not is_off(race, a):
            lift(state, a)
        race.out_cars |= 1 << a
        if status.places[a] == 1:
            state.extras.moved_over_by, state.standings.nearest = race.me + 1, 0
    elif verb == Verb.DECLARE_WINNER:
        race.winner = a
        state.extras.moved_over_by = a + 1
    elif verb == Verb.LOSE_TURNS:
        status.lost_turns[a] = max(status.lost_turns[a] + b, 0)
    elif verb == Verb.USE_AS:
        race.effect, race.spaces, race.target = a, b, c
    elif verb == Verb.PLAY_FROM:
        _move_card(state, b, a, DISCARDS)
        race.discards[b] -= 1
        turn_up(race, b)
        status.has_card, race.target = True, race.rules.cards[b].target
        tell(state.referee, Event.TOOK, 0, 0, 0)
    elif verb == Verb.AFTER_SET_UP:
        _after_set_up(state)
    return 1


VERB_HANDLER = handler_entry(State, _take_seat, _use)
