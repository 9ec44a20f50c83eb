"""Fast 111's cards in words."""

from typing import Any

from sim.common.words import counted

_EFFECTS = {
    "ahead": "A car goes {steps} forward",
    "back": "A car goes {steps} back",
    "skid": "A car slides {lanes} to the left, and may go off the track",
    "off": "A car goes off the track",
    "blue": "A car jumps to the next blue space, and knocks off any car there",
    "leader": "The cars in the lead go {steps} forward",
    "rule": "A house rule says what it does",
}


def in_words(card: Any, house: Any) -> str:
    words = _EFFECTS[card.effect].format(steps=counted(card.spaces, "space"), lanes=counted(card.spaces, "lane"))
    bonus = house.trailer_bonus * (card.effect == "ahead")
    return words + (f", or {card.spaces + bonus} if it is alone in last place" if bonus else "")
