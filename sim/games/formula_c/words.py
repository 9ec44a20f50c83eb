"""The options of Formula C Minus in words."""

from collections.abc import Mapping
from functools import cached_property

from sim.engine.referee import NOBODY
from sim.engine.words import Data
from sim.games.formula_c.map import TrackMap, map_of
from sim.games.formula_c.state import HEADINGS, Decision, Option, heading_of, square_of
from sim.games.racing.words import RaceWords

_DOING_NOTHING = {
    Decision.STAY: "drive",
    Decision.BRAKE: "drive on",
    Decision.ATTACK: "no attack",
    Decision.CANCEL: "let it stand",
}
_DEEDS = {  # with the option's short text and its target; and for doing nothing
    Decision.DISCARD: ("discards {}", "discards nothing"),
    Decision.PLACE: ("places {}", "places nothing"),
    Decision.PLAY_CARD: ("plays {}", "plays no card"),
    Decision.CANCEL: ("cancels it with {}", "lets it stand"),
    Decision.STAY: ("stays in the pits", "drives off"),
    Decision.ATTACK: ("attacks cart {1}", "does not attack"),
    Decision.BRAKE: ("brakes", "drives on"),
    Decision.STEER: ("{}", ""),
    Decision.TRIM: ("discards {}", ""),
}


class FormulaCWords(RaceWords[Option]):
    car_word = "cart"
    hand_decisions = frozenset({Decision.DISCARD, Decision.PLACE, Decision.PLAY_CARD, Decision.CANCEL, Decision.TRIM})
    move_decisions = frozenset({Decision.STEER, Decision.ATTACK, Decision.BRAKE})

    @cached_property
    def _map(self) -> TrackMap:
        return map_of(self.rules)

    def spaces(self) -> Mapping[int, str]:
        return self._map.road

    def place_of(self, pose: int) -> Data:
        line, column = self._map.drawn_at(square_of(pose))
        return {"line": line + 1, "column": column + 1, "facing": HEADINGS[heading_of(pose)]}

    def space_in_words(self, space: int) -> str:
        line, column = self._map.drawn_at(space)
        return f"line {line + 1}, column {column + 1}"

    def place(self, pose: int) -> str:
        return self.space_in_words(square_of(pose))

    def card_play(self, card: int, target: int, powerup: int) -> str:
        on = f" on cart {target + 1}" if target >= 0 else ""
        other = f" {'to destroy' if on else 'in place of'} {self.cards[powerup]}" if powerup >= 0 else ""
        return self.cards[card] + on + other

    def steer(self, before: int, after: int, verb: str = "slides") -> str:
        slide = f"{verb} to {self.place(after)}" if square_of(before) != square_of(after) else ""
        turn = f"turns to face {HEADINGS[heading_of(after)]}" if heading_of(before) != heading_of(after) else ""
        return " and ".join(filter(None, (slide, turn)))

    def own_is_idle(self, option: Option) -> bool:
        return not option.acts or option.pose == self.view.carts[self.view.me].pose

    def own_deed(self, option: Option) -> str:
        does, does_not = _DEEDS[self.view.decision]
        return does.format(self.own_label(option)[0], option.target + 1) if option.acts else does_not

    def own_label(self, option: Option) -> tuple[str, int | None]:
        decision, carts = self.view.decision, self.view.carts
        if not option.acts:
            return _DOING_NOTHING.get(decision, "none"), None
        if decision == Decision.STEER:
            return self.steer(carts[self.view.me].pose, option.pose) or "keeps straight on", square_of(option.pose)
        cell = square_of(carts[option.target].pose) if option.target >= 0 else None
        if option.card >= 0:
            return self.card_play(option.card, option.target, option.powerup), cell
        labels = {Decision.STAY: "stay in the pits", Decision.BRAKE: "brake"}
        return labels.get(decision, f"attack cart {option.target + 1}"), cell

    def own_data(self, option: Option) -> Data:
        return {
            "acts": option.acts,
            "card": None if option.card == NOBODY else self.cards[option.card],
            "target": None if option.target == NOBODY else option.target,
            "powerup": None if option.powerup == NOBODY else self.cards[option.powerup],
            **(self.place_of(option.pose) if option.pose else dict.fromkeys(("line", "column", "facing"))),
        }
