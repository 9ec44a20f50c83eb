"""Paired differences as sentences, tables and charts, for one style or several."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import pandas as pd

from reports.charts.chart import Chart, Panel, chart, panel_of
from reports.stories.sections.agreement import OPENINGS, Wording, by_name, in_order, seat_line, seats_shown, told
from reports.stories.sections.measure_words import LENGTHS, SAID_BY_WON, UNITS, is_whole, movement, noun_of
from reports.stories.sections.shared import JOINT_RANGE, among, more_games
from reports.stories.story import Section, shortened
from reports.words import decimals, figure_and_range, points, scale_of, some_of, upper_first
from sim.common.limits import PACE
from sim.common.words import MISSING, listed, number
from sim.engine.parts import required
from sim.results.kinds import BeforeAndAfter, CardEffects, Changes, Sweep
from sim.results.parts import Change
from sim.results.result import Result
from sim.stats.findings import DEPENDS, StyleFinding
from sim.stats.judging import CHANGED, NOT_COMPARABLE, SHARE_A_POINT, TOO_SMALL, UNRESOLVED, games_to_settle
from sim.stats.measures import HEADLINES, by_importance, is_detail
from sim.stats.statistics import ENDINGS

CHANGED_KEY = "a clear change", "too small to matter, or unresolved"
_MARKS = {CHANGED: " *", UNRESOLVED: " ?", TOO_SMALL: "  "}
_MOST_NAMED = 3
_NOTICED = 0.1


def before_and_after(row: Change) -> tuple[str, str]:
    """With as many decimals as the change is known to."""
    scale, suffix = scale_of(row.unit), {"points": " points", "rate": "%", "number": ""}[row.unit]
    places = 0 if is_whole(row.name) else decimals(scale * row.joint_low, scale * row.joint_high)
    return number(scale * row.baseline, places, suffix=suffix), number(scale * row.variant, places, suffix=suffix)


def keeps_players(result: BeforeAndAfter, variant: str) -> bool:
    return NOT_COMPARABLE not in set(result.changes_under(variant)["outcome"])


def shift_text(result: Changes, row: Change, joint: str = "from {} to {}") -> str:
    """A measure before and after. A length is in rounds, if both tables are of one size, and in minutes."""
    if row.name not in LENGTHS:
        before, after = before_and_after(row)
        return joint.format(before.removesuffix(" points"), after) + UNITS.get(row.name, "")

    def in_units(turns_each: float, fewest: int) -> str:
        """With the decimals that tell the two apart."""
        ends = [[number(x / turns_each, places) for x in (row.baseline, row.variant)] for places in (fewest, 1, 2)]
        return joint.format(*next((pair for pair in ends if pair[0] != pair[1]), ends[0]))

    minutes = f"{in_units(60 / PACE, 0)} minutes"
    if isinstance(result, BeforeAndAfter) and not keeps_players(result, row.rules):
        return minutes
    return f"{in_units(result.setup.players, 1)} rounds, {minutes.removeprefix('from ')}"


def change_detail(result: Changes, row: Change) -> str:
    return ("a gap going " if row.name.endswith(("_advantage", "_edge")) and ":" not in row.name else "") + shift_text(
        result, row
    )


def change_phrase(result: Changes, row: Change) -> str:
    verdict = {"fair": ", which is fair", "unfair": ", which is unfair"}.get(row.verdict, "")
    return f"{movement(row.name, row.difference, row.label)} ({change_detail(result, row)}{verdict})"


def _size(row: Change) -> float:
    return abs(row.difference) / (row.baseline if row.name == "turns" else 1)


def at_the_table(by_players: Mapping[str, pd.DataFrame]) -> list[str]:
    """Whether the clear changes are large enough to feel, for each style. docs/reference/compare.md has the rule."""
    felt = [
        (who, row)
        for who, rows in by_players.items()
        for row in rows[rows["outcome"] == CHANGED].itertuples()
        if row.name == "turns"
        or (row.unit != "number" and not row.name.endswith(("_25", "_75")) and ":" not in row.name)
    ]
    if not felt:
        return []
    noticing = list(dict.fromkeys(who for who, row in felt if _size(row) >= _NOTICED))
    feel = f"{listed(noticing)} players would probably notice" if noticing else "the change would be hard to notice"
    return [f"At the table, {feel}."]


def is_passed_over(rows: pd.DataFrame) -> pd.Series:
    """Details that changed in none of these rows, and what `won` says better."""
    names, changed = rows["name"], set(rows.loc[rows["outcome"] == CHANGED, "name"])
    repeated = SAID_BY_WON if "won" in set(names) else ()
    return names.map(lambda name: name in repeated or (is_detail(name) and name not in changed)).astype(bool)


def _measured(rows: pd.DataFrame) -> pd.DataFrame:
    never_seen = rows["name"].isin([each.name for each in ENDINGS]) & (rows["baseline"] == 0) & (rows["variant"] == 0)
    return rows[(rows["outcome"] != NOT_COMPARABLE) & rows["difference"].notna() & ~never_seen]


def comparable(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that a verdict may speak of, the most telling first."""
    rows = _measured(rows)
    return by_importance(rows[~is_passed_over(rows)])


