"""Each game's board and cards."""

from collections.abc import Callable, Iterable, Mapping

from reports.games.palette import SYMBOL_PINK
from reports.games.shapes import Board
from sim.common.errors import setting
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.games.registry import game_named

Symbols = Iterable[tuple[int, str]]  # of house rules: each one's cell and letter


def _drawing_of(game: str) -> tuple[Callable[[Rules], Board], Callable[..., str]]:
    """A built-in game's board as shapes, and one of its cards in words."""
    if game == "fast111":
        from reports.games.fast111 import card_in_words, lay_out
    else:
        from reports.games.formula_c import card_in_words, lay_out
    return lay_out, card_in_words


def board_of(rules: Rules, symbols: Symbols | None = None) -> Board:
    """By default with the symbols that the map has."""
    board, names = _drawing_of(rules.game)[0](rules), rules.brought("symbols")
    on_map = (pair for pair in required(game_named(rules.game).board).spaces(rules).items() if pair[1] in names)
    letters = dict(on_map if symbols is None else symbols)
    board.tiles = [
        tile._replace(colour=SYMBOL_PINK, text=letters[tile.cell]) if tile.cell in letters else tile
        for tile in board.tiles
    ]
    if names:
        board.legend[", ".join(f"{symbol} {name}" for symbol, name in names.items())] = SYMBOL_PINK
    return board


def columns_in_words(columns: Mapping[str, object]) -> str:
    """Of a designer's card, those that are filled."""
    named = ((key.replace("_", " "), value) for key, value in columns.items() if value and key != "count")
    return ", ".join(key if value is True else f"{key} {setting(value)}" for key, value in named).rstrip(".")


def cards_in_words(rules: Rules) -> dict[str, str]:
    if not rules.cards:
        return {}
    if rules.has_own_cards:
        return {name: columns_in_words(card.model_dump()) for name, card in rules.cards.items()}
    in_words = _drawing_of(rules.game)[1]
    targets = {"any": "", "leader": "the leader", "last": "whoever is last", "next-ahead": "the next one ahead"}
    return {
        name: in_words(card, rules.house) + (f". Only on {targets[card.target]}" if card.target != "any" else "")
        for name, card in rules.cards.items()
    }
