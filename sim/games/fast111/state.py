"""The records of a game of Fast 111's: the fixed track, what strategies see, and what they do not."""

from enum import IntEnum
from typing import NamedTuple

from sim.common.limits import MAX_CARD_KINDS, MAX_CARDS, MAX_PLAYERS, MAX_STARTS
from sim.engine.progress import Standings
from sim.engine.referee import Referee
from sim.engine.starts import Starts
from sim.engine.streams import Stream
from sim.house_rules.hooks.state import Hooks
from sim.jit.fingerprint import first_members
from sim.jit.kernels import checked, kernel
from sim.jit.records import BYTE, DOUBLE, FLAG, FLOAT, INT, LONG, SHORT, WORD, Array, buffer, field, link, record

MAX_LANES, MAX_ROWS = 8, 500

# A space is named by its front cell, row * 8 + lane, with rows counted from the bottom of the map.
CELLS = MAX_ROWS * MAX_LANES
FINISH, BARRIER, NOWHERE = CELLS, CELLS + 1, CELLS + 2
SPACES = CELLS + 3
FORWARDS, BACKWARDS = 0, 1
OUT_OF_SIGHT = 2 * CELLS  # the cell of an off-track car, outside every window
CLEAR_STEPS, CLEAR_ENDS = 8, 12
DRAW = NOWHERE  # the option to draw a card and rescue nobody


@first_members(6)
class Effect(IntEnum):
    AHEAD = FORWARDS
    BACK = BACKWARDS
    SKID = 2
    OFF = 3
    BLUE = 4
    LEADER = 5
    RULE = 6  # whatever the house rule that brings the card does


@first_members(4)
class Decision(IntEnum):
    REJOIN = 0
    DRAW_OR_RESCUE = 1
    USE_CARD = 2
    MOVE_LEADER = 3


class Event(IntEnum):
    """What a watcher is told, with up to three numbers."""

    TURN = 0
    DREW = 1
    MOVED = 2  # car, from space
    WENT_OFF = 3  # car
    REJOINED = 4  # car
    SKIDDED = 5  # car, from space
    NO_ROOM = 6
    PLAYED = 7  # the car that it counted for
    HEAD_START = 8  # car, from space
    TOOK = 9  # a house rule gave the play its card, in place of a draw


class Option(NamedTuple):
    car: int
    space: int  # where it ends, FINISH, or NOWHERE for a skid, an off card and for drawing


@record
class Window:
    """The track ahead of (or behind) a row as a bitboard; see moves.py."""

    ends: int = field(LONG)  # the far cell of each space
    inner: int = field(LONG)  # the other cells of long spaces
    finish: int = field(LONG)
    space: Array = field(WORD, 65)  # bit -> space


@record
class Direction:
    """The track as seen going one way."""

    step: Array = field(WORD, SPACES, 3)  # the spaces one step on: left, straight, right
    far_cell: Array = field(WORD, SPACES)  # with rows counted this way
    fits: Array = field(BYTE, SPACES)  # so many steps from here cannot leave the window
    window: Array = field(Window, MAX_ROWS)


@record
class Track:
    lanes: int = field(INT, constant=True)
    rows: int = field(INT)
    route: int = field(INT)
    start_count: int = field(INT, constant=True)
    starts: Array = field(WORD, MAX_STARTS)
    space_at: Array = field(WORD, MAX_ROWS, MAX_LANES)  # the space that covers a cell, or BARRIER
    to_go: Array = field(SHORT, SPACES)  # steps to cross the line on an empty track
    is_start: Array = field(FLAG, SPACES)
    is_blue: Array = field(FLAG, SPACES)
    room_to_skid: Array = field(BYTE, SPACES)  # the lanes to the left before a barrier or the edge
    blue_gain: Array = field(SHORT, SPACES)  # the steps that To Blue would gain from there
    inside: Array = field(SHORT, MAX_ROWS + 1)  # the side of the next bend: 1 right, -1 left, 0 no bend
    blue_count: Array = field(BYTE, MAX_ROWS)
    next_blue: Array = field(WORD, MAX_ROWS, MAX_LANES)
    going: Array = field(Direction, 2)  # forwards, backwards
    height: int = field(INT, constant=True)  # rows in a window
    window_bit: Array = field(LONG, 3 * CELLS + 1)  # [CELLS + cell - the window's first cell]; 0 outside it


@record
class Card:
    effect: int = field(BYTE)
    spaces: int = field(BYTE)
    count: int = field(WORD)
    target: int = field(BYTE)
    worth: float = field(FLOAT)  # of a house rule's card, in steps to the car that it is used on


