"""What house rules do, in words: the rule's own where it has some."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sim.engine.referee import NOBODY
from sim.engine.schema import Rules
from sim.house_rules.hooks.state import DISCARDS, HAND, IN_PLAY, PILE, TABLE, RuleEvent
from sim.jit.bits import name_code


class Answer(NamedTuple):
    """An option of a house rule's question."""

    number: int


class Wording:
    def __init__(self, rules: Rules, state: Any, car_word: str, space_in_words: Callable[[int], str]) -> None:
        self._race, self._status, self._car_word = state.seen, state.hooks.status, car_word
        self._cards, self._rules, self._in_words = list(rules.cards), list(rules.in_force), space_in_words
        self._texts = {name_code(text): text for rule in rules.in_force.values() for text in rule.declared.texts}

    @property
    def rule(self) -> str:
        """The one that is running, or whose question is being asked."""
        return self._rules[(self._status.rule or self._status.last_rule) - 1]

    @property
    def _words(self) -> str:
        return " ".join(self._texts.get(self._status.words, "acts").replace(";", ",").split()).rstrip(".")

    def _filled(self, numbers: Sequence[int]) -> str:
        left = list(numbers)

        def word(blank: re.Match[str]) -> str:
            number = left.pop(0) if len(left) > 1 else left[0]
            if blank[1] == "card":
                return self._cards[number] if 0 <= number < len(self._cards) else "no card"
            if blank[1] == "space":
                return self._in_words(number) if number >= 0 else "no space"
            return (
                str(number) if blank[1] == "number" else f"{self._car_word} {number + 1}" if number >= 0 else "nobody"
            )

        return re.sub(r"\{(car|cart|card|space|number)\}", word, self._words)

    def answer(self, number: int) -> str:
        return "declines" if number == NOBODY else self._filled([number])

    def space_of(self, number: int, spaces: Any) -> int | None:
        """The one that an answer points to."""
        return number if "{space}" in self._words and number in spaces else None

    def _place(self, place: int) -> str:
        if place < HAND:
            return {TABLE: "the table", PILE: "the draw pile", DISCARDS: "the discards"}[place]
        return f"seat {place % HAND % TABLE + 1}'s {'hand' if place < IN_PLAY else 'cards in play'}"

    def _card(self, card: int, places: Sequence[int], hides: Callable[[int], bool]) -> str:
        unseen = (
            hides(NOBODY if place == PILE else place - HAND) and (place == PILE or HAND <= place < IN_PLAY)
            for place in places
        )
        return "a card" if all(unseen) else self._cards[card]

    def _by(self, seat: int) -> str:
        return f"seat {seat + 1} " if seat != self._race.me or self._status.is_between_turns else ""

    def clause(self, event: int, a: int, b: int, c: int, hides: Callable[[int], bool]) -> str:
        match event:
            case RuleEvent.ACTS if a:
                return f"the rule {self.rule} applies"
            case RuleEvent.SAID:
                return f"{self._filled([a, b, c])} ({self.rule})"
            case RuleEvent.ANSWERED:
                return self._by(b) + self.answer(a) + (f" ({self.rule})" if a == NOBODY else "")
            case RuleEvent.CHANGED:
                return f"it becomes {a} ({self.rule})"
            case RuleEvent.ROLLED:
                return f"rolls {a} ({self.rule})"
            case RuleEvent.DREW if HAND <= b < IN_PLAY:
                return f"{self._by(b - HAND)}draws {self._card(a, [b], hides)}"
            case RuleEvent.DREW:
                return f"draws {self._card(a, [b], hides)} (for {self._place(b)})"
            case RuleEvent.CARD_MOVED:
                return f"{self._card(a, [b, c], hides)} goes from {self._place(b)} to {self._place(c)}"
            case RuleEvent.TAKEN_OUT:
                return f"{self._car_word} {a + 1} is out of the race"
            case RuleEvent.SAT_OUT:
                return "sits out the turn"
        return ""
