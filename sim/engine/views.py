"""What a seat sees, as plain data."""

import ctypes

from sim.engine.words import Data, Words, name_in_words

_OF_THE_DECISION = ("players", "me", "turn", "decision", "option_count", "options")


def as_data(value: object) -> object:
    """A record as a dict and an array as a list, without what is temporary, shared or past an array's count."""
    if isinstance(value, ctypes.Array | list):
        return [as_data(item) for item in value]
    if not hasattr(value, "layout"):
        return value
    data = {}
    for each in value.layout.fields:
        if each.held == "inline" and not each.temporary:
            held = getattr(value, each.name)
            data[each.name] = as_data(held[: getattr(value, each.counted_by)] if each.counted_by else held)
    return data


def data_in_words(data: object) -> str:
    """As in "rolled 3, 0; my die 4"."""
    if isinstance(data, dict):
        return "; ".join(f"{name_in_words(key)} {data_in_words(value)}" for key, value in data.items())
    if isinstance(data, list):
        items = (f"({data_in_words(item)})" if isinstance(item, list | dict) else str(item) for item in data)
        return ", ".join(items) or "none"
    return str(data)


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

    def hands(self) -> list[list[str]]:
        """Every seat's cards, which none of them may see."""
        return []

    def on_board(self) -> list[Data]:
        """Where each seat stands, for drawing."""
        return []

    def symbols(self) -> list[tuple[int, str]]:
        """Those that house rules have put on the board, each with its cell."""
        return []

    def places(self) -> dict[int, Data]:
        """What each number for a place in the event log stands for: its `text`, and its numbers."""
        return {}
