"""A game's problems, worst first."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from reports.charts.chart import chart
from reports.stories.agreement import seat_line, seats_shown
from reports.stories.assumptions import signature
from reports.stories.causes import leaders_section
from reports.stories.next_steps import PURPOSES
from reports.stories.shared import RANGE, undoing_sentences, unfinished_sentences
from reports.stories.story import Section, Story, watch
from reports.words import figure_and_range, lower_first, some_of, with_range
from sim.common.words import counted, listed, number, percent
from sim.runs.result import Result
from sim.studies.tools.problems import counts_text

_LOOKED_FOR = {
    "seat_advantage": "unfair seats",
    "start_advantage": "unfair starts",
    "runaway_50": "a runaway leader",
    "skill": "too little skill",
    "exploit": "a way of playing that breaks the game",
    "finished": "games that stall",
    "lost_turns": "turns sat out",
    "turns": "too long a game",
}


def _own_count(result: Result, cells: pd.DataFrame) -> int:
    return cells.iloc[(cells["players"] - result.setup.players).abs().argmin()]["players"]


def _length_sentence(result: Result, cells: pd.DataFrame, opening: str = "A") -> list[str]:
    own = _own_count(result, cells)
    rows = cells[cells["players"] == own].dropna(subset="minutes")
    lengths = listed(
        f"{number(row.rounds, 0)} rounds ({number(row.minutes, 0)} minutes) for {row.style}"
        for row in rows.itertuples()
    )
    return (
        [f"{opening} game of {own} players takes {lengths}, at {result.facts['pace']:g} seconds a turn."]
        if lengths
        else []
    )


def _unresolved_sentences(facts: dict[str, Any], opening: str = "") -> list[str]:
    open_ = listed(_LOOKED_FOR[name] for name in facts["unresolved"])
    return [f"{opening}Not seen, but too near the line to rule out for every style: {open_}."] if open_ else []


def _learning_sentences(tables: Mapping[str, Any], opening: str = "") -> list[str]:
    rows = pd.DataFrame(tables.get("learning", ())).itertuples()
    return [
        f"{opening}A player that taught itself in {row.trained_games:,} games wins "
        f"{with_range(row.win_rate, row.low, row.high)} alone among {row.players - 1} expert{'s' * (row.players > 2)}. "
        "Longer training may find more."
        for row in rows
    ]


def _problem_sentences(result: Result) -> list[str]:
    problems, cells = result.tables["problems"], result.tables["cells"]
    who = f"{listed(result.facts['style_names'])}, with {counts_text(cells['players'])}"
    head = "No problem was found"
    if len(problems):
        titles = [row.title if row.card else lower_first(row.title) for row in problems.itertuples()]
        head = f"{counted(len(problems), 'problem')} found{', worst first' * (len(problems) > 1)}: {some_of(titles, 4)}"
    sentences = [f"{head}. It was played by {who}."]
    sentences += [
        f"{name} has not learned to play among {counts_text(counts)}, so it was left out there."
        for name, counts in result.facts.get("left_out", {}).items()
    ]
    sentences += [
        f"{place}. {row.text}\n   {PURPOSES[row.measure]}" + (f": `{row.command}`" if row.command else ".")
        for place, row in enumerate(problems.itertuples(), 1)
    ]
    return (
        sentences
        + _unresolved_sentences(result.facts)
        + _learning_sentences(result.tables)
        + _length_sentence(result, cells)
    )


def _fates(result: Result, variant: dict[str, Any]) -> list[tuple[str, str, str]]:
    """Each problem before or after: its title, its fate, and how it stands after."""
    after = {problem["title"]: problem["text"].removeprefix(problem["title"] + ": ") for problem in variant["problems"]}
    before = dict(zip(result.tables["problems"]["title"], variant["fates"], strict=True))
    styles = dict(zip(result.tables["problems"]["title"], result.tables["problems"]["styles"], strict=True))
    for problem in variant["problems"]:
        if problem["title"] in styles and (
            more := [each for each in problem["styles"] if each not in styles[problem["title"]]]
        ):
            before[problem["title"]] = f"remains, and is newly seen for {listed(more)}"
    return [(title, before.get(title, "newly seen"), after.get(title, "")) for title in before | after]


def _variant_sentences(result: Result, variant: dict[str, Any]) -> list[str]:
    sentences = [f"With {variant['name']}:"]
    sentences += [
        f"- {title}: {fate}." + (f" Now {text}" if text else "") for title, fate, text in _fates(result, variant)
    ]
    sentences += ["- No problem was found."] if len(sentences) == 1 else []
    sentences += (
        _unresolved_sentences(variant, "- ")
        + _learning_sentences(variant, "- ")
        + [f"- {each}" for each in undoing_sentences(variant)]
    )
    return sentences + _length_sentence(result, pd.DataFrame(variant["cells"]).astype({"minutes": float}), "- A")


def _spans(result: Result) -> dict[str, list[float]]:
    """On a scale of its own, a gap that a variant has nearly closed would look as wide as ever."""
    spans = defaultdict[str, list[float]](list)
    for cell in (
        *result.tables["cells"].to_dict("records"),
        *(c for v in result.facts["variants"] for c in v["cells"]),
    ):
        spans[f"{cell['players']} players"] += [
            100 * (seat[end] or 0) for seat in cell["seats"] for end in ("low", "high")
        ]
    return spans


def _cells_section(result: Result, title: str, file: str, cells: pd.DataFrame) -> Section:
    rows, panels = {}, defaultdict(list)
    for cell in cells.itertuples():
        rows[f"{cell.players} {cell.style}"] = seats = pd.DataFrame(cell.seats)
        panels[f"{cell.players} players"].append(seat_line(cell.style, seats, 1 / cell.players))
    table = seats_shown("Players", rows)
    leaders = [next(row["value"] for row in measures if row["name"] == "runaway_50") for measures in cells["measures"]]
    table["Halfway leader wins"] = [percent(value, 0) for value in leaders]
    table["Rounds"], table["Minutes"] = ([number(value, 0) for value in cells[name]] for name in ("rounds", "minutes"))
    heading = f"Win rate by seat, number of players and style{title and ': ' + title}"
    rules = title.removeprefix("with ") if title.startswith("with ") else ""
    note = signature(result, f"{counted(result.facts['games_each'], 'game')} at each table") + (
        f" With {rules}." if rules else ""
    )
    picture = chart(file, heading, "many_runs.series", key="Seat", panels=dict(panels), spans=_spans(result), note=note)
    return Section(
        title or "Every style at every number of players", "", table, [picture], headed=bool(title), leads=True
    )


def _leaders_section(result: Result) -> Section:
    cells, problems = result.tables["cells"], result.tables["problems"]
    own = cells[cells["players"] == _own_count(result, cells)]
    measures = {cell.style: pd.DataFrame(cell.measures).fillna(math.nan) for cell in own.itertuples()}
    style, players = own["style"].iloc[0], own["players"].iloc[0]
    run = result.drawing.get("runs", {}).get(style) if own["unfinished"].iloc[0] < own["games"].iloc[0] else None
    games = watch(result, "typical", f"a typical game among {style} players", run=run) if run else []
    note = signature(result, f"{counted(result.facts['games_each'], 'game')} of {players} players each")
    return replace(leaders_section(measures, 1 / players, games, note), leads="runaway_50" in set(problems["measure"]))


def tell(result: Result) -> Story:
    variants = result.facts["variants"]
    verdict, sections = (
        _problem_sentences(result),
        [_cells_section(result, "before" if variants else "", "seats", result.tables["cells"])],
    )
    for place, variant in enumerate(variants, 1):
        verdict += _variant_sentences(result, variant)
        sections.append(
            _cells_section(result, f"with {variant['name']}", f"seats-{place}", pd.DataFrame(variant["cells"]))
        )
    skill = [
        (row.players, *figure_and_range(row.value, row.low, row.high, "number"))
        for row in result.tables["skill"].itertuples()
    ]
    text = "From one expert among greedy players: 0 if it wins an equal share, and 1 if it always wins."
    sections.append(_leaders_section(result))
    sections.append(Section("Skill", text, pd.DataFrame(skill, columns=["Players", "Skill", RANGE]), in_terminal=False))
    return Story(f"{result.setup.rules.name}: a checkup", verdict + unfinished_sentences(result), sections)
