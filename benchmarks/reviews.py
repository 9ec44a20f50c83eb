"""Whether reviews tell the truth over many games: python -m benchmarks.reviews [GAMES]"""

import sys

import numpy as np
import pandas as pd

import sim

_LINEUP, _ROLLOUTS = ["random", "greedy", "champion"], 50


def main(games: int) -> None:
    rules = sim.load_rules("fast111", {"rules.players": len(_LINEUP)})
    played, seats, chances = sim.simulate(rules, _LINEUP, games=games, seed=1), [], []
    by_the_judge = sim.simulate(rules, "champion", games=games, seed=1)  # The chances are those of its own play.
    for game in range(games):
        seats.append(sim.review(played, game, games=_ROLLOUTS, seed=game, threads=1).tables["seats"])
        tables = sim.review(by_the_judge, game, games=_ROLLOUTS, seed=game, threads=1).tables
        won = tables["seats"]["won"].to_numpy(float)[tables["chances"]["seat"] - 1]
        chances.append(tables["chances"].assign(game=game, won=won))
    print((100 * pd.concat(seats).groupby("strategy")[["luck", "errors"]].agg(["mean", "sem"])).round(1))
    for tenth, rows in (every := pd.concat(chances)).groupby(np.minimum(every["chance"] * 10, 9).astype(int)):
        misses = (rows["won"] - rows["chance"]).groupby(rows["game"]).sum()  # A game's moments share its winner.
        miss, reach = 100 * misses.sum() / len(rows), 196 * np.sqrt((misses**2).sum()) / len(rows)
        print(f"chances of {10 * tenth} to {10 * tenth + 10}%: won {miss:+.1f} ± {reach:.1f} points more than said")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
