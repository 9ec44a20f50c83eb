"""Formula C Minus positions drawn as small maps.

A cell is a map symbol, and may add a cart's number and heading: `1e`, `P2n`. A drawing with no arrow
gets a circuit below it, walled off. A pose reads "x,y" and a heading, counted from 0 at the top left.
Options read "no", "yes", a pose, or "card>target/powerup" with the parts that apply.
"""

import re
from collections import defaultdict

import sim
from sim.games.formula_c.map import map_of
from sim.games.formula_c.moves import steps_to_win, toggle_cart
from sim.games.formula_c.piles import add, put_in_play
from sim.games.formula_c.schema import FormulaCRules
from sim.games.formula_c.state import Decision, Event, Window
from sim.house_rules.hooks.state import RuleEvent
from tests.support.house_rules import for_scene
from tests.support.puppet import Puppet

HEADINGS = "nesw"
DECK = sim.load_rules("formula-c").as_dict()["cards"]


class Scene(Puppet):
    """`hands`, `powerups` and `pits` give card names by seat; `pile` is the draw pile."""

    def __init__(
        self,
        drawing,
        *,
        hands=(),
        powerups=(),
        pits=(),
        pile="",
        cards=(),
        house=(),
        house_rules=(),
        answers=(),
        **more_house,
    ):
        cells = [line.split() for line in drawing.strip().splitlines()]
        lines = ["".join(re.sub(r"\d[nesw]", "", cell) or "." for cell in line) for line in cells]
        if ">" not in drawing:
            lines = [line.ljust(max(len(lines[0]), 4), "#") for line in (*lines, "", "....", ".##.", "S.>.")]
        carts = {
            int(m[1]): (x, y, m[2])
            for y, line in enumerate(cells)
            for x, c in enumerate(line)
            if (m := re.search(r"(\d)(.)", c))
        }
        house = {"players": len(carts), "hand": 0, **dict(house), **more_house}
        data = {
            "game": "formula-c",
            "name": "scene",
            "rules": house,
            "cards": DECK | dict(cards),
            "track": {"map": "\n".join(lines)},
        }
        rules = FormulaCRules.model_validate(data | for_scene("formula-c", house_rules or {}, data["cards"]))
        self.answers = answers
        super().__init__(rules)
        self.cards, self.stride = list(rules.cards), map_of(rules).stride
        self.asked, self.events, self.seats = defaultdict(list), defaultdict(list), []
        for number, (x, y, heading) in carts.items():
            cart = self.race.carts[number - 1]
            cart.pose = 4 * ((y + 1) * self.stride + x + 1) + HEADINGS.index(heading)
            cart.hand_limit, cart.powerup_limit = rules.house.hand, rules.house.powerups
            self.race.steps_left[number - 1] = cart.best_steps = steps_to_win(self.race, cart)
            toggle_cart(self.race, number - 1)
            for card in self._kinds(dict(hands).get(number, "")):
                add(self.state.hands[number - 1], card)
            for given, held in ((powerups, cart.powerups), (pits, cart.pits)):
                for card in self._kinds(dict(given).get(number, "")):
                    put_in_play(self.race, cart, held, card)
        self.race.cards_left = len(self._kinds(pile))
        self.state.pile[: self.race.cards_left] = self._kinds(pile)

    def _kinds(self, names):
        return [self.cards.index(name) for name in names.split()]

    def play(self, *rolls, turns=1, **script):
        """Each keyword names a decision and lists its answers; after those, the answer is to do nothing."""
        self._rolls, self._script = list(rolls), {key: answers.split() for key, answers in script.items()}
        self.play_turns(turns)
        assert not any(self._script.values()), "the script has answers left over"
        return self

    def pose_name(self, pose):
        y, x = divmod(pose >> 2, self.stride)
        return f"{x - 1},{y - 1}{HEADINGS[pose & 3]}"

    def name(self, option):
        if option.pose:
            return self.pose_name(option.pose)
        card, powerup = (self.cards[kind] if kind >= 0 else "" for kind in (option.card, option.powerup))
        text = card + (f">{option.target + 1}" if option.target >= 0 else "") + (f"/{powerup}" if powerup else "")
        return text or ("yes" if option.acts else "no")

    def decide(self, options):
        names, key = [self.name(option) for option in options], Decision(self.race.decision).name.lower()
        key = Window(self.race.window).name.lower() if key == "play_card" else key
        self.asked[key].append(" ".join(sorted(names)))
        self.asked["order"].append(key)
        self.asked[f"{key} at"].append(self.at(self.race.me + 1))
        return names.index(self._script[key].pop(0)) if self._script.get(key) else 0

    def hear(self, event, *numbers):
        if event == Event.ROLLED and self._rolls:
            self.race.roll = self._rolls.pop(0)
        if event == RuleEvent.ROLLED and self._rolls:
            self.state.hooks.status.luck = self._rolls.pop(0)
        if event == Event.TURN:
            self.seats.append(self.race.me + 1)
        if 0 <= event < min(RuleEvent):
            self.events[Event(event)].append(numbers)

    def at(self, number=1):
        return self.pose_name(self.cart(number).pose)

    def cart(self, number=1):
        return self.race.carts[number - 1]

    def held(self, cards):
        return " ".join(sorted(name for kind, name in enumerate(self.cards) for _ in range(cards.count[kind])))

    @property
    def driven(self):
        return [squares for squares, *_ in self.events[Event.DROVE]]

    @property
    def moves(self):
        """(DVs, squares each) for every move."""
        return [numbers[:2] for numbers in self.events[Event.MOVE]]
