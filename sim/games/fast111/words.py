"""The options of Fast 111's in words."""

from collections.abc import Mapping

from sim.engine.words import Data
from sim.games.fast111.map import map_of
from sim.games.fast111.state import FINISH, NOWHERE, Decision, Effect, Option, lane_of, row_of
from sim.games.racing.words import RaceWords


def place_of(space: int) -> dict[str, int]:
    return {"row": row_of(space) + 1, "lane": lane_of(space) + 1}


class Fast111Words(RaceWords[Option]):
    car_word = "car"

    def spaces(self) -> Mapping[int, str]:
        return map_of(self.rules).symbols

    def space_in_words(self, space: int) -> str:
        return "the finish" if space == FINISH else f"row {row_of(space) + 1}, lane {lane_of(space) + 1}"

    def car(self, car: int) -> str:
        is_own = car == self.view.me and not self.state.hooks.status.is_between_turns
        return "its own car" if is_own else f"car {car + 1}"

    def _way(self, car: int, space: int) -> str:
        return f"{self.car(car)} {'over the line' if space == FINISH else f'to {self.space_in_words(space)}'}"

    def moves(self, car: int, space: int) -> str:
        verbs = {} if space == FINISH or self.is_rule_acting else {Effect.BACK: "backs", Effect.BLUE: "lifts"}
        return f"{verbs.get(self.view.effect, 'moves')} {self._way(car, space)}"

    def rejoins(self, car: int, space: int) -> str:
        return f"puts {self.car(car)} back on the track at {self.space_in_words(space)}"

    def own_is_idle(self, option: Option) -> bool:
        return self.view.decision == Decision.DRAW_OR_RESCUE and option.space == NOWHERE

    def own_label(self, option: Option) -> tuple[str, int | None]:
        if option.space != NOWHERE:
            return self._way(*option), option.space
        return (
            ("draw a card", None) if self.own_is_idle(option) else (self.car(option.car), self.view.space[option.car])
        )

    def own_deed(self, option: Option) -> str:
        if self.view.decision in (Decision.REJOIN, Decision.DRAW_OR_RESCUE):
            return "draws a card" if option.space == NOWHERE else self.rejoins(*option)
        if option.space != NOWHERE:
            return self.moves(*option)
        deeds = {Effect.RULE: "uses it on {}", Effect.SKID: "skids {}"}
        return deeds.get(self.view.effect, "sends {} off the track").format(self.car(option.car))

    def own_data(self, option: Option) -> Data:
        return {
            "car": None if self.own_is_idle(option) else option.car,
            **(place_of(option.space) if option.space < FINISH else {"row": None, "lane": None}),
            "steps_left": None if option.space == NOWHERE else self.view.track.to_go[option.space],
        }
