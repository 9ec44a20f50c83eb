"""What a seat sees, as plain data."""

from sim.engine.record_data import as_data, data_in_words
from sim.engine.words import Data, Words

_OF_THE_DECISION = ("players", "me", "turn", "decision", "option_count", "options")


class Views:
    """By default they are read from the View record."""

    def __init__(self, words: Words) -> None:
        self.words, self.rules, self.state, self.view = words, words.rules, words.state, words.view

    @property
    def has_secrets(self) -> bool:
        """Whether one seat may know what another does not."""
        return True

    def own_keys(self, seat: int | None, decision: int | None) -> Data:
        """The record holds what the deciding seat sees, and does not say what is public. So no other seat gets it."""
        data = as_data(self.view)
        assert isinstance(data, dict)
        return {key: data[key] if seat == self.view.me else None for key in data if key not in _OF_THE_DECISION}

    def of(self, seat: int | None, is_asked: bool = True) -> Data:
        """With no seat, what all of them see."""
        view = self.view
        # Where there are secrets, another seat's question gives something away, as being asked to cancel does.
        if is_asked and (seat in (None, view.me) or not self.has_secrets):
            asked = {"deciding": view.me, "decision": self.words.decision, **self.own_keys(seat, view.decision)}
        else:
            asked = {"deciding": None, "decision": None, **self.own_keys(seat, None)}
        return {"seat": seat, "turn": view.turn, **asked}

    def lines(self, view: Data) -> list[str]:
        """A view as text."""
        return [data_in_words({key: view[key] for key in view if key not in ("seat", "turn", "deciding", "decision")})]

    def hands(self) -> list[list[str]]:
        """Every seat's cards, which none of them may see."""
        return []

    def cell(self, seat: int) -> int | None:
        """Where a seat stands, in a game with a board."""
        return None

    def on_board(self) -> list[Data]:
        """Each seat's cell, and what else it takes to draw it there."""
        return []

    def symbols(self) -> list[tuple[int, str]]:
        """Those that house rules have put on the board, each with its cell."""
        return []

    def places(self) -> dict[int, Data]:
        """What each number for a place in the event log stands for: its `text`, and its numbers."""
        return {}
