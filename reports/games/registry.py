"""Each game's board and cards."""

from collections.abc import Iterable, Sequence
from typing import Any

from reports.games.palette import SYMBOL_PINK
from reports.games.shapes import Board
from sim.engine.schema import Rules
from sim.games.registry import game_named, module_of

Symbols = Iterable[Sequence[Any]]  # of house rules: each one's cell and letter


def board_of(rules: Rules, symbols: Symbols | None = None) -> Board:
    """By default with the symbols that the map has."""
    board, names = module_of(rules.game, "reports.games.{}.board").lay_out(rules), rules.brought("symbols")
    on_map = (pair for pair in game_named(rules.game).spaces(rules).items() if pair[1] in names)
    letters = dict(on_map if symbols is None else symbols)  # type: ignore[arg-type]
    board.tiles = [
        tile._replace(colour=SYMBOL_PINK, text=letters[tile.cell]) if tile.cell in letters else tile
        for tile in board.tiles
    ]
    if names:
        board.legend[", ".join(f"{symbol} {name}" for symbol, name in names.items())] = SYMBOL_PINK
    return board


def cards_in_words(rules: Rules) -> dict[str, str]:
    in_words = module_of(rules.game, "reports.games.{}.cards").in_words
    targets = {"any": "", "leader": "the leader", "last": "whoever is last", "next-ahead": "the next one ahead"}
    return {
        name: in_words(card, rules.house) + f". Only on {targets[card.target]}" * (card.target != "any")
        for name, card in rules.cards.items()
    }
