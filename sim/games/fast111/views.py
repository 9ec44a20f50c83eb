"""What a seat sees of Fast 111's."""

from sim.engine.words import Data
from sim.games.fast111.moves import is_off
from sim.games.fast111.state import FINISH, Decision
from sim.games.fast111.words import place_of
from sim.games.racing.views import RaceViews


class Fast111Views(RaceViews):
    def cell(self, seat: int) -> int:
        return FINISH if seat == self.view.winner else self.view.space[seat]

    def stance(self, seat: int) -> Data:
        return {"off": is_off(self.view, seat), "heading": None}

    def car(self, seat: int) -> Data:
        return {**place_of(self.view.space[seat]), "off": is_off(self.view, seat)}

    def beside_cars(self, seat: int | None, decision: int | None) -> Data:
        race, is_by_rule = self.view, self.words.is_rule_acting
        has_card = decision in (Decision.USE_CARD, Decision.MOVE_LEADER) and not is_by_rule
        return {
            "card": self.words.cards[race.card] if has_card else None,
            "first_play": race.first_play and not is_by_rule,
            "discards": self.counted_by_name(race.discards),
            "cards_left": race.cards_left,
        }

    def places(self) -> dict[int, Data]:
        spaces = {space: {"text": self.words.space_in_words(space), **place_of(space)} for space in self.words.spaces()}
        return {**spaces, FINISH: {"text": "over the line"}}
