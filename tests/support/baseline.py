"""Compare the kernel with the independent C programs."""

import math
import shutil

import numpy as np
import pytest

from benchmarks.baseline import play_in_c
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from strategies.lookup import find_all

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="the C baseline needs gcc")
# About 700 figures are compared in all; chance alone takes one this far out in 1 suite of 200.
STANDARD_ERRORS = 4.5


def assert_agrees_with_c(rules, games):
    ours = Simulator(Match(rules, find_all(rules.game, ["random"]), 1)).play(0, games)
    theirs = play_in_c(rules, games, 2)
    winner = ours["winner"]
    starts = np.stack([np.zeros(games, int), *(ours[f"start_{seat + 1}"] for seat in range(rules.players))])
    counts = {
        "seat": (np.bincount(winner, minlength=rules.players + 1), [theirs["unfinished"], *theirs["seat_wins"]]),
        "start": (np.bincount(starts[winner, np.arange(games)], minlength=rules.starts + 1)[1:], theirs["start_wins"]),
    }
    for name, (here, there) in counts.items():
        for index, (a, b) in enumerate(zip(here, there, strict=True)):
            error = math.sqrt((a + b) * (1 - (a + b) / (2 * games)))
            assert abs(a - b) <= STANDARD_ERRORS * error, f"{name} {index}: {a} against {b}"
    for name, values, mean in (
        ("turns", ours["turns"][winner > 0], theirs["turns_mean"]),
        ("decisions", ours["decisions"], theirs["decisions"]),
    ):
        if len(values) > 100:
            assert abs(values.mean() - mean) <= STANDARD_ERRORS * values.std() * math.sqrt(2 / len(values)) + 1e-9, name
