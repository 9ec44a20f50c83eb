"""A position on a terminal."""

from rich.console import Console

from reports.console.terminal import print_table, say
from reports.games.standings import cards_text, heading_for, house_text, shown
from reports.games.text_board import text_board
from sim.common.words import counted
from sim.engine.schema import Rules
from sim.games.racing.narrator import in_a_line
from sim.games.registry import pieces_class
from sim.positions.scene import Scene


def print_scene(out: Console, rules: Rules, scene: Scene, with_discards: bool = False) -> None:
    """The board, the cars, what the seat holds, and its options by number."""
    pieces, view = pieces_class(rules.game), scene.view
    out.print(
        text_board(rules, scene.cars, () if pieces.move_decisions else scene.cells, scene.symbols), soft_wrap=True
    )
    cars = view[pieces.cars]
    keys = [key for key in cars[0] if key == "laps" or any(car[key] for car in cars)]
    headings = [heading_for(key) for key in keys]
    rows = [(seat, *(shown(car[key]) for key in keys)) for seat, car in enumerate(cars, 1)]
    print_table(out, ["Seat", *headings], rows, numbers=False)
    if with_discards:
        say(out, f"Discards: {cards_text(view['discards'])}. The draw pile has {counted(view['cards_left'], 'card')}.")
    if "house" in view:
        say(out, house_text(rules, view["house"]))
    if (hand := view.get("hand", view.get("house", {}).get("hand") or None)) is not None:
        say(out, f"Seat {view['seat'] + 1} holds: {cards_text(hand)}.")
    if scene.so_far:
        say(out, f"This turn so far: {in_a_line(scene.so_far)}.")
    if scene.deeds:
        dvs = [] if view.get("dvs_left") is None else [f"{counted(view['dvs_left'], 'DV')} to come"]
        asked = ", ".join(filter(None, [scene.decision, view.get("window"), *dvs]))
        say(out, f"Seat {scene.seat + 1} is to decide ({asked}):", "bold")
    for number, deed in enumerate(scene.deeds, 1):
        say(out, f"{number:>4}  {deed}")
