"""A deck and a board as a workbook to edit."""

from io import BytesIO

from xlsxwriter import Workbook

from reports.games.palette import SKY, START_YELLOW, WALL_GREY, ink_on
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.rules.draft import card_model

DECK, BOARD = "Cards", "Board"
_COLOURS = {"#": WALL_GREY, "S": START_YELLOW, "B": SKY, "P": SKY}


def workbook(rules: Rules, heading: str) -> bytes:
    game, content = game_named(rules.game), BytesIO()
    keys = card_model(game).model_fields
    with Workbook(content, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        cards, board, guide = (book.add_worksheet(name) for name in (DECK, BOARD, "Guide"))
        cards.set_column(0, 0, 20, book.add_format({"num_format": "@"}))  # Or 1-2 would become a date.
        cards.set_column(1, len(keys), 11)
        cards.write_row(0, 0, ["card", *keys, "notes"], book.add_format({"bold": True}))
        cards.freeze_panes(1, 1)
        for line, (name, card) in enumerate(rules.as_dict()["cards"].items(), 1):
            cards.write_row(line, 0, [name, *map(card.get, keys)])
        board.set_column(0, 63, 3, book.add_format({"num_format": "@", "align": "center"}))
        for line, symbols in enumerate(rules.track.map.splitlines()):
            board.write_row(line, 0, symbols.split())
        for symbol, colour in _COLOURS.items():
            shaded = book.add_format({"bg_color": colour, "font_color": ink_on(colour)})
            board.conditional_format(
                0, 0, 499, 63, {"type": "cell", "criteria": "==", "value": f'"{symbol}"', "format": shaded}
            )
        about_cards = [f"{key}: {field.description}" for key, field in keys.items()]
        guide.write_column(
            0, 0, [*heading.splitlines(), "", DECK, *about_cards, "", BOARD, *required(game.board).guide.splitlines()]
        )
    return content.getvalue()
