"""How the cars stand, and what house rules keep, as text for a terminal or a page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sim.common.words import counted
from sim.engine.schema import Rules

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


def cards_text(cards: Any) -> str:
    return ", ".join(f"{name}{f' ×{count}' * (count > 1)}" for name, count in Counter(cards).items()) or "none"


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" * value
    return cards_text(value) * bool(value) if isinstance(value, Sequence) and not isinstance(value, str) else str(value)


def house_text(rules: Rules, house: Mapping[str, Any]) -> str:
    lines = [f"Round {house['round']}" if house["round"] else "The set-up"]
    lines += [f"{symbol} is {name}" for symbol, name in rules.brought("symbols").items()]
    lines += [f"Seat {seat + 1} is out of the race" for seat in house["out"]]
    lines += [f"On the table: {cards_text(house['table'])}"] if house["table"] else []
    lines += [
        f"Seat {seat} has in play: {cards_text(cards)}"
        for seat, cards in enumerate(house.get("in_play", ()), 1)
        if cards
    ]
    lines += [
        f"Seat {seat} is to sit out {counted(n, 'turn')}" for seat, n in enumerate(house.get("lost_turns", ()), 1) if n
    ]
    for name, (*by_seat, table) in house["counters"].items():
        lines.append(
            f"{name}: {table}"
            if table and not any(by_seat)
            else f"{name}, by seat: {', '.join(map(str, by_seat))}" + (f"; for the table: {table}" if table else "")
        )
    return ". ".join(lines) + "."
