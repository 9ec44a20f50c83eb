"""Begin a draft from a designer's game."""

from pathlib import Path

from sim.common.errors import InputError
from sim.games.own.definition import definition_of
from sim.games.own.schema import columns_of
from sim.games.registry import OWN, game_named
from sim.rules.decks import Deck, read_deck
from sim.rules.draft import Draft
from sim.rules.own_cards import OwnColumns, deck_of
from sim.rules.sheets import Source


def _set_deck(draft: Draft, deck: Deck) -> None:
    if not deck.cards:
        raise InputError(f"{deck.source} has no cards under its header.")
    draft.data["columns"] = columns = columns_of(deck.cards)
    deck.cards = {name: dict.fromkeys(columns, "") | card for name, card in deck.cards.items()}
    draft.set_deck(deck)


def replace_deck(draft: Draft, source: Source) -> None:
    definition = definition_of(draft.data["source"], draft.data["game"])
    if (cards := definition.cards) is None:
        raise InputError(f"{source.path} cannot be used, as {draft.data['game']} has no cards.")
    _set_deck(draft, read_deck(source, OwnColumns(definition.attributes, cards.name, cards.count)))


def draft_of_text(text: str, key: str, origin: str, file: Path | None) -> Draft:
    """It runs the text. With no `file`, as for a text within a rules file, the cards must be given after it."""
    definition, draft = definition_of(text, key), Draft(game_named(OWN), origin)
    declared = definition.declared()
    draft.data |= {"game": key, "name": declared.title, "source": text, "declared": declared.model_dump()}
    if definition.cards and file:
        _set_deck(draft, deck_of(definition.cards, file, definition.attributes))
        keep_as_declared(draft)
    return draft


def keep_as_declared(draft: Draft) -> None:
    """Its present cards are the game's own, against which changes are told."""
    cards = draft.finish()[0].as_dict()["cards"]
    draft.data["declared"] |= {"columns": draft.data.get("columns", {}), "cards": cards}
