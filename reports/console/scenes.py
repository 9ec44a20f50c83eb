"""A position on a terminal."""

from collections import Counter
from typing import Any

from rich.console import Console

from reports.console.terminal import print_table, say
from reports.games.text_board import text_board
from sim.common.words import counted
from sim.engine.schema import Rules
from sim.games.registry import pieces_class
from sim.positions.scene import Scene

_HEADINGS = {
    "behind": "Yet to cross",
    "off": "Off the track",
    "powerups": "POWERUPs",
    "pits": "THE PITS",
    "owes": "Turns owed",
}


def _cards(cards: Any) -> str:
    return ", ".join(f"{name}{f' ×{count}' * (count > 1)}" for name, count in Counter(cards).items()) or "none"


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" * value
    return _cards(value) * bool(value) if isinstance(value, list) else str(value)


def _of_house_rules(rules: Rules, house: dict[str, Any]) -> list[str]:
    lines = [f"Round {house['round']}" if house["round"] else "The set-up"]
    lines += [f"{symbol} is {name}" for symbol, name in rules.brought("symbols").items()]
    lines += [f"Seat {seat + 1} is out of the race" for seat in house["out"]]
    lines += [f"On the table: {_cards(house['table'])}"] * bool(house["table"])
    lines += [
        f"Seat {seat} has in play: {_cards(cards)}" for seat, cards in enumerate(house.get("in_play", ()), 1) if cards
    ]
    lines += [
        f"Seat {seat} is to sit out {counted(n, 'turn')}" for seat, n in enumerate(house.get("lost_turns", ()), 1) if n
    ]
    for name, (*by_seat, table) in house["counters"].items():
        lines.append(
            f"{name}: {table}"
            if table and not any(by_seat)
            else f"{name}, by seat: {', '.join(map(str, by_seat))}" + f"; for the table: {table}" * bool(table)
        )
    return [". ".join(lines) + "."]


def print_scene(out: Console, rules: Rules, scene: Scene, with_discards: bool = False) -> None:
    """The board, the cars, what the seat holds, and its options by number."""
    pieces, view = pieces_class(rules.game), scene.view
    out.print(
        text_board(rules, scene.cars, () if pieces.move_decisions else scene.cells, scene.symbols), soft_wrap=True
    )
    cars = view[pieces.cars]
    keys = [key for key in cars[0] if key == "laps" or any(car[key] for car in cars)]
    headings = [_HEADINGS.get(key, key.replace("_", " ").capitalize()) for key in keys]
    rows = [(seat, *(_shown(car[key]) for key in keys)) for seat, car in enumerate(cars, 1)]
    print_table(out, ["Seat", *headings], rows, numbers=False)
    if with_discards:
        say(out, f"Discards: {_cards(view['discards'])}. The draw pile has {counted(view['cards_left'], 'card')}.")
    for line in _of_house_rules(rules, view["house"]) if "house" in view else ():
        say(out, line)
    if (hand := view.get("hand", view.get("house", {}).get("hand") or None)) is not None:
        say(out, f"Seat {view['seat'] + 1} holds: {_cards(hand)}.")
    if scene.so_far:
        say(out, f"This turn so far: {'; '.join(scene.so_far)}.")
    if scene.deeds:
        dvs = [] if view.get("dvs_left") is None else [f"{counted(view['dvs_left'], 'DV')} to come"]
        asked = ", ".join(filter(None, [scene.decision, view.get("window"), *dvs]))
        say(out, f"Seat {scene.seat + 1} is to decide ({asked}):", "bold")
    for number, deed in enumerate(scene.deeds, 1):
        say(out, f"{number:>4}  {deed}")
