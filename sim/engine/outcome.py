"""What is noted about a game as it goes, and which of that is a column of its row."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.common.limits import MAX_PLAYERS
from sim.jit.records import INT, Array, address_of, field, record

MARKS = (25, 50, 75)  # per cent of the route
MAX_COUNTERS = 6
# The rows of old and new runs must join, so these never change. A new statistic is kept beside the rows.
ROW_FIELDS = (
    *("strategy", "start", "winner", "turns", "decisions"),
    *("steps_left", "lead_changes", "leader", "last", "worst_deficit"),
)
_BY_MARK = ("leader", "last")  # Other arrays are by seat.


@record
class Outcome:
    """A game's row. Seats and starts count from 1 here, and 0 is nobody."""

    strategy: Array = field(INT, MAX_PLAYERS)
    start: Array = field(INT, MAX_PLAYERS)
    winner: int = field(INT)
    turns: int = field(INT)
    decisions: int = field(INT)
    steps_left: Array = field(INT, MAX_PLAYERS)
    lead_changes: int = field(INT)
    leader: Array = field(INT, len(MARKS))
    last: Array = field(INT, len(MARKS))
    worst_deficit: int = field(INT)


@record
class Standings:
    route: int = field(INT)
    nearest: int = field(INT)  # the fewest steps left that any car has had
    marks_passed: int = field(INT)
    next_mark: int = field(INT)  # in steps left
    leader: int = field(INT)  # from 1; 0 until someone has led
    deficit: Array = field(INT, MAX_PLAYERS)


@record
class Counters:
    seen: Array = field(INT, MAX_COUNTERS, MAX_PLAYERS)
    chances: Array = field(INT, MAX_COUNTERS, MAX_PLAYERS)


def columns_in(section: Any, names: Sequence[str], players: int) -> Iterator[tuple[str, int]]:
    """The name and address of each column that some fields of a record hold."""
    fields = {each.name: each for each in section.layout.fields}
    for name in names:
        address = address_of(section) + fields[name].offset
        if not fields[name].shape:
            yield name, address
            continue
        suffixes = MARKS if name in _BY_MARK else range(1, players + 1)
        yield from ((f"{name}_{suffix}", address + 4 * index) for index, suffix in enumerate(suffixes))
