"""How the cars stand, and what house rules keep, as text for a terminal or a page."""

from collections import Counter
from collections.abc import Iterable, Mapping

from sim.common.words import counted
from sim.engine.schema import Rules
from sim.engine.words import Data

_HEADINGS = {
    "behind": "Yet to cross",
    "laps": "Laps done",
    "off": "Off the track",
    "powerups": "POWERUPs",
    "pits": "THE PITS",
    "owes": "Turns owed",
}


def heading_for(key: str) -> str:
    return _HEADINGS.get(key, key.replace("_", " ").capitalize())


def cards_text(cards: Iterable[str] | Mapping[str, int]) -> str:
    return ", ".join(f"{name} ×{count}" if count > 1 else name for name, count in Counter(cards).items()) or "none"


def shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, list | tuple):
        return cards_text(value) if value else ""
    return str(value)


def house_text(rules: Rules, house: Data) -> str:
    lines = [f"Round {house['round']}" if house["round"] else "The set-up"]
    lines += [f"{symbol} is {name}" for symbol, name in rules.brought("symbols").items()]
    lines += [f"Seat {seat + 1} is out of the race" for seat in house["out"]]
    if house["table"]:
        lines.append(f"On the table: {cards_text(house['table'])}")
    in_play, lost_turns = (enumerate(house.get(key, ()), 1) for key in ("in_play", "lost_turns"))
    lines += [f"Seat {seat} has in play: {cards_text(cards)}" for seat, cards in in_play if cards]
    lines += [f"Seat {seat} is to sit out {counted(turns, 'turn')}" for seat, turns in lost_turns if turns]
    for name, (*by_seat, table) in house["counters"].items():
        if table and not any(by_seat):
            lines.append(f"{name}: {table}")
        else:
            of_table = f"; for the table: {table}" if table else ""
            lines.append(f"{name}, by seat: {', '.join(map(str, by_seat))}{of_table}")
    return ". ".join(lines) + "."
