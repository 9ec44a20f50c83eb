"""What the position files of the racing games share: whose turn it is, the deck, [house], and draws and rolls."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Protocol

from sim.common.limits import MAX_PLAYERS
from sim.engine.position_format import PositionFormat, Sections, Turn
from sim.engine.progress import Standings, start_standings
from sim.engine.referee import NOBODY
from sim.engine.schema import Key, RulesProblem, whole
from sim.engine.stepping import ANY
from sim.engine.words import Data
from sim.games.racing.views import RaceViews
from sim.games.racing.words import RaceWords
from sim.house_rules.hooks.state import HookedState, RuleEvent
from sim.house_rules.sections import CardNames, HouseSection
from sim.house_rules.source.needs import VISITING, uses
from sim.house_rules.wording import Answer

A_DRAW = 'a draw, as in "draws CARD"'
RULES_LUCK: dict[int, str] = {
    RuleEvent.ROLLED: 'a house rule\'s roll, as in "rolls 4"',
    RuleEvent.DREW: 'a house rule\'s draw, as in "draws CARD" or "draws a card"',
}


class RaceTurn(Turn):
    seat: Annotated[int, whole(1, MAX_PLAYERS)]
    turn: Annotated[int, whole(1, 10**6)] = 1
    discards: CardNames = []  # noqa: RUF012
    house: HouseSection | None = None


class _RaceState(HookedState, Protocol):
    standings: Standings


class RaceFormat(PositionFormat):
    state: _RaceState
    views: RaceViews
    words: RaceWords

    def own_keys(self) -> tuple[Data, list[Data]]:
        """Those at the top of a file, and those of each car."""
        raise NotImplementedError

    def house_keys(self) -> Data:
        return self.views.keeping.at_turn_start() | self.views.shown.at_turn_start()

    def at_turn_start(self) -> tuple[Data, Sections]:
        keys, cars = self.own_keys()
        sections = [("[house]", self.house_keys())] if self.rules.has_hooks else []
        sections += [(f"[[{self.seats_key}]]", car) for car in cars]
        return {"seat": self.view.me + 1, "turn": self.view.turn + 1} | keys, sections

    def set_turn(self, given: Turn, luck: int) -> None:
        assert isinstance(given, RaceTurn)
        rules, race = self.rules, self.view
        if given.seat > rules.players:
            raise RulesProblem(("seat",), f"is {given.seat}, and the seats are 1 to {rules.players}.")
        if given.turn > rules.house.max_turns:
            raise RulesProblem(("turn",), f"is beyond max_turns, {rules.house.max_turns}.")
        race.me, race.turn, race.winner = given.seat - 1, given.turn - 1, NOBODY
        start_standings(self.state.standings, race.track.route)
        if rules.has_hooks:
            house = given.house or HouseSection()
            self.views.keeping.arrange(house, luck, partial(self.take_from, self.whole_deck()))
            self.views.shown.arrange(house, self.words.kind_of)
            if house.visits and not uses(rules, VISITING):
                raise RulesProblem(
                    ("house", "visits"), "is for a house rule that uses must_visit, and none is in force."
                )
        elif given.house:
            raise RulesProblem(("house",), "is for house rules, and none is in force.")

    def whole_deck(self) -> Counter[int]:
        """But for the cards that house rules keep."""
        kept = Counter(self.views.keeping.all_cards())
        return Counter({kind: card.count - kept[name] for kind, (name, card) in enumerate(self.rules.cards.items())})

    def take_from(self, deck: Counter[int], names: Iterable[str], key: Key) -> list[int]:
        """The kinds of some cards, which `deck` then has no more."""
        kinds = [self.words.kind_of(name, key) for name in names]
        deck.subtract(kinds)
        for kind in kinds:
            if deck[kind] < 0:
                name = self.words.cards[kind]
                copies = self.rules.cards[name].count
                raise RulesProblem(
                    key, f"makes {copies - deck[kind]} copies of {name} in all, and the deck has {copies}."
                )
        return kinds

    def take_shown(self, deck: Counter[int], seat: int, size: int) -> list[int]:
        """For a hand of which the file gives only the size."""
        return self.take_from(deck, self.views.shown.for_unknown_hand(seat, size), ("house", "shown"))

    def as_compared(self, clause: str, seat: int) -> str:
        own_car = rf"\b(car {seat + 1}|(my|its|his|her|their)( own)? car)\b"
        return re.sub(own_car, "its own car", super().as_compared(clause, seat))

    def as_told(self, option: object) -> str:
        deed = self.words.deed(option)
        return f"seat {self.view.me + 1} {deed}" if isinstance(option, Answer) else deed

    def luck_in(self, item: str, event: int) -> int | None:
        if event == RuleEvent.ROLLED:
            roll = re.fullmatch(r"rolls (?:an? )?([1-9]\d{0,4})(?: \(.*\))?", item)
            return int(roll[1]) if roll else None
        if event == RuleEvent.DREW:
            item = re.sub(r"^seat \d | \(for [^()]*\)$", "", item)
            if item == "draws a card":
                return ANY
        verb, _, name = item.partition(" ")
        return self.words.kind_of(name, ("so_far", item)) if verb == "draws" else None

    def why_impossible(self, event: int) -> str:
        return "The die has no such side." if event == RuleEvent.ROLLED else "The draw pile has no such card left."
