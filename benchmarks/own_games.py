"""Games in one file: their length, their speed against OpenSpiel's C++, and the wait after an edit."""

import ast
import sys
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import sim
import strategies
from benchmarks.timing import Ratio, Rows, one_core, run_command, seconds, side_by_side
from sim.games.own.cells import Event
from sim.games.own.texts import SHIPPED
from sim.matches.match import Match
from sim.matches.own_events import OwnEvents
from sim.matches.simulator import Simulator

_ROUNDS = 11
_THEIRS = {"pig": "pig(winscore=100)", "tic-tac-toe": "tic_tac_toe", "crazy-eights": "crazy_eights(players=4)"}


def code_lines(path: Path) -> int:
    """Without comments, docstrings and empty lines."""
    text = path.read_text("utf-8")
    strings = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Expr))
    prose = {
        line
        for node in strings
        if isinstance(node.value, ast.Constant)
        for line in range(node.lineno, (node.end_lineno or 0) + 1)
    }
    lines = enumerate(text.splitlines(), 1)
    return sum(
        bool(line.strip()) and not line.strip().startswith("#") and number not in prose for number, line in lines
    )


def lengths() -> Rows:
    for game, most in (("pig", 30), ("crazy-eights", 70), ("harbour", 250)):
        lines = code_lines(SHIPPED / f"{game}.py")
        yield f"{game}: lines against {most}", Ratio(*[lines / most] * 3, lines, most), "lines"


def _ours(game: str, in_moves: bool) -> Callable[[], float]:
    rules, games = sim.load_rules(game), 50_000
    simulator = Simulator(Match(rules, [strategies.find(rules, "random")], 1))
    logged = OwnEvents(simulator).logged(range(2000), (Event.MOVED, Event.ANSWERED))
    each = sum(len(chunk.events) for chunk in logged) / 2000 if in_moves else 1
    return lambda: each * games / seconds(lambda: simulator.play(0, games))


def moves_of_open_spiel(loaded: Any, games: int) -> Callable[[], float]:
    """A second, by its random bots."""
    import pyspiel

    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(loaded.num_players())]

    def moves_a_second() -> float:
        states = [loaded.new_initial_state() for _ in range(games)]
        taken = seconds(lambda: [pyspiel.evaluate_bots(state, bots, seed) for seed, state in enumerate(states)])
        return sum(move.player >= 0 for state in states for move in state.full_history()) / taken

    return moves_a_second


def _theirs(game: str, in_moves: bool) -> Callable[[], float]:
    """Its own random rollouts, which never leave C++. They count no moves, so its random bots play for that."""
    import pyspiel

    loaded, games = pyspiel.load_game(_THEIRS[game]), 5000
    if in_moves:
        return moves_of_open_spiel(loaded, 500)
    rollouts = pyspiel.RandomRolloutEvaluator(games, 1)
    search = pyspiel.MCTSBot(loaded, rollouts, 2, 1, 100, False, 1, False)  # of one step, which plays them all
    return lambda: games / seconds(lambda: search.mcts_search(loaded.new_initial_state()))


def own_games() -> Rows:
    yield from lengths()
    try:
        import pyspiel  # noqa: F401
    except ImportError:
        print("OpenSpiel is not installed, so its rows are left out: pip install open_spiel", file=sys.stderr)
        return
    with one_core():
        for game in _THEIRS:
            in_moves = game == "crazy-eights"
            ratio = side_by_side(_ours(game, in_moves), _theirs(game, in_moves), _ROUNDS)
            yield f"{game}: random play against OpenSpiel", ratio, "moves/s" if in_moves else "games/s"


def after_an_edit() -> Rows:
    text, edits = (SHIPPED / "pig.py").read_text("utf-8"), count(1)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mine.py")

        def again() -> float:
            return run_command(f"simulate {file} -s random -n 10k", INSIDELANE_CACHE=folder)

        def edited() -> float:
            file.write_text(text.replace("s.pot > 0", f"s.pot > 0 and s.turn > -{next(edits)}"), "utf-8")
            return again()

        edited()
        yield (
            "pig: `simulate -s random -n 10k` after an edit, against the same again",
            side_by_side(edited, again, 5),
            "s",
        )