@record
class CompiledRules:
    players: int = field(INT)
    max_turns: int = field(INT)
    exact_finish: bool = field(FLAG)
    skid_pushes: bool = field(FLAG)
    rejoin_ends_turn: bool = field(FLAG)
    opponent_play: bool = field(FLAG)
    trailer_bonus: int = field(INT)
    one_opponent: float = field(DOUBLE)  # 1 / (players - 1), as dividing is slow
    has_opening: bool = field(FLAG)
    head_start: Array = field(BYTE, MAX_PLAYERS, counted_by="players")
    extra_cards: Array = field(BYTE, MAX_PLAYERS, counted_by="players")
    kinds: int = field(INT)
    cards: Array = field(Card, MAX_CARD_KINDS)
    name_codes: Array = field(LONG, MAX_CARD_KINDS)
    deck_size: int = field(INT)
    deck: Array = field(BYTE, MAX_CARDS)


@record
class Preview:
    """Where the cars would be after an option."""

    players: int = field(INT)
    space: Array = field(WORD, MAX_PLAYERS, counted_by="players")
    off: Array = field(FLAG, MAX_PLAYERS, counted_by="players")


@record
class Race:
    """All that a strategy may see. Cars and seats count from 0."""

    track: Track = link(Track)
    rules: CompiledRules = link(CompiledRules, constant=True)
    players: int = field(INT, constant=True)
    me: int = field(INT)
    turn: int = field(INT)
    winner: int = field(INT)
    decision: int = field(INT)
    first_play: bool = field(FLAG)
    open_cars: int = field(INT)  # a bit for each car that this play is open to
    off_cars: int = field(INT)  # a bit for each car that is off the track
    card: int = field(INT)  # the last one drawn, with its effect and spaces
    effect: int = field(INT)
    spaces: int = field(INT)
    target: int = field(BYTE)  # of that card; these four are 0 without house rules
    out_cars: int = field(BYTE)  # a bit for each car that is out of the race, and so off the track
    has_worths: bool = field(FLAG)  # whether house rules have said what these options are worth
    cards_kept: int = field(WORD)  # in neither the draw pile nor the discards
    space: Array = field(WORD, MAX_PLAYERS, counted_by="players")  # a car that is off the track keeps its last
    steps_left: Array = field(SHORT, MAX_PLAYERS, counted_by="players")
    has_teams: bool = field(FLAG, temporary=True, constant=True)
    # By seat, a bit for each seat of its team, itself included.
    teams: Array = field(BYTE, MAX_PLAYERS, counted_by="players", temporary=True)
    cards_left: int = field(INT)  # in the draw pile
    discards: Array = field(WORD, MAX_CARD_KINDS)
    preview: Preview = field(Preview, scratch=True, temporary=True)
    option_count: int = field(INT)
    occupant: Array = field(BYTE, SPACES)  # car + 1; BARRIER always counts as taken
    options: Array = field(INT, MAX_PLAYERS * (CELLS + 1) + 64, counted_by="option_count", temporary=True)


@record
class Extras:
    """The outcome columns of this game alone."""

    moved_over_by: int = field(INT)
    times_off: Array = field(INT, MAX_PLAYERS, counted_by="players")


@record
class Before:
    """How things stood before a play, kept only while habits are counted."""

    leading_opponents: int = field(INT)
    off_cars: int = field(INT)


@record
class ClearRun:
    """Where a move ends on an empty track. That holds while no car is on a space that it can touch."""

    touches: int = field(LONG)  # window bits; 0 until the move is first made, and all set if it has too many ends
    count: int = field(LONG)
    pairs: Array = field(LONG, CLEAR_ENDS // 2)  # options for car 0, two to a word


@record
class OptionPairs:
    options: Array = field(LONG, CLEAR_ENDS // 2)


@record
class Search:
    stamp: int = field(LONG)
    seen: Array = field(LONG, SPACES)
    frontier: Array = field(WORD, 2, CELLS)


@record
class State:
    extras: Extras = field(Extras)
    far_cell: Array = field(WORD, 2, MAX_PLAYERS)  # of each car, seen each way
    opening_left: int = field(INT)  # extra cards still to play before the first turn, and by seat
    opening_plays: Array = field(BYTE, MAX_PLAYERS)
    before: Before = field(Before)
    clear_runs: Array = buffer(ClearRun, scratch=True)  # by space, way and steps
    deck_stream: Stream = field(Stream)
    pile: Array = field(BYTE, MAX_CARDS)  # the draw pile, top card last, then the discards
    starts: Starts = field(Starts)
    standings: Standings = field(Standings)
    hooks: Hooks = field(Hooks, temporary=True)  # The stepper keeps its status and counts, if a house rule is in force.
    referee: Referee = field(Referee)
    seen: Race = field(Race)
    search: Search = field(Search, temporary=True)


@kernel
def row_of(space: int) -> int:
    return space >> 3


@kernel
def lane_of(space: int) -> int:
    """0 is the leftmost."""
    return space & 7


@kernel
def pack(car: int, space: int) -> int:
    return car << 16 | space


@kernel
def unpack(option: int) -> Option:
    return Option(option >> 16 & 7, option & 0xFFFF)


@checked
def option_at(race: Race, index: int) -> Option:
    return unpack(race.options[index])
