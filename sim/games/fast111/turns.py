"""The deal, a play, a turn and a game."""

from sim.engine.progress import check_marks, end_round, end_with_winners, start_standings
from sim.engine.referee import DEALT, FAR, NOBODY, TURN_BEGINS, tell
from sim.engine.starts import deal_starts
from sim.engine.streams import DECK, open_stream
from sim.games.fast111.cards import choose, draw_card, gets_card, shuffle_top_card, use_card
from sim.games.fast111.counters import after_play, after_turn, before_play
from sim.games.fast111.moments import note_move
from sim.games.fast111.moves import is_blocked, is_off, lift, list_rejoins, place
from sim.games.fast111.state import DRAW, FINISH, FORWARDS, Decision, Event, Race, State, unpack
from sim.house_rules.hooks.moments import call_at_rest, call_queued, has_rules
from sim.house_rules.hooks.rounds import closes_game, next_seat, reset_hooks, sets_up, sits_out
from sim.house_rules.hooks.state import When
from sim.jit.bits import either, lowest_bit, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import clear


@kernel
def own_side(race: Race) -> int:
    return 1 << race.me


@kernel
def both_sides(race: Race) -> int:
    return (1 << race.players) - 1


@kernel
def return_to_track(state: State, decision: int, count: int) -> int:
    """Ask for one of the listed ways back on. Return the car, or NOBODY if the player draws instead."""
    option = choose(state, decision, count)
    if option == DRAW:
        return NOBODY
    car, space = unpack(option)
    place(state, car, space)
    note_move(state.seen, car, NOBODY, False)
    tell(state.referee, Event.REJOINED, car, 0, 0)
    return car


@kernel
def make_play(state: State, open_cars: int) -> int:
    """Make one play, and return the car whose side it counts for, or NOBODY."""
    race = state.seen
    if has_rules(race):
        open_cars &= ~race.out_cars
    race.open_cars, stranded = open_cars, open_cars & race.off_cars
    if stranded & own_side(race):
        count = list_rejoins(race, 0, race.me)
        if count:
            return_to_track(state, Decision.REJOIN, count)
        else:
            tell(state.referee, Event.NO_ROOM, 0, 0, 0)
        return race.me
    if stranded:
        race.options[0], count = DRAW, 1
        while stranded:
            count = list_rejoins(race, count, lowest_bit(stranded))
            stranded &= stranded - 1
        rescued = return_to_track(state, Decision.DRAW_OR_RESCUE, count)
        if rescued != NOBODY:
            return rescued
    if not has_rules(race):
        draw_card(state)
    elif not gets_card(state):
        return NOBODY
    return use_card(state, open_cars & ~race.off_cars)


@kernel
def first_play_cars(race: Race) -> int:
    cars = either(is_blocked(race, race.me), both_sides(race) ^ own_side(race), both_sides(race))
    return either(is_off(race, race.me) | (not race.rules.opponent_play), own_side(race), cars)


@kernel
def cars_left_after(race: Race, played: int) -> int:
    other_side = either(played == race.me, both_sides(race) ^ own_side(race), own_side(race))
    return either(played == NOBODY, both_sides(race), other_side)


@kernel
def take_turn(state: State, open_cars: int, plays: int) -> None:
    """Up to two plays: one for the player's own car and one for an opponent's, in either order."""
    race, referee = state.seen, state.referee
    race.first_play = plays == 2
    tell(referee, Event.TURN, 0, 0, 0)
    while plays > 0 and race.winner == NOBODY:
        if rarely(referee.surveying):
            before_play(state)
        played = make_play(state, open_cars)
        is_cut_short = call_queued(race) or (has_rules(race) and state.hooks.status.is_stopped)
        check_marks(state.standings, referee, race.steps_left)
        if rarely(referee.surveying):
            after_play(state, played)
        tell(referee, Event.PLAYED, played, 0, 0)
        race.first_play, open_cars, plays = False, cars_left_after(race, played), (plays - 1) * (not is_cut_short)


@subroutine
def _take_head_start(state: State, car: int) -> None:
    """Step along the shortest route, straight on where that is as short, stopping short of the line."""
    race, before = state.seen, state.seen.space[car]
    for _ in range(race.rules.head_start[car]):
        best, fewest = race.space[car], FAR
        for side in (1, 0, 2):
            space = race.track.going[FORWARDS].step[race.space[car]][side]
            if space != FINISH and race.occupant[space] == 0 and race.track.to_go[space] < fewest:
                best, fewest = space, race.track.to_go[space]
        lift(state, car)
        place(state, car, best)
    if race.space[car] != before:
        tell(state.referee, Event.HEAD_START, car, before, 0)


@kernel
def deal(state: State, luck: int) -> None:
    race, referee = state.seen, state.referee
    clear(state.extras)
    reset_hooks(race, luck)
    start_standings(state.standings, race.track.route)
    for car in range(race.players):
        lift(state, car)
    deal_starts(state.starts, luck, race.players, race.track.start_count)
    for car in range(race.players):
        place(state, car, race.track.starts[state.starts.order[car]])
    for index in range(race.rules.deck_size):
        state.pile[index] = race.rules.deck[index]
    open_stream(state.deck_stream, luck, DECK)
    race.me, race.turn, race.winner = 0, 0, NOBODY
    race.card = race.effect = race.spaces = race.target = race.cards_kept = state.opening_left = 0
    clear(race.discards)
    race.cards_left = race.rules.deck_size
    shuffle_top_card(state)
    tell(referee, DEALT, 0, 0, 0)
    if rarely(race.rules.has_opening):
        for car in range(race.players):
            _take_head_start(state, car)
            state.opening_plays[car] = race.rules.extra_cards[car]
            state.opening_left += race.rules.extra_cards[car]


@kernel
def _next_opening_seat(state: State) -> int:
    seat = 0
    while state.opening_plays[seat] == 0:
        seat += 1
    state.opening_plays[seat] -= 1
    state.opening_left -= 1
    return seat


@kernel
def play_game(state: State) -> None:
    race, rules, referee = state.seen, state.seen.rules, state.referee
    seat = race.me
    while race.turn < rules.max_turns and race.winner == NOBODY and not (has_rules(race) and seat == NOBODY):
        race.me = seat
        tell(referee, TURN_BEGINS, 0, 0, 0)
        if sets_up(race):
            seat = next_seat(state)
            continue
        opening = rarely(state.opening_left > 0)
        if opening:  # Extra cards are single plays before the first turn, and are not turns.
            race.me = _next_opening_seat(state)
            open_cars, plays = own_side(race), 1
        else:
            race.turn += 1
            is_lost = sits_out(race, state.hooks.status.is_extra_turn)
            one_play = (rules.rejoin_ends_turn & is_off(race, seat)) | (not rules.opponent_play)
            open_cars, plays = first_play_cars(race), (2 - one_play) * (not is_lost)
        take_turn(state, open_cars, plays)
        if opening:
            continue
        if rarely(referee.surveying):
            after_turn(state)
        if has_rules(race):
            call_at_rest(race, When.TURN_ENDS, seat)
            seat = next_seat(state)
            continue
        seat += 1
        if seat == race.players:
            seat = 0
            if race.winner == NOBODY:
                end_round(state.standings, referee, race.steps_left)
    race.me = race.me if seat == NOBODY else seat
    if not closes_game(state):
        winners = 0 if race.winner == NOBODY else race.teams[race.winner]
        end_with_winners(state.standings, referee, race.steps_left, race.winner, winners, race.turn)
