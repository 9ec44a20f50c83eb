"""Sections of benchmarks.speed: stepping, rollouts, advice and events."""

import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import sim
from benchmarks.timing import Rows, one_core, run_command, seconds, side_by_side
from sim.games.registry import GAME_KEYS
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.positions.position import situation_of
from sim.positions.rollouts import Rollouts
from strategies.lookup import find_all

_ROUNDS, _STEPS = 7, 20_000


def _steps_a_second(game: str) -> float:
    rules, rng = sim.load_rules(game, {"rules.max_turns": 150}), random.Random(1)

    def step() -> None:
        position = sim.new_game(rules, 0)
        for count in range(_STEPS):
            position = sim.new_game(rules, count) if position.is_over else position.play(rng.choice(position.options))

    return _STEPS / seconds(step)


def steps() -> Rows:
    try:
        import pyspiel
    except ImportError:
        print("OpenSpiel is not installed, so its row is left out: pip install open_spiel", file=sys.stderr)
        pyspiel = None

    def theirs() -> float:
        """With `child`, which leaves the old state as it was, as `play` does."""
        maedn, rng = pyspiel.load_game("maedn", {"players": 4}), random.Random(1)

        def step() -> None:
            state = maedn.new_initial_state()
            for _ in range(_STEPS):
                state = (
                    maedn.new_initial_state() if state.is_terminal() else state.child(rng.choice(state.legal_actions()))
                )
                while state.is_chance_node():
                    state.apply_action(rng.choice(state.legal_actions()))

        return _STEPS / seconds(step)

    with one_core():
        for game in GAME_KEYS:
            _steps_a_second(game)  # compiles
            ratio = side_by_side(partial(_steps_a_second, game), theirs if pyspiel else lambda: 30_000, _ROUNDS)
            yield (
                f"{game}: steps from Python against {'those of OpenSpiel in maedn' if pyspiel else '30,000'}",
                ratio,
                "a second",
            )


def _turn_rates(game: str, name: str, games: int) -> tuple[Callable[[], float], Callable[[], float]]:
    """Of rollouts from the first decision, and of plain games."""
    situation = situation_of(sim.new_game(game, 1))
    simulator = Simulator(Match(situation.rules, find_all(game, name), 1))
    rollouts = Rollouts(situation, simulator, 1, lambda _: None)
    rolled, plain = rollouts.play([0], 1, range(games))[0].turns, int(simulator.play(0, games)["turns"].sum())
    return (
        lambda: rolled / seconds(lambda: rollouts.play([0], 1, range(games))),
        lambda: plain / seconds(lambda: simulator.play(0, games)),
    )


def rollouts() -> Rows:
    for game, name, games in (
        ("fast111", "expert", 3000),
        ("fast111", "greedy", 20_000),
        ("formula-c", "expert", 800),
        ("formula-c", "greedy", 5000),
    ):
        with one_core():
            ratio = side_by_side(*_turn_rates(game, name, games), _ROUNDS)
        yield f"{game}: rollouts of {name} against a batch", ratio, "turns/s"


def advise() -> Rows:
    for game in GAME_KEYS:
        with tempfile.TemporaryDirectory() as folder:
            line = f"advise {sim.new_game(game, 1).save(Path(folder, 'first.toml'))}"
            run_command(line)  # compiles
            ratio = side_by_side(lambda line=line: run_command(line), lambda: 5, 5)
        yield f"{game}: a default advise at the first decision, report included, against five seconds", ratio, "s"


def events() -> Rows:
    for game, games in (("fast111", 40_000), ("formula-c", 5000)):
        run = sim.simulate(game, "greedy", games=games, seed=1)
        simulator = Simulator(Match(run.setup.rules, run.lineup, 1))
        sim.events(run, 1)  # compiles
        with one_core():
            ratio = side_by_side(
                lambda run=run, games=games: games / seconds(lambda: sum(map(len, sim.events(run, pieces=True)))),
                lambda simulator=simulator, games=games: games / seconds(lambda: simulator.play(0, games)),
                _ROUNDS,
            )
        yield f"{game}: events of greedy as DataFrames against a batch", ratio, "games/s"
