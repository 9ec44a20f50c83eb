"""A game under house rules, from its set-up to its end: who plays next, and when a round is over."""

from sim.engine.progress import end_round
from sim.engine.referee import NOBODY, ROUND_ENDED, referee_of, tell
from sim.house_rules.hooks.counts import hooks_of, open_dice
from sim.house_rules.hooks.endings import check_cars_left
from sim.house_rules.hooks.moments import (
    call_at_rest,
    call_queued,
    call_verb,
    has_rule_at,
    is_cancelled,
    new_moment,
    racing_cars,
)
from sim.house_rules.hooks.places import first_car, record_outcome
from sim.house_rules.hooks.state import HookedState, Race, RuleEvent, Verb, When
from sim.jit.bits import count_bits, lowest_bit, rarely
from sim.jit.kernels import kernel, subroutine, variant_only
from sim.jit.records import Array, address_of, clear, copy_bytes


@variant_only
def reset_hooks(race: Race, luck: int) -> None:
    hooks = hooks_of(race)
    clear(hooks.status)
    copy_bytes(address_of(hooks.counts), address_of(hooks.initial_counts), 2 * len(hooks.counts))
    open_dice(hooks, luck)
    race.out_cars = 0


@variant_only
def sets_up(race: Race) -> bool:
    """The set-up takes the place of a first turn, so that a position can be taken at its questions."""
    status = hooks_of(race).status
    status.actions, status.is_stopped = 0, False
    if status.is_set_up:
        return False
    status.is_set_up = True
    if has_rule_at(race, When.SET_UP):
        call_at_rest(race, When.SET_UP, NOBODY)
        call_verb(race, Verb.AFTER_SET_UP, 0, 0, 0)
    return True


@variant_only
def sits_out(race: Race, is_extra: bool) -> bool:
    """As a turn begins: whether a rule takes it away."""
    status = hooks_of(race).status
    is_lost = status.lost_turns[race.me] > 0
    status.lost_turns[race.me] -= is_lost
    if not is_lost and has_rule_at(race, When.TURN_BEGINS):
        now = new_moment(race, When.TURN_BEGINS, race.me)
        now.number = is_extra
        is_lost = is_cancelled(race, now)
    if is_lost:
        tell(referee_of(race), RuleEvent.SAT_OUT, 0, 0, 0)
    return call_queued(race) or is_lost


@kernel
def _next_round(state: HookedState) -> None:
    race, status = state.seen, state.hooks.status
    if status.round > 0:
        if status.places_given:  # The lead is settled.
            tell(state.referee, ROUND_ENDED, 0, 0, 0)
        else:
            end_round(state.standings, state.referee, race.steps_left)
        call_at_rest(race, When.ROUND_ENDS, NOBODY)
    status.round, status.waiting = status.round + 1, racing_cars(race)
    call_at_rest(race, When.ROUND_BEGINS, NOBODY)


@kernel
def _first_of(seats: int, order: Array) -> int:
    first = lowest_bit(seats)
    while seats:
        first = lowest_bit(seats) if order[lowest_bit(seats)] < order[first] else first
        seats &= seats - 1
    return first


@kernel
def _owed_a_turn(race: Race) -> int:
    """A bit for each seat in the race that has an extra turn to come."""
    status, owed = hooks_of(race).status, 0
    for seat in range(race.players if status.is_reordered else 0):
        owed |= (status.extra_turns[seat] > 0) << seat
    return owed & ~race.out_cars


@kernel
def _end_without_rivals(race: Race, racing: int) -> None:
    """A race for places goes on while two cars are in it, and any other while two teams are."""
    if hooks_of(race).status.places_given:
        if count_bits(racing) <= 1:
            race.winner = first_car(race)
    elif racing and race.players > 1 and racing & ~race.teams[lowest_bit(racing)] == 0:
        call_verb(race, Verb.DECLARE_WINNER, first_car(race), 0, 0)


@subroutine
def _next_seat(race: Race) -> int:
    status, owed, racing = hooks_of(race).status, _owed_a_turn(race), racing_cars(race)
    if race.winner == NOBODY:
        _end_without_rivals(race, racing)
    if race.winner != NOBODY or racing == 0:
        return NOBODY
    status.is_extra_turn = owed != 0
    seat = _first_of(owed if owed else status.waiting & racing, status.order)
    status.extra_turns[seat] -= status.is_extra_turn
    status.waiting &= ~((not status.is_extra_turn) << seat)
    return seat


@variant_only
def next_seat(state: HookedState) -> int:
    """Or NOBODY, once the game is over."""
    race, status = state.seen, state.hooks.status
    if status.waiting & ~race.out_cars == 0 and race.winner == NOBODY and not _owed_a_turn(race):
        _next_round(state)
    if rarely(status.is_reordered | (race.out_cars != 0) | (race.winner != NOBODY)):
        return _next_seat(race)
    seat, status.is_extra_turn = lowest_bit(status.waiting), False
    status.waiting &= status.waiting - 1
    return seat


@kernel
def _let_first_place_win(race: Race) -> None:
    """At max_turns, if places have been given by then or are given then."""
    if race.winner == NOBODY and hooks_of(race).status.places_given:
        race.winner = first_car(race)


@variant_only
def closes_game(state: HookedState) -> bool:
    """In place of `end_with_winners`."""
    race, status = state.seen, state.hooks.status
    _let_first_place_win(race)
    call_at_rest(race, When.GAME_ENDS, NOBODY if status.is_draw else race.winner)
    _let_first_place_win(race)
    check_cars_left(race)
    record_outcome(state)
    return True