def margin_text(result: Result) -> str:
    margin = result.margin
    return f"{points(margin)}, or {100 * SHARE_A_POINT * margin:g}% of a length or count"


def games_for(rows: pd.DataFrame, games: int) -> list[int | None]:
    return [games_to_settle(games, (row.joint_high - row.joint_low) / 2, row.margin) for row in rows.itertuples()]


def steady_sentences(result: Changes | Sweep, rows: pd.DataFrame) -> list[str]:
    """Of the measures that did not change, those that are known to be harmless and those that are not."""
    rows = rows[~is_passed_over(rows)]
    small, open_ = (rows[rows["outcome"] == outcome] for outcome in (TOO_SMALL, UNRESOLVED))
    sentences = []
    if nouns := some_of([*map(noun_of, small["name"], small["label"])], _MOST_NAMED):
        within = f"within {margin_text(result)}"
        sentences.append(f"Any change {among(result)} is too small to matter ({within}) in {nouns}.")
    if nouns := some_of([*map(noun_of, open_["name"], open_["label"])], _MOST_NAMED):
        sentences.append(f"Unresolved {among(result)}, for want of games: {nouns}.")
    return sentences + more_games(games_for(open_[:1], result.games_each), "the first" if len(open_) > 1 else "it")


def moved_sentences(result: Changes, name: str, rows: pd.DataFrame) -> list[str]:
    phrases = [change_phrase(result, row) for row in rows[rows["outcome"] == CHANGED].itertuples()]
    also = some_of(phrases[2:], 2, "other measure") + (" change" if len(phrases) > 5 else "")
    sentences = [f"With {name}, {among(result)}, {listed(phrases[:2])}."] if phrases else []
    sentences += at_the_table({listed(result.setup.names): rows})
    return [*sentences, f"Also {among(result)}, {also}."] if also else sentences


def change_sentences(result: Changes, name: str, rows: pd.DataFrame) -> list[str]:
    every, rows = _measured(rows), comparable(rows)
    if (every[["joint_low", "joint_high"]] == 0).all().all():
        return [f"{name} changes nothing: every measure came out exactly the same."]
    if (rows["outcome"] == TOO_SMALL).all():
        within = (
            f"all {len(rows)} {'main ' if len(rows) < len(every) else ''}measures stay within {margin_text(result)}"
        )
        return [f"{name} changes nothing that matters {among(result)}: {within}."]
    if (every["difference"] == 0).all():
        return [f"{name} never made a difference in these games {among(result)}: every measure came out the same."]
    quiet = f"{name} makes no difference {among(result)} that is both clear and large enough to matter."
    return [*(moved_sentences(result, name, rows) or [quiet]), *steady_sentences(result, rows)]


