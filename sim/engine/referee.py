"""The referee of a game: it asks the players, and tells a watcher what happens."""

from typing import Any, Protocol

from sim.common.limits import MAX_PLAYERS
from sim.engine.bar import Bar
from sim.engine.outcome import Outcome
from sim.engine.players import Player
from sim.jit.bits import call_strategy, call_watcher, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import BYTE, FLAG, INT, LONG, Array, address_of, buffer, field, record, record_at

NOBODY = -1
FAR = 1 << 30
MAX_COUNTERS = 6
# Events of every game, which numbers its own from 0. A copy of the state at TURN_BEGINS can be played on.
CHOSE, ROUND_ENDED, DEALT, GAME_ENDED, TURN_BEGINS = -1, -2, -3, -4, -5


@record
class Counters:
    seen: Array = field(INT, MAX_COUNTERS, MAX_PLAYERS)
    chances: Array = field(INT, MAX_COUNTERS, MAX_PLAYERS)


@record
class Referee:
    """Of all this, only the outcome belongs to a position."""

    players: int = field(INT, temporary=True, constant=True)
    row: int = field(INT, temporary=True)  # the game's place among those being played
    player_in: Array = field(BYTE, MAX_PLAYERS, temporary=True)  # seat -> its place in `by_lineup`
    player_at: Array = field(LONG, MAX_PLAYERS, temporary=True)  # seat -> that player's address
    bar: Bar = field(Bar, temporary=True)
    outcome: Outcome = field(Outcome)
    watcher: int = field(LONG, temporary=True, constant=True)  # a function to tell of each event, or 0
    log: int = field(LONG, temporary=True)  # the record of a compiled watcher; 0 if it is in Python
    surveying: bool = field(FLAG, temporary=True, constant=True)  # whether to count for the survey
    counters: Counters = field(Counters, temporary=True)
    traffic: Array = buffer(LONG, scratch=True)  # the visits to each cell of a board
    parts: Array = buffer(Player, scratch=True)  # of all the players
    by_lineup: Array = field(Player, MAX_PLAYERS, temporary=True)


class View(Protocol):
    """A record of all that the deciding seat may see. A game adds its own fields. Seats count from 0."""

    players: int
    me: int
    turn: int
    decision: int
    option_count: int
    options: Array


class State(Protocol):
    """A record of all of one game in progress. What is hidden lies outside the view."""

    referee: Referee
    seen: Any  # its View. Numba refuses a field that is called `view`.


_REFEREE_BYTES = Referee.layout.size  # type: ignore[attr-defined]


@kernel
def referee_of(view: View) -> Referee:
    return record_at(Referee, address_of(view) - _REFEREE_BYTES)


@subroutine
def _tell(referee: Referee, event: int, a: int, b: int, c: int) -> None:
    if referee.log:
        told = event << 48 | (a & 0xFFFF) << 32 | (b & 0xFFFF) << 16 | c & 0xFFFF
        call_strategy(referee.watcher, address_of(referee), referee.log, told)
    else:
        call_watcher(referee.watcher, event, a, b, c)


@kernel
def untold(told: int) -> tuple[int, int, int, int]:
    """The event and its numbers, which a compiled watcher gets in one word."""
    return told >> 48, told << 16 >> 48, told << 32 >> 48, told << 48 >> 48


@kernel
def tell(referee: Referee, event: int, a: int, b: int, c: int) -> None:
    if rarely(referee.watcher != 0):
        _tell(referee, event, a, b, c)


@kernel
def ask(referee: Referee, view: View, decision: int, count: int) -> int:
    """The option that the seat `view.me` takes among the first `count` of `view.options`."""
    if count == 1:
        return view.options[0]
    view.decision = decision
    referee.outcome.decisions += 1
    player = record_at(Player, referee.player_at[view.me])
    index = call_strategy(player.code[decision], address_of(view), address_of(player), count)
    tell(referee, CHOSE, index, 0, 0)
    return view.options[index]


@kernel
def count_chance(referee: Referee, counter: int, seat: int, seen: bool) -> None:
    referee.counters.chances[counter][seat] += 1
    referee.counters.seen[counter][seat] += seen


@kernel
def end_game(referee: Referee, turns: int) -> None:
    """Once the outcome has its results, or is to stay unfinished."""
    referee.outcome.turns = turns
    tell(referee, GAME_ENDED, 0, 0, 0)
