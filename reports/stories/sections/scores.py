"""The scores, counts and piles of one line-up's games."""

import pandas as pd

from reports.charts.chart import Chart, chart
from reports.stories.sections.shared import RANGE, measures_shown
from reports.stories.story import Section
from reports.words import figure_and_range
from sim.common.words import number, percent
from sim.results.kinds import Run
from sim.stats.own_tallies import MARGIN, TIED

_OF_SCORES = "score", "score_p10", "score_p90", MARGIN, TIED


def _values(result: Run) -> pd.Series:
    return result.measures.set_index("name")["value"]


def _histogram(result: Run, name: str, file: str, title: str, axis: str, marks: dict[str, float]) -> Chart:
    mean = _values(result)[name]
    marks, of = {f"the mean, {number(mean)}": mean} | marks, "scores" if name == "score" else "games"
    return chart(file, title, "spreads.histogram", bars=result.spreads[name], axis=axis, of=of, marks=marks)


def _spread_section(result: Run) -> Section:
    values, text = _values(result), "Every seat's score at the end of a finished game."
    ends = {"1 in 10": values["score_p10"], "9 in 10": values["score_p90"]}
    marks = {f"{share} up to {number(value, 0)}": value for share, value in ends.items()}
    charts = [_histogram(result, "score", "scores", "The spread of scores", "Score", marks)]
    if MARGIN in result.spreads:
        whose = "team's score" if result.setup.rules.teams else "score"
        text += f" The winning margin is from the best {whose} to the second best, whoever won."
        title = f"The winning margin: {percent(values[TIED])} are ties"
        charts.append(_histogram(result, MARGIN, "margin", title, f"From the best {whose} to the next", {}))
    table = measures_shown(result.measures[result.measures["name"].isin(_OF_SCORES)])
    return Section("How far apart are the scores?", text, table, charts, in_terminal=False)


def score_sections(result: Run) -> list[Section]:
    if not len(result.scores):
        return []
    rows = [
        (f"seat {row.seat}", *figure_and_range(row.mean, row.low, row.high, "number"))
        for row in result.scores.itertuples()
    ]
    table = pd.DataFrame(rows, columns=["Seat", "Mean score", RANGE])
    by_seat = Section("The scores", "In finished games.", table, in_terminal=False)
    return [by_seat, _spread_section(result)] if "score" in result.spreads else [by_seat]


def count_sections(result: Run) -> list[Section]:
    if not result.setup.game.own_text or not len(result.counts):
        return []
    values, table, charts = _values(result), measures_shown(result.counts), []
    tops = [values.get(f"count_p99:{name}") for name in result.counts["name"]]
    for place, (row, top) in enumerate(zip(result.counts.itertuples(), tops, strict=True), 1):
        if (name := f"count:{row.name}") in result.spreads:
            marks, axis = {f"99 in 100 up to {number(top, 0)}": top}, row.label.removesuffix(" a game")
            charts.append(_histogram(result, name, f"count-{place}", row.label, axis, marks))
    if charts:
        table["99 in 100 up to"] = [number(top, 0) for top in tops]
    return [Section("Your counts", "In finished games, for all seats together.", table, charts)]


def pile_sections(result: Run) -> list[Section]:
    rows = result.measures[result.measures["name"].str.startswith("enough:")]
    text = (
        "Enough for 99 finished games in 100. Of several piles with one name, the largest counts. "
        "A deck that runs out shows its whole size, and might have used more."
    )
    return [Section("How many cards are enough?", text, measures_shown(rows), in_terminal=False)] if len(rows) else []