def lineups_text(result: Changes) -> str:
    """The rows of a table of changes do not all come from the same players."""
    setup, sources = result.setup, []
    if result.skill_from and setup.players > 1:
        sources.append(f"skill is from one {' among '.join(result.skill_from)} players")
    if len(setup.names) > 1:
        other = "start" if setup.game.board else "side" if setup.game.own_text and setup.game.breakdowns else ""
        advantage = f"seat and {other} advantage are" if other else "seat advantage is"
        sources.append(f"{advantage} from {setup.labels[-1]} in every seat")
    lineups = f"The rows come from different line-ups: {'; '.join(sources)}; the rest are {among(result)}. "
    margin = f"A change is too small to matter if its whole range is within {margin_text(result)}."
    return f"{lineups if sources else ''}{margin} The ranges allow for the number of measures."


def changes_shown(rows: pd.DataFrame) -> pd.DataFrame:
    shown = []
    for row in rows.itertuples():
        change = figure_and_range(row.difference, row.joint_low, row.joint_high, row.unit, change=True)
        shown.append((row.label, *before_and_after(row), *change, row.outcome))
    table = pd.DataFrame(shown, columns=["Measure", "Before", "After", "Change", JOINT_RANGE, "Outcome"])
    return shortened(table, is_passed_over(rows))


def change_panel(title: str, axis: str, labels: Iterable[str], rows: pd.DataFrame, unit: str) -> Panel:
    figures = scale_of(unit) * rows[["difference", "joint_low", "joint_high"]]
    return panel_of(title, axis, labels, figures, marked=rows["outcome"] == CHANGED)


def changes_chart(file: str, name: str, rows: pd.DataFrame) -> Chart:
    rows = rows[rows["outcome"] != NOT_COMPARABLE]
    is_rate, is_length = rows["unit"] != "number", rows["name"].isin(LENGTHS)
    groups = (
        ("Chances", "Change in percentage points", rows[is_rate], "rate"),
        ("Length", "Change in turns", rows[is_length], "number"),
        ("Other measures", "Change, each in its own unit", rows[~is_rate & ~is_length], "number"),
    )
    panels = [change_panel(title, axis, own["label"], own, unit) for title, axis, own, unit in groups if len(own)]
    return chart(file, f"What changes with {name}", "changes.effects", panels=panels, key=CHANGED_KEY)


def seats_section(results: Sequence[BeforeAndAfter]) -> list[Section]:
    """Each seat before and after, so that an overcorrection shows. There is one result for each style."""
    if results[0].seats is None:
        return []
    rows, panels = {}, defaultdict(list)
    for result in results:
        table, who = required(result.seats), result.setup.labels[-1]
        for (is_baseline, name), seats in table.groupby(["is_baseline", "rules"], sort=False):
            title = "before" if is_baseline else "after" if table["rules"].nunique() < 3 else name
            rows[f"{who}, {title}"] = seats
            par = seats["par"].iloc[0] if table["par"].nunique() == 1 else None
            panels[f"Among {who} players"].append(seat_line(title, seats, par))
    variants = results[0].seats.query("not is_baseline")["rules"].unique()
    title = "Win rate by seat, before and after" + (f" {variants[0]}" if len(variants) == 1 else "")
    picture = chart("seats", title, "many_runs.series", key="Seat", panels=dict(panels), shared=True, as_bars=True)
    text = "Shares of the finished games, with one strategy in every seat."
    changes = pd.concat(each.differences for each in results)
    leads = changes.loc[changes["outcome"] == CHANGED, "name"].str.startswith("seat_").any()
    return [Section("The seats before and after", text, seats_shown("Players", rows), [picture], leads=bool(leads))]


def change_wording(result: BeforeAndAfter | CardEffects, opening: str, head: StyleFinding) -> Wording:
    """Of one measure. `opening` tells of the variant or card."""

    def row_of(style: str) -> Change:
        own = by_name(result)[style]
        rows = own.removed.rename(columns={"card": "rules"}) if isinstance(own, CardEffects) else own.differences
        return next(rows[(rows["rules"] == head.subject) & (rows["name"] == head.name)].itertuples())

    label = row_of(head.style).label
    return Wording(
        f"{upper_first(opening)}, what happens to {noun_of(head.name, label)}",
        lambda sign: (f"{opening}, " if head.holds_for != DEPENDS else "") + movement(head.name, sign, label),
        lambda style: change_detail(result, row_of(style)),
    )


