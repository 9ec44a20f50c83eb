"""Which rules came nearest to the targets."""

from functools import partial

import pandas as pd

from reports.stories.sections.agreement import by_name, in_order, sentence
from reports.stories.sections.before_and_after import before_and_after_section
from reports.stories.sections.changes import (
    change_wording,
    changes_chart,
    changes_shown,
    comparable,
    lineups_text,
    moved_sentences,
    seats_section,
    styles_section,
)
from reports.stories.sections.measure_words import LENGTHS, noun_of
from reports.stories.sections.shared import among, search_sentences, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, settings_text, with_range
from sim.common.errors import setting
from sim.common.words import listed, number
from sim.engine.schema import PLAYERS
from sim.results.kinds import Balance
from sim.results.parts import Aim, Change
from sim.stats.findings import Finding, falls_short_of
from sim.stats.judging import NOT_COMPARABLE
from sim.studies.comparing.targets import Target


def _figure(value: float, unit: str) -> str:
    return figure_and_range(value, value, value, unit)[0]


def target_outcome(row: Change, target: Aim) -> str:
    return Target(target["value"], target["tolerance"]).outcome(row.variant_low, row.variant_high)


def _target_sentence(result: Balance, row: Change, target: Aim) -> str:
    value, tolerance = target["value"], target["tolerance"]
    found = with_range(row.variant, row.variant_low, row.variant_high, row.unit)
    before = _figure(row.baseline, row.unit)
    head = f"On fresh seeds, {among(result)}, {noun_of(row.name, row.label)}"
    head += ", in turns," if row.name in LENGTHS else ""
    if row.outcome == NOT_COMPARABLE:
        return f"{head} is {found}, with another number of players and so another equal share."
    margin = _figure(tolerance, "number" if row.unit == "number" else "points")
    aim = f"which {target_outcome(row, target)} the target of {_figure(value, row.unit)} give or take {margin}"
    if row.changed or row.name in result.further_off:
        return f"{head} goes from {before} to {found}, {aim}."
    return f"{head} is {found}, {aim}. That is no clear change from the {before} of the rules as given."


def target_rows(result: Balance) -> dict[str, Change]:
    """The rows of the targets. Every search aims for finished games, but that is news only when they do not finish."""
    rows = {row.name: row for row in result.differences.itertuples() if row.name in result.targets}
    if "finished" in rows and rows["finished"].variant == result.targets["finished"]["value"]:
        del rows["finished"]
    return rows


def _target_sentences(result: Balance) -> list[str]:
    return [_target_sentence(result, row, result.targets[name]) for name, row in target_rows(result).items()]


def _headline(result: Balance) -> list[str]:
    found = settings_text(result.winner) or "no change"
    harmed = [each.setup.labels[-1] for each in result.each_style if each.further_off]
    led_by = f" for {result.setup.labels[-1]} players, who led the search" if len(result.styles) > 1 else ""
    if not harmed and not result.recommended:
        nearest = f"The nearest found{led_by}, {found}, show no clear gain."
        return [f"These games give no reason to change your rules. {nearest}"]
    if not harmed:
        safe = " They take no style clearly further from a target." if len(result.styles) > 1 else ""
        return [f"The nearest rules found{led_by}: {found}.{safe}"]
    harm = f"{found}, leave {listed(harmed)} players clearly worse off."
    if len(harmed) == len(result.each_style):
        return [f"No rules are recommended. The nearest found, {harm}"]
    return [
        "No rules are recommended: the gap comes from how people play, and not from the rules alone.",
        f"The nearest rules found for {result.setup.labels[-1]} players, {harm}",
    ]


def _wary_sentences(result: Balance) -> list[str]:
    twins = [group for group in result.same_games if result.winner in group]
    return search_sentences(twins, () if twins else result.at_edge)


def _strength_sentences(result: Balance) -> list[str]:
    if not any(name.startswith("strength:") for name in result.targets):
        return []
    loses = "in the score" if result.setup.rules.plays_for_score else "in win rate"
    sentences = [f"A card's strength is what a player loses {loses} by doing without it, on the same deals."]
    if cards := listed(result.taken_cards):
        sentences.append(f"Players choose whether to take {cards}, so a strength of 0 may also mean that nobody does.")
    return sentences


def _learning_sentences(result: Balance) -> list[str]:
    """Whether the figures are those of players who know the new rules."""
    by_outcome: dict[bool | None, list[str]] = {True: [], False: [], None: []}
    for each in result.each_style:
        # One that learns has no outcome where the winning rules are those that it knows already.
        if each.has_adapted is not None or not (each.setup.game.own_text and each.setup.entrants[-1].weights):
            by_outcome[each.has_adapted].append(each.setup.labels[-1])
    adapted, unchanged, fixed = map(listed, by_outcome.values())
    sentences = [f"The {adapted} players learned the new rules before these games."] if adapted else []
    if unchanged:
        sentences.append(
            f"The {unchanged} players practised the new rules but found no clearly better play, "
            "so they played as they had learned under the old."
        )
    if fixed and _strength_sentences(result):
        sentences.append(f"The {fixed} players do not learn new rules, to which people might adapt.")
    return sentences


