"""A game's cars and cards as plain data: the keys of a position file, and of what a seat sees."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator

from sim.common.errors import quoted, suggest
from sim.common.limits import MAX_PLAYERS
from sim.engine.referee import NOBODY
from sim.engine.schema import Key, Rules, RulesProblem, Section, whole
from sim.engine.stepping import ANY
from sim.house_rules.hooks.state import HAND, RuleEvent
from sim.house_rules.keeping import CardNames, HouseSection, Keeping
from sim.house_rules.wording import Answer

FORMAT = 1


def _to_words(value: Any) -> list[str]:
    items = [value] if isinstance(value, str) else value
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return items
    raise ValueError(f"must be a list of texts in quotes, not {quoted(value)}.")


class Turn(Section):
    """The keys that the position files of both games have, beside `format` and `rules`."""

    seat: Annotated[int, whole(1, MAX_PLAYERS)]
    turn: Annotated[int, whole(1, 10**6)] = 1
    so_far: Annotated[list[str], BeforeValidator(_to_words)] = []  # noqa: RUF012
    discards: CardNames = []  # noqa: RUF012
    house: HouseSection | None = None


class Pieces:
    """Reads and sets one state. Rows, lanes, lines and columns are those that a replay prints."""

    cars: ClassVar[str]  # the key of its cars
    schema: ClassVar[type[Turn]]
    starter: ClassVar[str]  # a commented file
    own_luck_events: ClassVar[dict[int, str]]  # event -> what it is, as in "a draw"
    secret_draw: ClassVar[int | None] = None  # the event of a card that goes into a hand
    hand_decisions: ClassVar[frozenset[int]] = frozenset()  # those whose options come from a hand
    move_decisions: ClassVar[frozenset[int]] = frozenset()  # those that add up to one move

    def __init__(self, rules: Rules, state: Any, keeping: Keeping) -> None:
        self.rules, self.state, self.race, self.keeping = rules, state, state.seen, keeping
        self.cards = list(rules.cards)
        self.luck_events = self.own_luck_events | {
            RuleEvent.ROLLED: 'a house rule\'s roll, as in "rolls 4"',
            RuleEvent.DREW: 'a house rule\'s draw, as in "draws CARD" or "draws a card"',
        }

    @property
    def has_secrets(self) -> bool:
        return self.secret_draw is not None or any(
            "hand_of" in each.declared.calls for each in self.rules.in_force.values()
        )

    def arrange(self, given: Any, so_far: Sequence[str], luck: int) -> set[int]:
        """Set a new state as a turn begins, and return the seats whose hands were unknown and are dealt by `luck`."""
        raise NotImplementedError

    def at_turn_start(self) -> dict[str, Any]:
        """The keys of a file, from a state as a turn begins."""
        raise NotImplementedError

    def car(self, seat: int) -> dict[str, Any]:
        """What every seat sees of a car."""
        raise NotImplementedError

    def view(self, seat: int | None, decision: int | None) -> dict[str, Any]:
        """What a seat sees of its own game's things."""
        raise NotImplementedError

    def own_option_data(self, option: Any) -> dict[str, Any]:
        raise NotImplementedError

    def option_data(self, option: Any) -> dict[str, Any]:
        if isinstance(option, Answer):
            worth = self.state.hooks.worths[self.race.options[: self.race.option_count].index(option.number)]
            return {"answer": None if option.number == NOBODY else option.number, "worth": worth}
        return self.own_option_data(option)

    def luck_in(self, words: str, event: int) -> int | None:
        """The card or roll that some words of `so_far` give for an event."""
        if event == RuleEvent.ROLLED:
            roll = re.fullmatch(r"rolls (?:an? )?([1-9]\d{0,4})(?: \(.*\))?", words)
            return int(roll[1]) if roll else None
        if event == RuleEvent.DREW:
            words = re.sub(r"^seat \d | \(for [^()]*\)$", "", words)
        if event == RuleEvent.DREW and words == "draws a card":
            return ANY
        verb, _, name = words.partition(" ")
        return self.kind_of(name, ("so_far", words)) if verb == "draws" else None

    def is_idle(self, option: Any) -> bool:
        raise NotImplementedError

    def idle_option(self, options: Sequence[Any]) -> int | None:
        """The one that does nothing, which `so_far` may leave out."""
        idle = (each.number == NOBODY if isinstance(each, Answer) else self.is_idle(each) for each in options)
        return next((index for index, is_idle in enumerate(idle) if is_idle), None)

    def places(self) -> dict[int, dict[str, Any]]:
        """What each number for a place in the event log stands for: its `text`, and its numbers."""
        raise NotImplementedError

    def hands(self) -> list[list[str]] | None:
        """Every seat's, which none of them may see."""
        return [self.keeping.cards_at(HAND + seat) for seat in range(self.rules.players)] if self.has_secrets else None

    def action_count(self) -> int:
        """For learners: every option that these rules can offer has a number below this."""
        raise NotImplementedError

    def action_of(self, option: Any) -> int:
        raise NotImplementedError

    def observation(self, view: dict[str, Any]) -> list[float]:
        """A view as numbers, as many in every position. Cars come in order of play from the viewer's."""
        raise NotImplementedError

    def by_kind(self, names: Iterable[str | None] | dict[str, int]) -> list[int]:
        counts = Counter(names)
        return [counts[name] for name in self.cards]

    def kind_of(self, name: str, key: Key) -> int:
        for kind, known in enumerate(self.cards):
            if plain_words(known) == plain_words(name):
                return kind
        raise RulesProblem(key, f"names {quoted(name)}, which is no card of this deck. {suggest(name, self.cards)}")

    def take_from(self, deck: Counter[int], names: Iterable[str], key: Key) -> list[int]:
        """The kinds of some cards, which `deck` then has no more."""
        kinds = [self.kind_of(name, key) for name in names]
        deck.subtract(kinds)
        for kind in kinds:
            if deck[kind] < 0:
                name, copies = self.cards[kind], self.rules.cards[self.cards[kind]].count
                raise RulesProblem(
                    key, f"makes {copies - deck[kind]} copies of {name} in all, and the deck has {copies}."
                )
        return kinds

    def whole_deck(self) -> Counter[int]:
        """But for the cards that house rules keep."""
        kept = self.by_kind(self.keeping.all_cards())
        return Counter({kind: card.count - kept[kind] for kind, card in enumerate(self.rules.cards.values())})

    def counted_by_name(self, counts: Any) -> dict[str, int]:
        return {name: count for name, count in zip(self.cards, counts[: len(self.cards)], strict=True) if count}


def plain_words(text: str) -> str:
    """As they are compared: people vary capitals, commas, hyphens and blanks."""
    return " ".join(re.sub(r"[,_-]", " ", text.casefold()).split()).rstrip(".")
