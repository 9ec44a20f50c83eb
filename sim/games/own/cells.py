"""The state that every designer's game has. Its own fields are laid out in the last cells."""

import ctypes
from enum import IntEnum
from typing import Any, Self

from sim.common.limits import MAX_PLAYERS
from sim.engine.bar import Bar
from sim.engine.referee import Referee
from sim.engine.streams import Stream
from sim.jit.records import FLAG, INT, LONG, Array, buffer, field, record
from sim.jit.translating.stored_values import STORED_CELLS
from sim.jit.translating.workspace import Cells, Signal, Slip, Workspace, address, call

MOST_OPTIONS = 4096  # of one decision
MOST_CELLS = 100_000  # A number takes one, and so does each place in a pile.
MOST_MOVES = 10_000  # in one turn
MOST_ANSWERS = 1000  # in one move
MOST_NUMBER = 10**9
SETTING_UP, NEW_TURN, MOVING, OVER = range(4)
EVERYONE = (1 << MAX_PLAYERS) - 1


class Event(IntEnum):
    """With the numbers that `View.event` then has."""

    MOVED = 0  # the cell of the option, and the seat
    ANSWERED = 1  # the same
    ROLLED = 2  # the number, and the die's sides
    CARD = 3  # its kind, the piles from and to (0 for none), and a bit for each seat that knows it
    SHUFFLED = 4  # the pile
    SAID = 5
    SHOWN = 6  # as CARD, but with the seat that it is shown to, or -1, in place of the second pile
    REVEALING = 7  # after the moves that all have made together
    # Only the event log makes these.
    OFFERED = 8  # a choice between different moves: a bit for each, and the number of the one that was taken
    ROUND_BEGAN = 9  # each seat's lead in the score


class GameOver(Signal):
    status = 2


@record
class View:
    """Unlike a racing game's view it holds everything, so no user's code is given it."""

    workspace: Workspace = field(Workspace, temporary=True)
    # Addresses.
    play_at: int = field(LONG, temporary=True)
    lead_at: int = field(LONG, temporary=True)
    tell_at: int = field(LONG, temporary=True)
    luck_at: int = field(LONG, temporary=True)  # code that stands in for luck, or 0
    cards_at: int = field(LONG, temporary=True)  # a row for each kind
    lists_at: int = field(LONG, temporary=True)
    before_at: int = field(LONG, temporary=True)  # where to copy the position as each move begins, or 0
    # From the rules.
    players: int = field(LONG, temporary=True)
    max_turns: int = field(LONG, temporary=True)
    kinds: int = field(LONG, temporary=True)
    room: int = field(LONG, temporary=True)  # of each pile
    first_pile: int = field(LONG, temporary=True)
    end: int = field(LONG, temporary=True)  # of the cells in use
    sides_at: int = field(LONG, temporary=True)
    side_count: int = field(LONG, temporary=True)  # with those that no seat gets
    teams: Array = field(LONG, MAX_PLAYERS, temporary=True)  # by seat, a bit for each seat of its team
    plays_for_score: int = field(LONG, temporary=True)
    score_sign: int = field(LONG, temporary=True)  # -1 if the lowest wins
    is_checking: int = field(LONG, temporary=True)  # whether to try what must always be so
    has_fault: int = field(LONG, temporary=True)
    # Of one move.
    decision: int = field(LONG, temporary=True)
    option_count: int = field(LONG, temporary=True)
    event: Array = field(LONG, 4, temporary=True)
    is_listing_moves: int = field(LONG, temporary=True)  # whether the options are moves, and nothing has happened yet
    is_together: int = field(LONG, temporary=True)  # whether all are choosing at once
    is_forced: int = field(LONG, temporary=True)  # whether to make the move that the first row holds, unasked
    trail: int = field(LONG, temporary=True)  # a hash of its luck and answers so far
    rolled: int = field(LONG, temporary=True)  # the sum of its dice so far
    chosen: int = field(LONG, temporary=True)  # a bit for each seat that has chosen, where all choose at once
    answer_count: int = field(LONG, temporary=True)
    answers: Array = field(LONG, MOST_ANSWERS, temporary=True)  # as in StepControl, but a redeal has its seat too
    options: Array = field(INT, MOST_OPTIONS, temporary=True)  # each its own index
    together: Array = field(LONG, MAX_PLAYERS * STORED_CELLS, temporary=True)
    rows: Array = field(LONG, MOST_OPTIONS * STORED_CELLS, temporary=True)  # the options, as stored values
    points: Array = field(LONG, MAX_PLAYERS, temporary=True)  # that place the seats at the end
    scores: Array = field(LONG, MAX_PLAYERS, temporary=True)
    # The position.
    me: int = field(LONG)
    turn: int = field(LONG)
    seat: int = field(LONG)  # whose move it is
    active: int = field(LONG)  # whose turn it is
    stage: int = field(LONG)
    direction: int = field(LONG)
    moves: int = field(LONG)  # in this turn
    dice: int = field(LONG)
    shuffles: int = field(LONG)
    groups: int = field(LONG)  # see piles.py
    winners: int = field(LONG)
    drawn: int = field(LONG)
    out: int = field(LONG)
    skips: Array = field(LONG, MAX_PLAYERS)
    went_out: Array = field(LONG, MAX_PLAYERS)  # from 1, in order
    bar: Bar = field(Bar)  # A try must be offered the same options as the game.
    own: Array = field(LONG, MOST_CELLS, temporary=True)  # A snapshot takes only those in use.


