"""Fast 111's positions drawn as small maps.

A cell is a map symbol, and may add a car's number and a letter that names its space: `B2a`.
A row of starts is added below a drawing that has none. Options read "1a" (car 1 to space a),
"1!" (over the line), "1" (a skid or off card) and "draw".
"""

import re

from sim.games.fast111.map import map_of
from sim.games.fast111.moves import lift, place
from sim.games.fast111.schema import Fast111Rules
from sim.games.fast111.state import FINISH, NOWHERE, Decision, Effect, Event
from tests.support.house_rules import for_scene
from tests.support.puppet import Puppet


def _card(text):
    """As in "ahead 3", "ahead 3 last", or the name of a house rule's card."""
    effect, *rest = text.split()
    if effect.upper() not in Effect.__members__:
        return {"count": 1}
    return {"count": 1, "effect": effect, "spaces": int(*rest[:1]), "target": rest[1] if rest[1:] else "any"}


class Scene(Puppet):
    def __init__(self, drawing, *, off=(), me=1, house_rules=(), answers=(), **house):
        cells = [line.split() for line in drawing.strip().splitlines()]
        if "S" not in drawing:
            cells.append(["S"] * len(cells[0]))
        self._map = "\n".join(" ".join(re.sub(r"[\da-z]", "", cell) or "." for cell in line) for line in cells)
        self._house_rules, self.answers = house_rules or {}, answers
        self._cells, self._off, self._me = cells, off, me
        self._house = {"players": len(re.findall(r"\d", drawing)), **house}

    def set_up(self, *cards):
        """The first two cards are drawn in order."""
        deck = {f"card {index}" if "effect" in _card(card) else card: _card(card) for index, card in enumerate(cards)}
        data = {"game": "fast111", "name": "scene", "rules": self._house, "cards": deck, "track": {"map": self._map}}
        rules = Fast111Rules.model_validate(data | for_scene("fast111", self._house_rules, deck))
        super().__init__(rules)
        self.names, self.asked, self.drawn, self.plays = {FINISH: "!", NOWHERE: ""}, [], 0, []
        cars = {}
        for row, line in enumerate(reversed(self._cells)):
            for lane, cell in enumerate(line):
                space = map_of(rules).space_at[row][lane]
                if letter := re.sub("[^a-z]", "", cell):
                    self.names[space] = letter
                cars |= {int(digit): space for digit in re.findall(r"\d", cell)}
        for car in sorted(cars, key=lambda car: car not in self._off):
            place(self.state, car - 1, cars[car])
            if car in self._off:
                lift(self.state, car - 1)
        self.state.hooks.status.order[self._me - 1], self.state.hooks.status.is_reordered = -1, True
        self.race.me, self.race.cards_left = self._me - 1, len(cards)
        self.state.pile[: len(cards)] = range(len(cards) - 1, -1, -1)
        return self

    def play(self, *cards, choose="", turns=1):
        """Decisions follow `choose`, and then take the first option."""
        self.set_up(*cards)
        self._script = choose.split()
        self.play_turns(turns)
        assert not self._script, "the script has choices left over"
        return self

    def name(self, option):
        if self.race.decision == Decision.DRAW_OR_RESCUE and option.space == NOWHERE:
            return "draw"
        return f"{option.car + 1}{self.names.get(option.space, '?')}"

    def decide(self, options):
        names = [self.name(option) for option in options]
        self.asked.append(" ".join(sorted(names)))
        return names.index(self._script.pop(0)) if self._script else 0

    def hear(self, event, a, b, c):
        self.drawn += event == Event.DREW
        if event == Event.PLAYED:
            cars = range(self.race.players)
            self.plays.append(
                {"open": [c + 1 for c in cars if self.race.open_cars >> c & 1], "for": a + 1, "cars": self.cars}
            )

    @property
    def cars(self):
        """Where each car is, in seat order: "a", or "(a)" for off the track beside a."""
        spaces = (self.names.get(self.race.space[car], "?") for car in range(self.race.players))
        return " ".join(f"({name})" if self.race.off_cars >> car & 1 else name for car, name in enumerate(spaces))


def one_play(drawing, card, choose="", **settings):
    """Play a card for the player's own car alone."""
    return Scene(drawing, opponent_play=False, **settings).play(card, choose=choose)
