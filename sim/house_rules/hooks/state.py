"""The hooks' records. A game with no house rule never reads them."""

from enum import IntEnum
from typing import Any, Protocol, TypeVar

from sim.common.limits import MAX_HOUSE_RULES, MAX_PARAMETERS, MAX_PLAYERS
from sim.engine.players import MAX_DECISIONS
from sim.engine.progress import Standings
from sim.engine.referee import State, View
from sim.engine.streams import Stream
from sim.jit.records import DOUBLE, FLAG, FLOAT, INT, LONG, SHORT, Array, buffer, field, record

MAX_NAMES, MAX_OFFERS, MAX_QUEUED, MAX_DEPTH = 32, 256, 128, 8
MAX_COUNT = 30_000
QUESTION = MAX_DECISIONS - 1  # the decision at which a house rule asks
FIRST_DECISION = 32  # in Hooks.rules_at, after the moments

# Where a card can lie. The last two are followed by one place a seat. A counter has a number for each seat and TABLE.
TABLE, PILE, DISCARDS, HAND, IN_PLAY, PLACES = 8, 9, 10, 16, 24, 32
NO_SUCH_CARD = -2
THE_PITS, PITS_NAME = MAX_NAMES, "pits"  # as somewhere to visit. A symbol goes by the index of its name.


class When(IntEnum):
    """The moments at which a house rule can act. docs/reference/house-rules.md says what `now` holds at each."""

    SET_UP = 0
    ROUND_BEGINS = 1
    ROUND_ENDS = 2
    TURN_BEGINS = 3
    TURN_ENDS = 4
    GAME_ENDS = 5
    CARD_DRAWN = 6
    TARGET = 7
    OPTION = 8
    CARD_PLAYED = 9
    SPACE_ENTERED = 10
    MOVE_ENDS = 11
    FINISH = 12
    PLAY_BEGINS = 13
    STEPS = 14
    WENT_OFF = 15
    POWERUP_PLACED = 16
    ROLLED = 17
    MOVE_BEGINS = 18
    DV_BEGINS = 19
    CRASH = 20
    DV_ENDS = 21
    LAP = 22
    ATTACK_ROLLED = 23
    ATTACK_SETTLED = 24
    PIT_STOP = 25


# The fields of `now` that a moment fills in, where both games agree. Every moment has when, round and by_rule.
SHARED_FIELDS = {
    When.SET_UP: "",
    When.ROUND_BEGINS: "",
    When.ROUND_ENDS: "",
    When.TURN_BEGINS: "car number",
    When.TURN_ENDS: "car",
    When.GAME_ENDS: "car",
    When.CARD_DRAWN: "car card",
    When.TARGET: "car card space",
}
# These come while options are being listed, so nothing may happen at them.
LOOKING = 1 << When.TARGET | 1 << When.OPTION | 1 << When.STEPS


class Target(IntEnum):
    ANY = 0
    LEADER = 1
    LAST = 2
    NEXT_AHEAD = 3


class RuleEvent(IntEnum):
    """What a watcher is told of house rules. Each game numbers its own events from 0."""

    ACTS = 100  # whether the rule has yet to say anything
    SAID = 101  # three numbers for Status.words
    ANSWERED = 102  # the answer, its seat, whether it is secret
    ROLLED = 103  # the roll, the sides, whether it only picks a card
    DREW = 104  # card, place
    CARD_MOVED = 105  # card, from, to
    TAKEN_OUT = 106  # car
    SAT_OUT = 107
    DONE = 108  # with a moment outside the plays of a turn
    CHANGED = 109  # the number as it is now
    TOOK_PLACE = 110  # car, place
    SHOWED_CARD = 111  # seat, to whom (a seat or TABLE), card
    SHOWED_HAND = 112  # seat, to whom, whether it stays open
    SENT = 113  # car, where it must go, in which lap at the latest
    VISITED = 114  # car, where


