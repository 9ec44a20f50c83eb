"""The features of whatever house rules keep and ask, which are the same in every game."""

import numpy as np

from sim.common.limits import MAX_PLAYERS
from sim.engine.referee import NOBODY
from sim.engine.schema import Rules
from sim.house_rules.hooks.counts import hooks_of, is_marked, kept_at
from sim.house_rules.hooks.state import HAND, IN_PLAY, QUESTION, TABLE, Hooks, Race
from sim.jit.bits import name_code
from sim.jit.kernels import kernel, subroutine
from sim.learning.network import UNKNOWN, Network, activate, between, copies, end_group, one_hot, places_on, seat_after

_NUMBERS, _LOWEST, _ANSWERS, _COPIES = 16, -3, 66, 3


@kernel
def _describe_kept(hooks: Hooks, net: Network, place: int) -> None:
    for card in range(hooks.kinds * (hooks.kept_places >> place & 1)):
        copies(net, card, hooks.counts[kept_at(hooks, place, card)], _COPIES)
    end_group(net, _COPIES * net.kinds)


@subroutine
def describe_house_rules(view: Race, net: Network) -> None:
    """The counters, and the kept cards that the seat may see."""
    hooks = hooks_of(view)
    one_hot(net, hooks.status.round, _NUMBERS)
    for later in range(view.players + 1):
        seat = seat_after(view, later) if later < view.players else TABLE
        for name in range(hooks.counters):
            number = min(max(hooks.counts[hooks.first_count[name] + seat] - _LOWEST, 0), _NUMBERS - 1)
            if net.name_slot[name] != UNKNOWN:
                activate(net, net.name_slot[name] * _NUMBERS + number)
        end_group(net, net.names * _NUMBERS)
        _describe_kept(hooks, net, TABLE if seat == TABLE else IN_PLAY + seat)
        one_hot(net, (view.out_cars >> seat & 1) + 2 * (seat != TABLE and hooks.status.lost_turns[seat] > 0), 4)
    _describe_kept(hooks, net, HAND + view.me)


@kernel
def describe_symbols(view: Race, net: Network, space: int) -> None:
    hooks = hooks_of(view)
    if net.names and is_marked(hooks, space):
        for name in range(hooks.counters, hooks.names):
            if net.name_slot[name] != UNKNOWN and hooks.counts[hooks.first_count[name] + space]:
                activate(net, net.name_slot[name])
    end_group(net, net.names)


def seat_questions(rules: Rules) -> np.ndarray:
    """Only a question's words, as in "stalls {car}", tell that its answers are seats."""
    texts = (text for rule in rules.in_force.values() for text in rule.declared.texts)
    return np.array([name_code(text) for text in texts if "{car}" in text or "{cart}" in text], np.int64)


@kernel
def _answer_row(view: Race, net: Network, answer: int) -> int:
    """A seat is counted from the deciding one, or the player would learn to pick on it by its number.

    Seats have the last rows, so that what a player has learned of a seat's number is not taken for such a count.
    """
    if 0 <= answer < view.players:
        for question in range(len(net.seat_questions)):
            if net.seat_questions[question] == hooks_of(view).status.words:
                return _ANSWERS - MAX_PLAYERS + places_on(view, answer)
    return min(answer + 2, _ANSWERS - 1)


@kernel
def describe_answer(view: Race, net: Network, index: int) -> None:
    """Of a rule's question. With NOBODY for `index`, only which rule asks."""
    if net.rules == 0:
        return
    hooks, is_asked = hooks_of(view), view.decision == QUESTION
    slot = net.rule_slot[hooks.status.last_rule - 1] if is_asked else UNKNOWN
    if slot != UNKNOWN:
        activate(net, slot * _ANSWERS + (0 if index == NOBODY else _answer_row(view, net, view.options[index])))
    end_group(net, net.rules * _ANSWERS)
    between(net, hooks.worths[index] if is_asked and index != NOBODY else 0.0, -8, 8, 32)
