"""The entry point through which the verbs of house rules reach a game's own code."""

from collections.abc import Callable
from typing import Any

from sim.engine.referee import ask, tell
from sim.house_rules.hooks.state import PILE, QUESTION, HookedState, RuleEvent, S, Verb
from sim.jit.bits import rarely
from sim.jit.kernels import kernel
from sim.jit.records import variant_at

_ONLY_LOOK = 1 << Verb.COUNT_CARDS | 1 << Verb.CAN_MOVE | 1 << Verb.CARD_GAIN


@kernel
def ask_outside_rule(state: HookedState, decision: int, count: int) -> int:
    """While a strategy thinks no rule is running, so it has no verbs and gets the blame for its own faults."""
    status = state.hooks.status
    rule, status.rule, status.last_rule = status.rule, 0, status.rule
    option = ask(state.referee, state.seen, decision, count)
    status.rule = rule
    return option


@kernel
def copies_in_pile(state: HookedState, card: int) -> int:
    copies = 0
    for index in range(state.seen.cards_left):
        copies += state.pile[index] == card
    return copies


def handler_entry(
    state_type: Any, take_seat: Callable[[S, int], None], use: Callable[[S, int, int, int, int], int]
) -> Callable[[int, int, int], int]:
    """`take_seat` makes a seat the one that decides, and `use` does what differs from game to game."""
    race_at = state_type.seen.offset

    @kernel
    def ask_question(state: S, seat: int) -> int:
        race, hooks, player = state.seen, state.hooks, state.seen.me
        count, hooks.status.offers = hooks.status.offers, 0
        for index in range(count):
            race.options[index], hooks.worths[index] = hooks.offered[index], hooks.offered_worths[index]
        take_seat(state, seat)
        answer = ask_outside_rule(state, QUESTION, count)
        take_seat(state, player)
        tell(state.referee, RuleEvent.ANSWERED, answer, seat, hooks.status.is_secret)
        return answer

    def call_verb(race_address: int, verb: int, _: int) -> int:
        state = variant_at(state_type, race_address - race_at)
        status = state.hooks.status
        if rarely(state.hooks.is_dry_run) and not _ONLY_LOOK >> verb & 1:
            raise RuntimeError("a dry run ends before it changes the game")
        a, b, c = status.arguments[0], status.arguments[1], status.arguments[2]
        if verb == Verb.ASK:
            status.result = ask_question(state, a)
        elif verb == Verb.COUNT_CARDS and a == PILE:
            status.result = copies_in_pile(state, b)
        else:
            status.result = use(state, verb, a, b, c)
        return 0

    return call_verb
