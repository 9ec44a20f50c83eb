"""A position in words, for a terminal or a notebook."""

from reports.games.standings import cards_text, heading_for, house_text, shown
from reports.games.text_board import KEY
from sim.common.words import counted
from sim.engine.schema import Rules
from sim.games.racing.narrator import in_a_line
from sim.games.registry import game_named
from sim.positions.scene import Scene
from sim.rules.differences import provenance


def standings_of(rules: Rules, scene: Scene) -> tuple[list[str], list[list[object]]]:
    """The headings and the rows of a table of the cars."""
    cars = scene.view[game_named(rules.game).position_format.seats_key]
    keys = [key for key in cars[0] if key == "laps" or any(car[key] for car in cars)]
    rows = [[seat, *(shown(car[key]) for key in keys)] for seat, car in enumerate(cars, 1)]
    return ["Seat", *map(heading_for, keys)], rows


def so_far_of(scene: Scene) -> list[str]:
    if scene.so_far and not scene.cars:
        return [f"This move so far: {'; '.join(scene.so_far)}."]
    return [f"This turn so far: {in_a_line(scene.so_far)}."] if scene.so_far else []


def lines_of(rules: Rules, scene: Scene, with_discards: bool = False) -> list[str]:
    """All of the view that a board and its table do not show."""
    view, lines = scene.view, []
    if not game_named(rules.game).board:
        if view["seat"] is not None:
            lines = [f"Seat {view['seat'] + 1} sees, in turn {view['turn']}:", *(f"  {line}" for line in scene.lines)]
        return lines + so_far_of(scene)
    if with_discards:
        pile = counted(view["cards_left"], "card")
        lines.append(f"Discards: {cards_text(view['discards'])}. The draw pile has {pile}.")
    if "house" in view:
        lines.append(house_text(rules, view["house"]))
    if (hand := view.get("hand", view.get("house", {}).get("hand") or None)) is not None:
        lines.append(f"Seat {view['seat'] + 1} holds: {cards_text(hand)}.")
    return lines + so_far_of(scene)


def footnote(rules: Rules) -> str:
    """How to read the board, and whose it is."""
    return f"{KEY} {provenance(rules)}" if game_named(rules.game).board else ""


def asked_in_words(scene: Scene) -> str:
    window, dvs = (scene.view.get(key) if scene.cars else None for key in ("window", "dvs_left"))
    return ", ".join(filter(None, [scene.decision, window, "" if dvs is None else f"{counted(dvs, 'DV')} to come"]))