class Verb(IntEnum):
    """What a game does for the verbs of house rules; see handlers.py."""

    ASK = 0
    DECLARE_WINNER = 1
    COUNT_CARDS = 2
    MOVE_CARD = 3
    TOP_CARD = 4
    TAKE_OUT = 5
    LOSE_TURNS = 6
    MOVE = 7
    PUT_ON = 8
    SWAP = 9
    AFTER_SET_UP = 10
    SKID = 11
    SEND_OFF = 12
    USE_AS = 13
    PLAY_FROM = 14
    CAN_MOVE = 15
    CARD_GAIN = 16
    TURN = 17
    PIT_STOP = 18
    OFFER_CARDS = 19
    BONUS = 20
    GIVE_PLACE = 21
    MUST_VISIT = 22


@record
class Now:
    """A moment, as a rule is told of it. What does not apply is -1."""

    when: int = field(INT)
    round: int = field(INT)
    car: int = field(INT)
    other: int = field(INT)
    card: int = field(INT)
    other_card: int = field(INT)
    space: int = field(INT)
    origin: int = field(INT)
    heading: int = field(INT)
    number: int = field(INT)
    dv: int = field(INT)
    acts: bool = field(FLAG)
    by_rule: bool = field(FLAG)
    _may_cancel: bool = field(FLAG)
    _may_change: bool = field(FLAG)
    _is_cancelled: bool = field(FLAG)
    _is_decided: bool = field(FLAG)  # so that later rules are not called
    _has_acted: bool = field(FLAG)  # of the rule that is running
    _has_spoken: bool = field(FLAG)
    _has_own_words: bool = field(FLAG)  # from `say`
    _moves: int = field(INT)  # of the car, if the moment is over once the car has moved again
    _worth: float = field(DOUBLE)  # of an option, to the player who is deciding


@record
class Status:
    """What changes as a game goes, apart from the counts. It is part of a position."""

    is_set_up: bool = field(FLAG)
    round: int = field(INT)
    waiting: int = field(INT)  # a bit for each seat whose turn in this round is still to come
    is_extra_turn: bool = field(FLAG)
    is_reordered: bool = field(FLAG)  # whether the next two have ever been set
    order: Array = field(INT, MAX_PLAYERS)  # the lowest plays first
    extra_turns: Array = field(INT, MAX_PLAYERS)
    lost_turns: Array = field(INT, MAX_PLAYERS)  # in a game that has none of its own
    dice: Array = field(Stream, MAX_HOUSE_RULES)
    turns_acted: Array = field(INT, MAX_HOUSE_RULES)
    last_turn_acted: Array = field(INT, MAX_HOUSE_RULES)
    places_given: int = field(INT)
    places: Array = field(INT, MAX_PLAYERS)  # from 1, or 0 for a car that has been given none
    open_to: Array = field(INT, MAX_PLAYERS)  # by hand, a bit for each other seat that sees it all the time
    visits: Array = field(INT, MAX_PLAYERS)  # where each car must go
    visit_laps: Array = field(INT, MAX_PLAYERS)  # the lap, from 1, that it cannot complete before that; or 0
    barred_cars: int = field(INT)  # a bit for each that has come to that lap

    # The rest holds within one turn.
    rule: int = field(INT)  # that is running, from 1
    line: int = field(INT)  # of its file
    last_rule: int = field(INT)  # to have acted, and where
    last_line: int = field(INT)
    actions: int = field(INT)  # of all the rules
    named_winner: int = field(INT)  # a bit for each rule that has named one at the present moment
    naming_depth: int = field(INT)  # of that moment
    sharing: int = field(INT)  # a bit for each car that shares the win or the draw, or 0 if `race.winner` is alone
    is_draw: bool = field(FLAG)
    is_secret: bool = field(FLAG)  # the answer to the question that is being asked
    depth: int = field(INT)  # of moments within moments
    dequeued: int = field(INT)
    queued: int = field(INT)  # moments in all
    offers: int = field(INT)
    moves: Array = field(INT, MAX_PLAYERS)
    is_stopped: bool = field(FLAG)
    is_between_turns: bool = field(FLAG)
    has_card: bool = field(FLAG)  # whether a rule has given this play its card
    words: int = field(LONG)  # the code of the last text said or asked
    luck: int = field(INT)  # the last roll or draw, which a position file may overrule
    arguments: Array = field(LONG, 3)
    result: int = field(LONG)