@record
class State:
    blank: Array = buffer(LONG)  # the position before the set-up
    hidden: Array = buffer(LONG)  # for each hidden value: its cell, who sees it, its lowest and its highest
    unseen: Array = buffer(LONG, scratch=True)  # for a redeal's work
    shown: Array = buffer(LONG)  # the cells of the values, without the counts
    parts: Array = buffer(LONG)  # of the options; see keys.py
    reads_turn: bool = field(FLAG, temporary=True)
    has_start_turn: bool = field(FLAG, temporary=True)
    option_totals: Array = buffer(LONG, scratch=True)  # for a player's work
    redealing: Stream = field(Stream, temporary=True)
    lookahead_at: int = field(LONG, temporary=True)  # for players that try moves out
    referee: Referee = field(Referee)
    seen: View = field(View)


def _cells(names: str) -> list[int]:
    return [getattr(View, name).offset // 8 for name in names.split()]


TELL_AT, CARDS_AT, LISTS_AT, BEFORE_AT = _cells("tell_at cards_at lists_at before_at")
PLAYERS, MAX_TURNS, KINDS, ROOM, FIRST_PILE, END = _cells("players max_turns kinds room first_pile end")
SIDES_AT, SIDE_COUNT, TEAMS, IS_CHECKING = _cells("sides_at side_count teams is_checking")
EVENT, CHOSEN, ANSWER_COUNT, ANSWERS, TOGETHER = _cells("event chosen answer_count answers together")
OPTION_COUNT, LUCK_AT, TRAIL, ROLLED = _cells("option_count luck_at trail rolled")
IS_LISTING_MOVES, IS_TOGETHER, IS_FORCED = _cells("is_listing_moves is_together is_forced")
ROWS, POINTS, SCORES, ME, TURN, SEAT, ACTIVE, STAGE = _cells("rows points scores me turn seat active stage")
DIRECTION, MOVES, DICE, SHUFFLES, GROUPS = _cells("direction moves dice shuffles groups")
WINNERS, DRAWN, OUT, SKIPS, WENT_OUT, OWN = _cells("winners drawn out skips went_out own")
BARRED_SEAT, BARRED_CARD, BAR_IS_INVERTED, BARRED_CODES, BARRED_CELLS = (
    _cells("bar")[0] + getattr(Bar, name).offset // 8 for name in ("seat", "card", "is_inverted", "codes", "cells")
)

# The referee lies just before the view.
_referee: Any = Referee
_REFEREE = -ctypes.sizeof(_referee)
PLAYER_AT, WATCHER = ((_REFEREE + each.offset) // 8 for each in (_referee.player_at, _referee.watcher))
DECISIONS, _byte = divmod(_REFEREE + _referee.outcome.offset + type(Referee().outcome).decisions.offset, 8)  # type: ignore[attr-defined]
ONE_DECISION = 1 << 8 * _byte  # The count is half of a cell.


class GameCells(Cells):
    """In three forms: `playing` may change the game, `reading` may not, and `looking` sees only what `me` may."""

    playing: Self
    reading: Self
    looking: Self
    # Only a worked example has these, and it is never translated.
    loaded_dice: Any = None
    script: Any = None

    def __init__(self, game: Any, at: int = 0, playing: Self | None = None) -> None:
        """`game` is a Layout; see layout.py."""
        super().__init__(at)
        self.game, self.shapes, self.playing = game, game.shapes, playing or self
        self.is_read_only, self.is_looking = playing is not None, False
        if playing is None:
            self.reading, self.looking = type(self)(game, at, self), type(self)(game, at, self)
            self.looking.is_looking = True
            for each in (self.reading, self.looking):
                each.reading, each.looking = self.reading, self.looking

    def like(self, other: Self) -> Self:
        """Never `playing`: only a text or a message is worked out afterwards."""
        return self.reading


def require_playing(m: GameCells) -> None:
    if m.is_read_only:
        raise Slip(
            "A condition, a list of options, a score or a strategy may only look at the game. "
            "Roll, shuffle and change things in a move."
        )


def require_seat(m: GameCells, seat: int) -> int:
    if seat is None or not 0 <= seat < m[PLAYERS] or seat != int(seat):
        raise Slip(
            f"There is no seat {seat}: in the code, the seats are 0 to {m[PLAYERS] - 1}. "
            "For the seat after another, write next_seat(s, seat)."
        )
    return int(seat)


def tell(m: GameCells, event: int, a: int) -> None:
    if m[WATCHER]:
        call(m, m[TELL_AT], address(m, 0), event, a)


def note(m: GameCells, event: int, a: int, b: int = 0, c: int = 0, d: int = 0) -> None:
    if m[WATCHER]:
        m[EVENT], m[EVENT + 1], m[EVENT + 2], m[EVENT + 3] = a, b, c, d
        tell(m, event, 0)
