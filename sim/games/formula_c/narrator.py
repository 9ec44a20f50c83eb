"""The events of Formula C Minus in words: one line for a turn's cards and roll, and one for each DV."""

from sim.common.words import counted, listed
from sim.engine.narrator import ATTACK, CARD, LAP, Mark
from sim.engine.referee import CHOSE, NOBODY
from sim.games.formula_c.events import note_event
from sim.games.formula_c.moves import crossing_by_steer
from sim.games.formula_c.state import Decision, Event
from sim.games.formula_c.views import FormulaCViews
from sim.games.formula_c.words import FormulaCWords
from sim.games.racing.events import EventRow, Happened, Told
from sim.games.racing.narrator import RaceNarrator, Wordings
from sim.house_rules.hooks.state import RuleEvent

_STEERS = (Happened.STEERED, Told.KEPT_STRAIGHT)
# What a lap brings with it. The last lap is told as its turn ends.
_OF_A_LAP = Event.LAP, Event.DREW, Event.PLACED, Event.DISCARDED, Event.TURN_ENDED, RuleEvent.VISITED


class FormulaCNarrator(RaceNarrator):
    note_event = note_event
    views: FormulaCViews
    words: FormulaCWords
    _pose_told: int | None = None  # where the moving cart was last said to be
    _lap_clause: int | None = None  # of a lap that was completed in the course of a drive
    _slid_over_line = False  # whether the step that has just ended completed a lap with its steer

    def opening(self, seat: int) -> str:
        cart, hand = self.view.carts[seat], self.views.state.hands[seat]
        in_play, held = (listed(self.views.names(cards)) or "nothing" for cards in (cart.powerups, hand))
        held = counted(hand.size, "card") if self.hides(seat) else held
        return f"starts at {self.words.place(cart.pose)} with {in_play} in play and {held} in hand"

    def _drew(self, row: EventRow) -> str:
        return f"draws {'a card' if self.hides(row.seat) else self.words.cards[row.card]}"

    def _drove(self, row: EventRow) -> str:
        lost, to_wall, _ = row.numbers
        loss = f", losing {lost} to {'the wall' if to_wall else 'a cart in the way'}" if lost else ""
        return f"drives {counted(row.squares, 'square')} to {self.words.place(row.destination)}{loss}"

    def _shifted(self, row: EventRow) -> str:
        return f"cart {row.target + 1} {self.words.steer(row.origin, row.destination, 'goes') or 'stays as it is'}"

    def _last_lap(self, row: EventRow) -> str:
        race = self.view
        return (
            "completes the last lap" if race.winner == race.me and race.carts[race.me].laps >= race.rules.laps else ""
        )

    def wordings(self) -> Wordings:
        words = self.words
        return super().wordings() | {
            Happened.HEAD_START: lambda row: f"takes a head start of {counted(row.squares, 'square')}",
            Happened.EXTRA_TURN: lambda row: "takes an extra turn",
            Happened.LOST_TURN: lambda row: "loses a turn",
            Happened.DISCARDED: lambda row: f"discards {words.cards[row.card]}",
            Happened.DREW: self._drew,
            Told.DREW_IN_SET_UP: self._drew,
            Happened.PLACED: lambda row: f"places {words.card_play(row.card, NOBODY, row.other_card)}",
            Happened.PLAYED: lambda row: f"plays {words.card_play(row.card, row.target, row.other_card)}",
            Happened.CANCELLED: lambda row: f"seat {row.seat + 1} cancels it with {words.cards[row.card]}",
            Happened.PIT_STOP: lambda row: "makes a pit stop",
            Happened.ROLLED: lambda row: f"rolls {row.roll}",
            Told.MOVE_BEGAN: lambda row: f"has {counted(row.numbers[0], 'DV')} of {counted(row.numbers[1], 'square')}",
            Happened.MOVED: self._drove,
            Happened.STEERED: lambda row: words.steer(row.origin, row.destination),
            Told.KEPT_STRAIGHT: lambda row: "" if self.said else "keeps straight on",
            Told.SHIFTED: self._shifted,
            Happened.LAP: lambda row: f"completes lap {self.view.carts[row.seat].laps}",
            Told.ATTACKED: lambda row: f"attacks cart {row.target + 1}",
            Happened.ATTACK_HIT: lambda row: "hits, {} against {}".format(*row.numbers),
            Happened.ATTACK_MISSED: lambda row: "misses, {} against {}".format(*row.numbers),
            Told.TURN_ENDED: self._last_lap,
        }

    def marks_of(self, row: EventRow) -> list[Mark]:
        kind = row.wording
        if kind in (Happened.PLACED, Happened.CANCELLED):
            return [Mark(CARD, self.words.cards[row.card])]
        if kind == Happened.PLAYED:
            return [Mark(CARD, self.words.cards[row.card], max(row.target + 1, 0))]
        if kind in (Happened.ATTACK_HIT, Happened.ATTACK_MISSED):
            outcome = "a hit" if kind == Happened.ATTACK_HIT else "a miss"
            return [Mark(ATTACK, f"Attack on cart {row.target + 1}: {outcome}", row.target + 1)]
        if kind == Happened.LAP or (kind == Told.TURN_ENDED and self._last_lap(row)):
            return [Mark(LAP, f"Lap {self.view.carts[row.seat].laps} done")]
        return []

    def _belongs_to_lap(self, event: int) -> bool:
        """A person at the keyboard has read a step by the time of a choice, so for them it takes no more."""
        if event == CHOSE:
            return self._viewer is None and self.view.decision in (Decision.PLACE, Decision.TRIM)
        return event in _OF_A_LAP

    def hear(self, event: int, a: int, b: int, c: int) -> None:
        """A steer ends its step, and only then does the engine count the lap that the steer completed."""
        joins = self._slid_over_line = self._slid_over_line and self._belongs_to_lap(event)
        if joins:
            self.reopen_step()
        super().hear(event, a, b, c)
        if joins:
            self.end_step()
            self._slid_over_line = event != Event.TURN_ENDED

    def tell(self, row: EventRow) -> None:
        super().tell(row)
        kind, pose = row.wording, self.view.carts[self.view.me].pose
        if kind == Told.TURN_BEGAN:
            self.shown = ""
        elif kind == Told.MOVE_BEGAN:
            dvs, squares, roll = row.numbers
            self.shown = f"roll {roll}: {counted(dvs, 'DV')} of {squares}"
            self.end_step()
        elif kind in _STEERS and (step := self.end_step()):
            step.cars[row.seat]["steps_left"] = row.steps_left
            cart = self.view.carts[row.seat]
            self._slid_over_line = cart.crossings + crossing_by_steer(self.view.track, row.origin, pose) > cart.laps
        elif kind == Happened.LAP:
            self._lap_clause = None if pose == self._pose_told else len(self.said) - 1
        elif kind == Happened.MOVED and self._lap_clause is not None:
            # The engine tells of the lap at the line, and of the drive at its end.
            self.said.insert(self._lap_clause, self.said.pop())
            self._lap_clause = None
        elif kind == Told.TURN_ENDED:
            self.end_turn()
        if kind in (Told.MOVE_BEGAN, Happened.MOVED, Told.SHIFTED, *_STEERS):
            self._pose_told = pose
