"""The records of a game of Formula C Minus: the fixed board, what strategies see, and what they do not."""

from enum import IntEnum
from typing import NamedTuple

from sim.common.limits import MAX_CARD_KINDS, MAX_CARDS, MAX_PLAYERS, MAX_STARTS
from sim.engine.progress import Standings
from sim.engine.referee import Referee
from sim.engine.starts import Starts
from sim.engine.streams import Stream
from sim.house_rules.hooks.state import THE_PITS, Hooks
from sim.jit.fingerprint import first_members
from sim.jit.kernels import checked, kernel
from sim.jit.records import BYTE, DOUBLE, FLAG, FLOAT, INT, LONG, SHORT, WORD, Array, buffer, field, link, record

MAX_SIDE = 64
LINES = MAX_SIDE + 2  # The map gets a border of wall.
SQUARES = LINES * LINES

# A square is y * (width + 2) + x, and a pose is square * 4 + heading.
UP, RIGHT, DOWN, LEFT = range(4)
HEADINGS = ("up", "right", "down", "left")
WALL = 0  # the pose that an impossible steer leads to; its square always counts as taken
NEVER = 255  # squares to a line that does not lie ahead
ON_THE_SPOT, SINGLE_STEERS, DOUBLE_STEERS = 3, 5, 13  # how many of Pose.steers
NO_CAP = 1000
PILE_SLACK = 8  # places past the end of the draw pile that a reshuffle may write to
LINE_STEPS = 8  # a power of two
STAGES = 17  # see guide.py: won, then 7 for racing and 9 for the pits, with laps backed over the line
PASS, ACT = 0, 1 << 40  # the options "none, done, no, drive on" and "stay, stop"


@first_members(4)
class Kind(IntEnum):
    POWERUP = 0
    ONE_SHOT = 1
    WHAMMY = 2
    PITS = 3


@first_members(4)
class Window(IntEnum):
    BEFORE_ROLL = 0
    AFTER_ROLL = 1
    BEFORE_DICE = 2
    AFTER_MOVE = 3
    BETWEEN_DVS = 4  # only where a house rule opens it


@first_members(9)
class Decision(IntEnum):
    DISCARD = 0
    PLACE = 1
    PLAY_CARD = 2
    CANCEL = 3
    STAY = 4
    ATTACK = 5
    BRAKE = 6
    STEER = 7
    TRIM = 8


class Event(IntEnum):
    """What a watcher is told, with up to three numbers."""

    TURN = 0  # whether it is an extra one
    LOST_TURN = 1
    DISCARDED = 2  # card
    DREW = 3  # card
    PLACED = 4  # card, the one replaced
    PLAYED = 5  # card, target, POWERUP
    CANCELLED = 6  # the cancelling card, its holder
    PIT_STOP = 7
    ROLLED = 8
    MOVE = 9  # DVs, squares each
    DROVE = 10  # squares driven, squares lost, whether to a wall
    STEERED = 11  # the pose before
    LAP = 12
    DECLARED = 13  # target
    ATTACKED = 14  # attack total, defence total, whether it hit
    HEAD_START = 15  # cart, squares
    TURN_ENDED = 16
    SHIFTED = 17  # by a house rule: cart, the pose before


class Option(NamedTuple):
    acts: bool  # False for none, done, no, and driving on
    pose: int  # where a steer ends
    card: int  # these three are -1 where they do not apply
    target: int
    powerup: int  # the one replaced or destroyed


@record
class Pose:
    steers: Array = field(WORD, DOUBLE_STEERS)  # none, two turns, two slides, then slide-and-turns
    steers_over_line: int = field(WORD)  # a bit for each that crosses it forwards
    slot: int = field(WORD)  # its number among the poses on road, in the guide
    line: int = field(WORD)  # its row or column, taken in its heading, in Race.carts_in
    along: int = field(BYTE)  # its bit there
    room: int = field(BYTE)  # squares to the wall
    to_line: int = field(BYTE)  # the square driven that crosses the finish line either way, or NEVER
    line_in: int = field(BYTE)  # the least `to_line` after any steer, or 0 beside the line
    is_pit: bool = field(FLAG)
    stride: int = field(SHORT)  # what a square driven adds to the pose
    crossing: int = field(SHORT)  # 1 if that crossing is forwards, -1 if backwards
    side: int = field(SHORT)  # 1 on an arrow, -1 just behind one, else 0
    to_cross: int = field(SHORT)  # steps by road to cross the line forwards
    pit_to_cross: int = field(SHORT)  # the same from the handiest pit
    lanes_out: int = field(SHORT)  # how far it lies from the shortest way round


@record
class Track:
    width: int = field(INT)
    heading: int = field(INT)  # of the arrows
    lap_length: int = field(INT, constant=True)
    route: int = field(INT)
    has_pits: bool = field(FLAG)
    start_count: int = field(INT, constant=True)
    start_pose: Array = field(WORD, MAX_STARTS)
    start_crossings: Array = field(SHORT, MAX_STARTS)
    forward: Array = field(INT, 4)  # heading -> change of square
    poses: Array = buffer(Pose)


