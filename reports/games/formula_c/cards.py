"""Formula C Minus's cards in words."""

from typing import Any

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


def in_words(card: Any, house: Any) -> str:
    effects = [words.format(getattr(card, key)) for key, words in _EFFECTS.items() if key in card.effects]
    return f"{_KINDS[card.kind]}: {', '.join(effects) or 'a house rule says what it does'}"
