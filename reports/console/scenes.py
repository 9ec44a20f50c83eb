"""A position on a terminal."""

from rich.console import Console

from reports.console.terminal import print_table, say
from reports.games.scenes import asked_in_words, lines_of, standings_of
from reports.games.text_board import text_board
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.positions.scene import Scene


def print_scene(out: Console, rules: Rules, scene: Scene, with_discards: bool = False) -> None:
    """What the seat sees, and its options by number."""
    game = game_named(rules.game)
    if game.board:
        marks = () if game.words.move_decisions else scene.cells
        out.print(text_board(rules, scene.cars, marks, scene.symbols), soft_wrap=True)
        print_table(out, *standings_of(rules, scene), numbers=False)
    for line in lines_of(rules, scene, with_discards):
        say(out, line)
    if scene.deeds:
        say(out, f"Seat {scene.seat + 1} is to decide ({asked_in_words(scene)}):", "bold")
    for number, deed in enumerate(scene.deeds, 1):
        say(out, f"{number:>4}  {deed}")
