"""What house rules keep, as plain data: for a seat's view, and the [house] section of a position file."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from sim.common.errors import quoted, suggest
from sim.common.limits import MAX_CARDS, MAX_PLAYERS
from sim.engine.parts import required
from sim.engine.schema import FLAG, Key, Rules, RulesProblem, Section, to_whole, whole
from sim.house_rules.hooks.counts import kept_at, open_dice, store_count
from sim.house_rules.hooks.state import HAND, IN_PLAY, MAX_COUNT, PLACES, TABLE
from sim.jit.records import fill

_BY_SEAT = ("order", "extra_turns", "lost_turns")
_Seat = Annotated[int, whole(1, MAX_PLAYERS)]
_Number = Annotated[int, whole(-MAX_COUNT, MAX_COUNT)]


def to_cards(value: Any) -> list[str]:
    """From a list of names, or a table of counts."""
    if isinstance(value, dict):
        return [name for name, count in value.items() for _ in range(to_whole(count, 0, MAX_CARDS))]
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return value
    raise ValueError(f'must name cards, as in ["a", "a", "b"] or {{ a = 2, b = 1 }}, not {quoted(value)}.')


def _to_hand(value: Any) -> list[str] | int:
    return to_cards(value) if isinstance(value, list | dict) else to_whole(value, 0, MAX_CARDS)


CardNames = Annotated[list[str], BeforeValidator(to_cards)]


class HouseSection(Section):
    setting_up: Annotated[bool, FLAG] = False
    round: Annotated[int, whole(1, 10**6)] | None = None
    waiting: list[_Seat] | None = None  # the seats still to play in this round
    is_extra_turn: Annotated[bool, FLAG] = False
    out: list[_Seat] = []  # noqa: RUF012
    order: list[_Number] = []  # noqa: RUF012
    extra_turns: list[_Number] = []  # noqa: RUF012
    lost_turns: list[_Number] = []  # noqa: RUF012
    table: CardNames = []  # noqa: RUF012
    hands: list[Annotated[Any, BeforeValidator(_to_hand)]] = []  # noqa: RUF012
    in_play: list[CardNames] = []  # noqa: RUF012
    counters: dict[str, list[_Number]] = {}  # noqa: RUF012  (by seat, and then for the table)
    symbols: dict[str, Annotated[dict[str, _Number], BeforeValidator(lambda spaces: Counter(spaces))]] = {}  # noqa: RUF012


class Keeping:
    def __init__(self, rules: Rules, state: Any, game: Any, space_in_words: Callable[[int], str]) -> None:
        self._rules, self._race, self._hooks = rules, state.seen, state.hooks
        self._game, self._in_words, self._seats = game, space_in_words, range(rules.players)
        self._symbols = {name: symbol for symbol, name in rules.brought("symbols").items()}
        self._names = [*rules.counters, *self._symbols]

    def cards_at(self, place: int) -> list[str]:
        first, kinds = kept_at(self._hooks, place, 0), list(self._rules.cards)
        counts = self._hooks.counts[first : first + len(kinds)] if self._rules.has_hooks else ()
        return [name for name, count in zip(kinds, counts, strict=False) for _ in range(count)]

    def all_cards(self) -> list[str]:
        return [name for place in range(TABLE, PLACES) for name in self.cards_at(place)]

    def keep(self, place: int, card: int) -> None:
        self._hooks.counts[kept_at(self._hooks, place, card)] += 1

    def _numbers(self, name: str, count: int, cells: Any = None) -> list[int]:
        first = self._hooks.first_count[self._names.index(name)]
        return (cells or self._hooks.counts)[first : first + count]

    def _spaces_with(self, name: str, cells: Any = None) -> dict[int, int]:
        return {space: n for space, n in enumerate(self._numbers(name, self._hooks.spaces, cells)) if n}

    def symbols(self) -> list[tuple[int, str]]:
        """Each space that has one, for drawing."""
        return [(space, symbol) for name, symbol in self._symbols.items() for space in self._spaces_with(name)]

    def _counter(self, name: str) -> list[int]:
        numbers = self._numbers(name, TABLE + 1)
        return [*numbers[: self._rules.players], numbers[TABLE]]

    def _seats_in(self, bits: int, first: int) -> list[int]:
        return [seat + first for seat in self._seats if bits >> seat & 1]

    def view(self, seat: int | None) -> dict[str, Any]:
        hands = [self.cards_at(HAND + each) for each in self._seats]
        seen = {
            "round": self._hooks.status.round,
            "out": self._seats_in(self._race.out_cars, 0),
            "counters": {name: self._counter(name) for name in self._rules.counters},
            "symbols": {
                name: {self._in_words(s): n for s, n in self._spaces_with(name).items()} for name in self._symbols
            },
            "table": self.cards_at(TABLE),
        }
        if self._game.has_hands:
            return seen
        return seen | {
            "in_play": [self.cards_at(IN_PLAY + each) for each in self._seats],
            "hand_sizes": [*map(len, hands)],
            "hand": None if seat is None else hands[seat],
            "lost_turns": self._hooks.status.lost_turns[: self._rules.players],
        }

    def observation(self, view: Mapping[str, Any], by_kind: Callable[[Any], list[int]]) -> list[float]:
        """As many numbers in every position, with the seats in order of play from the viewer's."""
        house, seats = view["house"], [(view["seat"] + later) % self._rules.players for later in self._seats]
        numbers = [house["round"], *(seat in house["out"] for seat in seats), *by_kind(house["table"])]
        numbers += [counts[index] for counts in house["counters"].values() for index in (*seats, -1)]
        spaces = [*map(self._in_words, required(self._game.board).spaces(self._rules))] if self._symbols else []
        numbers += [counts.get(space, 0) for counts in house["symbols"].values() for space in spaces]
        if not self._game.has_hands:
            numbers += by_kind(house["hand"])
            for seat in seats:
                numbers += [house["hand_sizes"][seat], house["lost_turns"][seat], *by_kind(house["in_play"][seat])]
        return numbers

    def at_turn_start(self) -> dict[str, Any]:
        """The keys of [house] that say something."""
        status, view = self._hooks.status, self.view(None)
        if not status.is_set_up:
            return {"setting_up": True}
        keys = {
            "is_extra_turn": status.is_extra_turn,
            "out": self._seats_in(self._race.out_cars, 1),
            **{key: getattr(status, key)[: self._rules.players] for key in _BY_SEAT},
            "table": view["table"],
            "hands": [self.cards_at(HAND + seat) for seat in self._seats],
            "in_play": view.get("in_play", []),
            "counters": view["counters"],
            "symbols": {
                name: list(spaces) if set(spaces.values()) <= {1} else spaces
                for name, spaces in view["symbols"].items()
                if self._spaces_with(name) != self._spaces_with(name, self._hooks.initial_counts)
            },
        }
        said = {key: value for key, value in keys.items() if value is True or any(value or ())}
        return {"round": status.round, "waiting": self._seats_in(status.waiting, 1), **said}

    def _index_of(self, name: str, known: Any, key: Key) -> int:
        if name not in known:
            raise RulesProblem(key, f"names {quoted(name)}, which no house rule in force has. {suggest(name, known)}")
        return self._names.index(name)

    def _set_symbols(self, name: str, given: Mapping[str, int]) -> None:
        index, numbered = (
            self._index_of(name, self._symbols, ("house", "symbols")),
            lambda text: str(re.findall(r"\d+", text)),
        )
        spaces = {numbered(self._in_words(space)): space for space in required(self._game.board).spaces(self._rules)}
        for space in spaces.values():
            store_count(self._hooks, index, space, 0)
        for text, count in given.items():
            if numbered(text) not in spaces:
                example = self._in_words(next(iter(spaces.values())))
                raise RulesProblem(
                    ("house", "symbols"), f'has {quoted(text)}, which is no space. Write as in "{example}".'
                )
            store_count(self._hooks, index, spaces[numbered(text)], count)

    def _check_seats(self, given: HouseSection, seat: int) -> None:
        players = self._rules.players
        for key in ("waiting", "out"):
            if max(getattr(given, key) or [0]) > players:
                raise RulesProblem(("house", key), f"has a seat that is not among 1 to {players}.")
        lists = {key: getattr(given, key) for key in (*_BY_SEAT, "hands", "in_play")}
        for key, items in (lists | {"counters": max(given.counters.values(), key=len, default=[0])[1:]}).items():
            if len(items) > players:
                raise RulesProblem(("house", key), "has more entries than there are seats.")
        if seat + 1 in given.out:
            raise RulesProblem(("house", "out"), f"says that seat {seat + 1}, whose turn it is, is out of the race.")
        if self._game.has_hands and (given.hands or given.in_play):
            raise RulesProblem(
                ("house", "hands" if given.hands else "in_play"), "holds cards that belong with the carts."
            )
        if any(isinstance(hand, int) and hand for hand in given.hands[seat : seat + 1]):
            raise RulesProblem(("house", "hands"), f"must name the cards of seat {seat + 1}, whose turn it is.")

    def arrange(self, given: HouseSection, luck: int, take: Callable[[list[str], Key], list[int]]) -> None:
        """As the turn of `race.me` begins. `take` gives the kinds of some cards, from one whole deck."""
        race, status, players = self._race, self._hooks.status, self._rules.players
        self._check_seats(given, race.me)
        open_dice(self._hooks, luck)
        if given.setting_up:
            return
        waiting = range(race.me + 2, players + 1) if given.waiting is None else given.waiting
        status.is_set_up, status.is_extra_turn = True, given.is_extra_turn
        status.round = given.round or race.turn // players + 1
        status.waiting, race.out_cars = (sum(1 << seat - 1 for seat in set(seats)) for seats in (waiting, given.out))
        status.is_reordered = any(given.order + given.extra_turns)
        for key in _BY_SEAT:
            fill(getattr(status, key), getattr(given, key))
        for name, numbers in given.counters.items():
            index = self._index_of(name, self._rules.counters, ("house", "counters"))
            for where, number in zip((*self._seats, TABLE), numbers, strict=False):
                store_count(self._hooks, index, where, number)
        for name, spaces in given.symbols.items():
            self._set_symbols(name, spaces)
        for first, key, piles in (
            (TABLE, "table", [given.table]),
            (HAND, "hands", given.hands),
            (IN_PLAY, "in_play", given.in_play),
        ):
            for place, names in enumerate(piles, first):
                for card in take(names, ("house", key)) if isinstance(names, list) else ():
                    self.keep(place, card)
