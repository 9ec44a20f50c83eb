"""A game's problems, worst first."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from reports.charts.chart import chart
from reports.stories.notes.assumptions import signature
from reports.stories.notes.next_steps import purpose_of
from reports.stories.sections.agreement import seat_line, seats_shown
from reports.stories.sections.causes import leaders_section
from reports.stories.sections.health import health_section
from reports.stories.sections.playtests import playtest_sections, playtest_sentences
from reports.stories.sections.problems import checks_of, problem_sections, problems_of
from reports.stories.sections.shared import RANGE, undoing_sentences, unfinished_sentences
from reports.stories.sections.won import won_sections
from reports.stories.story import Section, Story, watch
from reports.words import amount, figure_and_range, lower_first, some_of, upper_first, with_range
from sim.common.words import counted, listed, number, percent
from sim.results.kinds import Checkup
from sim.results.parts import CheckedVariant, Rows
from sim.studies.diagnosing.problems import counts_text
from strategies.catalogue import players_of

_LOOKED_FOR = {
    "seat_advantage": "unfair seats",
    "start_advantage": "unfair starts",
    "runaway_50": "a runaway leader",
    "skill": "too little skill",
    "exploit": "a way of playing that breaks the game",
    "finished": "games that stall",
    "lost_turns": "turns sat out",
    "turns": "too long a game",
    "side_advantage": "unfair sides",
    "draws": "too many draws",
    "kingmaking": "kingmaking",
    "first_half": "a first half that does not matter",
}


def _own_count(result: Checkup, cells: pd.DataFrame) -> int:
    return cells.iloc[(cells["players"] - result.setup.players).abs().argmin()]["players"]


def _games_of(cells: pd.DataFrame) -> str:
    """For a chart's note. A style that nobody asked for, or a table that was soon settled, has fewer than the rest."""
    fewest, most = cells["games"].min(), cells["games"].max()
    return (f"{fewest:,} to " if fewest < most else "") + counted(most, "game")


def _length_sentence(result: Checkup, cells: pd.DataFrame, opening: str = "A") -> list[str]:
    own = _own_count(result, cells)
    rows = cells[cells["players"] == own].dropna(subset="minutes").itertuples()
    lengths = listed(
        f"{amount(row.rounds, 'round', 0)} ({amount(row.minutes, 'minute', 0)}) for {row.style}" for row in rows
    )
    if not lengths:
        return []
    return [f"{opening} game of {counted(own, 'player')} takes {lengths}, at {result.pace:g} seconds a turn."]


def _unresolved_sentences(names: Sequence[str], opening: str = "") -> list[str]:
    open_ = listed(_LOOKED_FOR[name] for name in names)
    return [f"{opening}Not seen, but too near the line to rule out for every style: {open_}."] if open_ else []


def _learning_sentences(learning: pd.DataFrame | Rows | None, opening: str = "") -> list[str]:
    return [
        f"{opening}A player that taught itself in {row.trained_games:,} games wins "
        f"{with_range(row.win_rate, row.low, row.high)} alone among {counted(row.players - 1, 'expert')}. "
        + f"{getattr(row, 'finding', '')} Longer training may find more.".lstrip()
        for row in pd.DataFrame(learning).itertuples()
    ]


def _problem_sentences(result: Checkup) -> list[str]:
    problems, cells = result.problems, result.cells
    who = f"{listed(result.style_names)}, with {counts_text(cells['players'])}"
    for style, own in cells.groupby("style", sort=False)["players"]:
        if style not in result.left_out and set(own) != set(cells["players"]):
            who += f" ({style} with {counts_text(own).removesuffix(' players')})"
    head = "No problem was found"
    if len(problems):
        titles = [row.title if row.card else lower_first(row.title) for row in problems.itertuples()]
        found = f"{len(problems)} problems found, worst first" if len(problems) > 1 else "1 problem found"
        head = f"{found}: {some_of(titles, 4)}"
    sentences = [f"{head}. It was played by {who}."]
    for name, counts in result.left_out.items():
        sentences.append(f"{name} has not learned to play among {counts_text(counts)}, so it was left out there.")
    for place, row in enumerate(problems.itertuples(), 1):
        command = f": `{row.command}`" if row.command else "."
        purpose = purpose_of(row.measure, result, row.command)
        sentences.append(f"{place}. {row.text}" + (f"\n   {purpose}{command}" if purpose else ""))
    sentences += _unresolved_sentences(result.unresolved) + _learning_sentences(result.learning)
    return sentences + _length_sentence(result, cells)


def _fates(result: Checkup, variant: CheckedVariant) -> list[tuple[str, str, str]]:
    """Each problem before or after: its title, its fate, and how it stands after."""
    fates = dict(zip(result.problems["title"], variant["fates"], strict=True))
    styles, after = dict(zip(result.problems["title"], result.problems["styles"], strict=True)), {}
    for row in pd.DataFrame(variant["problems"]).itertuples():
        after[row.title] = row.text.removeprefix(f"{row.title}: ")
        if row.title in styles and (more := [each for each in row.styles if each not in styles[row.title]]):
            fates[row.title] = f"remains, and is newly seen for {listed(more)}"
    return [(title, fates.get(title, "newly seen"), after.get(title, "")) for title in fates | after]