@record
class Level:
    """The guide for carts with a given number of DVs a turn."""

    dvs: int = field(INT)
    depth: int = field(INT)  # it has advice for 0 to depth - 1 DVs still to drive
    lap_turns: float = field(FLOAT)
    first_advice: int = field(LONG)
    first_turns: int = field(LONG)
    first_value: int = field(LONG)


@record
class Guide:
    """Expected turns to the finish on an empty board; see guide.py."""

    slots: int = field(INT)
    most_squares: int = field(INT)
    layer_at: Array = field(INT, STAGES)  # stage -> its first cell
    level_for: Array = buffer(BYTE)  # by DVs a turn
    levels: Array = buffer(Level)
    turns: Array = buffer(FLOAT)
    # Advice for a cart about to steer. It is kept small, as a read that misses the cache costs more than a turn.
    best_steers: Array = buffer(WORD)  # a bit for each of Pose.steers
    outlook: Array = buffer(WORD)  # the turns still needed after this one, as an index into its level's `values`
    values: Array = buffer(FLOAT)
    pace: Array = buffer(FLOAT)


@record
class Mods:
    """The modifiers that add up. A flag counts the cards that give it."""

    dv: int = field(INT)
    roll: int = field(INT)
    attack: int = field(INT)
    defense: int = field(INT)
    brake: int = field(INT)
    steer_first: int = field(INT)
    steer_twice: int = field(INT)
    mandatory: int = field(INT)


@record
class Card:
    mods: Mods = field(Mods)
    kind: int = field(BYTE)
    count: int = field(WORD)
    max_roll: int = field(WORD)  # NO_CAP on most cards
    lose_turns: int = field(BYTE)
    reroll: bool = field(FLAG)
    extra_turn: bool = field(FLAG)
    cancel: bool = field(FLAG)
    destroy: bool = field(FLAG)
    spin: bool = field(FLAG)
    target: int = field(BYTE)
    worth: float = field(FLOAT)  # of a house rule's card, in turns to the cart that it is played on


@record
class CompiledRules:
    players: int = field(INT)
    max_turns: int = field(INT)
    laps: int = field(INT)
    die: int = field(INT)
    base_dv: int = field(INT)
    powerups: int = field(INT)
    hand: int = field(INT)
    limits_grow: bool = field(FLAG)
    attacks: bool = field(FLAG)
    attacker_wins_ties: bool = field(FLAG)
    attack_behind: bool = field(FLAG)
    max_attack_turns: int = field(INT)  # -1 for no limit
    trailer_dv: int = field(INT)
    head_start: Array = field(BYTE, MAX_PLAYERS, counted_by="players")
    extra_cards: Array = field(BYTE, MAX_PLAYERS, counted_by="players")
    # A bit for each kind of card.
    powerup_cards: int = field(LONG)
    harmful_cards: int = field(LONG)
    destroy_cards: int = field(LONG)
    cancel_cards: int = field(LONG)
    capping_cards: int = field(LONG)
    playable: Array = field(LONG, len(Window))
    kinds: int = field(INT)
    cards: Array = field(Card, MAX_CARD_KINDS)
    name_codes: Array = field(LONG, MAX_CARD_KINDS)
    caps: Array = field(WORD, MAX_CARD_KINDS + 1)  # each kind's max_roll, and then NO_CAP for no card
    deck_size: int = field(INT)
    first_powerup: int = field(INT)  # POWERUPs come last in the deck
    deck: Array = field(BYTE, MAX_CARDS)


@record
class Cards:
    kinds: int = field(LONG)  # a bit for each kind present
    size: int = field(INT)
    count: Array = field(WORD, MAX_CARD_KINDS)


@record
class Cart:
    mods: Mods = field(Mods)  # from POWERUPs, THE PITS cards and this turn's ONE SHOTs together
    pose: int = field(INT)
    crossings: int = field(INT)  # forwards less backwards; -1 on a start behind the line
    laps: int = field(INT)  # completed
    owes: int = field(INT)
    best_steps: int = field(INT)  # the fewest steps left that it has had since its last pit stop
    moves_stuck: int = field(INT)  # since then
    hand_size: int = field(INT)
    hand_limit: int = field(INT)
    powerup_limit: int = field(INT)
    powerups: Cards = field(Cards)
    pits: Cards = field(Cards)


