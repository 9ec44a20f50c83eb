"""The cards that house rules have shown, as plain data: for a seat's view, and for a position file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from sim.common.words import listed
from sim.engine.schema import Key, Rules, RulesProblem
from sim.house_rules.hooks.shown import known_copies, note_shown, shows_cards
from sim.house_rules.hooks.state import HookedState
from sim.house_rules.sections import HouseSection

_SHOWN, _OPEN = ("house", "shown"), ("house", "open_to")


class ShownCards:
    def __init__(self, rules: Rules, state: HookedState, hands: Callable[[], Sequence[Sequence[str]]]) -> None:
        self._race, self._status, self._hands = state.seen, state.hooks.status, hands
        self._cards, self._seats = list(rules.cards), range(rules.players)

    @property
    def are_in_use(self) -> bool:
        return shows_cards(self._race)

    def known(self, viewer: int | None, seat: int) -> list[str]:
        """What a viewer has been shown of another's hand. Without a viewer, what all the others have."""
        viewers = [each for each in self._seats if each != seat and viewer in (None, each)]
        if not viewers or not (hands := self._hands()):
            return []
        held = Counter(hands[seat])
        return [
            name
            for card, name in enumerate(self._cards)
            if held[name]
            for _ in range(min(known_copies(self._race, each, seat, card, held[name]) for each in viewers))
        ]

    def _open_to(self, seat: int) -> list[int]:
        return [viewer for viewer in self._seats if self._status.open_to[seat] >> viewer & 1]

    def at_turn_start(self) -> dict[str, Any]:
        """The keys of [house] that say something."""
        viewers = defaultdict(list)
        for seat in self._seats if self.are_in_use else ():
            for viewer in self._seats:
                if viewer not in self._open_to(seat) and (cards := self.known(viewer, seat)):
                    viewers[seat, tuple(cards)].append(viewer + 1)
        keys: dict[str, list[Any]] = {
            "open_to": [[viewer + 1 for viewer in self._open_to(seat)] for seat in self._seats],
            "shown": [{"seat": seat + 1, "to": to, "cards": list(cards)} for (seat, cards), to in viewers.items()],
        }
        return {key: value for key, value in keys.items() if any(value)}

    def arrange(self, given: HouseSection, kind_of: Callable[[str, Key], int]) -> None:
        named = {
            _OPEN: [len(given.open_to), *(seat for seats in given.open_to for seat in seats)] if given.open_to else [],
            _SHOWN: [seat for each in given.shown for seat in (each.seat, *each.to)],
        }
        for key, seats in named.items():
            if seats and not self.are_in_use:
                raise RulesProblem(key, "is for a house rule that shows cards, and none is in force.")
            if max(seats, default=0) > len(self._seats):
                raise RulesProblem(key, f"has a seat that is not among 1 to {len(self._seats)}.")
        for seat, viewers in enumerate(given.open_to):
            self._status.open_to[seat] = sum(1 << viewer - 1 for viewer in set(viewers) - {seat + 1})
        for each in given.shown:
            for card, copies in Counter(kind_of(name, _SHOWN) for name in each.cards).items():
                for viewer in set(each.to) - {each.seat}:
                    note_shown(self._race, viewer - 1, each.seat - 1, card, copies)

    def must_hold(self, seat: int) -> Counter[int]:
        """The cards that some seat knows to be in a hand, apart from seeing all of it."""
        return +Counter(
            {
                card: max(known_copies(self._race, viewer, seat, card, 0) for viewer in self._seats)
                for card in range(len(self._cards) if self.are_in_use else 0)
            }
        )

    def for_unknown_hand(self, seat: int, size: int) -> list[str]:
        """Those that must be dealt into a hand of which a file gives only the size."""
        cards = [self._cards[card] for card in self.must_hold(seat).elements()]
        if size and seat != self._race.me and self._race.me in self._open_to(seat):
            raise RulesProblem(_OPEN, f"lets seat {self._race.me + 1} see the hand of seat {seat + 1}. Name its cards.")
        if len(cards) > size:
            raise RulesProblem(_SHOWN, f"has more cards of seat {seat + 1} than the {size} in its hand.")
        return cards

    def check_hands(self) -> None:
        for seat, hand in enumerate(self._hands()):
            if missing := self.must_hold(seat) - Counter(map(self._cards.index, hand)):
                names = listed(self._cards[card] for card in missing)
                raise RulesProblem(_SHOWN, f"has more of {names} than the hand of seat {seat + 1} has.")
