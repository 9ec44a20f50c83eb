"""The position files of Fast 111's."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Annotated

import numpy as np

from sim.common.words import listed
from sim.engine.position_format import Turn
from sim.engine.schema import FLAG, Key, RulesProblem, Section, whole
from sim.engine.words import Data, plain_words
from sim.games.fast111.chance import EVERY_SEAT, redeal
from sim.games.fast111.map import map_of
from sim.games.fast111.moves import lift, place
from sim.games.fast111.state import BARRIER, MAX_LANES, MAX_ROWS, Event, State, row_of
from sim.games.racing.position_format import A_DRAW, RULES_LUCK, RaceFormat, RaceTurn
from sim.house_rules.hooks.state import HAND
from sim.jit.records import fill

_STARTER = """\
# A position of Fast 111's: the cars and the discards as a turn began, and what has happened since.
# `insidelane check` draws it with its row numbers, and `insidelane advise` ranks the options.
format = 1
rules = "fast111"                    # or a rules file, from this file's folder
seat = 2                             # whose turn it is
discards = { move-6 = 2, flat = 1 }  # since the last shuffle, not counting this turn's cards

# This turn's draws and choices, in a replay's words. For the second card, say:
#   so_far = ["draws move-3", "moves its own car to row 53, lane 2", "draws back-1"]
so_far = ["draws move-3"]

# One car a seat, in order. Rows count from the bottom of the map, and lanes from the driver's left.
[[cars]]
row = 52
lane = 3

[[cars]]
row = 50
lane = 2

[[cars]]
row = 42
lane = 4

[[cars]]
row = 50
off = true                           # beside the track, so it needs no lane
"""


class Car(Section):
    row: Annotated[int, whole(1, MAX_ROWS)]
    lane: Annotated[int, whole(1, MAX_LANES)] | None = None
    off: Annotated[bool, FLAG] = False
    extra_cards: Annotated[int, whole(0, 10)] = 0  # still to play before the first turn


class Fast111Turn(RaceTurn):
    cars: list[Car]


class Fast111Format(RaceFormat):
    schema, seats_key, starter = Fast111Turn, "cars", _STARTER
    luck_events = RULES_LUCK | {Event.DREW: A_DRAW}
    state: State

    def _space_of(self, car: Car, key: Key) -> int:
        track_map = map_of(self.rules)
        if car.row > track_map.rows:
            raise RulesProblem((*key, "row"), f"is {car.row}, and the track has rows 1 to {track_map.rows}.")
        spaces = {lane: s for lane, s in enumerate(track_map.space_at[car.row - 1], 1) if s != BARRIER}
        if car.off and spaces:  # It keeps only its row, so a space that ends there stands for it.
            return min(spaces.values(), key=lambda s: (row_of(s), s != spaces.get(car.lane or 0), track_map.to_go[s]))
        free = [lane for lane, space in spaces.items() if not self.view.occupant[space]]
        if car.lane in free:
            return spaces[car.lane]
        if car.lane in spaces:
            fault = f"is {car.lane}, but car {self.view.occupant[spaces[car.lane]]} is on that space"
        else:
            fault = f"is {car.lane}, which is no space in row {car.row}" if car.lane else "is missing"
        possible = f"Row {car.row} has room in lane {listed(free, 'or')}" if free else f"Row {car.row} has no room"
        raise RulesProblem((*key, "lane"), f"{fault}. {possible}, or the car may be off = true.")

    def deal(self, given: Turn, so_far: Sequence[str], luck: int) -> set[int]:
        assert isinstance(given, Fast111Turn)
        state, race = self.state, self.view
        for seat, car in enumerate(given.cars):
            car = car.model_copy(update={"off": True}) if race.out_cars >> seat & 1 else car
            space = self._space_of(car, ("cars", str(seat + 1)))
            there = race.occupant[space]
            place(state, seat, space)
            if car.off:
                lift(state, seat)
                race.occupant[space] = there
            state.opening_plays[seat] = car.extra_cards
        if waiting := [seat for seat, car in enumerate(given.cars, 1) if car.extra_cards]:
            if given.seat != waiting[0]:
                raise RulesProblem(("seat",), f"must be {waiting[0]}, whose extra cards come before any turn.")
            race.me, state.opening_left = 0, sum(car.extra_cards for car in given.cars)
        deck = self.whole_deck()
        fill(race.discards, np.bincount(self.take_from(deck, given.discards, ("discards",)), minlength=1))
        hidden = {
            seat: size for seat, size in enumerate(given.house.hands if given.house else ()) if isinstance(size, int)
        }
        unknown = {seat for seat, size in hidden.items() if size}
        for seat, size in hidden.items():
            for card in self.take_shown(deck, seat, size):
                self.views.keeping.keep(HAND + seat, card)
                hidden[seat] -= 1
        # Unknown hands are dealt from the end, and so leave the cards that this turn is to draw.
        drawn = Counter(
            kind
            for kind, name in enumerate(self.rules.cards)
            for words in so_far
            if words == f"draws {plain_words(name)}"
        )
        spare = deck - drawn
        pile = [*(deck & drawn).elements(), *Random(luck).sample(list(spare.elements()), spare.total())]
        for seat in (seat for seat, size in hidden.items() for _ in range(size)):
            if not pile:
                raise RulesProblem(("house", "hands"), "has more cards in hands than the deck has left.")
            self.views.keeping.keep(HAND + seat, pile.pop())
        race.cards_left, race.cards_kept = len(pile), len(self.views.keeping.all_cards())
        redeal(state, EVERY_SEAT, luck)
        self.views.shown.check_hands()
        return unknown

    def own_keys(self) -> tuple[Data, list[Data]]:
        extra = self.state.opening_plays[: self.rules.players]
        cars = [self.views.car(seat) | {"extra_cards": cards} for seat, cards in enumerate(extra)]
        keys = {
            "seat": 1 + next((seat for seat, cards in enumerate(extra) if cards), self.view.me),
            "discards": self.views.counted_by_name(self.view.discards),
        }
        return keys, [{key: value for key, value in car.items() if value} for car in cars]