def _card_sentences(result: Balance) -> list[str]:
    if (told := result.card_changes) is None:
        return []
    if told["why_no_copy"]:
        return [f"No changed copy of {told['file']} is saved: {told['why_no_copy']}."]
    if not told["changes"]:
        return [f"{told['file']} holds these cards as it is."]
    changes = "; ".join(
        f"{each['place'] + ', ' if each['place'] else ''}the {each['column']} of {each['card']}, "
        f"from {setting(each['before'])} to {setting(each['after'])}"
        for each in told["changes"]
    )
    if not result.saved_sheet:
        return [f"To get these cards, change {told['file']}: {changes}."]
    copy = f"A copy of {told['file']} with these cards is saved as {result.saved_sheet}. It changes {changes}."
    others = [key for key in result.varied if not key.lower().startswith("cards.") and key != PLAYERS]
    return [" ".join([copy, *told["notes"], *([f"A sheet cannot hold {listed(others)}."] if others else [])])]


def saved_sentences(result: Balance) -> list[str]:
    anyway = " all the same" if not result.recommended else ""
    return ([f"They are saved{anyway} as {result.saved}."] if result.saved else []) + _card_sentences(result)


def _finalists_section(result: Balance) -> Section:
    confirmed = result.confirmed
    finalists = pd.DataFrame(
        {key: confirmed[key].map(setting) for key in result.varied}
        | {
            row.label: [_figure(value, row.unit) for value in confirmed[name]]
            for name, row in target_rows(result).items()
        }
        | {"Distance": confirmed["distance"].map(lambda distance: number(distance, 2))}
    )
    tried = f"{len(result.searched):,} of {result.combinations:,} combinations of {listed(result.varied)}"
    text = f"{tried} were tried by the style that led the search. A distance of 1 is one tolerance from the targets."
    return Section("The finalists", text, finalists)


def tell(result: Balance) -> Story:
    changes = result.differences
    others = comparable(changes[~changes["name"].isin(list(target_rows(result)))])
    moved = moved_sentences(result, "these rules", others)[:1] or [f"No other measure clearly changes {among(result)}."]
    verdict = _headline(result) + _target_sentences(result) + _strength_sentences(result)
    verdict += _learning_sentences(result) + moved
    verdict += _wary_sentences(result) + saved_sentences(result) + unfinished_sentences(result)
    picture = changes_chart("differences", "the balanced rules", changes)
    sections = [
        before_and_after_section(result, changes["rules"].iloc[0], "the balanced rules", "before-after"),
        _finalists_section(result),
        Section("Every measure", lineups_text(result), changes_shown(changes), [picture]),
        *seats_section([result]),
    ]
    return Story(f"{result.setup.rules.name}: a search for balance", verdict, sections)


def _whose_gap_sentences(result: Balance) -> list[str]:
    """Where the rules as given miss a target for some styles, and others are clearly nearer to it."""
    for name in target_rows(result):
        aim, tolerance, by_style = result.targets[name]["value"], result.targets[name]["tolerance"], {}
        for style, each in by_name(result).items():
            row = next(row for row in each.differences.itertuples() if row.name == name)
            shows = int(row.baseline_low > aim + tolerance) - int(row.baseline_high < aim - tolerance)
            by_style[style] = Finding("", name, row.baseline, row.baseline_low, row.baseline_high, shows)
        missing = [style for style, each in by_style.items() if each.shows]
        meeting = {style: each for style, each in by_style.items() if not each.shows}
        if nearer := [s for s, each in meeting.items() if any(falls_short_of(by_style[m], each) for m in missing)]:
            return [
                "Under the rules as given, "
                f"{noun_of(row.name, row.label)} clearly misses its target for {listed(missing)} but not "
                f"for {listed(nearer, 'or')}, so the gap rests on how people play."
            ]
    return []


def tell_styles(result: Balance) -> tuple[list[str], list[Section]]:
    subject = result.differences["rules"].iloc[0]
    findings = result.findings
    others = in_order(findings[~findings["name"].isin(list(result.targets))])[:1]
    wording = partial(change_wording, result, "with these rules")
    verdict = _headline(result) + _whose_gap_sentences(result)
    verdict += [line for each in result.styles for line in _target_sentences(each)]
    verdict += _strength_sentences(result) + _learning_sentences(result)
    moved = [sentence(rows, wording(next(rows.itertuples()))) for rows in others]
    verdict += moved or ["No other measure clearly changes for any style."]
    verdict += [*_wary_sentences(result), *saved_sentences(result)]
    return verdict, [
        before_and_after_section(result, subject, "the balanced rules", "before-after"),
        *seats_section(result.styles),
        styles_section(result, subject, "the balanced rules"),
    ]
