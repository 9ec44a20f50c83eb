"""Hand the cards that `balance` found back in the form that the designer keeps them in."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from sim.common.files import write_file
from sim.engine.schema import Rules
from sim.results.kinds import Balance
from sim.results.parts import CardChange, CardChanges
from sim.rules.cell_edits import Edit, NoCopy, cards_of, edits_between
from sim.rules.loading import original_of, sheet_of
from sim.rules.sheet_copy import SheetCopy, copy_with_cards
from sim.rules.sheets import cell_name
from sim.studies.running.study import Study


def _change(edit: Edit, places: Sequence[str] = ()) -> CardChange:
    return CardChange(card=edit.card, column=edit.column, before=edit.before, after=edit.after, place=", ".join(places))


def _save_as(wanted: Path, copy: SheetCopy, original: Path) -> str:
    """Under the first name that is free, or that holds this very copy since the run was last resumed."""
    for number in count(1):
        path = wanted.with_name(f"{wanted.stem}{f'-{number}' if number > 1 else ''}{copy.suffix}")
        if not path.exists() and not path.is_symlink():
            write_file(path, copy.content)
            break
        if path.is_file() and path.resolve() != original.resolve() and path.read_bytes() == copy.content:
            break
    return str(path)


def _in_the_text(winner: Rules) -> CardChanges | None:
    from sim.rules.own_cards import lines_of_cards  # Late, so that a racing game does not wait for it.

    edits = edits_between(cards_of(original_of(winner)), cards_of(winner))
    if not edits or (lines := lines_of_cards(winner, {edit.card for edit in edits})) is None:
        return None
    changes = [_change(edit, [f"line {line}" for line in lines[edit.card]]) for edit in edits]
    file = winner.game if winner.game.endswith(".py") else f"{winner.game}.py"
    return CardChanges(file=file, is_sheet=False, changes=changes, notes=[], why_no_copy="")


def save_cards(
    study: Study, result: Balance, base: Rules, winner: Rules, counts: Sequence[int], save: str | Path | None
) -> None:
    """`counts` are the numbers of players that were each solved for themselves."""
    tables: list[int | None] = [*(counts or winner.by_players)] or [None]
    versions = {players: winner.by_players.get(players, winner) for players in tables}
    first = next(iter(versions.values()))
    given = {players: base.by_players.get(players, base.by_players.get(None, base)) for players in versions}
    if all(each.cards == given[players].cards for players, each in versions.items()):
        return
    is_one_deck = all(each.cards == first.cards for each in versions.values())
    if (source := sheet_of(base)) is None:
        if base.has_own_cards and is_one_deck and (changes := _in_the_text(first)):
            result.card_changes = changes
        return
    told = CardChanges(file=source.path.name, is_sheet=True, changes=[], notes=[], why_no_copy="")
    try:
        if not is_one_deck:
            raise NoCopy("the cards differ with the number of players")
        copy = copy_with_cards(source, first)
    except NoCopy as reason:
        told["why_no_copy"] = str(reason)
    else:
        told["changes"] = [_change(edit, [*map(cell_name, cells)]) for edit, cells in copy.changes]
        told["notes"] = copy.notes
        for wanted in (study.path and study.path / "balanced.toml", save) if copy.changes else ():
            if wanted:
                result.saved_sheet = _save_as(Path(wanted), copy, source.path)
    result.card_changes = told
