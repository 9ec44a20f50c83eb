"""How Formula C Minus is shown: its board from above, and its cards."""

from typing import Any

from reports.games.palette import SKY, START_YELLOW, WALL_GREY
from reports.games.shapes import Board, Tile
from sim.engine.schema import Rules
from sim.games.formula_c.map import map_of

_ARROWS = "↑→↓←"
_COLOURS = {"S": START_YELLOW, "P": SKY}
_KINDS = {
    "powerup": "Stays in play",
    "one-shot": "Used once",
    "whammy": "Played on a rival",
    "pits": "Stays on a rival until a pit stop",
}
_EFFECTS = {
    "dv": "{:+} DV",
    "roll": "{:+} to the roll",
    "max_roll": "at most {} squares to a DV",
    "attack": "{:+} in attack",
    "defense": "{:+} in defence",
    "steer_first": "a steer before the first DV",
    "steer_twice": "a slide and a turn in one steer",
    "brake": "a DV may stop up to {} short",
    "reroll": "roll again",
    "extra_turn": "another turn",
    "cancel": "stops a card played on its holder",
    "lose_turns": "turns to sit out: {}",
    "destroy": "destroys a POWERUP",
    "spin": "turns the cart round",
    "mandatory": "no lap can be completed",
}


def lay_out(rules: Rules) -> Board:
    track_map = map_of(rules)
    board = Board(
        track_map.width + 2,
        track_map.height + 1.3,
        {"start": START_YELLOW, "pits": SKY, "wall": WALL_GREY},
        "Arrows show the way of the race. Small numbers count the map's lines and columns.",
        starts=list(track_map.starts),
    )
    for y in range(1, track_map.height + 1):
        for x in range(1, track_map.width + 1):
            square = y * track_map.stride + x
            if square not in track_map.road:
                board.tiles.append(Tile(x, y, 1, 1, WALL_GREY))
                continue
            symbol = track_map.road[square]
            text = _ARROWS[track_map.heading] if square in track_map.arrows else ("P" if symbol == "P" else "")
            text = str(track_map.starts.index(square) + 1) if symbol == "S" else text
            board.tiles.append(Tile(x, y, 1, 1, _COLOURS.get(symbol, "#ffffff"), square, text))
            board.spots[square] = x + 0.5, y + 0.5
    board.captions += [(x + 0.5, 0.5, str(x)) for x in (1, *range(5, track_map.width + 1, 5))]
    board.captions += [(0.4, y + 0.5, str(y)) for y in (1, *range(5, track_map.height + 1, 5))]
    (x1, y1), (x2, y2) = board.spots[track_map.arrows[0]], board.spots[track_map.arrows[-1]]
    back = -0.5 if track_map.forward[track_map.heading] > 0 else 0.5
    is_upright = track_map.heading % 2
    board.finish = (
        [(x1 + back, y1 - 0.5), (x2 + back, y2 + 0.5)] if is_upright else [(x1 - 0.5, y1 + back), (x2 + 0.5, y2 + back)]
    )
    board.route = [[board.spots[square] for square in track_map.shortest_route()]]
    return board


def card_in_words(card: Any, house: Any) -> str:
    effects = [words.format(getattr(card, key)) for key, words in _EFFECTS.items() if key in card.effects]
    return f"{_KINDS[card.kind]}: {', '.join(effects) or 'a house rule says what it does'}"
