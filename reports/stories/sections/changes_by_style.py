"""Paired differences for several styles at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import pandas as pd

from reports.charts.chart import chart
from reports.stories.sections.agreement import OPENINGS, Wording, by_name, in_order, seat_line, seats_shown, told
from reports.stories.sections.changes import (
    at_the_table,
    before_and_after,
    change_detail,
    change_phrase,
    comparable,
    games_for,
    margin_text,
)
from reports.stories.sections.measure_words import movement, noun_of
from reports.stories.sections.shared import more_games
from reports.stories.story import Section
from reports.words import some_of, upper_first
from sim.common.words import MISSING, listed
from sim.engine.parts import required
from sim.results.kinds import BeforeAndAfter, CardEffects
from sim.results.parts import Change
from sim.stats.findings import DEPENDS, StyleFinding
from sim.stats.judging import CHANGED, TOO_SMALL, UNRESOLVED
from sim.stats.measures import is_headline

_MARKS = {CHANGED: " *", UNRESOLVED: " ?", TOO_SMALL: "  "}
_MOST_NAMED = 3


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
        own = next(each for each in result.styles if each.style == style)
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
    by_style = {each.style: each.differences[each.differences["rules"] == name] for each in result.styles}
    rows = comparable(pd.concat(by_style[each.style].assign(games=each.games_each) for each in result.styles))
    labels = dict(zip(rows["name"], map(noun_of, rows["name"], rows["label"]), strict=True))
    if (rows[["joint_low", "joint_high"]] == 0).all().all():
        return [f"{name} changes nothing for any style: every measure came out exactly the same."]
    if (rows["difference"] == 0).all():
        return [f"{name} never made a difference in these games, for any style: every measure came out the same."]
    wording = partial(change_wording, result, f"with {name}")
    groups = in_order(findings)
    # After the first, a headline measure that moves for some styles is worth more than a minor one.
    places = {measure: (not is_headline(measure), measure == "lead_changes") for measure in findings["name"]}
    groups[1:] = sorted(groups[1:], key=lambda each: places[each["name"].iloc[0]])
    sentences = told(groups, wording, lambda head: labels[head.name], _MOST_NAMED)
    lists = (place for place, each in enumerate(sentences) if each.startswith(tuple(OPENINGS.values())))
    first_list = next(lists, len(sentences))
    sentences[first_list:first_list] = at_the_table(by_style)
    skill = comparable(result.differences).query("name == 'skill' and outcome == 'changed'")
    for row in skill[skill["rules"] == name].itertuples():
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
    for style, each in by_name(result).items():
        rows = comparable(each.differences[each.differences["rules"] == subject])
        for row in rows[(rows["rank"] < rows["rank"].max()) & (rows["name"] != "skill")].itertuples():
            cells[row.label][style] = " → ".join(before_and_after(row)).replace(" points", "") + _MARKS[row.outcome]
    table = pd.DataFrame([{"Measure": label, **row} for label, row in cells.items()]).fillna(MISSING)
    title = f"{name}: before → after (* changed, ? unresolved)"
    return Section(title, "An advantage is a gap, in points.", table, headed=True)
