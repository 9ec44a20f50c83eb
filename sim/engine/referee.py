"""The referee of either game: it asks the players, and tells a watcher what happens."""

from sim.common.limits import MAX_PLAYERS, MAX_STARTS
from sim.engine.outcome import Counters, Outcome, Standings
from sim.engine.players import Player
from sim.engine.streams import STARTS, Stream, open_stream, swap_in
from sim.house_rules.hooks.state import Hooks
from sim.jit.bits import call_strategy, call_watcher, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import BYTE, FLAG, INT, LONG, Array, address_of, buffer, field, record, record_at

NOBODY = -1
FAR = 1 << 30
# Events of both games; each game numbers its own from 0. A copy of the state at TURN_BEGINS can be played on.
CHOSE, ROUND_ENDED, DEALT, GAME_ENDED, TURN_BEGINS = -1, -2, -3, -4, -5


@record
class Referee:
    players: int = field(INT)
    row: int = field(INT)  # the game's place among those being played
    player_in: Array = field(BYTE, MAX_PLAYERS)  # seat -> its place in `by_lineup`
    player_at: Array = field(LONG, MAX_PLAYERS)  # seat -> that player's address
    outcome: Outcome = field(Outcome)
    standings: Standings = field(Standings)
    watcher: int = field(LONG)  # a function to tell of each event, or 0
    log: int = field(LONG)  # the record of a compiled watcher, an EventLog or a StepControl; 0 if it is in Python
    surveying: bool = field(FLAG)  # whether to count for the survey
    counters: Counters = field(Counters)
    traffic: Array = buffer(LONG, scratch=True)
    start_stream: Stream = field(Stream)
    start_order: Array = field(BYTE, MAX_STARTS)
    given_starts: Array = buffer(BYTE)  # by seat, from 1 or 0 for any; empty if none is given
    parts: Array = buffer(Player, scratch=True)  # of all the players
    by_lineup: Array = field(Player, MAX_PLAYERS)
    hooks: Hooks = field(Hooks)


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
def ask(referee: Referee, view: Array, decision: int, count: int) -> int:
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


@subroutine
def _give_starts(referee: Referee, starts: int) -> None:
    """By swapping, which leaves the other seats every other start with equal chance."""
    order = referee.start_order
    for seat in range(referee.players):
        for place in range(starts):
            if order[place] == referee.given_starts[seat] - 1:
                order[seat], order[place] = order[place], order[seat]
    for seat in range(referee.players):
        referee.outcome.start[seat] = order[seat] + 1


@kernel
def deal_starts(referee: Referee, luck: int, starts: int) -> None:
    """Leave each seat's start in `start_order`."""
    open_stream(referee.start_stream, luck, STARTS)
    for start in range(starts):
        referee.start_order[start] = start
    for seat in range(referee.players):
        swap_in(referee.start_stream, referee.start_order, seat, seat, starts)
        referee.outcome.start[seat] = referee.start_order[seat] + 1
    if rarely(len(referee.given_starts) > 0):
        _give_starts(referee, starts)
