"""What happens in a race, as rows in the same terms for either game. `sim.events` and replays are made from them."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from sim.engine.outcome import SeatResult
from sim.engine.referee import NOBODY, referee_of, untold
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.state import HAND, TABLE, Race, RuleEvent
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
    TOOK_PLACE = 28
    SHOWED = 29
    VISITED = 30
    TIED = 31


class Told(IntEnum):
    """Kinds of row, and wordings, that only a replay has. Both enums must fit in the bits of `EventLog.wanted`."""

    RULE_APPLIED = 32
    RULE_SAID = 33
    RULE_CHANGED = 34
    RULE_ROLLED = 35
    RULE_DREW = 36
    RULE_MOVED_CARD = 37
    RULE_DONE = 38
    SAT_OUT = 39
    SHIFTED = 40
    TOOK_CARD = 41
    PLAY_ENDED = 42
    TURN_BEGAN = 43
    DREW_IN_SET_UP = 44
    MOVE_BEGAN = 45
    KEPT_STRAIGHT = 46
    ATTACKED = 47
    TURN_ENDED = 48
    RULE_PICKED = 49
    SHOWED_HAND = 50
    SENT = 51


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
    # Only for a replay: the kind whose wording it takes, and numbers that are set if that wording needs them.
    wording: int = field(SHORT)
    numbers: Array = field(INT, 3)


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
    row.rule, row.wording = hooks_of(race).status.rule - 1, happened
    row.steps_left = race.steps_left[seat]
    return row


@kernel
def with_numbers(row: EventRow, first: int, second: int, third: int) -> None:
    row.numbers[0], row.numbers[1], row.numbers[2] = first, second, third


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
def note_rule_event(log: EventLog, race: Race, event: int, a: int, b: int, c: int) -> None:
    if event == RuleEvent.ACTS:
        row, log.card_did_something = note(log, race, Happened.HOUSE_RULE, race.me), True
        if a:
            row.wording = Told.RULE_APPLIED
    elif event == RuleEvent.ANSWERED:
        row = note(log, race, Happened.ANSWERED, b)
        row.answer, row.numbers[0] = a, c
    elif event == RuleEvent.ROLLED and c:
        note(log, race, Told.RULE_PICKED, race.me).roll = a
    elif event == RuleEvent.ROLLED:
        row = note(log, race, Happened.ROLLED, race.me)
        row.roll, row.wording = a, Told.RULE_ROLLED
    elif event == RuleEvent.DREW:
        row = note(log, race, Happened.DREW if race.turn else Happened.DEALT, b & 7 if b >= HAND else race.me)
        row.card, row.wording, row.numbers[0] = a, Told.RULE_DREW, b
    elif event == RuleEvent.TAKEN_OUT:
        note(log, race, Happened.TAKEN_OUT, race.me).target = a
    elif event == RuleEvent.SAT_OUT:
        note(log, race, Happened.LOST_TURN, race.me).wording = Told.SAT_OUT
    elif event == RuleEvent.SAID:
        with_numbers(note(log, race, Told.RULE_SAID, race.me), a, b, c)
    elif event == RuleEvent.CHANGED:
        with_numbers(note(log, race, Told.RULE_CHANGED, race.me), a, b, c)
    elif event == RuleEvent.CARD_MOVED:
        with_numbers(note(log, race, Told.RULE_MOVED_CARD, race.me), a, b, c)
    elif event == RuleEvent.DONE:
        note(log, race, Told.RULE_DONE, race.me)
    elif event == RuleEvent.TOOK_PLACE:
        row = note(log, race, Happened.TOOK_PLACE, a)
        row.answer, row.steps_left = b, 0
    elif event == RuleEvent.SHOWED_CARD or event == RuleEvent.SHOWED_HAND:
        row = note(log, race, Happened.SHOWED, a)
        row.target = either(b == TABLE, UNSET, b)
        with_numbers(row, a, b, c)
        if event == RuleEvent.SHOWED_CARD:
            row.card = c
        else:
            row.wording = Told.SHOWED_HAND
    elif event == RuleEvent.SENT:
        with_numbers(note(log, race, Told.SENT, race.me), a, b, c)
    elif event == RuleEvent.VISITED:
        with_numbers(note(log, race, Happened.VISITED, a), a, b, c)


@kernel
def note_end(log: EventLog, race: Race) -> None:
    results = referee_of(race).outcome.result
    if results[0] == SeatResult.UNFINISHED:
        note(log, race, Happened.UNFINISHED, race.me)
    for seat in range(race.players):
        if results[seat] == SeatResult.WON:
            note(log, race, Happened.WON, seat)
        elif results[seat] == SeatResult.DREW:
            note(log, race, Happened.TIED, seat)
    log.games += 1
