"""The answers of `compare` and `balance`."""

from collections.abc import Mapping, Sequence

import pandas as pd

from reports.answers.answer import MOST_LINES, Answer, Line, whom
from reports.answers.effects import in_a_phrase, line_of, more_notes, quiet_notes
from reports.stories.sections.effects import Effect, Shift, changes_by_style, effects_in
from reports.stories.sections.measure_words import noun_of
from reports.stories.sections.shared import name_of, skilled_first
from reports.stories.story import Story
from reports.stories.studies.balance import target_outcome, target_rows
from reports.words import lower_first, settings_text, upper_first
from sim.common.words import listed
from sim.results.kinds import Balance, BeforeAndAfter, Comparison, Sweep
from sim.results.parts import ComparedVariant, Fate
from sim.stats.judging import CHANGED, TOO_SMALL, UNRESOLVED
from sim.stats.seatings import FAIRER

_COLUMNS = 2
_NO_CHANGE = {TOO_SMALL: "about the same", UNRESOLVED: "too few games"}
_HEADINGS = {"turns": "Length", "runaway_50": "Halfway leader wins", "gifted_wins": "Won on another's move"}


def _lines(result: BeforeAndAfter, effects: Sequence[Effect]) -> list[Line]:
    return [line_of(effect, result) for effect in effects]


def _by_style(tables: Mapping[str, pd.DataFrame], names: Sequence[str], pace: float | None) -> pd.DataFrame | None:
    """Where there are styles to set side by side."""
    rows = []
    for style, table in tables.items():
        cells = {"Style": style}
        for name in [name for name in dict.fromkeys(names) if name != "skill"][:_COLUMNS]:
            for row in table[table["name"] == name].itertuples():
                figure = Shift(name, row.label, row.unit, row.baseline, row.variant).figure(pace)
                cells[_HEADINGS.get(name, row.label.replace(" in turns", ""))] = (
                    figure if row.outcome == CHANGED else _NO_CHANGE.get(row.outcome, "")
                )
        rows.append(cells)
    return pd.DataFrame(rows).fillna("") if len(rows) > 1 and len(rows[0]) > 1 else None


def seating_notes(result: Comparison | Sweep) -> list[str]:
    if (table := result.seatings) is None:
        return []
    best = table.loc[table["best_rate"].idxmin()]
    others = [f"{row.sit} ({row.teams})" for row in table.itertuples() if row.teams in best[FAIRER]]
    fairer = f"Partners {best['sit']} ({best['teams']}) make a fairer game than {listed(others, 'or')}."
    return [fairer if others else "No seating of the partners is clearly fairest."]


def _title(fate: Fate) -> str:
    return fate["title"] if fate["measure"].endswith("_card") else lower_first(fate["title"])


def _fate_lines(result: Comparison, variant: ComparedVariant, effects: Sequence[Effect]) -> dict[str, Line]:
    """By measure."""
    shifts, lines = {each.shift.name: each for each in effects}, {}
    kinds = ("Cured", "Eased", variant.get("cured", ())), ("Broken", "Worse", variant.get("broke", ()))
    for wholly, partly, fates in kinds:
        for fate in fates:
            effect = shifts.get(fate["measure"])
            is_its_figure = effect and effect.styles[0] == fate["style"]
            figure = effect.shift.figure(result.pace) if effect and is_its_figure else fate.get("brief", "")
            who = whom([fate["style"], *fate["styles"]], result)
            claim = f"{wholly if fate.get('is_sure', True) else partly}: {_title(fate)}"
            lines[fate["title"] if fate["measure"].endswith(("_card", "_move")) else fate["measure"]] = Line(
                claim, figure, who
            )
    return lines


def _headline(result: Comparison, variant: ComparedVariant, effects: Sequence[Effect]) -> str:
    name, game = variant["name"], result.setup.rules.name
    cured, broken = len(variant.get("cured", ())), len(variant.get("broke", ()))
    if cured or broken:
        counts = [(verb, count) for verb, count in (("cures", cured), ("brings", broken)) if count]
        deeds = (f"{verb} {'a problem' if count == 1 else f'{count} problems'}" for verb, count in counts)
        return f"{name} {listed(deeds)}" + (f", and makes {game} {p}." if (p := in_a_phrase(effects)) else ".")
    if effects:
        return f"{name} makes {game} {phrase}." if (phrase := in_a_phrase(effects)) else f"{name} changes {game}."
    if all((each.changes_under(name)["difference"].fillna(0) == 0).all() for each in result.each_style):
        return f"{name} made no difference at all in these games."
    return f"{name} makes no clear difference that is large enough to matter."


