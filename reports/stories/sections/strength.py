"""A deck ranked by strength."""

from typing import Any

import pandas as pd

from reports.charts.chart import chart, panel_of
from reports.stories.sections.shared import RANGE
from reports.stories.story import Section
from reports.words import figure_and_range, some_of
from sim.common.words import counted, listed, number
from sim.results.kinds import CardEffects
from sim.studies.diagnosing.barring import in_points
from sim.studies.diagnosing.skilled_play import card_figure
from sim.studies.diagnosing.strength import DRAWN, STRONG, TAKEN, WEAK, is_seldom_taken

_MOST_TOLD, _MOST_DRAWN, _MOST_PRINTED = 3, 60, 14
_MEANINGS = {DRAWN: "to a player who draws it, beside a middling card", TAKEN: "to a player to be allowed to take it"}


def _flag_sentences(rules: Any, rows: pd.DataFrame, flag: str) -> list[str]:
    sentences = []
    for row in rows[:_MOST_TOLD].itertuples():
        barred = ""
        if row.how == DRAWN and pd.notna(row.barred):
            verb = "loses" if row.barred > 0 else "gains"
            barred = f" A player who never draws it {verb} {in_points(rules, row.barred)}."
        sentences.append(f"{row.card} is too {flag}: {card_figure(rules, row)}.{barred}")
    if others := list(rows["card"][_MOST_TOLD:]):
        sentences.append(f"Also too {flag}: {some_of(others, 6)}.")
    return sentences


def strength_sentences(result: CardEffects) -> list[str]:
    table, rules = result.strength, result.setup.rules
    if table is None:
        return []
    if table.empty:
        return ["No card is drawn or taken by a player, so none can be ranked."]
    sentences = _flag_sentences(rules, table[table["flag"] == STRONG], STRONG)
    sentences += _flag_sentences(rules, table[table["flag"] == WEAK][::-1], WEAK)
    sentences = sentences or ["No card stands apart from the rest of the deck, beyond luck and by enough to matter."]
    for row in result.pairs[:_MOST_TOLD].itertuples():
        more = f"worth {in_points(rules, row.effect)} more than they are apart"
        sentences.append(f"{row.first} and {row.second} are much stronger together: {more}.")
    (best, worst), unit = table.iloc[[0, -1]].itertuples(), "number" if rules.plays_for_score else "rate"
    ends = [f"{row.card} ({figure_and_range(row.effect, row.low, row.high, unit, True)[0]})" for row in (best, worst)]
    who = f"Among {result.strength_by} players"
    sentences.append(f"{who}, the deck runs from {ends[0]} down to {ends[1]}.")
    if unused := list(table["card"][is_seldom_taken(table) & table["flag"].isna()]):
        sentences.append(
            f"They hardly ever take {len(unused)} of the {counted(len(table), 'card')}, so those are not judged: "
            "they may be weak, or need a plan that these players have not found."
        )
    return sentences


def _ends(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """Both ends of a long deck, and all that is flagged."""
    places = pd.RangeIndex(len(table))
    return table[(places < most // 2) | (places >= len(table) - most // 2) | table["flag"].notna().to_numpy()]


def _with_flags_as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(flag=table["flag"].astype(object).fillna(""))


def _shown(table: pd.DataFrame, unit: str) -> pd.DataFrame:
    rows = [
        (row.card, *figure_and_range(row.effect, row.low, row.high, unit, True), number(row.times, 2), row.flag)
        for row in _with_flags_as_text(table).itertuples()
    ]
    return pd.DataFrame(rows, columns=["Card", "Worth", RANGE, "Times a player gets it", "Stands apart"])


def strength_sections(result: CardEffects) -> list[Section]:
    if (table := result.strength) is None or table.empty:
        return []
    for_score, panels = result.setup.rules.plays_for_score, []
    unit, scale, axis = ("number", 1, "Score") if for_score else ("rate", 100, "Win rate, in percentage points")
    for how, rows in table.groupby("how", sort=False):
        rows = _ends(rows, _MOST_DRAWN)
        labels = [
            f"{row.card} ({row.flag})" if row.flag else row.card for row in _with_flags_as_text(rows).itertuples()
        ]
        figures = scale * rows[["effect", "low", "high"]]
        panels.append(panel_of(f"What it is worth {_MEANINGS[str(how)]}", axis, labels, figures, rows["flag"].notna()))
    title, games = "The cards, strongest first", counted(result.strength_games, "game")
    note = f"{result.setup.rules.name}: {games} among {result.strength_by} players, seed {result.seed}."
    key = "stands apart", "within the deck's usual spread"
    picture = chart("strength", title, "changes.effects", panels=panels, key=key, note=note)
    meanings = listed([_MEANINGS[how] for how in table["how"].unique()], "or")
    text = f"What each is worth {meanings}. Times are for one player."
    printed = _ends(table, _MOST_PRINTED) if len(table) > 1.5 * _MOST_PRINTED else table
    if len(printed) == len(table):
        return [Section(title, text, _shown(table, unit), [picture], headed=True, leads=True)]
    return [
        Section("The strongest and the weakest cards", text, _shown(printed, unit), [picture], headed=True, leads=True),
        Section(title, text, _shown(table, unit), in_terminal=False),
    ]
