"""A player: one of a line-up's strategies, with what it needs while a game is played."""

import functools
from typing import Any, Protocol

from sim.common.limits import MAX_PARAMETERS, MAX_PLAYERS
from sim.engine.bar import Bar
from sim.engine.streams import Stream, word_after
from sim.jit.bits import call_strategy, either, lowest_bit, shift_down
from sim.jit.kernels import kernel
from sim.jit.records import DOUBLE, INT, LONG, Array, address_of, buffer, field, record, record_at

MAX_DECISIONS = 12
MEMORY_CELLS = 16
MAX_PARTS = 6
MOST_LISTED = 62  # options that a shortlist has bits for


class Params(Protocol):
    """What a strategy has to itself. Its parameters are further attributes."""

    chance: float  # from 0 to 1, new at each decision
    luck: int  # the same number as 64 bits
    memory: Array
    table: Array  # what its `prepare` made of the rules
    _values: Array  # the cells of the parameters that have no name

    def __getattr__(self, parameter: str) -> float: ...


@functools.cache
def params_record(names: tuple[str, ...]) -> type[Params]:
    """With these names for its parameters. The layout is the same whatever the names."""
    members = {
        **{name: field(DOUBLE) for name in names},
        "_values": field(DOUBLE, MAX_PARAMETERS - len(names)),
        "chance": field(DOUBLE),
        "luck": field(LONG),
        "memory": field(DOUBLE, MEMORY_CELLS, scratch=True),
        "table": buffer(DOUBLE),
    }
    return record(type("Params", (), members))


@record
class ShortlistNotes:
    """A shortlist's working, good for one decision."""

    scores: Array = field(DOUBLE, MOST_LISTED)
    kinds: Array = field(LONG, MOST_LISTED)
    standings: Array = field(DOUBLE, MOST_LISTED)
    by_seat: Array = field(DOUBLE, MAX_PLAYERS)


@record
class Player:
    code: Array = field(LONG, MAX_DECISIONS)  # decision -> address of compiled code
    stream: Stream = field(Stream)
    entrant: int = field(INT)  # which of the line-up's distinct strategies
    opening_card: int = field(INT)  # a kind of card fixed into the opening deal, or NOBODY
    bar: Bar = field(Bar)
    params: Params = field(params_record(()))
    # Its parts are players too: the strategy that it builds on, or the habits that it combines.
    parts_at: int = field(LONG)
    part_count: int = field(INT)
    scorers: Array = field(LONG, MAX_DECISIONS)  # as a part: decision -> address of code that scores one option, or 0
    score: float = field(DOUBLE)  # what that code found
    callback: int = field(LONG)  # for a strategy in plain Python
    answer: int = field(LONG)  # which that gives
    network: int = field(LONG)  # its address, for a learned player
    notes: ShortlistNotes = field(ShortlistNotes)


_PLAYER_BYTES = Player.layout.size  # type: ignore[attr-defined]
_PARAMS_AT = vars(Player)["params"].offset


@kernel
def part_of(player: Player, index: int) -> Player:
    return record_at(Player, player.parts_at + index * _PLAYER_BYTES)


@kernel
def player_with(params: Params) -> Player:
    return record_at(Player, address_of(params) - _PARAMS_AT)


@kernel
def lot_of(stream: Stream, option: int) -> int:
    """Each option draws a lot, and the highest lot settles a tie: fair, and needs no second pass."""
    return shift_down(word_after(stream, option), 1)


@kernel
def luckiest(stream: Stream, options: int) -> int:
    """The one with the highest lot, given a bit for each."""
    best, highest = 0, -1
    while options:
        lot = lot_of(stream, lowest_bit(options))
        best, highest = either(lot > highest, lowest_bit(options), best), max(lot, highest)
        options &= options - 1
    return best


@kernel
def scores_now(params: Params, index: int, view: Any) -> bool:
    """Whether the strategy has such a part, and that part has scores for this decision."""
    player = player_with(params)
    return index < player.part_count and part_of(player, index).scorers[view.decision] != 0


@kernel
def part_score(params: Params, index: int, view: Any, packed_option: int) -> float:
    """It is called by its address, so it is not compiled again, and keeps its own parameters and memory."""
    part = part_of(player_with(params), index)
    part.params.chance, part.params.luck = params.chance, params.luck
    call_strategy(part.scorers[view.decision], address_of(view), address_of(part), packed_option)
    return part.score
