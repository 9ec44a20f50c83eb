"""A log of what happens in games, written by compiled code in the same terms for either game."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from sim.engine.referee import NOBODY, untold
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.state import HAND, Race, RuleEvent
from sim.jit.bits import either
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import FLAG, INT, LONG, SHORT, Array, buffer, field, record, record_at

UNSET = -(2**15)


class Happened(IntEnum):
    DEALT = 0
    HEAD_START = 1
    EXTRA_TURN = 2
    LOST_TURN = 3
    DREW = 4
    DISCARDED = 5
    PLACED = 6
    PLAYED = 7
    NO_USE = 8
    CANCELLED = 9
    ROLLED = 10
    MOVED = 11
    STEERED = 12
    SKIDDED = 13
    WENT_OFF = 14
    REJOINED = 15
    NO_ROOM = 16
    BLOCKED = 17
    HIT_WALL = 18
    ATTACK_HIT = 19
    ATTACK_MISSED = 20
    PIT_STOP = 21
    LAP = 22
    WON = 23
    UNFINISHED = 24
    HOUSE_RULE = 25
    ANSWERED = 26
    TAKEN_OUT = 27


@record
class EventRow:
    """Seats count from 0. What does not apply is UNSET."""

    game: int = field(INT)  # from the log's first
    turn: int = field(INT)
    seat: int = field(SHORT)
    event: int = field(SHORT)
    card: int = field(SHORT)
    other_card: int = field(SHORT)
    target: int = field(SHORT)
    roll: int = field(SHORT)
    attack_die: int = field(SHORT)
    defense_die: int = field(SHORT)
    squares: int = field(SHORT)
    rule: int = field(SHORT)  # the house rule that did it
    answer: int = field(SHORT)
    origin: int = field(SHORT)
    destination: int = field(SHORT)
    steps_left: int = field(INT)


@record
class EventLog:
    rows: Array = buffer(EventRow, scratch=True)
    count: int = field(LONG)  # It goes on past the end of `rows`, which tells how many were needed.
    wanted: int = field(LONG)  # a bit for each kind of event to keep
    games: int = field(INT)  # that have ended
    card_in_use: bool = field(FLAG)
    card_did_something: bool = field(FLAG)


@kernel
def note(log: EventLog, race: Race, happened: int, seat: int) -> EventRow:
    """A new row, for the caller to add to. One that is not wanted is overwritten by the next."""
    row = log.rows[min(log.count, len(log.rows) - 1)]
    log.count += log.wanted >> happened & 1
    row.game, row.turn, row.seat, row.event = log.games, race.turn, seat, happened
    row.card = row.other_card = row.target = row.roll = row.attack_die = row.defense_die = UNSET
    row.squares = row.origin = row.destination = row.answer = UNSET
    row.rule = hooks_of(race).status.rule - 1
    row.steps_left = race.steps_left[seat]
    return row


@kernel
def or_unset(number: int) -> int:
    return either(number == NOBODY, UNSET, number)


def listener(state_type: Any, note_event: Callable[..., None]) -> Callable[[int, int, int], int]:
    """A game's entry point for the referee to tell its events to."""
    referee_at = state_type.referee.offset

    def listen(referee_address: int, log_address: int, told: int) -> int:
        state, log = record_at(state_type, referee_address - referee_at), record_at(EventLog, log_address)
        event, a, b, c = untold(told)
        note_event(state, log, event, a, b, c)
        return 0

    return listen


@subroutine
def note_rule_event(log: EventLog, race: Race, event: int, a: int, b: int) -> None:
    if event == RuleEvent.ACTS:
        note(log, race, Happened.HOUSE_RULE, race.me)
        log.card_did_something = True
    elif event == RuleEvent.ANSWERED:
        note(log, race, Happened.ANSWERED, b).answer = a
    elif event == RuleEvent.ROLLED:
        note(log, race, Happened.ROLLED, race.me).roll = a
    elif event == RuleEvent.DREW:
        note(log, race, Happened.DREW if race.turn else Happened.DEALT, b & 7 if b >= HAND else race.me).card = a
    elif event == RuleEvent.TAKEN_OUT:
        note(log, race, Happened.TAKEN_OUT, race.me).target = a
    elif event == RuleEvent.SAT_OUT:
        note(log, race, Happened.LOST_TURN, race.me)


@kernel
def note_end(log: EventLog, race: Race) -> None:
    if race.winner == NOBODY:
        note(log, race, Happened.UNFINISHED, race.me)
    else:
        note(log, race, Happened.WON, race.winner)
    log.games += 1
