"""A game with none of the optional parts.

Each seat rolls a die in secret. Then, once each in order, a seat rolls openly until it stops or its open rolls reach
the goal. Its score is all its dice, or 0 if they pass the goal. The highest score wins, and level ones draw or share
the win. If all pass the goal, all lose.
"""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from pydantic import Field

from sim.common.limits import MAX_PLAYERS
from sim.engine.game import Game
from sim.engine.loop import engine
from sim.engine.outcome import OUTCOME_COLUMNS, SCORE_COLUMNS, set_places, set_results
from sim.engine.referee import DEALT, TURN_BEGINS, Referee, ask, end_game, tell
from sim.engine.schema import FLAG, Rules, Section, about, whole
from sim.engine.stepping import Chance
from sim.engine.streams import DECK, Stream, below, open_stream
from sim.engine.words import Words
from sim.games.registry import register
from sim.jit import records
from sim.jit.bits import count_bits
from sim.jit.kernels import kernel
from sim.jit.records import INT, clear, field, record

STOP, ROLL = 0, 1


class Decision(IntEnum):
    ROLL_OR_STOP = 0


class Settings(Section):
    players: Annotated[int, whole(1, MAX_PLAYERS)] = about(2, "1 to 8.")
    max_turns: Annotated[int, whole(1, 1000)] = about(100, "After this many turns a game counts as unfinished.")
    goal: Annotated[int, whole(1, 100)] = about(10, "The highest score.")
    shared_wins: Annotated[bool, FLAG] = about(False, "true: level seats all win, and do not draw.")


class ToyRules(Rules):
    house: Settings = Field(Settings(), alias="rules")


@record
class View:
    players: int = field(INT)
    me: int = field(INT)
    turn: int = field(INT)
    decision: int = field(INT)
    option_count: int = field(INT)
    options: list = field(INT, 2, counted_by="option_count", temporary=True)
    goal: int = field(INT)
    rolled: list = field(INT, MAX_PLAYERS, counted_by="players")
    my_die: int = field(INT)


@record
class State:
    max_turns: int = field(INT, temporary=True)
    shared_wins: bool = field(records.FLAG, temporary=True)
    dice: Stream = field(Stream)
    secret: list = field(INT, MAX_PLAYERS)
    referee: Referee = field(Referee)
    seen: View = field(View)


def build_state(state, rules, for_planners):
    state.seen.players, state.seen.goal = rules.players, rules.house.goal
    state.max_turns, state.shared_wins = rules.house.max_turns, rules.house.shared_wins


@kernel
def redeal(state, viewer, luck):
    open_stream(state.dice, luck, DECK)
    for seat in range(state.seen.players):
        die = 1 + below(state.dice, 6)
        state.secret[seat] = state.secret[seat] if seat == viewer else die


@kernel
def deal(state, luck):
    redeal(state, -1, luck)
    clear(state.seen.rolled)
    state.seen.me = state.seen.turn = state.seen.my_die = 0
    tell(state.referee, DEALT, 0, 0, 0)


@kernel
def settle(state):
    view, outcome, best, level = state.seen, state.referee.outcome, 1, 0
    for seat in range(view.players):
        total = state.secret[seat] + view.rolled[seat]
        outcome.score[seat] = total if total <= view.goal else 0
        best = max(best, outcome.score[seat])
    for seat in range(view.players):
        level |= (outcome.score[seat] == best) << seat
    is_draw = count_bits(level) > 1 and not state.shared_wins
    set_results(outcome, view.players, 0 if is_draw else level, level if is_draw else 0)
    set_places(outcome, view.players, outcome.score, 1)


@kernel
def play_game(state):
    view = state.seen
    while view.turn < min(view.players, state.max_turns):
        view.me = view.turn
        tell(state.referee, TURN_BEGINS, 0, 0, 0)
        view.turn, view.my_die = view.turn + 1, state.secret[view.me]
        while view.rolled[view.me] < view.goal:
            view.options[0], view.options[1] = STOP, ROLL
            if ask(state.referee, view, Decision.ROLL_OR_STOP, 2) == STOP:
                break
            view.rolled[view.me] += 1 + below(state.dice, 6)
    if view.turn == view.players:
        settle(state)
    end_game(state.referee, view.turn)


@kernel
def unpack(option):
    return option


class ToyWords(Words):
    def deed(self, option):
        return "rolls" if option == ROLL else "stops"


TOY = register(
    Game(
        key="toy",
        built_in=Path(__file__).with_name("toy.toml"),
        schema=ToyRules,
        state=State,
        build_state=build_state,
        engine=engine(State, deal, play_game),
        decisions=Decision,
        unpack=unpack,
        chance=Chance(redeal),
        words=ToyWords,
        usual_games=20_000,
        columns=OUTCOME_COLUMNS + SCORE_COLUMNS,
    )
)
