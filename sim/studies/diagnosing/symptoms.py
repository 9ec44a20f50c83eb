"""What counts as a problem, in one style's games at one number of players. docs/reference/checkup.md lists them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from sim.common.words import listed, number, percent
from sim.matches.match import Setup
from sim.results.kinds import Run
from sim.stats.estimates import Estimate, Ratio
from sim.stats.findings import FEWEST_FINISHED, LONG_MINUTES, findings_of_games, runaway_line
from sim.stats.measures import skill
from sim.stats.totals import Totals
from sim.studies.diagnosing.holes import HOLE, SMALL, WEAK_EXPERT, Edge, breaking_line

LEAST_SKILL, MOST_SAT_OUT, LEAST_USE, MOST_DRAWN = 0.05, 0.1, 0.05, 0.2
LEAST_LEAD = 0.1  # of the way from an equal share to a certain win


class Reading(NamedTuple):
    """A figure with the range that decides, and its line."""

    value: float
    low: float
    high: float
    line: float
    unit: str = "rate"  # or points, minutes, times or number
    far_line: float = math.nan  # where the problem ends again, if it lies between two lines


class Symptom(NamedTuple):
    measure: str
    subject: str  # the card, side or move that it is about, if any
    style: str
    players: int
    shows: bool
    is_ruled_out: bool  # its whole range is on the healthy side
    value: float
    weight: float  # about what share of the play it spoils
    figure: str  # with the seat or card that it is about
    worst_seat: int = 0
    usual: float = 0.0  # the value of a middling card
    brief: str = ""  # a card's worth in a few words
    reading: Reading | None = None


def groupings(run: Run) -> dict[str, tuple[str, pd.DataFrame]]:
    """The seats and, on a board, the starts: the game's word for one, and their win rates from the best down."""
    tables = {"seat": ("seat", run.seats)}
    if run.setup.game.board:
        tables["start"] = run.setup.game.board.start_word, run.starts
    return {
        column: (noun, rates.dropna().sort_values("win_rate", ascending=False, kind="stable"))
        for column, (noun, rates) in tables.items()
    }


def ends_of(run: Run, column: str) -> list[tuple[str, float]]:
    """The best and the worst seat or start: its name, and its win rate."""
    noun, ranked = groupings(run)[column]
    ends = ((int(row[column]), row["win_rate"]) for row in (ranked.iloc[0], ranked.iloc[-1]))
    return [(run.setup.rules.name_of(at - 1) if column == "seat" else f"{noun} {at}", rate) for at, rate in ends]


def best_and_worst(run: Run, column: str) -> str:
    return " and ".join(f"{name} wins {percent(rate)}" for name, rate in ends_of(run, column))


def minutes(turns: float, pace: float) -> float:
    return turns * pace / 60


def of_first_half(setup: Setup, wins: Estimate, par: float, who: str) -> Symptom:
    """A leader that clearly loses, as where points are best left for last, shows that the first half matters too."""
    low, high = ((end - par) / max(1 - par, 1e-9) for end in (wins.low, wins.high))
    figure = f"{who} wins {percent(wins.value, 0)}, where an equal share is {percent(par, 0)}"
    shows = high < LEAST_LEAD and (low > -LEAST_LEAD or setup.game.progress is not None)
    is_ruled_out = not shows and (low >= LEAST_LEAD or high <= -LEAST_LEAD)
    weight = 0.25 * max(1 - max(low + high, 0), 0)
    reach = LEAST_LEAD * (1 - par)
    reading = Reading(*wins, par + reach, far_line=math.nan if setup.game.progress else par - reach)
    where = "first_half", "", setup.names[0], setup.players
    return Symptom(*where, shows, is_ruled_out, wins.value, weight, figure, reading=reading)


def _deciding(row: pd.Series, scale: float = 1) -> Estimate:
    """Of a row of a table of measures."""
    return Estimate(*(scale * row[column] for column in ("value", "joint_low", "joint_high")))


def _of_sides(run: Run, gap: pd.Series) -> Symptom:
    ranked = run.tables["side"].sort_values("win_rate", ascending=False, kind="stable")
    best, worst = ranked.iloc[0], ranked.iloc[-1]
    figure = " and ".join(f"{row['side']} wins {percent(row['win_rate'])}" for row in (best, worst))
    where = "side_advantage", "", run.setup.names[0], run.setup.players
    weight = gap["value"] / (ranked["win_rate"].mean() or 1)
    shows, is_ruled_out = gap["verdict"] == "unfair", gap["verdict"] == "fair"
    reading = Reading(*_deciding(gap), run.margin / 100, "points")
    return Symptom(*where, shows, is_ruled_out, gap["value"], weight, figure, reading=reading)