@record
class Aim:
    """Where the moving cart is heading, as strategies work it out once a move and again after a crossing."""

    known: bool = field(FLAG)
    jostling: bool = field(FLAG)
    in_traffic: bool = field(FLAG)
    is_charted: bool = field(FLAG)  # whether the guide has advice for just this roll and these DVs
    line_holds: bool = field(FLAG)  # whether `line` is worth what the guide says
    stage: int = field(INT)
    squares: int = field(INT)
    steers: int = field(INT)
    depth: int = field(INT)
    lap_turns: float = field(FLOAT)
    first_advice: int = field(LONG)
    last_advice: int = field(LONG)  # for the move's last steer
    first_turns: int = field(LONG)
    first_value: int = field(LONG)
    line: Array = field(LONG, LINE_STEPS)  # the steps of the line last followed, by DVs left
    line_turns: float = field(DOUBLE)
    ranks: Array = field(LONG, DOUBLE_STEERS)


@record
class Race:
    """All that a strategy may see. Carts and seats count from 0."""

    track: Track = link(Track)
    guide: Guide = link(Guide)
    rules: CompiledRules = link(CompiledRules, constant=True)
    players: int = field(INT, constant=True)
    me: int = field(INT)
    turn: int = field(INT)
    winner: int = field(INT)
    decision: int = field(INT)
    option_count: int = field(INT)
    window: int = field(INT)
    roll: int = field(INT)
    squares: int = field(INT)  # a DV, this turn
    dvs_left: int = field(INT)  # not yet begun
    squares_left: int = field(INT)  # of the DV under way
    steers_due: int = field(INT)  # before the next DV: 0, SINGLE_STEERS or DOUBLE_STEERS
    open_steers: int = field(INT)  # a bit for each of Pose.steers that is among the options
    may_attack: bool = field(FLAG)
    out_cars: int = field(BYTE)  # a bit for each cart that a house rule has taken off the board
    has_worths: bool = field(FLAG)  # whether house rules have said what these options are worth
    has_teams: bool = field(FLAG, temporary=True, constant=True)
    # By seat, a bit for each seat of its team, itself included.
    teams: Array = field(BYTE, MAX_PLAYERS, counted_by="players", temporary=True)
    target: int = field(INT)  # of the declared attack
    threat: int = field(INT)  # the card that may be cancelled
    extra_turns: int = field(INT)
    attack_turns: int = field(INT)
    aim: Aim = field(Aim, scratch=True, temporary=True)
    # By road to win, as of the end of each cart's last move.
    steps_left: Array = field(INT, MAX_PLAYERS, counted_by="players")
    hand: Cards = field(Cards)  # of the seat that is deciding, and no other
    shots: Cards = field(Cards)  # the ONE SHOTs played this turn
    discards: Cards = field(Cards)
    cards_left: int = field(INT)
    carts: Array = field(Cart, MAX_PLAYERS, counted_by="players")
    # The moving cart is lifted off these two.
    carts_in: Array = field(LONG, 4 * LINES)
    cart_on: Array = field(BYTE, SQUARES)  # seat + 1
    options: Array = field(
        LONG, MAX_CARD_KINDS * MAX_PLAYERS * MAX_CARD_KINDS, counted_by="option_count", temporary=True
    )


@record
class Extras:
    """The outcome columns of this game alone."""

    opening_upshifts: Array = field(INT, MAX_PLAYERS)
    attacks_made: Array = field(INT, MAX_PLAYERS)
    attacks_won: Array = field(INT, MAX_PLAYERS)
    extra_turns: Array = field(INT, MAX_PLAYERS)
    lost_turns: Array = field(INT, MAX_PLAYERS)
    pit_stops: Array = field(INT, MAX_PLAYERS)
    wall_squares: Array = field(INT, MAX_PLAYERS)


@record
class State:
    extras: Extras = field(Extras)
    is_extra_turn: bool = field(FLAG)
    deck_stream: Stream = field(Stream)
    attack_dice: Stream = field(Stream)
    movement_dice: Array = field(Stream, MAX_PLAYERS)
    hands: Array = field(Cards, MAX_PLAYERS)
    pile: Array = field(BYTE, MAX_CARDS + PILE_SLACK)
    # By where a house rule may send a cart: the address of the guide that leads there, or 0 if no road does.
    guides: Array = field(LONG, THE_PITS + 1, temporary=True)
    usual_guide: Array = field(LONG, 1, temporary=True)
    starts: Starts = field(Starts)
    standings: Standings = field(Standings)
    hooks: Hooks = field(Hooks, temporary=True)  # The stepper keeps its status and counts, if a house rule is in force.
    referee: Referee = field(Referee)
    seen: Race = field(Race)


@kernel
def square_of(pose: int) -> int:
    return pose >> 2


@kernel
def heading_of(pose: int) -> int:
    return pose & 3


@kernel
def pack(card: int, target: int, powerup: int) -> int:
    return (card + 1) << 16 | (target + 1) << 24 | (powerup + 1) << 32


@kernel
def unpack(option: int) -> Option:
    card, target, powerup = option >> 16 & 0xFF, option >> 24 & 0xFF, option >> 32 & 0xFF
    return Option(option != PASS, option & 0xFFFF, card - 1, target - 1, powerup - 1)


@checked
def option_at(race: Race, index: int) -> Option:
    return unpack(race.options[index])
