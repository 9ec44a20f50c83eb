"""Fast 111's in words: one line a play."""

from typing import Any

from sim.games.fast111.state import FINISH, NOWHERE, Decision, Effect, Event, Option, lane_of, row_of
from sim.games.racing import narrator


def place_in_words(space: int) -> str:
    return f"row {row_of(space) + 1}, lane {lane_of(space) + 1}"


class Narrator(narrator.Narrator):
    car_word = "car"

    def space_in_words(self, space: int) -> str:
        return "the finish" if space == FINISH else place_in_words(space)

    def _car(self, car: int) -> str:
        return "its own car" if car == self.race.me and not self._status.is_between_turns else f"car {car + 1}"

    def cell(self, seat: int) -> int:
        return FINISH if seat == self.race.winner else self.race.space[seat]

    def car(self, seat: int) -> dict[str, Any]:
        return {
            "cell": self.cell(seat),
            "off": bool(self.race.off_cars >> seat & 1),
            "heading": None,
            "steps_left": self.race.steps_left[seat],
        }

    def opening(self, seat: int) -> str:
        return f"starts car {seat + 1} at {place_in_words(self.race.space[seat])}"

    def own_option(self, option: Option) -> tuple[str, int | None]:
        if option.space == FINISH:
            return f"{self._car(option.car)} over the line", FINISH
        if option.space != NOWHERE:
            return f"{self._car(option.car)} to {place_in_words(option.space)}", option.space
        if self.race.decision == Decision.DRAW_OR_RESCUE:
            return "draw a card", None
        return self._car(option.car), self.race.space[option.car]

    def own_deed(self, option: Option) -> str:
        if self.race.decision in (Decision.REJOIN, Decision.DRAW_OR_RESCUE):
            return "draws a card" if option.space == NOWHERE else self._rejoined(*option)
        if option.space != NOWHERE:
            return self._moved(*option)
        car = self._car(option.car)
        if self.race.effect == Effect.RULE:
            return f"uses it on {car}"
        return f"skids {car}" if self.race.effect == Effect.SKID else f"sends {car} off the track"

    def _moved(self, car: int, space: int) -> str:
        if space == FINISH:
            return f"moves {self._car(car)} over the line"
        verb = {Effect.BACK: "backs", Effect.BLUE: "lifts"}.get(Effect(self.race.effect), "moves")
        verb = "moves" if self.is_rule_acting else verb
        return f"{verb} {self._car(car)} to {place_in_words(space)}"

    def _rejoined(self, car: int, space: int) -> str:
        return f"puts {self._car(car)} back on the track at {place_in_words(space)}"

    def on_own_event(self, event: int, car: int, b: int, c: int) -> None:
        race = self.race
        match event:
            case Event.DREW:
                self.shown = self.cards[race.card]
                self.say(f"draws {self.shown}")
            case Event.TOOK:
                self.shown = self.cards[race.card]
                self.say(f"uses {self.shown}")
            case Event.MOVED if self.is_rule_acting:
                self.say(
                    f"car {car + 1} goes to {self.space_in_words(FINISH if car == race.winner else race.space[car])}"
                )
            case Event.MOVED:
                self.say(self._moved(car, FINISH if car == race.winner else race.space[car]))
            case Event.SKIDDED:
                self.say(f"{self._car(car)} skids to lane {lane_of(race.space[car]) + 1}")
            case Event.WENT_OFF:
                self.say(f"{self._car(car)} goes off the track")
            case Event.REJOINED:
                self.say(self._rejoined(car, race.space[car]))
            case Event.NO_ROOM:
                self.say("finds no room to get back on the track")
            case Event.HEAD_START:
                self.say(f"takes a head start to {place_in_words(race.space[car])}")
                self.end_step(car + 1)
            case Event.PLAYED:
                if self._said[-1:] in ([f"draws {self.shown}"], [f"uses {self.shown}"]):
                    self.say("it cannot be used")
                self.end_step()
                self.shown = ""
