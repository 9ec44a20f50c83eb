"""The features of whatever house rules keep and ask, which are the same in both games."""

import numpy as np

from sim.common.limits import MAX_PLAYERS
from sim.engine.referee import NOBODY
from sim.engine.schema import Rules
from sim.house_rules.hooks.counts import hooks_of, is_marked, kept_at
from sim.house_rules.hooks.state import HAND, IN_PLAY, QUESTION, TABLE, Race
from sim.jit.bits import name_code
from sim.jit.kernels import kernel, subroutine
from sim.learning.mind import UNKNOWN, Mind, between, copies, end_group, one_of, places_on, seat_after, show

_NUMBERS, _LOWEST, _ANSWERS, _COPIES = 16, -3, 66, 3


@kernel
def _describe_kept(race: Race, mind: Mind, place: int) -> None:
    hooks = hooks_of(race)
    for card in range(hooks.kinds * (hooks.kept_places >> place & 1)):
        copies(mind, card, hooks.counts[kept_at(hooks, place, card)], _COPIES)
    end_group(mind, _COPIES * mind.kinds)


@subroutine
def describe_house(race: Race, mind: Mind) -> None:
    """The counters, and the kept cards that the seat may see."""
    hooks = hooks_of(race)
    one_of(mind, hooks.status.round, _NUMBERS)
    for later in range(race.players + 1):
        seat = seat_after(race, later) if later < race.players else TABLE
        for name in range(hooks.counters):
            number = min(max(hooks.counts[hooks.first_count[name] + seat] - _LOWEST, 0), _NUMBERS - 1)
            if mind.name_slot[name] != UNKNOWN:
                show(mind, mind.name_slot[name] * _NUMBERS + number)
        end_group(mind, mind.names * _NUMBERS)
        _describe_kept(race, mind, TABLE if seat == TABLE else IN_PLAY + seat)
        one_of(mind, (race.out_cars >> seat & 1) + 2 * (seat != TABLE and hooks.status.lost_turns[seat] > 0), 4)
    _describe_kept(race, mind, HAND + race.me)


@kernel
def describe_symbols(race: Race, mind: Mind, space: int) -> None:
    hooks = hooks_of(race)
    if mind.names and is_marked(hooks, space):
        for name in range(hooks.counters, hooks.names):
            if mind.name_slot[name] != UNKNOWN and hooks.counts[hooks.first_count[name] + space]:
                show(mind, mind.name_slot[name])
    end_group(mind, mind.names)


def car_questions(rules: Rules) -> np.ndarray:
    """Only a question's words, as in "stalls {car}", tell that its answers are cars."""
    texts = (text for rule in rules.in_force.values() for text in rule.declared.texts)
    return np.array([name_code(text) for text in texts if "{car}" in text or "{cart}" in text], np.int64)


@kernel
def _answer_row(race: Race, mind: Mind, answer: int) -> int:
    """A car is counted from the deciding seat, or the player would learn to pick on a seat by its number.

    Cars have the last rows, so that what a player has learned of a seat's number is not taken for such a count.
    """
    if 0 <= answer < race.players:
        for question in range(len(mind.car_questions)):
            if mind.car_questions[question] == hooks_of(race).status.words:
                return _ANSWERS - MAX_PLAYERS + places_on(race, answer)
    return min(answer + 2, _ANSWERS - 1)


@kernel
def describe_answer(race: Race, mind: Mind, index: int) -> None:
    """Of a rule's question. With NOBODY for `index`, only which rule asks."""
    if mind.rules == 0:
        return
    hooks, is_asked = hooks_of(race), race.decision == QUESTION
    slot = mind.rule_slot[hooks.status.last_rule - 1] if is_asked else UNKNOWN
    if slot != UNKNOWN:
        show(mind, slot * _ANSWERS + (0 if index == NOBODY else _answer_row(race, mind, race.options[index])))
    end_group(mind, mind.rules * _ANSWERS)
    between(mind, hooks.worths[index] if is_asked and index != NOBODY else 0.0, -8, 8, 32)
