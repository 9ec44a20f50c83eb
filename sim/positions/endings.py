"""Options whose result is certain: the game ends in this turn, before any luck, hidden card or rival's choice."""

from typing import NamedTuple

from sim.engine.referee import NOBODY, TURN_BEGINS
from sim.engine.schema import Rules
from sim.games.registry import narrator_of, pieces_of
from sim.matches.views import view_of
from sim.positions.files import Situation
from sim.positions.stepper import Snapshot, Stepper

WIN, LOSS = "win", "loss"
_MOST_STEPS = 5000  # for one decision. What lies beyond is not called certain.
_VERBS_THAT_SEE_CARDS = {"cards_in", "move_card"}


class Ending(NamedTuple):
    """A win if the seat goes on with `choices`, or a loss however it goes on."""

    result: str  # WIN or LOSS
    winners: frozenset[int]  # more than one if the seat's later choices pick among its rivals
    choices: tuple[int, ...] = ()  # of a win, from the option itself on


def result_of(ending: Ending | None) -> str | None:
    return ending.result if ending else None


class _Paused(NamedTuple):
    """At a further decision of the same seat."""

    snapshot: Snapshot
    events: int  # since its turn began
    options: list[int | None]  # None for one whose effect rests on a hidden card
    key: str  # the same however the seat came there


class Endings:
    """Searches a seat's own choices for the rest of its turn. For one thread at a time."""

    def __init__(self, rules: Rules) -> None:
        self._stepper = stepper = Stepper(rules)
        self._narrator, self._pieces = narrator_of(rules, stepper.state), pieces_of(rules, stepper.state)
        self._stops = {TURN_BEGINS, *self._pieces.luck_events}
        self._rules_see_cards = any(rule.declared.calls & _VERBS_THAT_SEE_CARDS for rule in rules.in_force.values())
        self._events: list[int] = []
        self._uncertain: set[str] = set()
        self._seat, self._steps_left, self._knows_own_hand = NOBODY, 0, True

    def of(self, situation: Situation) -> list[Ending | None]:
        """By option, with None where nothing is certain. A decision must be pending."""
        stepper = self._stepper
        with stepper.watched_by(lambda event, *_: self._events.append(event)):
            self._events.clear()
            stepper.go_on(situation.snapshot)
            self._seat, self._steps_left = stepper.view.me, _MOST_STEPS
            self._knows_own_hand = self._seat not in situation.unknown_hands
            hands = enumerate(self._pieces.hands() or ())
            has_hidden_cards = any(hand for seat, hand in hands if seat != situation.viewer)
            if has_hidden_cards and self._rules_see_cards:
                return [None] * stepper.view.option_count
            start = self._paused(situation.snapshot)
            steps = [self._step(start, option) for option in start.options]
            return [self._ending(option, step) for option, step in enumerate(steps)]

    def _paused(self, snapshot: Snapshot) -> _Paused:
        view, pieces, offered = self._stepper.view, self._pieces, self._narrator.options()
        options: list[int | None] = list(range(len(offered)))
        if view.decision in pieces.hand_decisions:
            for index, option in enumerate(offered):
                may_be_cancelled = pieces.option_data(option).get("target") is not None
                if may_be_cancelled or (not self._knows_own_hand and index != pieces.idle_option(offered)):
                    options[index] = None
        return _Paused(
            snapshot, len(self._events), options, repr((view_of(self._narrator, pieces, self._seat), offered))
        )

    def _step(self, paused: _Paused, option: int | None) -> Ending | _Paused | None:
        if option is None:
            return None
        stepper, view = self._stepper, self._stepper.view
        self._steps_left -= 1
        self._events.clear()
        stepper.go_on(paused.snapshot, option)
        if not self._stops.isdisjoint(self._events[paused.events :]):
            return None
        if stepper.control.is_paused:
            snapshot = paused.snapshot._replace(choices=(*paused.snapshot.choices, option))
            return self._paused(snapshot) if view.me == self._seat else None
        if view.winner == self._seat:
            return Ending(WIN, frozenset({self._seat}))
        # A hand that is not known may hold a way out.
        return Ending(LOSS, frozenset({view.winner})) if view.winner != NOBODY and self._knows_own_hand else None

    def _ending(self, option: int, step: Ending | _Paused | None) -> Ending | None:
        ending = self._best_from(step) if isinstance(step, _Paused) else step
        return ending._replace(choices=(option, *ending.choices)) if ending and ending.result == WIN else ending

    def _best_from(self, paused: _Paused) -> Ending | None:
        if paused.key in self._uncertain or self._steps_left <= 0:
            return None
        steps = [self._step(paused, option) for option in paused.options]
        losses = []
        for option in sorted(range(len(steps)), key=lambda option: not isinstance(steps[option], Ending)):
            if ending := self._ending(option, steps[option]):
                if ending.result == WIN:
                    return ending
                losses.append(ending.winners)
        if len(losses) == len(steps):
            return Ending(LOSS, frozenset().union(*losses))
        if self._steps_left > 0:
            self._uncertain.add(paused.key)
        return None
