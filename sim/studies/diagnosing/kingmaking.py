"""How often the last choice of a game falls to a player who cannot win, and decides who does."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from sim.common.cpus import in_shares
from sim.common.limits import MAX_PLAYERS
from sim.engine.players import MAX_DECISIONS
from sim.engine.referee import NOBODY, referee_of
from sim.games.registry import game_named
from sim.jit.bits import call_strategy
from sim.jit.compiler import compiled
from sim.jit.records import FLAG, INT, LONG, Array, address_of, buffer, field, record, record_at, rows_of
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.stats.estimates import Ratio
from sim.stats.outcomes import outcomes_of

_MOST_OPTIONS = 40  # that are tried of one decision


@record
class LastChoice:
    seat: int = field(INT)
    options: int = field(INT)


@record
class Override:
    code: Array = field(LONG, MAX_PLAYERS, MAX_DECISIONS)  # each player's own
    last: Array = buffer(LastChoice, scratch=True)  # by game
    decision: int = field(LONG)  # its number in the game, or NOBODY
    option: int = field(LONG)  # to take there
    goes_on: bool = field(FLAG)  # whether there has been a decision after that


def _overriding(view_type: Any) -> Callable[[int, int, int], int]:
    def choose(view_address: int, player_address: int, count: int) -> int:
        view = record_at(view_type, view_address)
        referee = referee_of(view)
        override = record_at(Override, referee.log)
        override.last[referee.row].seat, override.last[referee.row].options = view.me, count
        own = call_strategy(
            override.code[referee.player_in[view.me]][view.decision], view_address, player_address, count
        )
        override.goes_on = referee.outcome.decisions > override.decision
        return override.option if referee.outcome.decisions == override.decision else own

    return choose


@functools.cache
def _code(game: str) -> int:
    return compiled(_overriding(game_named(game).view), "the search for kingmaking", is_strategy=True).address


def _counted(simulator: Simulator, games: range) -> np.ndarray:
    """For each game, whether it counts, and whether it was finished."""
    players, override = simulator.setup.players, Override()
    state, override.last, override.decision = simulator.new_state(), rows_of(LastChoice, len(games)), NOBODY
    state.referee.log = address_of(override)
    for place, player in enumerate(state.referee.by_lineup[:players]):
        for decision, code in enumerate(player.code):
            override.code[place][decision], player.code[decision] = code, _code(simulator.game.key)
    played = simulator.play(games.start, games.stop, state)
    outcomes, last = outcomes_of(played, players), [(each.seat, each.options) for each in override.last]
    has_won = np.zeros((len(games), players), bool)
    has_won[outcomes.games_won, outcomes.winners] = True

    def picks_the_winner(row: int) -> bool:
        (seat, options), override.decision, found = last[row], played["decisions"][row], set()
        for override.option in range(min(options, _MOST_OPTIONS)):
            again = simulator.play(games[row], games[row] + 1, state)
            winners = tuple(outcomes_of(again, players).winners)
            if override.goes_on or seat in winners or again["turns"][0] != played["turns"][row]:
                return False
            found.add(winners)
        return len(found - {()}) > 1

    counts = [won.any() and not won[last[row][0]] and picks_the_winner(row) for row, won in enumerate(has_won)]
    return np.array([counts, outcomes.finished], float)


def kingmaking(match: Match, games: int) -> Ratio:
    """A game counts if each option of its last choice ends it in that turn, none as a win, with different winners."""
    simulator = Simulator(match)
    _code(simulator.game.key)  # Compiles here, where Ctrl-C can reach it.
    counts, finished = np.hstack(in_shares(functools.partial(_counted, simulator), range(games)))
    return Ratio(counts, finished, games, True)
