"""The steward's cells: counters, symbols on spaces, and the cards that rules keep."""

from typing import Any

from sim.engine.referee import Referee
from sim.engine.steward_state import PLACES, TABLE, Steward
from sim.engine.streams import RULE_DICE, open_stream
from sim.jit.bits import rarely
from sim.jit.kernels import kernel
from sim.jit.records import address_of, record_at

_REFEREE_BYTES = Referee.layout.size  # type: ignore[attr-defined]
KEPT_PLACES = PLACES - TABLE


@kernel
def referee_of(race: Any) -> Referee:
    """A state has its referee just before its race."""
    return record_at(Referee, address_of(race) - _REFEREE_BYTES)


@kernel
def steward_of(race: Any) -> Steward:
    return referee_of(race).steward


@kernel
def kept_at(steward: Steward, place: int, card: int) -> int:
    """The cell that counts a kind of card in a place which the game itself does not have."""
    return (place - TABLE) * steward.kinds + card


@kernel
def is_marked(steward: Steward, space: int) -> bool:
    return space < steward.spaces_marked and steward.cells[steward.first_marked + space] != 0


@kernel
def has_symbols(steward: Steward) -> bool:
    """Anywhere on the board."""
    return steward.cells[steward.first_marked - 1] != 0


@kernel
def set_cell(steward: Steward, name: int, where: int, value: int) -> None:
    cell = steward.first_cell[name] + where
    if name >= steward.counters:
        more = int(value != 0) - int(steward.cells[cell] != 0)
        steward.cells[steward.first_marked + where] += more
        steward.cells[steward.first_marked - 1] += more
    steward.cells[cell] = value


@kernel
def space_worth(steward: Steward, space: int) -> float:
    worth = 0.0
    if is_marked(steward, space):
        for name in range(steward.counters, steward.names):
            worth += steward.symbol_worth[name] * (steward.cells[steward.first_cell[name] + space] != 0)
    return worth


@kernel
def open_dice(steward: Steward, luck: int) -> None:
    """By name, so that a rule has the same luck whichever others are in force."""
    for rule in range(steward.rule_count):
        open_stream(steward.notes.dice[rule], luck ^ steward.rule_codes[rule], RULE_DICE)


@kernel
def worth_of(race: Any, option: int) -> float:
    """What house rules have said that the option with this index is worth."""
    return steward_of(race).worths[option] if rarely(race.has_worths) else 0.0
