"""Games that reach the ends of the kernels' arrays. test_bounds.py runs this with every index checked."""

import sys

import sim
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.studies.running.survey import surveyed
from strategies.lookup import find_all
from tests.support.generated import generated_rules

_RING = ["." * 64] * 3 + ["..." + "#" * 58 + "..."] * 58 + ["PSSS>" + "." * 59] * 3
LARGEST = {
    "fast111": {"track.map": "........\n" * 499 + "SSSSSSSS", "cards.move-6": {"count": 948, "spaces": 50}},
    "formula-c": {"track.map": "\n".join(_RING), "rules.laps": 1},
}
# Compiling is nearly all of the cost. `expert` runs the planners, and `random` takes the options that nobody would.
PLAYERS = ["expert", "random"]


def play(game):
    largest = sim.load_rules(game, LARGEST[game] | {"rules.players": 8}, warn=False)
    generated = [generated_rules(game, seed) for seed in range(100, 125)]
    for rules in (sim.load_rules(game), largest, *generated):
        simulator = Simulator(Match(rules, find_all(game, PLAYERS[: rules.players]), 1))
        surveyed(simulator, 8 if rules is largest else 40)  # With the counters and the log of events.


if __name__ == "__main__":
    play(sys.argv[1])
