"""What the rows of a designer's game give beyond those of any game: scores, counts, piles, and sides that met."""

from collections import Counter
from itertools import permutations

import numpy as np

from sim.engine.game import Columns, Statistic
from sim.games.own.schema import OwnRules
from sim.matches.match import Setup
from sim.stats.spreads import Tally, tally_of

MARGIN, TIED = "winning_margin", "tied_scores"
# Tallies whose numbers are pairs of sides, as one * sides + other.
HALVES, PAIRS, GAMES_MET, BLOCKS_MET = "halves above", "pairs of seats", "games met", "blocks met"


def _by_seat(columns: Columns, name: str, players: int) -> np.ndarray:
    return np.array([columns[f"{name}_{seat + 1}"] for seat in range(players)], np.int64)


def _margins(rules: OwnRules, columns: Columns) -> np.ndarray:
    scores, teams = _by_seat(columns, "score", rules.players), rules.settings.get("teams") or rules.players
    ranked = np.sort(scores.reshape(-1, teams, scores.shape[1]).sum(axis=0), axis=0)
    return ranked[1] - ranked[0] if rules.declared.lowest_wins else ranked[-1] - ranked[-2]


def margin_statistics(setup: Setup) -> tuple[Statistic, ...]:
    """Where rivals have scores. A series is won on its points, and not on those."""
    rules = setup.rules
    if not isinstance(rules, OwnRules) or not rules.declared.has_score or rules.is_cooperative or rules.series:
        return ()
    return (
        Statistic(MARGIN, "Mean winning margin", lambda rows, _: (_margins(rules, rows), rows["finished"])),
        Statistic(TIED, "Best scores tied", lambda rows, _: (_margins(rules, rows) == 0, rows["finished"]), True),
    )


def _meetings(setup: Setup, count: int, columns: Columns) -> dict[str, Tally]:
    finished = columns["finished"]
    sides, places = (_by_seat(columns, name, setup.players)[:, finished] for name in ("side", "place"))
    halves, pairs = np.zeros((2, count * count))
    for one, other in permutations(range(setup.players), 2):
        cells = sides[one] * count + sides[other]
        halves += np.bincount(cells, 1 + np.sign(places[other] - places[one]), count * count)
        pairs += np.bincount(cells, None, count * count)
    # A bit for each side in a game. Few sets of sides differ, so each is looked at once.
    dealt = np.zeros(len(finished), np.uint64)
    dealt[finished] = np.bitwise_or.reduce(np.uint64(1) << sides.astype(np.uint64), axis=0)

    def together(sets: np.ndarray) -> np.ndarray:
        distinct, times = np.unique(sets, return_counts=True)
        has = (distinct[:, None] >> np.arange(count, dtype=np.uint64) & np.uint64(1)).astype(float)
        return ((has.T * times) @ has).ravel()

    by_block = np.bitwise_or.reduce(dealt.reshape(-1, setup.block_size), axis=1)
    found = {HALVES: halves, PAIRS: pairs, GAMES_MET: together(dealt), BLOCKS_MET: together(by_block)}
    return {name: Counter({int(at): int(sums[at]) for at in np.flatnonzero(sums)}) for name, sums in found.items()}


def own_tallies(setup: Setup, columns: Columns) -> dict[str, Tally]:
    """Of the finished games among some whole blocks. A spread goes by the name of its measure."""
    rules = setup.rules
    if not isinstance(rules, OwnRules):
        return {}
    declared = rules.declared
    values = {each.name: each.count(columns, rules.players)[0] for each in setup.game.counts}
    values |= {f"enough:{name}": columns[f"needed_{name}"] for name in declared.piles}
    if declared.has_score:
        values["score"] = _by_seat(columns, "score", rules.players)
    if margin_statistics(setup):
        values[MARGIN] = _margins(rules, columns)
    tallies = {name: tally_of(each[..., columns["finished"]]) for name, each in values.items()}
    has_rival_sides = setup.game.breakdowns and not rules.is_cooperative
    return tallies | (_meetings(setup, len(declared.sides), columns) if has_rival_sides else {})
