"""The events of Fast 111's in words: one line a play."""

from sim.engine.narrator import ATTACK, CARD, Mark
from sim.games.fast111.events import note_event
from sim.games.fast111.state import Effect, lane_of
from sim.games.fast111.words import Fast111Words
from sim.games.racing.events import EventRow, Happened, Told
from sim.games.racing.narrator import RaceNarrator, Wordings


class Fast111Narrator(RaceNarrator):
    note_event = note_event
    words: Fast111Words

    def opening(self, seat: int) -> str:
        return f"starts car {seat + 1} at {self.words.space_in_words(self.view.space[seat])}"

    def _moved(self, row: EventRow) -> str:
        if self.words.is_rule_acting:
            return f"car {row.target + 1} goes to {self.words.space_in_words(row.destination)}"
        return self.words.moves(row.target, row.destination)

    def _unless_used(self, row: EventRow) -> str:
        return "it cannot be used" if self.said[-1:] in ([f"draws {self.shown}"], [f"uses {self.shown}"]) else ""

    def wordings(self) -> Wordings:
        words, spaces = self.words, self.view.space
        return super().wordings() | {
            Happened.HEAD_START: lambda row: f"takes a head start to {words.space_in_words(row.destination)}",
            Happened.DREW: lambda row: f"draws {words.cards[row.card]}",
            Told.TOOK_CARD: lambda row: f"uses {words.cards[row.card]}",
            Happened.MOVED: self._moved,
            Happened.SKIDDED: lambda row: f"{words.car(row.target)} skids to lane {lane_of(spaces[row.target]) + 1}",
            Happened.WENT_OFF: lambda row: f"{words.car(row.target)} goes off the track",
            Happened.REJOINED: lambda row: words.rejoins(row.target, row.destination),
            Happened.NO_ROOM: lambda row: "finds no room to get back on the track",
            Told.PLAY_ENDED: self._unless_used,
        }

    def marks_of(self, row: EventRow) -> list[Mark]:
        """An attack is a setback for a car that is neither the player's own nor a partner's."""
        if row.wording in (Happened.DREW, Told.TOOK_CARD):
            return [Mark(CARD, self.words.cards[row.card])]
        is_backed = row.wording == Happened.MOVED and self.view.effect == Effect.BACK
        is_setback = is_backed or row.wording in (Happened.SKIDDED, Happened.WENT_OFF)
        is_by_card = self.shown and not self.words.is_rule_acting
        if is_setback and is_by_card and not self.view.teams[row.seat] >> row.target & 1:
            return [Mark(ATTACK, f"Attack on car {row.target + 1}", row.target + 1)]
        return []

    def tell(self, row: EventRow) -> None:
        super().tell(row)
        if row.wording in (Happened.DREW, Told.TOOK_CARD):
            self.shown = self.words.cards[row.card]
        elif row.wording == Told.PLAY_ENDED:
            self.end_step()
            self.shown = ""
