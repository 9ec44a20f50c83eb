"""Train a champion of Formula C Minus from the one before it: python -m benchmarks.champions PLAYERS GAMES FILE."""

import sys
from pathlib import Path

import sim
import strategies
from sim.common.cpus import usable_cpus
from sim.learning.weights import read_weights
from sim.studies.running.training import trained


def main(players: int, games: int, file: Path, threads: int) -> None:
    start = read_weights(Path(strategies.__file__).with_name("champions") / "revision-2" / f"formula-c-{players}.npz")
    rules, progress = sim.load_rules("formula-c", {"rules.players": players}), file.with_suffix(".training.npz")
    file.write_bytes(trained(rules, games, 1, threads, progress, lambda done, total: None, start).content)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]), usable_cpus())