def of_games(run: Run, pace: float) -> Iterator[Symptom]:
    setup, players, par, rows = run.setup, run.setup.players, run.par, run.measures.set_index("name")
    shown = {each.name: bool(each.shows) for each in findings_of_games(run.measures, run.strategies[:0], par, pace)}

    def read(name: str, line: float, unit: str = "rate", scale: float = 1) -> Reading:
        return Reading(*_deciding(rows.loc[name], scale), line, unit)

    def symptom(name: str, is_ruled_out: bool, weight: float, figure: str, reading: Reading, seat: int = 0) -> Symptom:
        where, value = (name, "", setup.names[0], players), rows["value"][name]
        return Symptom(*where, shown[name], is_ruled_out, value, weight, figure, seat, reading=reading)

    finished, turns = rows.loc["finished"], rows.loc["turns"]
    stalled = 1 - finished["value"]
    figure = f"{percent(stalled)} of games never end"
    reading = read("finished", FEWEST_FINISHED)
    yield symptom("finished", reading.low >= reading.line, 0.5 + stalled, figure, reading)
    if not finished["value"]:
        return
    # Starts are dealt at random, so unfair ones are luck, and less of a fault than unfair seats.
    for column, (_, ranked) in () if setup.rules.is_cooperative else groupings(run).items():
        name, size = f"{column}_advantage", (0.5 if column == "start" else 1) * rows["value"][f"{column}_edge"]
        figure, worst = best_and_worst(run, column), int(ranked[column].iloc[-1])
        yield symptom(
            name, rows["verdict"][name] == "fair", size, figure, read(name, run.margin / 100, "points"), worst
        )
    if "side_advantage" in rows.index:
        yield _of_sides(run, rows.loc["side_advantage"])
    if "draws" in rows.index and not setup.rules.is_cooperative and not setup.rules.plays_for_score:
        drawn = read("draws", MOST_DRAWN)
        shown["draws"], figure = drawn.low > drawn.line, f"{percent(drawn.value, 0)} of games are drawn"
        yield symptom("draws", drawn.high <= drawn.line, drawn.value, figure, drawn)
    if "runaway_50" in rows.index:
        yield of_first_half(setup, _deciding(rows.loc["runaway_50"]), par, "the leader at halfway")
        wins = read("runaway_50", runaway_line(par))
        figure = f"the leader at halfway wins {percent(wins.value, 0)}"
        yield symptom("runaway_50", wins.high <= wins.line, 0.7 * (wins.value - par) / (1 - par), figure, wins)
    taken = minutes(turns["value"], pace)
    figure = f"a game takes {number(turns['value'] / players, 0)} rounds, about {number(taken, 0)} minutes"
    is_short = minutes(turns["joint_high"], pace) <= LONG_MINUTES
    reading = read("turns", LONG_MINUTES, "minutes", minutes(1, pace))
    yield symptom("turns", is_short, min(taken / LONG_MINUTES - 0.8, 0.8), figure, reading)
    if "lost_turns" in rows.index:
        lost = read("lost_turns", MOST_SAT_OUT, scale=1 / turns["value"])
        shown["lost_turns"], figure = lost.low > lost.line, f"{percent(lost.value, 0)} of turns are sat out"
        yield symptom("lost_turns", lost.high <= lost.line, 2 * lost.value, figure, lost)


def of_skill(setup: Setup, totals: Totals, alpha: float) -> Symptom:
    value, low, high = skill(totals).measure.estimate(alpha)
    rate, (expert, *_, usual) = totals.win_rates("strategy", among_finished=True)[0].value, setup.labels
    figure = f"one {expert} among {usual} players wins {percent(rate)}, where an equal share is {percent(totals.par)}"
    where, reading = ("skill", "", expert, setup.players), Reading(value, low, high, LEAST_SKILL, "number")
    return Symptom(*where, high < LEAST_SKILL, low >= LEAST_SKILL, value, 0.3, figure, reading=reading)


def of_learning(setup: Setup, totals: Totals, deeds: Sequence[str], edge: Edge, alpha: float) -> Symptom:
    par, value = totals.par, totals.first_rate.value
    figure = f"a player that taught itself wins {percent(value, 0)} alone among experts"
    figure += f", where an equal share is {percent(par, 0)}"
    figure += f". It {listed(deeds[:2])}" if len(deeds) else ""
    shows, is_ruled_out = edge.verdict == HOLE, edge.verdict in (SMALL, WEAK_EXPERT)
    figure += f". Most of that edge goes without {edge.causes['suspect'].iloc[-1]}" if shows else ""
    where = "exploit", "", setup.names[0], setup.players
    reading = Reading(*totals.first_rate.estimate(alpha), breaking_line(par))
    return Symptom(*where, shows, is_ruled_out, value, 0.5 + value - par, figure, reading=reading)


def of_card_use(setup: Setup, uses: Mapping[str, Ratio], alpha: float) -> Iterator[Symptom]:
    remarks = setup.game.remarks(setup.rules)
    for card, use in uses.items():
        used, low, high = use.estimate(alpha / len(uses))
        reading = Reading(used, low, high, LEAST_USE)
        where, opening = ("idle_card", card, setup.names[0], setup.players), f"cards.{card} does nothing, as "
        if why := next((each.removeprefix(opening)[:-1] for each in remarks if each.startswith(opening)), ""):
            yield Symptom(*where, True, False, used, 0.05, why, reading=reading)
        else:
            figure = f"it is used {percent(used, 0)} of the times that it is drawn"
            yield Symptom(*where, high < LEAST_USE, low >= LEAST_USE, used, 0.05, figure, reading=reading)
