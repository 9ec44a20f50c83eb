"""What house rules do, in words: the rule's own where it has some."""

import re
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from sim.common.words import listed
from sim.engine.referee import NOBODY
from sim.engine.schema import Rules
from sim.house_rules.hooks.state import DISCARDS, HAND, IN_PLAY, PILE, TABLE, THE_PITS, HookedState
from sim.jit.bits import name_code


class Answer(NamedTuple):
    """An option of a house rule's question."""

    number: int


def ordinal(place: int) -> str:
    """Of a place in a race, which is below 20."""
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


class RuleWords:
    def __init__(self, rules: Rules, state: HookedState, car_word: str, space_in_words: Callable[[int], str]) -> None:
        self._view, self._status, self._car_word = state.seen, state.hooks.status, car_word
        self._cards, self._rules, self._in_words = list(rules.cards), list(rules.in_force), space_in_words
        self._names = [*rules.counters, *rules.brought("symbols").values()]
        self._texts = {name_code(text): text for rule in rules.in_force.values() for text in rule.declared.texts}

    @property
    def rule(self) -> str:
        """The one that is running, or whose question is being asked."""
        return self._rules[(self._status.rule or self._status.last_rule) - 1]

    @property
    def _words(self) -> str:
        return " ".join(self._texts.get(self._status.words, "acts").replace(";", ",").split()).rstrip(".")

    def filled(self, numbers: Sequence[int]) -> str:
        left = list(numbers)

        def word(blank: re.Match[str]) -> str:
            number = left.pop(0) if len(left) > 1 else left[0]
            if blank[1] == "card":
                return self._cards[number] if 0 <= number < len(self._cards) else "no card"
            if blank[1] == "space":
                return self._in_words(number) if number >= 0 else "no space"
            if blank[1] == "number":
                return str(number)
            return f"{self._car_word} {number + 1}" if number >= 0 else "nobody"

        return re.sub(r"\{(car|cart|card|space|number)\}", word, self._words)

    def answer(self, number: int) -> str:
        return "declines" if number == NOBODY else self.filled([number])

    def space_of(self, number: int, spaces: Container[int]) -> int | None:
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
        return f"seat {seat + 1} " if seat != self._view.me or self._status.is_between_turns else ""

    def answered(self, seat: int, number: int, is_hidden: bool) -> str:
        if is_hidden and number != NOBODY:
            return self._by(seat) + re.sub(r"\{(car|cart|card|space|number)\}", r"a \1", self._words)
        return self._by(seat) + self.answer(number) + (f" ({self.rule})" if number == NOBODY else "")

    def drew(self, card: int, place: int, hides: Callable[[int], bool]) -> str:
        draws = f"draws {self._card(card, [place], hides)}"
        return self._by(place - HAND) + draws if HAND <= place < IN_PLAY else f"{draws} (for {self._place(place)})"

    def moved_card(self, hides: Callable[[int], bool], card: int, source: int, goal: int) -> str:
        return f"{self._card(card, [source, goal], hides)} goes from {self._place(source)} to {self._place(goal)}"

    def showed(self, seat: int, to: int, cards: str) -> str:
        return f"seat {seat + 1} shows {'everyone' if to == TABLE else f'seat {to + 1}'} {cards}"

    def showed_hand(self, seat: int, to: int, stays_open: bool, cards: Sequence[str] | None) -> str:
        """`cards` are None for a viewer who does not see them."""
        hand = "its hand from now on" if stays_open else "its hand"
        return self.showed(seat, to, hand if cards is None else f"{hand}: {listed(cards) or 'nothing'}")

    def goal(self, goal: int) -> str:
        return "the pits" if goal == THE_PITS else self._names[goal]

    def sent(self, car: int, goal: int, lap: int) -> str:
        deed = "stop in the pits" if goal == THE_PITS else f"end a turn on {self.goal(goal)}"
        return f"{self._car_word} {car + 1} must {deed} before it completes lap {lap}"
