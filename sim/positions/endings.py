"""Options whose result is certain: the game ends in this turn, before any luck, hidden card or rival's choice."""

from typing import NamedTuple

from sim.engine.referee import NOBODY, TURN_BEGINS
from sim.engine.results import LOST, WON
from sim.engine.schema import Rules
from sim.positions.files import Situation
from sim.positions.stepper import Snapshot, Stepper

WIN, LOSS = "win", "loss"
_MOST_STEPS = 5000  # for one decision. What lies beyond is not called certain.
_VERBS_THAT_SEE_CARDS = {"cards_in", "move_card"}


class Ending(NamedTuple):
    """A win if the seat goes on with `choices`, or a loss however it goes on."""

    result: str  # WIN or LOSS
    winners: frozenset[int]  # more than one if they share the win, or the seat's later choices pick among them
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
        self._luck_events = stepper.game.position_format.luck_events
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
            hands = enumerate(stepper.views.hands())
            has_hidden_cards = any(hand for seat, hand in hands if seat != situation.viewer)
            # In a game that does not say where its luck comes, it may come anywhere.
            if not self._luck_events or (has_hidden_cards and self._rules_see_cards):
                return [None] * stepper.view.option_count
            start = self._paused(situation.snapshot)
            steps = [self._step(start, option) for option in start.options]
            return [self._ending(option, step) for option, step in enumerate(steps)]

    def _paused(self, snapshot: Snapshot) -> _Paused:
        views, words, offered = self._stepper.views, self._stepper.words, self._stepper.words.options()
        options: list[int | None] = list(range(len(offered)))
        if views.view.decision in words.hand_decisions:
            for index, option in enumerate(offered):
                may_be_cancelled = words.data(option).get("target") is not None
                if may_be_cancelled or (not self._knows_own_hand and index != words.idle_option()):
                    options[index] = None
        return _Paused(snapshot, len(self._events), options, repr((views.of(self._seat), offered)))

    def _step(self, paused: _Paused, option: int | None) -> Ending | _Paused | None:
        if option is None:
            return None
        stepper, view = self._stepper, self._stepper.view
        self._steps_left -= 1
        self._events.clear()
        stepper.go_on(paused.snapshot, option)
        if any(event == TURN_BEGINS or event in self._luck_events for event in self._events[paused.events :]):
            return None
        if stepper.control.is_paused:
            snapshot = paused.snapshot._replace(choices=(*paused.snapshot.choices, option))
            return self._paused(snapshot) if view.me == self._seat else None
        if (ended := stepper.results()) is None:
            return None
        result, winners = ended.results[self._seat], frozenset(ended.seats_that(WON))
        if result == WON:
            return Ending(WIN, winners)
        # A hand that is not known may hold a way out.
        return Ending(LOSS, winners) if result == LOST and self._knows_own_hand else None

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
