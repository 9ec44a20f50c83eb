"""A page for playtesters about each variant: what changed, in words, and what to watch for."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size

from reports.answers.answer import Answer, Line
from reports.answers.answering import answer_of
from reports.stories.notes.assumptions import strategies_met
from reports.stories.notes.glossary import terms_in
from reports.stories.notes.rule_words import Cards, Told, changes_in_words
from reports.stories.story import Story
from sim.common.errors import InputError, setting
from sim.common.words import counted, listed, number
from sim.results.kinds import Balance, Checkup, Comparison
from sim.results.parts import CheckedVariant
from sim.results.result import Result
from sim.rules.differences import differences
from sim.rules.loading import original_of, read_rules

log = logging.getLogger("insidelane")
# What an A4 page has room for beside the rest: the letters of a line, and the lines of changes.
_ROOMY, _IN_COLUMNS = (78, 13), (58, 48)
_LONGEST_TEXT, _MOST_CAVEATS, _MOST_TERMS = 700, 2, 6
_KNOWN_AT_A_TABLE = ("seat", "round", "style")


@dataclass(frozen=True)
class Sheet:
    name: str  # of its file, and of its place in the report
    title: str
    variant: str  # as the report calls it
    changes: list[Told]
    kept: list[Told]  # how the baseline already differs from the game as published
    left_out: int  # changes that found no room
    is_crowded: bool
    watch: list[Line]
    notes: list[str]
    terms: dict[str, str]


def _lines_of(told: Sequence[Told], letters: int) -> int:
    return sum(-(-cell_len(f"{name}: {text}") // letters) for name, text in told)


def _cut(text: str, letters: int) -> str:
    return text if cell_len(text) <= letters else set_cell_size(text, letters - 1) + "…"


def _fitting(told: Sequence[Told]) -> list[Told]:
    letters, lines = _IN_COLUMNS
    short = [Told(name, _cut(text, _LONGEST_TEXT)) for name, text in told]
    return [each for count, each in enumerate(short, 1) if _lines_of(short[:count], letters) <= lines]


def _sheet(result: Result, answer: Answer, name: str, variant: str, lines: Sequence[str], added: Cards) -> Sheet:
    rules, keys = result.setup.rules, {line.partition(": ")[0] for line in lines}
    keys |= {key.rpartition(".")[0] for key in keys}  # A rule whose parameter is changed is told once, as it is now.
    before = [line for line in differences(original_of(rules), rules) if line.partition(": ")[0] not in keys]
    changes, kept = changes_in_words(result, lines, added), changes_in_words(result, before, {})
    shown = _fitting([*changes, *kept])
    # On the sheet the variant has no name, as that is often its keys.
    notes = [each.replace(variant, "this variant") for each in answer.caveats[:_MOST_CAVEATS]]
    terms = terms_in([" ".join(line) for line in answer.lines], strategies_met(result), result.pace)
    explained = [
        (term, _cut(meaning.partition(". ")[0], 160))
        for term, meaning in terms.items()
        if term not in _KNOWN_AT_A_TABLE
    ]
    return Sheet(
        name=name,
        title=f"{rules.name}: " + ("a variant to try" if "=" in variant or isinstance(result, Balance) else variant),
        variant=variant,
        changes=shown[: len(changes)],
        kept=shown[len(changes) :],
        left_out=len(changes) + len(kept) - len(shown),
        is_crowded=_lines_of(shown, _ROOMY[0]) + 2 * bool(kept) > _ROOMY[1],
        watch=answer.lines,
        notes=[*notes, _who_played(result)],
        terms=dict(explained[:_MOST_TERMS]),
    )


def _who_played(result: Result) -> str:
    if isinstance(result, Checkup):
        names, table = result.style_names, "at each number of players"
    else:
        names = [each.style for each in result.styles] or result.setup.names
        table = f"in games of {counted(result.setup.players, 'player')}"
    return f"The figures come from programs ({listed(names)}), {table}. People may play otherwise."


def _length_line(result: Checkup, variant: CheckedVariant) -> list[Line]:
    """A checkup tests no difference, so this claims none."""
    cells = result.cells.iloc[(result.cells["players"] - result.setup.players).abs().argsort(kind="stable")]
    before = next(cells.itertuples())
    for after in variant["cells"]:
        if (after["players"], after["style"]) == (before.players, before.style) and isinstance(after["minutes"], float):
            figure = f"{number(before.minutes, 0)} → {number(after['minutes'], 0)} min"
            return [Line("The length of a game", figure, f"{before.players} {before.style}")]
    return []


def _of_variants(result: Comparison | Checkup, story: Story) -> Iterator[Sheet]:
    for place, variant in enumerate(result.variants, 1):
        alone = result.copy()
        alone.facts["variants"] = [variant]
        answer, name = answer_of(alone, story), variant["name"]
        if isinstance(result, Checkup):
            answer.lines.extend(_length_line(result, result.variants[place - 1]))
        file = f"playtest-sheet-{place}" if result.variants[1:] else "playtest-sheet"
        yield _sheet(result, answer, file, name, variant["changes"], result.cards_added.get(name, {}))


def _of_search(result: Balance, story: Story) -> Iterator[Sheet]:
    for each in result.by_players or [result]:
        rules, count = each.setup.rules, each.setup.players
        try:
            found = read_rules(rules, [f"{key}={setting(value)}" for key, value in each.winner.items()], warn=False)
        except InputError as error:
            log.warning("The report has no sheet for playtesters: %s", error)
            continue
        answer = answer_of(each, story)
        if not each.recommended:
            answer.caveats.insert(0, "Careful: the search does not recommend these rules.")
        file = f"playtest-sheet-{count}-players" if result.by_players else "playtest-sheet"
        variant = f"the rules found for {count} players" if result.by_players else "the rules found"
        cards = {name: keys for name, keys in found.rules.as_dict().get("cards", {}).items() if name not in rules.cards}
        yield _sheet(each, answer, file, variant, differences(rules, found.rules), cards)


def sheets_of(result: Result, story: Story) -> list[Sheet]:
    """A variant that changes nothing at a table has none."""
    if isinstance(result, Balance):
        return [sheet for sheet in _of_search(result, story) if sheet.changes]
    if isinstance(result, Comparison | Checkup):
        return [sheet for sheet in _of_variants(result, story) if sheet.changes]
    return []
