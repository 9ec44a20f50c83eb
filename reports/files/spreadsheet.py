"""summary.csv: a result's answer and all its tables, one under another."""

import math
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from reports.answers.answer import Answer
from reports.answers.answering import answer_of
from reports.stories.sections.effects import changes_by_style, effects_in
from reports.stories.telling import story_of
from sim.common.files import write_file
from sim.results.kinds import BeforeAndAfter, Tournament
from sim.results.result import Result

_FIRST = ["table", "name", "value", "low", "high", "value_is", "style"]
_VALUES = ("value", "win_rate", "difference", "share", "gain", "effect", "mean")
# These also have a win rate or a share, but `low` and `high` are the range of the gain.
_OF_GAINS = ("habits", "combinations", "equilibrium")
_PLAIN_NUMBERS = ("minutes", "times")
# What a report shows in percentage points is a fraction here, as every rate is.
_UNITS = {"unit": {"points": "fraction", **dict.fromkeys(_PLAIN_NUMBERS, "number")}}
_NAMES = ("name", "seat", "start", "measure")


def as_text(cell: object) -> object:
    """A spreadsheet runs a cell that begins with one of these signs; after an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _uniform(name: str, table: pd.DataFrame, style: str = "") -> pd.DataFrame:
    """`style` is whose table it is."""
    renamed = {}
    nested = [c for c in table if isinstance(cell := table[c].iloc[0], list) and cell and isinstance(cell[0], dict)]
    values = ("gain", *_VALUES) if name.rpartition("/")[2] in _OF_GAINS else _VALUES
    for common, columns in (("value", values), ("name", _NAMES)):
        renamed[next((column for column in columns if column in table), common)] = common
    table = table.drop(columns=nested).rename(columns=renamed)
    if "value" not in renamed:
        table["value_is"] = next(iter(renamed))
    elif "unit" in table and "value_is" not in table:
        table["value_is"] = table["unit"].where(table["unit"].isin(_PLAIN_NUMBERS))
    if style and "style" not in table:
        table["style"] = style
    table = table.replace(_UNITS).replace([math.inf, -math.inf], math.nan)
    return table.astype(object).assign(table=name)


def _inner_tables(result: Result) -> Iterator[pd.DataFrame]:
    """Those of the other styles and numbers of players, under names such as "expert/seats"."""
    for part in result.by_players or [result]:
        for each in part.each_style[1:] if part is result else part.each_style:
            path = filter(None, [f"{part.setup.players} players" if part is not result else "", each.style])
            prefix = "/".join(path)
            tables = {f"{prefix}/{name}": table for name, table in each.tables.items() if len(table)}
            yield from (_uniform(name, table, each.style) for name, table in tables.items())


def _answer_table(answer: Answer) -> pd.DataFrame:
    """As the page has it. Its figures are text, so they stay out of `value`."""
    rows = [{"name": line.claim, "figure": line.figure, "who": line.who} for line in answer.lines]
    return pd.DataFrame([{"name": answer.headline}, *rows])


def _before_and_after(result: BeforeAndAfter) -> Iterator[dict[str, object]]:
    """Each clear change, largest first, for every style. The figures before and after have a row each."""
    for variant in dict.fromkeys(result.differences["rules"]):
        tables = changes_by_style(result, variant)
        for name in (effect.shift.name for effect in effects_in(tables)):
            for style, table in tables.items():
                for row in table[table["name"] == name].to_dict("records"):
                    about = {key: row[key] for key in ("name", "rules", "label", "unit")} | {"style": style}
                    for when, key in (("before", "baseline"), ("after", "variant")):
                        figures = {"value": row[key], "low": row[f"{key}_low"], "high": row[f"{key}_high"]}
                        yield about | figures | {"value_is": when}


def _headline_table(result: Result) -> pd.DataFrame:
    """The figures behind the answer that no other table gives a row of their own."""
    if isinstance(result, Tournament):
        return pd.DataFrame({"name": ["equal_share"], "value": [result.par]})
    return pd.DataFrame(_before_and_after(result) if isinstance(result, BeforeAndAfter) else [])


def _in_order(columns: list[str]) -> list[str]:
    """Each further range follows its own figure, as baseline_low and baseline_high follow baseline."""

    def figure_of(column: str) -> str:
        figure = column.removesuffix("_low").removesuffix("_high")
        return "high" if figure == "joint" else figure if figure in columns else column

    return sorted(columns, key=lambda column: (columns.index(figure_of(column)), column != figure_of(column)))


def write_summary(result: Result, folder: Path, answer: Answer | None = None) -> Path:
    answer = answer or answer_of(result, story_of(result))
    totals = pd.DataFrame({"name": ["games", "unfinished"], "value": [result.game_count, result.unfinished]})
    first = {"totals": totals, "answer": _answer_table(answer), "headline": _headline_table(result)}
    parts = [_uniform(name, table) for name, table in first.items() if len(table)]
    parts += [_uniform(name, table, result.style) for name, table in result.tables.items() if len(table)]
    summary = pd.concat([*parts, *_inner_tables(result)])
    summary = summary.reindex(columns=_in_order([*_FIRST, *summary.columns.drop(_FIRST, errors="ignore")]))
    cells = summary.astype(object).rename(columns=as_text)
    cells = cells.apply(lambda column: pd.Series([*map(as_text, column)], dtype=object))
    # The byte-order mark makes Excel read accents rightly.
    write_file(folder / "summary.csv", cells.to_csv(index=False).encode("utf-8-sig"))
    return folder / "summary.csv"
