"""Fast 111's in the terms of the event log. Places are spaces."""

from sim.engine.referee import GAME_ENDED
from sim.games.fast111.moves import is_blocked, is_off
from sim.games.fast111.state import FINISH, Event, State
from sim.games.racing.events import UNSET, EventLog, Happened, Told, note, note_end, note_rule_event, or_unset
from sim.house_rules.hooks.state import RuleEvent
from sim.jit.kernels import kernel


@kernel
def _note_car(state: State, log: EventLog, happened: int, car: int, origin: int) -> None:
    race = state.seen
    row = note(log, race, happened, car if happened == Happened.HEAD_START else race.me)
    row.target, row.origin, row.steps_left = car, origin, race.steps_left[car]
    if happened != Happened.WENT_OFF:
        row.destination = FINISH if car == race.winner else race.space[car]
    if log.card_in_use:
        row.card, log.card_did_something = race.card, True


@kernel
def note_event(state: State, log: EventLog, event: int, a: int, b: int, c: int) -> None:
    race = state.seen
    if event == Event.TURN:
        if not is_off(race, race.me) and is_blocked(race, race.me):
            note(log, race, Happened.BLOCKED, race.me).origin = race.space[race.me]
    elif event == Event.DREW:
        note(log, race, Happened.DREW, race.me).card = race.card
        log.card_in_use, log.card_did_something = True, False
    elif event == Event.TOOK:
        note(log, race, Told.TOOK_CARD, race.me).card = race.card
        log.card_in_use, log.card_did_something = True, False
    elif event == Event.MOVED:
        _note_car(state, log, Happened.MOVED, a, b)
    elif event == Event.SKIDDED:
        _note_car(state, log, Happened.SKIDDED, a, b)
    elif event == Event.WENT_OFF:
        _note_car(state, log, Happened.WENT_OFF, a, race.space[a])
    elif event == Event.REJOINED:
        _note_car(state, log, Happened.REJOINED, a, UNSET)
    elif event == Event.HEAD_START:
        _note_car(state, log, Happened.HEAD_START, a, b)
    elif event == Event.NO_ROOM:
        note(log, race, Happened.NO_ROOM, race.me).origin = race.space[race.me]
    elif event == Event.PLAYED:
        if log.card_in_use:
            row = note(log, race, Happened.PLAYED if log.card_did_something else Happened.NO_USE, race.me)
            row.card, row.target, log.card_in_use = race.card, or_unset(a), False
        note(log, race, Told.PLAY_ENDED, race.me)
    elif event == GAME_ENDED:
        note_end(log, race)
    elif event >= RuleEvent.ACTS:
        note_rule_event(log, race, event, a, b, c)
