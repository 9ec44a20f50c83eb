"""The entry point through which the verbs of house rules reach a game's own code."""

from collections.abc import Callable
from typing import Any

from sim.engine.referee import ask, tell
from sim.engine.steward_state import QUESTION, Power, RuleEvent
from sim.jit.bits import rarely
from sim.jit.kernels import kernel
from sim.jit.records import variant_at

_ONLY_LOOK = 1 << Power.COUNT_CARDS | 1 << Power.CAN_MOVE | 1 << Power.CARD_GAIN


@kernel
def ask_outside_rule(state: Any, decision: int, count: int) -> int:
    """While a strategy thinks no rule is running, so it has no verbs and gets the blame for its own faults."""
    notes = state.referee.steward.notes
    rule, notes.rule, notes.last_rule = notes.rule, 0, notes.rule
    option = ask(state.referee, state.race, decision, count)
    notes.rule = rule
    return option


def powers_entry(
    state_type: Any, take_seat: Callable[[Any, int], None], use: Callable[[Any, int, int, int, int], int]
) -> Callable[[int, int, int], int]:
    """`take_seat` makes a seat the one that decides, and `use` does all but asking."""
    race_at = state_type.race.offset

    @kernel
    def ask_question(state: Any, seat: int) -> int:
        race, steward, player = state.race, state.referee.steward, state.race.me
        count, steward.notes.offers = steward.notes.offers, 0
        for index in range(count):
            race.options[index], steward.worths[index] = steward.offered[index], steward.offered_worths[index]
        take_seat(state, seat)
        answer = ask_outside_rule(state, QUESTION, count)
        take_seat(state, player)
        tell(state.referee, RuleEvent.ANSWERED, answer, seat, 0)
        return answer

    def use_power(race_address: int, power: int, _: int) -> int:
        state = variant_at(state_type, race_address - race_at)
        notes = state.referee.steward.notes
        if rarely(state.referee.steward.is_dry_run) and not _ONLY_LOOK >> power & 1:
            raise RuntimeError("a dry run ends before it changes the game")
        a, b, c = notes.arguments[0], notes.arguments[1], notes.arguments[2]
        notes.result = ask_question(state, a) if power == Power.ASK else use(state, power, a, b, c)
        return 0

    return use_power
