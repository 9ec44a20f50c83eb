"""Print insidelane's speed as ratios from one run: python -m benchmarks.speed [SECTION]..."""

import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import FunctionType

import sim
import strategies
from benchmarks import house_rules, memory, own_games, positions, release
from benchmarks.baseline import play_in_c
from benchmarks.timing import Rows, one_core, run_command, seconds, side_by_side
from sim.jit.kernels import kernel
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.studies.running.training import trained
from strategies.lookup import find_all
from strategies.templates import template

# Random drivers never finish Formula C Minus, so its games are cut to a realistic length.
SETTINGS = {"fast111": [], "formula-c": ["rules.max_turns=150"]}
GAMES = {"fast111": 40_000, "formula-c": 5_000}  # a fraction of a second each
ROUNDS, COMMAND_ROUNDS, COMMAND_SCALE, THREADS_SCALE = 21, 15, 30, 30


def _rules(game: str) -> sim.Rules:
    return sim.load_rules(game, SETTINGS[game], warn=False)


def _simulator(game: str, strategy: Strategy | str, is_specialised: bool) -> Simulator:
    simulator = Simulator(Match(_rules(game), [strategies.find(game, strategy)], 1))
    if is_specialised:
        simulator.specialised().begin()
        simulator.specialised().collect(wait=True)
    return simulator


def _rate(
    game: str, strategy: Strategy | str, of_decisions: bool = False, is_specialised: bool = False
) -> Callable[[], float]:
    simulator = _simulator(game, strategy, is_specialised)
    games = GAMES[game] // (1 if strategy == "random" else 2)
    work = int(simulator.play(0, games)["decisions"].sum()) if of_decisions else games
    return lambda: work / seconds(lambda: simulator.play(0, games))


def _c_rate(game: str, scale: int = 1) -> Callable[[], float]:
    return lambda: play_in_c(_rules(game), GAMES[game] * scale, 1)["games_per_second"]


def _random_seconds(game: str, games: int) -> float:
    settings = "".join(f" --set {setting}" for setting in SETTINGS[game])
    return run_command(f"simulate {game} -s random -n {games} --no-report --threads 1{settings}")


def kernels() -> Rows:
    with one_core():
        for game in SETTINGS:
            for kind, is_specialised in (("specialised", True), ("general", False)):
                ratio = side_by_side(_rate(game, "random", is_specialised=is_specialised), _c_rate(game), ROUNDS)
                yield f"{game}: {kind} kernel against C", ratio, "games/s"


def greedy() -> Rows:
    with one_core():
        for game in SETTINGS:
            ratio = side_by_side(_rate(game, "greedy", True), _rate(game, "random", True), ROUNDS)
            yield f"{game}: greedy against random", ratio, "decisions/s"


def plug_in() -> Rows:
    for game in SETTINGS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "my.py")
            path.write_text(template(game, path))
            own = strategies.find(game, path)
        built_in = replace(own, function=kernel(FunctionType(own.function.__code__, own.function.__globals__)))
        with one_core():
            ratio = side_by_side(_rate(game, own), _rate(game, built_in), ROUNDS // 2)
        yield f"{game}: template plug-in against the same as a kernel", ratio, "games/s"


def command() -> Rows:
    """Start-up is taken out by timing a run of ten games too. The specialised kernel is in the cache."""
    for game in SETTINGS:
        _simulator(game, "random", is_specialised=True)
        _random_seconds(game, 10)  # compiles

        def whole(game: str = game) -> float:
            games = GAMES[game] * COMMAND_SCALE
            return games / (_random_seconds(game, games) - _random_seconds(game, 10))

        with one_core():
            ratio = side_by_side(whole, _c_rate(game, COMMAND_SCALE // 2), COMMAND_ROUNDS)
        yield f"{game}: whole simulate command against C", ratio, "games/s"


def training() -> Rows:
    def rate(game: str, games: int, threads: int) -> Callable[[], float]:
        return lambda: games / seconds(lambda: trained(sim.load_rules(game), games, 1, threads, None, lambda *_: None))

    for game, games in (("fast111", 30_000), ("formula-c", 4000)):
        rate(game, 10, 2)()  # compiles
        ratio = side_by_side(rate(game, games, 2), rate(game, games, 1), 9)
        yield f"{game}: training on two threads against one", ratio, "games/s"


def threads() -> Rows:
    def rate(game: str, count: int) -> Callable[[], float]:
        games = GAMES[game] * THREADS_SCALE

        def play() -> None:
            with tempfile.TemporaryDirectory() as folder:
                sim.simulate(_rules(game), find_all(game, ["random"]), games=games, threads=count, out=folder)

        return lambda: games / seconds(play)

    for game in SETTINGS:
        rate(game, 2)()  # compiles
        ratio = side_by_side(rate(game, 2), rate(game, 1), 5)
        yield f"{game}: two threads against one, Parquet included", ratio, "games/s"


def open_spiel() -> Rows:
    try:
        import pyspiel
    except ImportError:
        print("OpenSpiel is not installed, so its row is left out: pip install open_spiel", file=sys.stderr)
        return
    moves_a_second = own_games.moves_of_open_spiel(pyspiel.load_game("maedn", {"players": 4}), 200)
    with one_core():
        for game in SETTINGS:
            ratio = side_by_side(_rate(game, "random", True), moves_a_second, ROUNDS // 3)
            yield (f"{game}: decisions against OpenSpiel's moves in maedn, another race game", ratio, "a second")


def warm_start() -> Rows:
    def imports() -> float:
        return seconds(lambda: subprocess.run([sys.executable, "-c", "import numba, pandas"], check=True))

    for game in SETTINGS:

        def small_run(game: str = game) -> float:
            return run_command(f"simulate {game} -s greedy -n 1000 --no-report")

        small_run(), imports()  # Both fill their caches.
        yield (f"{game}: 1,000 games against importing numba and pandas", side_by_side(small_run, imports, 5), "s")


USUAL = (
    *(kernels, command, greedy, threads, training, plug_in, open_spiel, warm_start, memory.memory),
    *(positions.steps, positions.rollouts, positions.advise, positions.events),
    *(own_games.own_games, own_games.after_an_edit, release.first_training),
    *(release.release, release.first_run, release.studies, house_rules.house_rules, house_rules.editing),
)
SECTIONS = {section.__name__: section for section in (*USUAL, memory.long_memory)}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(SECTIONS):
        sys.exit(f"Unknown section {', '.join(unknown)}. Choose from: {', '.join(SECTIONS)}.")
    # An installed package has its bytecode. Without it imports take seconds, which hides our share of a start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    logging.getLogger("insidelane").setLevel(logging.ERROR)  # The games cut at 150 turns are no news.
    print("| measure | ratio | range over rounds | ours | the other |\n| --- | --- | --- | --- | --- |")
    for name in names or [section.__name__ for section in USUAL]:
        for what, ratio, unit in SECTIONS[name]():
            sides = (f"{side:,.{0 if side > 100 else 1}f} {unit}" for side in (ratio.ours, ratio.theirs))
            spread = f"{ratio.lowest:.2f} to {ratio.highest:.2f}" if ratio.lowest < ratio.highest else ""
            print(f"| {what} | {ratio.median:.2f} | {spread} | {' | '.join(sides)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
