"""How often a co-op or solo game is won, by the number of players and the style."""

import pandas as pd

from reports.charts.chart import Panel, chart, panel_of
from reports.stories.notes.assumptions import signature
from reports.stories.sections.shared import RANGE
from reports.stories.story import Section
from reports.words import figure_and_range
from sim.common.words import counted
from sim.results.kinds import Checkup


def _line(style: str, rows: pd.DataFrame) -> Panel:
    return panel_of(style, "Games won, %", map(int, rows["players"]), 100 * rows[["value", "low", "high"]])


def won_sections(result: Checkup) -> list[Section]:
    """With a panel for each variant. A game with rivals has none, even if one can play it alone."""
    by_rules = [("before" if result.variants else "", result.cells)]
    by_rules += [(f"with {each['name']}", pd.DataFrame(each["cells"])) for each in result.variants]
    found = pd.DataFrame(
        {"rules": rules, "players": cell.players, "style": cell.style, "games": cell.games, **measure}
        for rules, cells in by_rules
        for cell in cells.itertuples()
        for measure in cell.measures
        if measure["name"] == "won"
    )
    if found.empty or not result.setup.rules.is_cooperative:
        return []
    panels = {
        rules: [_line(style, rows) for style, rows in own.groupby("style", sort=False)]
        for rules, own in found.groupby("rules", sort=False)
    }
    note = signature(result, f"at least {counted(found['games'].min(), 'game')} at each table")
    title, spans = "Games won, by number of players and style", dict.fromkeys(panels, (0, 100))
    picture = chart("won", title, "many_runs.series", key="Players", panels=panels, spans=spans, note=note)
    rows = [
        (row.rules, row.players, row.style, *figure_and_range(row.value, row.low, row.high, "rate"))
        for row in found.itertuples()
    ]
    table = pd.DataFrame(rows, columns=["Rules", "Players", "Style", "Won", RANGE])
    shown = table if result.variants else table.drop(columns="Rules")
    return [Section("How often is it won?", "", shown, [picture], in_terminal=False, leads=True)]
