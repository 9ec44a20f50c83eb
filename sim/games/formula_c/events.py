"""Formula C Minus in the terms of the event log. Places are poses."""

from sim.engine.referee import DEALT, GAME_ENDED, NOBODY
from sim.games.formula_c.moves import cart_in_reach, crossing_by_steer, steps_to_win
from sim.games.formula_c.state import Event, Race, State
from sim.games.racing.events import (
    UNSET,
    EventLog,
    EventRow,
    Happened,
    Told,
    note,
    note_end,
    note_rule_event,
    or_unset,
    with_numbers,
)
from sim.house_rules.hooks.state import RuleEvent
from sim.jit.kernels import kernel, subroutine


@kernel
def _note_card(log: EventLog, race: Race, happened: int, seat: int, card: int) -> EventRow:
    row = note(log, race, happened, seat)
    row.card = card
    return row


@subroutine
def _note_deal(state: State, log: EventLog) -> None:
    race = state.seen
    for seat in range(race.players):
        for card in range(race.rules.kinds):
            for _ in range(state.hands[seat].count[card]):
                _note_card(log, race, Happened.DEALT, seat, card)
            for _ in range(race.carts[seat].powerups.count[card]):
                _note_card(log, race, Happened.DEALT, seat, card)
                _note_card(log, race, Happened.PLACED, seat, card)


@kernel
def steps_now(race: Race, seat: int) -> int:
    """`race.steps_left` waits for the end of a move, and this does not."""
    return 0 if race.winner == seat else steps_to_win(race, race.carts[seat])


@kernel
def _steps_after_steer(race: Race, before: int) -> int:
    """A steer is told just before its crossing of the line is counted."""
    cart = race.carts[race.me]
    crossing = crossing_by_steer(race.track, before, cart.pose)
    return (steps_now(race, race.me) - crossing * race.track.lap_length) * (cart.crossings + crossing < race.rules.laps)


@kernel
def _note_way(log: EventLog, race: Race, happened: int, seat: int, origin: int) -> EventRow:
    row = note(log, race, happened, seat)
    row.origin, row.destination, row.steps_left = origin, race.carts[seat].pose, steps_now(race, seat)
    return row


@kernel
def _note_drive(log: EventLog, race: Race, happened: int, seat: int, squares: int) -> EventRow:
    pose = race.carts[seat].pose
    row = _note_way(log, race, happened, seat, pose - squares * race.track.poses[pose].stride)
    row.squares = squares
    return row


@kernel
def note_event(state: State, log: EventLog, event: int, a: int, b: int, c: int) -> None:
    race, me = state.seen, state.seen.me
    if event == Event.DROVE:
        with_numbers(_note_drive(log, race, Happened.MOVED, me, a), b, c, 0)
        if b:
            row = _note_way(log, race, Happened.HIT_WALL if c else Happened.BLOCKED, me, race.carts[me].pose)
            row.squares, row.target = b, UNSET if c else or_unset(cart_in_reach(race, race.carts[me].pose, 0))
    elif event == Event.STEERED:
        kind = int(Told.KEPT_STRAIGHT) if a == race.carts[me].pose else int(Happened.STEERED)
        _note_way(log, race, kind, me, a).steps_left = _steps_after_steer(race, a)
    elif event == Event.ROLLED:
        note(log, race, Happened.ROLLED, me).roll = race.roll
    elif event == Event.DREW and race.turn > 0:
        _note_card(log, race, Happened.DREW, me, a).steps_left = steps_now(race, me)
    elif event == Event.DREW:
        _note_card(log, race, Told.DREW_IN_SET_UP, me, a)
    elif event == Event.DISCARDED:
        _note_card(log, race, Happened.DISCARDED, me, a).steps_left = steps_now(race, me)
    elif event == Event.PLACED:
        row = _note_card(log, race, Happened.PLACED, me, a)
        row.other_card, row.steps_left = or_unset(b), steps_now(race, me)
    elif event == Event.PLAYED:
        row = _note_card(log, race, Happened.PLAYED, me, a)
        row.target, row.other_card = or_unset(b), or_unset(c)
    elif event == Event.CANCELLED:
        row = _note_card(log, race, Happened.CANCELLED, b, a)
        row.target, row.other_card = me, race.threat
    elif event == Event.DECLARED:
        note(log, race, Told.ATTACKED, me).target = a
    elif event == Event.ATTACKED:
        row = note(log, race, Happened.ATTACK_HIT if c else Happened.ATTACK_MISSED, me)
        row.target, row.origin = race.target, race.carts[me].pose
        row.attack_die, row.defense_die = a - race.carts[me].mods.attack, b - race.carts[race.target].mods.defense
        with_numbers(row, a, b, 0)
    elif event == Event.TURN:
        note(log, race, Told.TURN_BEGAN, me)
        if a:
            note(log, race, Happened.EXTRA_TURN, me)
    elif event == Event.MOVE:
        with_numbers(note(log, race, Told.MOVE_BEGAN, me), a, b, race.roll)
    elif event == Event.TURN_ENDED:
        note(log, race, Told.TURN_ENDED, me)
    elif event == Event.LOST_TURN:
        note(log, race, Happened.LOST_TURN, me)
    elif event == Event.PIT_STOP:
        note(log, race, Happened.PIT_STOP, me).origin = race.carts[me].pose
    elif event == Event.LAP:
        note(log, race, Happened.LAP, me).steps_left = steps_now(race, me)
    elif event == Event.HEAD_START:
        _note_drive(log, race, Happened.HEAD_START, a, b)
    elif event == DEALT:
        _note_deal(state, log)
    elif event == GAME_ENDED:
        if race.winner != NOBODY and race.carts[race.winner].laps == race.rules.laps:
            note(log, race, Happened.LAP, race.winner)
        note_end(log, race)
    elif event == Event.SHIFTED:
        row = _note_way(log, race, Happened.MOVED, a, b)
        row.seat, row.target, row.wording = me, a, Told.SHIFTED
    elif event >= RuleEvent.ACTS:
        note_rule_event(log, race, event, a, b, c)
