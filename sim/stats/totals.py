"""Sums over a match's games, from which every figure and interval follows. Their size does not grow with the run."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from sim.engine.game import Breakdown, Columns
from sim.matches.match import Setup
from sim.stats.estimates import Ratio
from sim.stats.outcomes import has_one_winner, outcomes_of
from sim.stats.own_tallies import margin_statistics, own_tallies
from sim.stats.spreads import Tally
from sim.stats.statistics import statistics_of

# Block b is added to batch b % BATCHES. Batches are as independent as blocks, and with this many the
# width of an interval is itself known to about 1%.
BATCHES = 4096
STARTS = Breakdown("start", "Start", lambda rules: range(1, rules.starts + 1))


def _added(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if len(a) < len(b):
        a, b = b, a
    total = a.copy()
    total[: len(b)] += b
    return total


@dataclass
class Totals:
    blocks: int = 0
    sums: dict[str, np.ndarray] = field(default_factory=dict)  # name -> [batch] or [batch, group]
    lengths: np.ndarray = field(default_factory=lambda: np.zeros(1, int))  # turns -> finished games
    tallies: dict[str, Tally] = field(default_factory=dict)  # of a designer's game; see own_tallies.py
    risk_share: float = 1  # see Ratio

    def copy(self, risk_share: float) -> "Totals":
        """Which games that are added later leave as it is."""
        tallies = {name: tally.copy() for name, tally in self.tallies.items()}
        return Totals(self.blocks, dict(self.sums), self.lengths, tallies, risk_share)

    def add(self, other: "Totals") -> None:
        """All sums are whole numbers, so the order of adding changes nothing."""
        self.blocks += other.blocks
        self.lengths = _added(self.lengths, other.lengths)
        for name, sums in other.sums.items():
            self.sums[name] = _added(self.sums[name], sums) if name in self.sums else sums
        for name, tally in other.tallies.items():
            self.tallies.setdefault(name, Counter()).update(tally)

    @property
    def games(self) -> int:
        return int(self.sums["games"].sum())

    @property
    def unfinished(self) -> int:
        return self.games - int(self.lengths.sum())

    @property
    def signature(self) -> str:
        """The same for two trials that played the same games."""
        names = ("turns", "decisions", "seat wins", "start wins", "drama", "score")
        sums = (self.sums[name] for name in names if name in self.sums)
        return hashlib.sha256(b"".join(each.tobytes() for each in sums)).hexdigest()[:12]

    @property
    def par(self) -> float:
        """An equal share of the finished games. Draws lower it, and shared wins raise it."""
        wins, finished = self.sums.get("team wins", self.sums["seat wins"]), self.lengths.sum()
        return float(wins.sum() / (finished * wins.shape[1])) if finished else 1 / wins.shape[1]

    @property
    def shares(self) -> float:
        """How many equal shares make a certain win: the number of players, if one always wins alone."""
        return 1 / self.par if self.par else self.sums["seat wins"].shape[1]

    @property
    def first_rate(self) -> Ratio:
        """The win rate of the line-up's first strategy."""
        return self.win_rates("strategy")[0]

    def ratio(self, amounts: np.ndarray, trials: np.ndarray, is_rate: bool = True) -> Ratio:
        return Ratio(amounts, trials, self.blocks, is_rate, self.risk_share)

    def statistic(self, name: str, is_rate: bool) -> Ratio:
        return self.ratio(self.sums[name], self.sums[f"{name} trials"], is_rate)

    def win_rates(self, grouping: str, among_finished: bool = False) -> list[Ratio]:
        """Wins per seat held, for each strategy, seat, start or value of another breakdown."""
        wins, held = self.sums[f"{grouping} wins"], self.sums[f"{grouping} held"]
        if among_finished:
            held = held - self.sums[f"{grouping} unfinished"]
        return [self.ratio(wins[:, group], held[:, group]) for group in range(wins.shape[1])]

    def mean_scores(self, grouping: str) -> list[Ratio]:
        """In finished games, for each strategy or seat."""
        scores, held = (
            self.sums[f"{grouping} scores"],
            self.sums[f"{grouping} held"] - self.sums[f"{grouping} unfinished"],
        )
        return [self.ratio(scores[:, group], held[:, group], is_rate=False) for group in range(scores.shape[1])]


def totals_of(setup: Setup, columns: Columns) -> Totals:
    """The sums of some whole, consecutive blocks."""
    players, size = setup.players, setup.block_size
    first, blocks = int(columns["game"][0]) // size, len(columns["game"]) // size
    batches = min(first + blocks, BATCHES)
    block_batch = np.arange(first, first + blocks) % BATCHES
    batch = np.repeat(block_batch, size)
    finished, drawn, games_won, winners = outcomes_of(columns, players)
    columns = {**columns, "finished": finished}
    if not has_one_winner(setup.game):
        columns |= {"drawn": drawn, "winners": np.bincount(games_won, minlength=len(finished))}
    stuck = np.flatnonzero(~finished)

    def total(values: np.ndarray) -> np.ndarray:
        by_block = values if size == 1 else values.reshape(blocks, size).sum(axis=1)
        return np.bincount(block_batch, by_block, batches)

    def count(cells: np.ndarray, groups: int) -> np.ndarray:
        return np.bincount(cells, None, batches * groups).reshape(batches, groups).astype(float)

    games = np.bincount(block_batch, minlength=batches) * float(size)
    sums = {"games": games}
    for statistic in (*statistics_of(setup.game), *margin_statistics(setup)):
        amounts, trials = statistic.count(columns, players)
        sums[statistic.name], sums[f"{statistic.name} trials"] = total(amounts * (trials > 0)), total(trials)

    def add_grouping(name: str, by_seat: np.ndarray, groups: int) -> None:
        base = batch * groups
        sums[f"{name} wins"] = count(base[games_won] + by_seat[winners, games_won], groups)
        sums[f"{name} held"] = count((base + by_seat).ravel(), groups)
        sums[f"{name} unfinished"] = count((base[stuck] + by_seat[:, stuck]).ravel(), groups)

    def seat_columns(name: str) -> np.ndarray:
        return np.stack([columns[f"{name}_{seat + 1}"] for seat in range(players)])

    sums["seat wins"] = count(batch[games_won] * players + winners, players)
    if setup.rules.teams:  # They may differ in size, and each has an equal share all the same.
        sums["team wins"] = sums["seat wins"][:, [team[0] for team in setup.rules.teams]]
    sums["seat held"] = np.outer(games, np.ones(players))
    sums["seat unfinished"] = np.outer(count(batch[stuck], 1), np.ones(players))
    if len(setup.names) > 1:
        add_grouping("strategy", seat_columns("strategy"), len(setup.names))
    else:
        for what in ("wins", "held", "unfinished"):
            sums[f"strategy {what}"] = sums[f"seat {what}"].sum(axis=1)[:, None]
    if "score_1" in columns:
        scores, seated = seat_columns("score") * finished, seat_columns("strategy")
        sums["seat scores"] = np.column_stack([total(each) for each in scores])
        entrants = range(len(setup.names))
        sums["strategy scores"] = np.column_stack([total((scores * (seated == each)).sum(axis=0)) for each in entrants])
    for breakdown in (STARTS, *setup.game.breakdowns) if setup.game.board else setup.game.breakdowns:
        values = breakdown.values(setup.rules)
        add_grouping(breakdown.column, seat_columns(breakdown.column) - values.start, len(values))
    return Totals(blocks, sums, np.bincount(columns["turns"][finished], minlength=1), own_tallies(setup, columns))
