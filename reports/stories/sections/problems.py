"""Each problem of a checkup with its own chart: every figure that was tried, against the line."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from reports.charts.chart import Chart, chart
from reports.stories.notes.assumptions import signature
from reports.stories.notes.next_steps import purpose_of
from reports.stories.sections.health import check_of, figure_of, line_text, who_played, worst_first
from reports.stories.story import Section
from reports.words import upper_first
from sim.common.words import counted, listed
from sim.results.kinds import Checkup
from sim.results.parts import CheckedVariant
from sim.stats.judging import UNRESOLVED
from sim.studies.diagnosing.checks import BAD_BELOW, COLUMNS, HEALTHY, PROBLEM
from sim.studies.diagnosing.problems import PROBLEM_COLUMNS

_FIGURES = ["value", "low", "high", "line", "far_line"]
_UNITS = {"rate": ", %", "points": ", in points", "minutes": ", in minutes"}
_MARKS = {PROBLEM: " *", UNRESOLVED: " ?", HEALTHY: ""}
_OF_THE_DECK, _MOST_CARDS = ("deciding_card", "weak_card"), 8
_OF_A_SAMPLE = *_OF_THE_DECK, "kingmaking", "always_move", "never_move", "idle_card"  # far fewer games than a table's


def checks_of(variant: CheckedVariant) -> pd.DataFrame:
    return pd.DataFrame(variant.get("checks", []), columns=COLUMNS).astype(dict.fromkeys(_FIGURES, float))


def problems_of(variant: CheckedVariant) -> pd.DataFrame:
    return pd.DataFrame(variant["problems"], columns=PROBLEM_COLUMNS)


def chart_names(result: Checkup) -> dict[str, str]:
    """By each problem's title. Those that only a variant has come last."""
    titles = [*result.problems["title"], *(str(row["title"]) for each in result.variants for row in each["problems"])]
    return {title: f"problem-{place}" for place, title in enumerate(dict.fromkeys(titles), 1)}


def _evidence(checks: pd.DataFrame, problem: Any) -> pd.DataFrame:
    """A card that stands apart is shown with those nearest to it."""
    rows = checks[checks["measure"] == problem.measure].dropna(subset="value")
    own = rows[rows["subject"] == problem.subject]
    if own.empty or problem.measure not in _OF_THE_DECK:
        return own.assign(label=[*map(who_played, own.itertuples())])
    others = rows[(rows["unit"] == own["unit"].iloc[0]) & (rows["subject"] != problem.subject)]
    nearest = others.loc[(others["value"] - own["value"].iloc[0]).abs().sort_values().index[: _MOST_CARDS - 1]]
    deck = pd.concat([own, nearest]).sort_values("value", ascending=problem.measure in BAD_BELOW)
    return deck.assign(label=deck["subject"])


def _axis(row: Any) -> str:
    return check_of(row).axis + _UNITS.get(row.unit, "")


def _chart(result: Checkup, file: str, problem: Any, tables: Mapping[str, pd.DataFrame]) -> Chart:
    every = pd.concat(tables.values(), ignore_index=True)
    worst = next(worst_first(every[every["subject"] == problem.subject]).itertuples())
    scale = 100 if worst.unit in ("rate", "points") else 1
    drawn = {
        heading: rows.assign(**{name: scale * rows[name] for name in _FIGURES}, is_problem=rows["outcome"] == PROBLEM)
        for heading, rows in tables.items()
    }
    has_counts = every["players"].nunique() > 1
    where = f" with {worst.players} players" if has_counts and every["line"].nunique() > 1 else ""
    guide = f"It is a problem{where} if {line_text(worst)}. A filled dot counts as one."
    who = listed(dict.fromkeys(every["style"]))
    games = "a sample of games" if problem.measure in _OF_A_SAMPLE else f"up to {counted(result.games_each, 'game')}"
    games += " at each table" if has_counts else f" of {worst.players}"
    if problem.measure == "skill":
        who = f"one {who} among simple players"
    return chart(
        file,
        problem.title,
        "checks.by_players" if has_counts else "checks.by_row",
        tables=drawn,
        axis=_axis(worst),
        is_bad_below=problem.measure in BAD_BELOW,
        guide=guide,
        note=signature(result, games + ("" if has_counts else " players"), who),
    )


def _table(tables: Mapping[str, pd.DataFrame], is_of_deck: bool) -> pd.DataFrame:
    """A row for each style or card under each set of rules, and a column for each number of players."""
    rows: dict[str, dict[int, str]] = {}
    for heading, table in tables.items():
        for row in table.itertuples():
            name = ", ".join(filter(None, (row.subject if is_of_deck else row.style, heading)))
            figure = figure_of(row)[0].removesuffix(" points").removesuffix(" minutes")
            rows.setdefault(name, {})[row.players] = figure + _MARKS[row.outcome]
    shown = pd.DataFrame.from_dict(rows, orient="index").sort_index(axis=1).fillna("")
    shown = shown.rename(columns=lambda players: counted(players, "player"))
    return shown.reset_index(names="Card" if is_of_deck else "Style")


def _key(tables: Mapping[str, pd.DataFrame]) -> str:
    rows = (row for table in tables.values() for row in table.itertuples())
    return next((f"{_axis(row)}. * marks a problem, and ? a figure too near the line to tell." for row in rows), "")


def problem_sections(result: Checkup) -> list[Section]:
    """With variants, each shows the rules before and after, on one scale."""
    if result.checks is None:
        return []
    versions = [("before" if result.variants else "", result.checks, result.problems)]
    for each in result.variants:
        versions.append(
            (f"with {each['name']}" if result.variants[1:] else "after", checks_of(each), problems_of(each))
        )
    sections = []
    for place, (title, file) in enumerate(chart_names(result).items(), 1):
        told = {name: row for name, _, problems in versions for row in problems.itertuples() if row.title == title}
        latest = [*told.values()][-1]
        tables = {name: rows for name, checks, _ in versions if len(rows := _evidence(checks, latest))}
        texts = [(f"{name}: " if name else "") + row.text.removeprefix(f"{title}: ") for name, row in told.items()]
        is_left = set(told) != {"before"}
        sections.append(
            Section(
                f"Problem {place}: {title}",
                " ".join(map(upper_first, texts)),
                _table(tables, latest.measure in _OF_THE_DECK) if sum(map(len, tables.values())) > 1 else None,
                [_chart(result, file, latest, tables)] if tables else [],
                in_terminal=False,
                leads=True,
                shows_table=True,
                key=_key(tables),
                step=(purpose_of(latest.measure, result, latest.command), latest.command) if is_left else None,
            )
        )
    return sections
