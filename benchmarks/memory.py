"""The peak memory of a command at ten times the games."""

import tempfile
from collections.abc import Callable

from benchmarks.timing import Ratio, Rows, peak_megabytes, run_command

Peak = Callable[[str, int], float]  # from the game and the number of games to MB


def _simulate(game: str, games: int) -> float:
    return peak_megabytes(f"simulate {game} -s greedy -n {games}")


def _checkup(game: str, games: int) -> float:
    return peak_megabytes(f"checkup {game} -n {games}")


def _events(game: str, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        run_command(f"simulate {game} -s greedy -n {games} --no-report --out {folder}/run")
        return peak_megabytes(f"replay {folder}/run --events {folder}/events.parquet")


def _train(game: str, games: int) -> float:
    return peak_megabytes(f"train {game} -n {games}")


def _growth(name: str, peak: Peak, fast111: int, formula_c: int) -> Rows:
    for game, games in (("fast111", fast111), ("formula-c", formula_c)):
        peak(game, games // 100)  # compiles, which takes memory of its own
        large, usual = peak(game, 10 * games), peak(game, games)
        yield f"{game}: peak memory of {name} at ten times the games", Ratio(*[large / usual] * 3, large, usual), "MB"


def memory() -> Rows:
    yield from _growth("simulate", _simulate, 2_000_000, 500_000)


def long_memory() -> Rows:
    """At ten times the default games. That takes an hour or so, and `make bench` leaves it out."""
    yield from _growth("checkup", _checkup, 100_000, 25_000)
    yield from _growth("events", _events, 200_000, 50_000)
    yield from _growth("train", _train, 2_000_000, 300_000)
