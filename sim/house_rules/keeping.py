"""What house rules keep, as plain data: for a seat's view, and the [house] section of a position file."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from sim.common.errors import quoted, suggest
from sim.engine.schema import Key, Rules, RulesProblem
from sim.house_rules.hooks.counts import kept_at, open_dice, store_count
from sim.house_rules.hooks.state import HAND, IN_PLAY, PLACES, TABLE, HookedState
from sim.house_rules.sections import HouseSection
from sim.house_rules.source.needs import PLACING, uses
from sim.jit.records import fill

_BY_SEAT = ("order", "extra_turns", "lost_turns")


def _numbers_in(place: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+", place))


class Keeping:
    def __init__(
        self, rules: Rules, state: HookedState, has_hands: bool, spaces: Iterable[int], in_words: Callable[[int], str]
    ) -> None:
        """`has_hands` is whether the game keeps hands of its own. `in_words` names one of the board's `spaces`."""
        self._rules, self._race, self._hooks, self._seats = rules, state.seen, state.hooks, range(rules.players)
        self._has_hands, self._spaces, self._in_words = has_hands, spaces, in_words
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

    def _numbers(self, name: str, count: int, counts: Sequence[int] = ()) -> list[int]:
        first = self._hooks.first_count[self._names.index(name)]
        return list((counts or self._hooks.counts)[first : first + count])

    def _spaces_with(self, name: str, counts: Sequence[int] = ()) -> dict[int, int]:
        return {space: n for space, n in enumerate(self._numbers(name, self._hooks.spaces, counts)) if n}

    def symbols(self) -> list[tuple[int, str]]:
        """Each space that has one, for drawing."""
        return [(space, symbol) for name, symbol in self._symbols.items() for space in self._spaces_with(name)]

    def _counter(self, name: str) -> list[int]:
        numbers = self._numbers(name, TABLE + 1)
        return [*numbers[: self._rules.players], numbers[TABLE]]

    def _seats_in(self, bits: int, first: int) -> list[int]:
        return [seat + first for seat in self._seats if bits >> seat & 1]

    def finished(self) -> list[int]:
        """The seats that have been given places, the best first."""
        places = self._hooks.status.places
        return sorted((seat for seat in self._seats if places[seat]), key=places.__getitem__)

    def _taken_out(self) -> list[int]:
        return [seat for seat in self._seats_in(self._race.out_cars, 0) if not self._hooks.status.places[seat]]

    def view(self, seat: int | None) -> dict[str, Any]:
        hands = [self.cards_at(HAND + each) for each in self._seats]
        seen = {
            "round": self._hooks.status.round,
            "out": self._taken_out(),
            "counters": {name: self._counter(name) for name in self._rules.counters},
            "symbols": {
                name: {self._in_words(s): n for s, n in self._spaces_with(name).items()} for name in self._symbols
            },
            "table": self.cards_at(TABLE),
        }
        if uses(self._rules, PLACING):
            seen["finished"] = self.finished()
        if self._has_hands:
            return seen
        return seen | {
            "in_play": [self.cards_at(IN_PLAY + each) for each in self._seats],
            "hand_sizes": [*map(len, hands)],
            "hand": None if seat is None else hands[seat],
            "lost_turns": self._hooks.status.lost_turns[: self._rules.players],
        }

    def at_turn_start(self) -> dict[str, Any]:
        """The keys of [house] that say something."""
        status, view = self._hooks.status, self.view(None)
        if not status.is_set_up:
            return {"setting_up": True}
        keys = {
            "is_extra_turn": status.is_extra_turn,
            "out": [seat + 1 for seat in self._taken_out()],
            "finished": [seat + 1 for seat in self.finished()],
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

    def _index_of(self, name: str, known: Collection[str], key: Key) -> int:
        if name not in known:
            raise RulesProblem(key, f"names {quoted(name)}, which no house rule in force has. {suggest(name, known)}")
        return self._names.index(name)

    def _set_symbols(self, name: str, given: Mapping[str, int]) -> None:
        index = self._index_of(name, self._symbols, ("house", "symbols"))
        spaces = {_numbers_in(self._in_words(space)): space for space in self._spaces}
        for space in spaces.values():
            store_count(self._hooks, index, space, 0)
        for text, count in given.items():
            if _numbers_in(text) not in spaces:
                example = self._in_words(next(iter(spaces.values())))
                raise RulesProblem(
                    ("house", "symbols"), f'has {quoted(text)}, which is no space. Write as in "{example}".'
                )
            store_count(self._hooks, index, spaces[_numbers_in(text)], count)

    def _check_seats(self, given: HouseSection, seat: int) -> None:
        players = self._rules.players
        for key in ("waiting", "out", "finished"):
            if max(getattr(given, key) or [0]) > players:
                raise RulesProblem(("house", key), f"has a seat that is not among 1 to {players}.")
        lists = {key: getattr(given, key) for key in (*_BY_SEAT, "hands", "in_play")}
        for key, items in (lists | {"counters": max(given.counters.values(), key=len, default=[0])[1:]}).items():
            if len(items) > players:
                raise RulesProblem(("house", key), "has more entries than there are seats.")
        if seat + 1 in given.out:
            raise RulesProblem(("house", "out"), f"says that seat {seat + 1}, whose turn it is, is out of the race.")
        if seat + 1 in given.finished:
            raise RulesProblem(("house", "finished"), f"says that seat {seat + 1}, whose turn it is, has finished.")
        if twice := [each for each in given.finished if (given.finished + given.out).count(each) > 1]:
            raise RulesProblem(("house", "finished"), f"names seat {twice[0]} twice, or as well as house.out does.")
        if given.finished and not uses(self._rules, PLACING):
            raise RulesProblem(("house", "finished"), "is for a house rule that gives places, and none is in force.")
        if self._has_hands and (given.hands or given.in_play):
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
        gone, status.places_given = given.out + given.finished, len(given.finished)
        status.waiting, race.out_cars = (sum(1 << seat - 1 for seat in set(seats)) for seats in (waiting, gone))
        for place, seat in enumerate(given.finished, 1):
            status.places[seat - 1] = place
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