def styled_change_sentences(result: BeforeAndAfter, name: str) -> list[str]:
    """What one variant does, for every style."""
    findings = result.findings[result.findings["subject"] == name]
    by_style = {each.style: each.changes_under(name) for each in result.styles}
    rows = comparable(pd.concat(by_style[each.style].assign(games=each.games_each) for each in result.styles))
    labels = dict(zip(rows["name"], map(noun_of, rows["name"], rows["label"]), strict=True))
    if (rows[["joint_low", "joint_high"]] == 0).all().all():
        return [f"{name} changes nothing for any style: every measure came out exactly the same."]
    if (_measured(pd.concat(by_style.values()))["difference"] == 0).all():
        return [f"{name} never made a difference in these games, for any style: every measure came out the same."]
    wording = partial(change_wording, result, f"with {name}")
    groups = in_order(findings[findings["name"].isin(list(labels))])
    # After the first, a headline measure that moves for some styles is worth more than a minor one.
    places = {measure: (measure not in HEADLINES, measure == "lead_changes") for measure in findings["name"]}
    groups[1:] = sorted(groups[1:], key=lambda each: places[each["name"].iloc[0]])
    sentences = told(groups, wording, lambda head: labels[head.name], _MOST_NAMED)
    lists = (place for place, each in enumerate(sentences) if each.startswith(tuple(OPENINGS.values())))
    first_list = next(lists, len(sentences))
    sentences[first_list:first_list] = at_the_table(by_style)
    for row in comparable(result.changes_under(name)).query("name == 'skill' and outcome == 'changed'").itertuples():
        who = " among ".join(result.skill_from)
        sentences.append(f"With {name}, for one {who} players, {change_phrase(result, row)}.")
    outcomes = rows.groupby("name", sort=False)["outcome"].agg(set)
    small = [labels[each] for each in outcomes.index if outcomes[each] == {TOO_SMALL}]
    open_ = [each for each in outcomes.index if UNRESOLVED in outcomes[each] and CHANGED not in outcomes[each]]
    styles = listed(by_name(result), "or")
    sentences = sentences or [f"{name} makes no difference for {styles} that is both clear and large enough to matter."]
    if nouns := some_of(small, _MOST_NAMED):
        within = f"it is within {margin_text(result)}"
        sentences.append(f"Any change in {nouns} is too small to matter for every style: {within}.")
    if open_:
        first = rows[(rows["name"] == open_[0]) & (rows["outcome"] == UNRESOLVED)]
        needed = [count for games, own in first.groupby("games") for count in games_for(own, games)]
        sentences.append(f"Unresolved for one style or more: {some_of([labels[each] for each in open_], _MOST_NAMED)}.")
        sentences += more_games(needed, "the first" if len(open_) > 1 else "it", every_style=True)
    return sentences


def styles_section(result: BeforeAndAfter, subject: str, name: str) -> Section:
    """One variant's changes, with a column for each style."""
    cells: defaultdict[str, dict[str, str]] = defaultdict(dict)
    tables = (each.changes_under(subject).assign(style=style) for style, each in by_name(result).items())
    for row in comparable(pd.concat(tables, ignore_index=True)).query("name != 'skill'").itertuples():
        if row.rank <= len(HEADLINES) or is_detail(row.name):
            cells[row.label][row.style] = " → ".join(before_and_after(row)).replace(" points", "") + _MARKS[row.outcome]
    table = pd.DataFrame([{"Measure": label, **row} for label, row in cells.items()]).fillna(MISSING)
    title = f"{name}: before → after (* changed, ? unresolved)"
    return Section(title, "An advantage is a gap, in points.", table, headed=True)
