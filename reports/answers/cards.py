"""The answer of `cards`."""

from typing import Any

import pandas as pd

from reports.answers.answer import MOST_LINES, Answer, Line
from reports.answers.effects import line_of
from reports.stories.sections.effects import Effect, effects_in
from reports.stories.sections.shared import name_of, skilled_first
from reports.stories.story import Story
from reports.words import figure_and_range, lower_first, some_of
from sim.results.kinds import CardEffects
from sim.studies.diagnosing.strength import DRAWN, STRONG, WEAK, is_seldom_taken

_MOST_PAIRS = 2


def _worth(result: CardEffects, row: Any) -> str:
    unit = "number" if result.setup.rules.plays_for_score else "rate"
    return figure_and_range(row.effect, row.low, row.high, unit, change=True)[0]


def _removal_lines(result: CardEffects) -> list[Line]:
    """For each measure, the card that moves it most."""
    largest: dict[str, tuple[str, Effect]] = {}
    for card in dict.fromkeys(result.removed.get("card", ())):
        tables = {name_of(each): each.removed[each.removed["card"] == card] for each in skilled_first(result)}
        for effect in effects_in(tables):
            if effect.shift.name not in largest or effect.size > largest[effect.shift.name][1].size:
                largest[effect.shift.name] = card, effect
    lines = []
    for card, effect in sorted(largest.values(), key=lambda each: -each[1].size):
        line = line_of(effect, result)
        lines.append(line._replace(claim=f"Without {card}, {lower_first(line.claim)}"))
    return lines


def cards(result: CardEffects, story: Story) -> Answer:
    table, who, figures_of = result.strength, result.strength_by, name_of(skilled_first(result)[0])
    if table is None or table.empty:
        return Answer("What taking a card out does:", _removal_lines(result)[:MOST_LINES], figures_of=figures_of)
    flagged = {flag: table[table["flag"] == flag][:: 1 if flag == STRONG else -1] for flag in (STRONG, WEAK)}
    claims = [
        f"{some_of(list(rows['card']), 3)} {'is' if len(rows) == 1 else 'are'} too {flag}."
        for flag, rows in flagged.items()
        if len(rows)
    ]
    lines = []
    for word, flag, end in (("strongest", STRONG, table[:1]), ("weakest", WEAK, table[-1:])):
        for row in (flagged[flag][:2] if len(flagged[flag]) else end).itertuples():
            how = "each time it is drawn" if row.how == DRAWN else "to whoever may take it"
            claim = f"{row.card}, {how}" if pd.notna(row.flag) else f"The {word}: {row.card}, {how}"
            lines.append(Line(claim, _worth(result, row), who))
    lines += [
        Line(f"{row.first} and {row.second} gain from each other", _worth(result, row), who)
        for row in result.pairs[:_MOST_PAIRS].itertuples()
    ]
    lines += _removal_lines(result)[: max(MOST_LINES - len(lines), 0)]
    unused = int((is_seldom_taken(table) & table["flag"].isna()).sum())
    notes = [f"Not judged, as the players hardly ever take them: {unused} of {len(table)} cards."] if unused else []
    headline = " ".join(claims) or "No card stands apart from the rest of the deck."
    return Answer(headline, lines, notes, figures_of=figures_of)