@record
class Fault:
    """The numbers for the message of an error, which compiled code cannot put into words."""

    is_out_of_range: bool = field(FLAG)
    number: float = field(DOUBLE)
    low: int = field(LONG)
    high: int = field(LONG)
    naming_rules: int = field(INT)  # a bit for each rule that named a winner
    winners: Array = field(INT, MAX_HOUSE_RULES)  # by rule
    winner_lines: Array = field(INT, MAX_HOUSE_RULES)
    take_out_rule: int = field(INT)  # that took out the last car, from 1, and where
    take_out_line: int = field(INT)


@record
class Hooks:
    status: Status = field(Status)
    rules_at: Array = field(INT, FIRST_DECISION + MAX_DECISIONS)  # moment or decision -> a bit for each rule
    verb_handler: int = field(LONG)  # the address of the game's
    rule_count: int = field(INT)
    code: Array = field(LONG, MAX_HOUSE_RULES)
    rule_codes: Array = field(LONG, MAX_HOUSE_RULES)  # of their names
    params: Array = field(LONG, MAX_HOUSE_RULES, MAX_PARAMETERS)

    # The counts hold the cards kept in each place, how many symbols there are in all and on each space, the counters,
    # the symbols, and the cards that have been shown.
    counts: Array = buffer(SHORT, scratch=True)
    initial_counts: Array = buffer(SHORT)
    kept_places: int = field(LONG)  # a bit for each place whose cards are here, and not with the game
    kinds: int = field(INT)
    spaces: int = field(INT)
    spaces_marked: int = field(INT)  # the same, or 0 if no rule has a symbol
    is_space: Array = buffer(FLAG)
    first_marked: int = field(INT)
    counters: int = field(INT)
    names: int = field(INT)  # of counters, and then of symbols
    name_codes: Array = field(LONG, MAX_NAMES)
    first_count: Array = field(INT, MAX_NAMES)
    symbol_worth: Array = field(DOUBLE, MAX_NAMES)
    has_worths: bool = field(FLAG)  # of symbols or cards
    first_shown: int = field(INT)  # or 0 if no rule shows cards

    checks_endings: bool = field(FLAG)  # see endings.py
    may_name_winner: int = field(INT)  # a bit for each rule that uses declare_winner
    is_dry_run: bool = field(FLAG)
    saved_status: Array = buffer(Status, scratch=True)  # one, during a dry run
    saved_counts: Array = buffer(SHORT, scratch=True)
    dry_run_error: Array = field(LONG, 1)  # room for the error that stops one, which is never read
    fault: Fault = field(Fault)

    blank: Now = field(Now)
    moments: Array = buffer(Now, scratch=True)  # by depth
    queue: Array = buffer(Now, scratch=True)  # a ring of those that wait for the game to be at rest
    offered: Array = buffer(INT, scratch=True)
    offered_worths: Array = buffer(FLOAT, scratch=True)
    worths: Array = buffer(FLOAT, scratch=True)  # by option, while `race.has_worths`


class Race(View, Protocol):
    """What house rules need of a game's view."""

    winner: int
    out_cars: int  # a bit for each
    has_worths: bool
    has_teams: bool
    teams: Array
    steps_left: Array
    rules: Any  # with `kinds` and `name_codes`, of its cards


class HookedState(State, Protocol):
    hooks: Hooks
    standings: Standings
    pile: Array  # whose first `seen.cards_left` are the draw pile


S = TypeVar("S", bound=HookedState)
