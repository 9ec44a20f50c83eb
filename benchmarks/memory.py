"""The peak memory of a command at ten times the games."""

import tempfile
from collections.abc import Callable
from functools import partial

from benchmarks.timing import HEAD_STARTS, Rows, peak_megabytes, run_command, side_by_side

Peak = Callable[[str, int], float]  # from the game and the number of games to MB


def _simulate(game: str, games: int) -> float:
    return peak_megabytes(f"simulate {game} -s greedy -n {games}")


def _study(command: str, game: str, games: int) -> float:
    return peak_megabytes(f"{command} {game} -n {games} {HEAD_STARTS * (command == 'balance')}")


def _events(game: str, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        run_command(f"simulate {game} -s greedy -n {games} --no-report --out {folder}/run")
        return peak_megabytes(f"replay {folder}/run --events {folder}/events.parquet")


def _train(game: str, games: int) -> float:
    return peak_megabytes(f"train {game} -n {games}")


def _growth(name: str, peak: Peak, fast111: int, formula_c: int) -> Rows:
    for game, games in (("fast111", fast111), ("formula-c", formula_c)):
        peak(game, games // 100)  # compiles, which takes memory of its own
        ratio = side_by_side(partial(peak, game, 10 * games), partial(peak, game, games), 1)
        yield f"{game}: peak memory of {name} at ten times the games", ratio, "MB"


def memory() -> Rows:
    yield from _growth("simulate", _simulate, 2_000_000, 500_000)


def long_memory() -> Rows:
    """At ten times the default games. That takes an hour or so, and `make bench` leaves it out."""
    yield from _growth("checkup", partial(_study, "checkup"), 100_000, 25_000)
    yield from _growth("cards", partial(_study, "cards"), 40_000, 10_000)
    yield from _growth("habits", partial(_study, "habits"), 50_000, 12_500)
    yield from _growth("balance", partial(_study, "balance"), 200_000, 50_000)
    yield from _growth("events", _events, 200_000, 50_000)
    yield from _growth("train", _train, 2_000_000, 300_000)
