"""How strong `champion` gets in the shipped games, with its usual training.

python -m benchmarks.players exact 0 1 2 3 4     # against known best play, for these training seeds
python -m benchmarks.players search 0            # against `search`, which takes a quarter of an hour a seed
"""

import logging
import sys
from collections.abc import Iterator
from typing import Any

import sim
from sim.common.cpus import usable_cpus
from sim.matches.fitting import fitted
from strategies.lookup import find
from strategies.own.panel import Mean, mean_result
from tests.support.solvers import kuhn

# Games against `search`. One of harbour would take minutes.
_SEARCHED = {
    **{"pig": 200, "ur": 30, "tic-tac-toe": 500, "shut-the-box": 10_000, "kuhn-poker": 20_000, "goofspiel": 1000},
    **{"crazy-eights": 1500, "whist": 600, "duel": 400, "wildfire": 200},
}


def _result(rules: Any, player: str, rival: str, games: int) -> Mean:
    own, other = (fitted(find(rules, each), rules) for each in (player, rival))
    return mean_result(rules, own, other, games // 2, usable_cpus())


def exact(champion: str) -> Iterator[tuple[str, str]]:
    for game, settings in (("pig", {}), ("ur", {"rules.pieces": 3})):
        result = _result(sim.load_rules(game, settings), champion, "perfect", 200_000)
        yield f"{game}: wins against perfect", f"{result.value:.2%}"
    lost = sim.simulate("tic-tac-toe", [champion, "perfect"], games=20_000, seed=1).strategies.win_rate[1]
    yield "tic-tac-toe: lost to perfect", f"{lost:.2%}"
    yield (
        "shut-the-box: wins",
        f"{sim.simulate('shut-the-box', champion, games=2_000_000, seed=1).seats.win_rate[0]:.3%}",
    )
    events = sim.events(sim.simulate("kuhn-poker", champion, games=200_000, seed=1), only=["moved", "card"])
    yield "kuhn-poker: a best reply gains", f"{kuhn.best_reply_gain(kuhn.as_played(events)):.3f}"


def search(champion: str) -> Iterator[tuple[str, str]]:
    """Its mean result among `search` players, less that of one of those."""
    for game, games in _SEARCHED.items():
        rules: Any = sim.load_rules(game)
        if rules.is_cooperative:
            edge = _result(rules, champion, champion, 20 * games).minus(_result(rules, "search", "search", games))
        else:
            edge = _result(rules, champion, "search", games).edge
        yield f"{game}: against search", f"{edge.value:+.3f} ± {1.96 * edge.error:.3f}"


def main(section: str, *seeds: str) -> None:
    logging.getLogger("insidelane").setLevel(logging.ERROR)
    for seed in seeds or ("0",):
        for what, figure in {"exact": exact, "search": search}[section](f"champion:seed={seed}"):
            print(f"| {what} | seed {seed} | {figure} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
