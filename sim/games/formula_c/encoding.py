"""Formula C Minus as numbers."""

from functools import cached_property
from itertools import product

from sim.engine.referee import NOBODY
from sim.engine.words import Data, name_in_words
from sim.games.formula_c.state import DOUBLE_STEERS, HEADINGS, Option, Window
from sim.games.racing.encoding import RaceEncoding

_OF_THE_TURN = ("roll", "squares", "dvs_left", "squares_left", "extra_turns", "cards_left")


class FormulaCEncoding(RaceEncoding[Option]):
    @cached_property
    def _actions(self) -> dict[tuple[int, int, int], int]:
        """By card, target (counted on from the player) and POWERUP. The steers come first."""
        cards, opponents = list(enumerate(self.rules.cards.values())), range(1, self.rules.players)
        powerups = [kind for kind, card in cards if card.kind == "powerup"]
        actions = [(NOBODY, target, NOBODY) for target in (NOBODY, *opponents)]
        for kind, card in cards:
            actions.append((kind, NOBODY, NOBODY))
            if card.kind == "powerup":
                actions += [(kind, NOBODY, other) for other in powerups]
            if card.kind in ("whammy", "pits"):
                actions += product([kind], opponents, powerups if card.destroy else [NOBODY])
        return {action: number for number, action in enumerate(actions, 1 + DOUBLE_STEERS)}

    def own_action_count(self) -> int:
        return 1 + DOUBLE_STEERS + len(self._actions)

    def own_action(self, option: Option) -> int:
        """0 does nothing."""
        race = self.view
        if option.pose:
            return 1 + race.track.poses[race.carts[race.me].pose].steers[:].index(option.pose)
        target = NOBODY if option.target == NOBODY else (option.target - race.me) % race.players
        return self._actions[option.card, target, option.powerup] if option.acts else 0

    def own_observation(self, view: Data, seats: list[int]) -> list[float]:
        numbers: list[float] = []
        for cart in (view["carts"][seat] for seat in seats):
            numbers += [cart[key] for key in ("line", "column", "laps", "behind", "owes", "hand_size", "steps_left")]
            numbers += [*(cart["facing"] == way for way in HEADINGS), *self.by_kind(cart["powerups"] + cart["pits"])]
        for cards in (view["hand"], view["one_shots"], view["discards"], [view["threat"]]):
            numbers += self.by_kind(cards)
        numbers += [view["window"] == name_in_words(window.name) for window in Window]
        numbers += [view["target"] == seat for seat in seats]
        return numbers + [view[key] or 0 for key in _OF_THE_TURN]
