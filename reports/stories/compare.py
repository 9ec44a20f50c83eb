"""What each variant changes."""

from typing import Any

from reports.stories.changes import (
    before_and_after_section,
    change_sentences,
    changes_chart,
    changes_shown,
    lineups_text,
)
from reports.stories.changes_by_style import seats_section, styled_change_sentences, styles_section
from reports.stories.measure_words import noun_of
from reports.stories.robust import robust_sections, robust_sentences, styled_robust_sentences
from reports.stories.shared import undoing_sentences, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range
from sim.common.words import counted, listed, percent
from sim.runs.result import Result
from sim.stats.judging import CHANGED
from sim.stats.measures import by_importance

_MOST_NAMED = 4


def _par_sentences(result: Result, variant: dict[str, Any]) -> list[str]:
    before = 1 / result.setup.players
    sentence = (
        f"With {variant['name']}, an equal share goes from {percent(before)} to {percent(variant.get('par', before))}, "
        "so seats, starts and strategies are compared in equal shares."
    )
    return [sentence] if variant.get("par", before) != before else []


def _training_sentences(result: Result) -> list[str]:
    """The ranges cover the luck of the games. These say what the luck of training adds."""
    if "training_seeds" not in result.tables:
        return []
    table = result.tables["training_seeds"]
    rows = by_importance(table[table["outcome"] == CHANGED])
    games, usual = result.facts["trained_games"], result.facts["usual_training"]
    weak = f" That is fewer than the usual {usual:,}, so it may have learned little." if games < usual else ""
    sentences = [
        f"learned was trained on {counted(games, 'game')} under each set of rules, "
        f"and then all was done again from a second training seed.{weak}"
    ]
    holds = (rows["outcome_again"] == CHANGED) & (rows["difference"] * rows["difference_again"] > 0)
    for row, is_held in zip(rows[:_MOST_NAMED].itertuples(), holds, strict=False):
        first, again = (
            figure_and_range(each, row.low, row.high, row.unit, change=True)[0]
            for each in (row.difference, row.difference_again)
        )
        warning = ", so do not rely on it" if not is_held else ""
        sentences.append(f"- {row.label}, with {row.rules}: {first}, and {again} from the second seed{warning}.")
    if len(others := rows[_MOST_NAMED:]):
        failed = listed(noun_of(row.name, row.label) for row in others[~holds[_MOST_NAMED:]].itertuples())
        sentences.append(f"- The second seed confirms the other changes{f', except in {failed}' * bool(failed)}.")
    return sentences


def tell(result: Result) -> Story:
    table, verdict, sections = result.tables["differences"], [], []
    for number, variant in enumerate(result.facts["variants"], 1):
        name, rows = variant["name"], table[table["rules"] == variant["name"]]
        verdict += undoing_sentences(variant) + change_sentences(result, name, rows)
        verdict += _par_sentences(result, variant)
        text = f"It differs from the baseline in: {'; '.join(variant['changes']) or 'nothing'}. {lineups_text(result)}"
        sections.append(before_and_after_section([result], name, name, f"before-after-{number}"))
        sections.append(
            Section(
                f"Every measure: {name}",
                text,
                changes_shown(rows),
                [changes_chart(f"differences-{number}", name, rows)],
                headed=True,
            )
        )
    verdict += ["expert was tuned afresh under each set of rules."] * result.facts["retuned"]
    verdict += [*_training_sentences(result), *robust_sentences(result), *unfinished_sentences(result)]
    return Story(
        f"{result.setup.rules.name}: a comparison",
        verdict,
        [*sections, *seats_section([result]), *robust_sections(result)],
    )


def tell_styles(result: Result) -> tuple[list[str], list[Section]]:
    verdict, sections = [], []
    for number, variant in enumerate(result.facts["variants"], 1):
        name = variant["name"]
        verdict += [
            *undoing_sentences(variant),
            *styled_change_sentences(result, name, name),
            *_par_sentences(result, variant),
        ]
        sections.append(before_and_after_section(result.styles, name, name, f"before-after-{number}"))
        sections.append(styles_section(result, name, name))
    verdict += ["expert was tuned afresh under each set of rules."] * result.facts["retuned"]
    return verdict + _training_sentences(result) + styled_robust_sentences(result), sections + seats_section(
        result.styles
    )