def _variant_sentences(result: Checkup, variant: CheckedVariant) -> list[str]:
    fates = [f"- {title}: {fate}." + (f" Now {text}" if text else "") for title, fate, text in _fates(result, variant)]
    sentences = [f"With {variant['name']}:", *(fates or ["- No problem was found."])]
    sentences += _unresolved_sentences(variant["unresolved"], "- ") + _learning_sentences(variant.get("learning"), "- ")
    sentences += [f"- {each}" for each in undoing_sentences(variant)]
    return sentences + _length_sentence(result, pd.DataFrame(variant["cells"]).astype({"minutes": float}), "- A")


def _spans(result: Checkup) -> dict[str, list[float]]:
    """On a scale of its own, a gap that a variant has nearly closed would look as wide as ever."""
    spans = defaultdict[str, list[float]](list)
    for cell in pd.concat([result.cells, *(pd.DataFrame(each["cells"]) for each in result.variants)]).itertuples():
        spans[f"{cell.players} players"] += [100 * (seat[end] or 0) for seat in cell.seats for end in ("low", "high")]
    return spans


def _cells_section(result: Checkup, title: str, file: str, cells: pd.DataFrame) -> Section:
    rows, panels = {}, defaultdict(list)
    for cell in cells.itertuples():
        rows[f"{cell.players} {cell.style}"] = seats = pd.DataFrame(cell.seats)
        # Draws and shared wins give each style an equal share of its own.
        pars = set(cells.loc[cells["players"] == cell.players, "par"]) if "par" in cells else {1 / cell.players}
        panels[f"{cell.players} players"].append(seat_line(cell.style, seats, pars.pop() if len(pars) == 1 else None))
    table = seats_shown("Players", rows)
    if result.setup.rules.is_cooperative and result.setup.game.own_text:
        table = table[["Players", "Seat 1"]].rename(columns={"Seat 1": "Won"})
    if result.setup.game.progress:
        leaders = [row["value"] for measures in cells["measures"] for row in measures if row["name"] == "runaway_50"]
        table["Halfway leader wins"] = [percent(value, 0) for value in leaders]
    table["Rounds"], table["Minutes"] = ([number(value, 0) for value in cells[name]] for name in ("rounds", "minutes"))
    heading = f"Win rate by seat, number of players and style{title and ': ' + title}"
    note = signature(result, f"{_games_of(cells)} at each table")
    note += f" {upper_first(title)}." if title.startswith("with ") else ""
    picture = chart(file, heading, "many_runs.series", key="Seat", panels=dict(panels), spans=_spans(result), note=note)
    shown = title or "Every style at every number of players"
    return Section(shown, "", table, [picture], headed=bool(title), leads=True, shows_table=True)


def _leaders_section(result: Checkup) -> Section:
    cells, problems = result.cells, result.problems
    own = cells[cells["players"] == _own_count(result, cells)]
    measures = {cell.style: pd.DataFrame(cell.measures).fillna(math.nan) for cell in own.itertuples()}
    style, players = own["style"].iloc[0], own["players"].iloc[0]
    run = result.runs.get(style) if own["unfinished"].iloc[0] < own["games"].iloc[0] else None
    games = watch(result, "typical", f"a typical game among {style} players", run=run) if run else []
    note = signature(result, f"{_games_of(own)} of {players} players each")
    return replace(leaders_section(measures, 1 / players, games, note), leads="runaway_50" in set(problems["measure"]))


def _health_sections(result: Checkup) -> list[Section]:
    """An older run kept no checks."""
    if result.checks is None:
        return []
    sections = []
    for each in result.variants:
        when = f"with {each['name']}" if result.variants[1:] else "after the change"
        sections.append(health_section(f"What is healthy {when}?", checks_of(each), problems_of(each), leads=True))
    title = "What was healthy before?" if sections else "What is healthy?"
    return [*sections, health_section(title, result.checks, result.problems, leads=not sections)]


def tell(result: Checkup) -> Story:
    variants = result.variants
    verdict = _problem_sentences(result) + playtest_sentences(result)
    sections = _health_sections(result) + problem_sections(result)
    sections.append(_cells_section(result, "before" if variants else "", "seats", result.cells))
    for place, variant in enumerate(variants, 1):
        verdict += _variant_sentences(result, variant)
        cells = pd.DataFrame(variant["cells"])
        sections.append(_cells_section(result, f"with {variant['name']}", f"seats-{place}", cells))
    sections += playtest_sections(result)
    players = players_of(result.setup.rules)
    who = f"one {players.expert} among {players.usual} players"
    text = f"From {who}: 0 if it wins an equal share, and 1 if it always wins."
    sections += won_sections(result)
    if result.setup.game.progress:
        sections.append(_leaders_section(result))
    if rows := list(result.skill.itertuples()):
        skill = [(row.players, *figure_and_range(row.value, row.low, row.high, "number")) for row in rows]
        table = pd.DataFrame(skill, columns=["Players", "Skill", RANGE])
        sections.append(Section("Skill", text, table, in_terminal=False))
    return Story(f"{result.setup.rules.name}: a checkup", verdict + unfinished_sentences(result), sections)
