"""What each variant changes."""

from reports.stories.sections.changes import (
    before_and_after_section,
    change_sentences,
    changes_chart,
    changes_shown,
    keeps_players,
    lineups_text,
    seats_section,
    styled_change_sentences,
    styles_section,
)
from reports.stories.sections.measure_words import LENGTHS, noun_of
from reports.stories.sections.robust import robust_sections, robust_sentences, styled_robust_sentences
from reports.stories.sections.shared import undoing_sentences, unfinished_sentences
from reports.stories.sections.teams import seating_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, lower_first, upper_first, with_range
from sim.common.words import counted, listed, percent
from sim.results.kinds import Comparison
from sim.results.parts import ComparedVariant
from sim.stats.judging import CHANGED
from sim.stats.measures import by_importance
from sim.stats.outcomes import has_one_winner
from sim.stats.statistics import ENDINGS

_MOST_NAMED = 4


def _par_sentences(result: Comparison, variant: ComparedVariant) -> list[str]:
    """It moves with the number of players, and with the games that no seat wins alone."""
    if "par" not in variant:
        return []
    name, rows = variant["name"], result.changes_under(variant["name"])
    before = 1 / result.setup.players if result.seats is None else result.seats["par"].iloc[0]
    shift = f"an equal share goes from {percent(before)} to {percent(variant['par'])}"
    if not has_one_winner(result.setup.game):  # It then rests on how they play.
        shift = f"among {result.setup.labels[-1]} players, {shift}"
    if not keeps_players(result, name):
        compared = "seats, starts and strategies" if result.setup.game.board else "seats and strategies"
        return [f"With {name}, {shift}, so {compared} are compared in equal shares."]
    changed = set(rows.loc[rows["outcome"] == CHANGED, "name"])
    return [f"With {name}, {shift}."] if changed & {ending.name for ending in ENDINGS} else []


def _fate_sentences(variant: ComparedVariant) -> list[str]:
    sentences = []
    kinds = ("brings", "worsens", variant.get("broke", ())), ("cures", "eases", variant.get("cured", ()))
    for wholly, partly, fates in kinds:
        for fate in fates:
            verb = f"{wholly if fate.get('is_sure', True) else f'{wholly} or {partly}'} a problem"
            title = fate["title"] if fate["measure"].endswith("_card") else lower_first(fate["title"])
            figures = "; ".join(
                f"{when}, {text}" for when, text in (("before", fate["before"]), ("now", fate["after"])) if text
            )
            among = f"Among {fate['style']} players" if len(fate["styles"]) > 1 else ""
            opening = f"{variant['name']} {verb} for {listed(fate['styles'])} players: {title}."
            sentences.append(f"{opening} {among + ': ' + figures if among else upper_first(figures)}.")
    return sentences


def _strength_sentences(result: Comparison, name: str) -> list[str]:
    """Of each card that the variant changes, for the first style."""
    rows, who, sentences = result.changes_under(name), result.setup.labels[-1], []
    for row in rows[rows["name"].str.startswith("strength:")].itertuples():
        before = with_range(row.baseline, row.baseline_low, row.baseline_high, row.unit)
        after = with_range(row.variant, row.variant_low, row.variant_high, row.unit)
        loses = "in the score" if row.unit == "number" else "in win rate"
        sentences.append(
            f"{row.label}, which is what one {who} player loses {loses} by doing without it, "
            f"is {before} before and {after} with {name}."
        )
    return sentences


def _hint_sentences(variant: ComparedVariant) -> list[str]:
    hints = variant.get("hints")
    if not hints or not (row := next((each for each in hints["measures"] if each["hangs_on_hints"]), None)):
        return []
    given, scaled = (
        figure_and_range(value, row["scaled_low"], row["scaled_high"], row["unit"], change=True)[0]
        for value in (row["difference"], row["scaled_difference"])
    )
    unit = " turns" if row["name"] in LENGTHS else ""
    return [
        f"Careful: this hangs on what {listed(hints['house_rules'])} tells the players that things are worth. "
        f"Among {listed(hints['players'])} players {noun_of(row['name'], row['label'])} changes by {given}{unit}, "
        f"but by {scaled}{unit} with hints a third as large."
    ]


def _training_sentences(result: Comparison) -> list[str]:
    """The ranges cover the luck of the games. These say what tuning or the luck of training adds."""
    if (table := result.training_seeds) is None:
        return ["expert was tuned afresh under each set of rules."] if result.retuned else []
    rows = by_importance(table[table["outcome"] == CHANGED])
    games, usual = result.trained_games, result.usual_training
    weak = f" That is fewer than the usual {usual:,}, so it may have learned little." if games < usual else ""
    trained = f"learned was trained on {counted(games, 'game')} under each set of rules"
    sentences = [f"{trained}, and then all was done again from a second training seed.{weak}"]
    holds = (rows["outcome_again"] == CHANGED) & (rows["difference"] * rows["difference_again"] > 0)
    for row, is_held in zip(rows[:_MOST_NAMED].itertuples(), holds, strict=False):
        first = figure_and_range(row.difference, row.low, row.high, row.unit, change=True)[0]
        again = figure_and_range(row.difference_again, row.low, row.high, row.unit, change=True)[0]
        warning = ", so do not rely on it" if not is_held else ""
        sentences.append(f"- {row.label}, with {row.rules}: {first}, and {again} from the second seed{warning}.")
    if len(others := rows[_MOST_NAMED:]):
        failed = listed(noun_of(row.name, row.label) for row in others[~holds[_MOST_NAMED:]].itertuples())
        sentences.append(f"- The second seed confirms the other changes{f', except in {failed}' if failed else ''}.")
    return sentences


def tell(result: Comparison) -> Story:
    verdict, sections = seating_sentences({result.setup.labels[-1]: result.seatings}), []
    for number, variant in enumerate(result.variants, 1):
        name, rows = variant["name"], result.changes_under(variant["name"])
        verdict += undoing_sentences(variant) + _fate_sentences(variant) + _strength_sentences(result, name)
        verdict += change_sentences(result, name, rows) + _hint_sentences(variant) + _par_sentences(result, variant)
        text = f"It differs from the baseline in: {'; '.join(variant['changes']) or 'nothing'}. {lineups_text(result)}"
        sections.append(before_and_after_section([result], name, name, f"before-after-{number}"))
        picture = changes_chart(f"differences-{number}", name, rows)
        sections.append(Section(f"Every measure: {name}", text, changes_shown(rows), [picture], headed=True))
    verdict += [*_training_sentences(result), *robust_sentences(result), *unfinished_sentences(result)]
    sections += seats_section([result]) + robust_sections(result)
    return Story(f"{result.setup.rules.name}: a comparison", verdict, sections)


def tell_styles(result: Comparison) -> tuple[list[str], list[Section]]:
    verdict, sections = seating_sentences({each.style: each.seatings for each in result.styles}), []
    for number, variant in enumerate(result.variants, 1):
        name = variant["name"]
        verdict += undoing_sentences(variant) + _fate_sentences(variant) + _strength_sentences(result, name)
        verdict += styled_change_sentences(result, name) + _hint_sentences(variant) + _par_sentences(result, variant)
        sections.append(before_and_after_section(result.styles, name, name, f"before-after-{number}"))
        sections.append(styles_section(result, name, name))
    verdict += _training_sentences(result) + styled_robust_sentences(result)
    return verdict, sections + seats_section(result.styles)
