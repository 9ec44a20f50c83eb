"""Which habits pay, as a crib sheet."""

from collections import defaultdict

import pandas as pd

from reports.charts.chart import chart, panel_of
from reports.stories.sections.shared import JOINT_RANGE, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range
from sim.common.words import listed, number
from sim.results.kinds import Habits
from sim.stats.findings import DEPENDS, EVERY
from sim.stats.judging import UNRESOLVED


def _gains(rows: pd.DataFrame) -> str:
    gains = listed(f"{number(100 * row.gain, signed=True)} against {row.against}" for row in rows.itertuples())
    return f"({gains})"


def best_advice(rows: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    """Whether to do it, and the styles against which one strength of a habit clearly pays or costs the most."""
    for verb, outcome in (("Do", "gain"), ("Do not", "loss")):
        if len(clear := rows[rows["outcome"] == outcome]):
            advice = clear.groupby("advice", sort=False)["gain"].sum().abs().idxmax()
            return verb, clear[clear["advice"] == advice]
    return "", rows


def _advice(rows: pd.DataFrame, holds_for: str) -> list[tuple[int, str]]:
    """One habit's lines, each with one instruction, after their places on the sheet."""
    pays, costs = (rows[rows["outcome"] == outcome] for outcome in ("gain", "loss"))
    if len(pays):
        ways = list(pays.groupby("advice", sort=False))
        if holds_for == EVERY and len(ways) == 1:
            return [(0, f"Do: {ways[0][0]} {_gains(pays)}.")]
        lines = [f"Against {listed(each['against'])}: {advice} {_gains(each)}." for advice, each in ways]
        if len(rest := rows[rows["outcome"] != "gain"]):
            but = "It depends on whom you play" if holds_for == DEPENDS else "Elsewhere these games cannot tell"
            lines[-1] += f" {but} {_gains(rest)}."
        return [(int(holds_for != EVERY), line) for line in lines]
    advice = rows["advice"].mode().iloc[0] if not len(costs) else costs["advice"].mode().iloc[0]
    if holds_for == EVERY:
        return [(2, f"Do not: {advice}. That habit loses at the best strength tried {_gains(rows)}.")]
    if losers := listed(costs["against"]):
        return [(2, f"Do not: {advice}. It loses against {losers}, and clearly pays against none {_gains(rows)}.")]
    return [(3, f"No clear difference: {advice} {_gains(rows)}.")]


def _sheet(result: Habits, players: int) -> list[str]:
    table, findings, combinations = result.habits, result.findings, result.combinations
    holds_for = findings[findings["subject"] == players].groupby("name")["holds_for"].first()
    by_habit = list(table[table["players"] == players].groupby("name", sort=False))
    by_habit.sort(key=lambda each: -each[1]["gain"].mean())
    placed = [line for name, rows in by_habit for line in _advice(rows, holds_for[name])]
    lines = [text for _, text in sorted(placed, key=lambda line: line[0])]
    for row in (row for row in combinations.itertuples() if (row.players, row.outcome) == (players, "gain")):
        alone = table.loc[(table["players"] == players) & (table["against"] == row.against), "gain"].max()
        gain = number(100 * row.gain, signed=True) + (", no more than the best alone" if row.gain <= alone else "")
        lines.append(f"Together against {row.against} ({gain}): -s {row.strategy}")
    unit = "Each figure is the points of win rate that a habit adds to plain greedy play."
    return [f"A crib sheet for {players} players. {unit}", *(f"- {line}" for line in lines)]


def _sections(result: Habits, players: int) -> list[Section]:
    table = pd.concat([result.habits, result.combinations])
    table = table[table["players"] == players]
    single = table[table["advice"].notna()]
    marks = {"gain": " *", "loss": " *", UNRESOLVED: "  "}
    grid, panels = defaultdict[str, dict[str, str]](dict), []
    for row in single.itertuples():
        grid[row.name] |= {"Habit": row.name, row.against: number(100 * row.gain, signed=True) + marks[row.outcome]}
    for style, rows in single.groupby("against", sort=False):
        gains, is_clear = 100 * rows[["gain", "joint_low", "joint_high"]], rows["outcome"] != UNRESOLVED
        panels.append(panel_of(f"against {style}", "Gain in points", rows["name"], gains, marked=is_clear))
    title = f"What each habit adds to greedy, with {players} players"
    guide = "A hollow dot could be luck."
    picture = chart(f"habits-{players}", title, "changes.effects_by_style", panels=panels, guide=guide)
    details = []
    for row in table.itertuples():
        gain = figure_and_range(row.gain, row.joint_low, row.joint_high, "rate", change=True)
        details.append((row.strategy, row.against, *gain, row.outcome))
    strengths = pd.DataFrame(details, columns=["Strategy", "Against", "Gain", JOINT_RANGE, "Outcome"])
    text = "Each habit at the strength that did best against that style, measured again on fresh seeds."
    return [
        Section(f"{title} (* beyond luck)", text, pd.DataFrame(grid.values()), [picture], headed=True, leads=True),
        Section(f"The strengths, with {players} players", "", strengths, in_terminal=False),
    ]


def tell(result: Habits) -> Story:
    counts = list(dict.fromkeys(result.habits["players"]))
    verdict = [line for players in counts for line in _sheet(result, players)]
    sections = [section for players in counts for section in _sections(result, players)]
    return Story(f"{result.setup.rules.name}: the habits", unfinished_sentences(result) + verdict, sections)