def compare(result: Comparison, story: Story) -> Answer:
    found = []
    for variant in result.variants:
        tables = changes_by_style(result, variant["name"])
        effects = effects_in(tables)
        first = _fate_lines(result, variant, effects)
        rest = [each for each in effects if each.shift.name not in first]
        found.append((variant, tables, effects, [*first.values(), *_lines(result, rest)], rest))
    figures_of = name_of(skilled_first(result)[0])
    if len(found) > 1:
        lines, each = [], max(MOST_LINES // len(found), 1)
        for variant, _, _, own, _ in found:
            own = own[:each] or [Line("no clear difference")]
            lines += [line._replace(claim=f"{variant['name']}: {lower_first(line.claim)}") for line in own]
        return Answer(f"The largest effects of {len(found)} variants:", lines, figures_of=figures_of)
    ((variant, tables, effects, lines, rest),) = found
    notes = more_notes(rest[len(rest) - len(lines[MOST_LINES:]) :] if lines[MOST_LINES:] else [])
    table = _by_style(tables, [each.shift.name for each in effects], result.pace)
    headline = _headline(result, variant, effects)
    fates = [fate["measure"] for fate in (*variant.get("cured", ()), *variant.get("broke", ()))]
    notes = seating_notes(skilled_first(result)[0]) + notes + quiet_notes(tables.values(), fates)
    return Answer(headline, lines[:MOST_LINES], notes, table, figures_of)


def _target_lines(result: Balance) -> list[Line]:
    """For the style that led the search. A length is in turns, as its target is."""
    lines = []
    for name, row in target_rows(result).items():
        outcome = target_outcome(row, result.targets[name])
        figure = Shift(row.name, row.label, row.unit, row.baseline, row.variant).figure(None)
        lines.append(Line(f"{upper_first(noun_of(row.name, row.label))} {outcome} its target", figure, name_of(result)))
    return lines


def _saved_notes(result: Balance) -> list[str]:
    files = [each for each in (result.saved, result.saved_sheet) if each]
    return [f"Saved{'' if result.recommended else ' all the same'} as {listed(files)}."] if files else []


def balance(result: Balance, story: Story) -> Answer:
    if result.by_players:
        lines = []
        for each in result.by_players:
            found = settings_text(each.winner) if each.recommended else "keep the rules as they are"
            first = next(iter(_target_lines(each)), Line("")) if each.recommended else Line("")
            lines.append(first._replace(claim=f"With {each.setup.players} players: {found}"))
        headline = "The nearest rules found:" if result.recommended else "Not all of these rules are recommended."
        return Answer(headline, lines, _saved_notes(result))
    found, tables = (
        settings_text(result.winner) or "no change",
        changes_by_style(result, result.differences["rules"].iloc[0]),
    )
    if harmed := [name_of(each) for each in result.each_style if each.further_off]:
        headline = f"No rules are recommended. The nearest, {found}, take {listed(harmed)} further from a target."
    elif not result.recommended and (result.differences["difference"].fillna(0) == 0).all():
        headline = "Of the values tried, your rules as they are come nearest."
    elif result.recommended:
        headline = f"The nearest rules found: {found}."
    else:
        headline = f"These games give no reason to change your rules. The nearest found were {found}."
    lines, others = (
        _target_lines(result),
        [each for each in effects_in(tables) if each.shift.name not in result.targets],
    )
    is_met = all(line.claim.endswith(" meets its target") for line in lines)
    lines += _lines(result, others[: max(MOST_LINES - 1 - len(lines), 1)])
    edge = (
        [f"A better {listed(result.at_edge)} may lie beyond the values tried."] if result.at_edge and not is_met else []
    )
    table = _by_style(tables, [name for name in result.targets if name != "finished"], None)
    return Answer(headline, lines, edge + _saved_notes(result), table, name_of(skilled_first(result)[0]))
