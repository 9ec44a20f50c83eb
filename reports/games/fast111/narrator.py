"""Fast 111's in words: one line a play."""

from typing import Any

from reports.games import narrator
from sim.games.fast111.state import FINISH, NOWHERE, Decision, Effect, Event, Option, lane_of, row_of


def _place(space: int) -> str:
    return f"row {row_of(space) + 1}, lane {lane_of(space) + 1}"


class Narrator(narrator.Narrator):
    def _car(self, car: int) -> str:
        return "its own car" if car == self.race.me else f"car {car + 1}"

    def car(self, seat: int) -> dict[str, Any]:
        cell = FINISH if seat == self.race.winner else self.race.space[seat]
        return {"cell": cell, "off": bool(self.race.off_cars >> seat & 1), "heading": None}

    def opening(self, seat: int) -> str:
        return f"starts car {seat + 1} at {_place(self.race.space[seat])}"

    def option(self, option: Option) -> tuple[str, int | None]:
        if option.space == FINISH:
            return f"{self._car(option.car)} over the line", FINISH
        if option.space != NOWHERE:
            return f"{self._car(option.car)} to {_place(option.space)}", option.space
        if self.race.decision == Decision.DRAW_OR_RESCUE:
            return "draw a card", None
        return self._car(option.car), self.race.space[option.car]

    def _moved(self, car: int) -> str:
        if car == self.race.winner:
            return f"moves {self._car(car)} over the line"
        verb = {Effect.BACK: "backs", Effect.BLUE: "lifts"}.get(Effect(self.race.effect), "moves")
        return f"{verb} {self._car(car)} to {_place(self.race.space[car])}"

    def on_event(self, event: int, car: int, b: int, c: int) -> None:
        race = self.race
        match event:
            case Event.DREW:
                self.shown = self.cards[race.card]
                self.say(f"draws {self.shown}")
            case Event.MOVED:
                self.say(self._moved(car))
            case Event.SKIDDED:
                self.say(f"{self._car(car)} skids to lane {lane_of(race.space[car]) + 1}")
            case Event.WENT_OFF:
                self.say(f"{self._car(car)} goes off the track")
            case Event.REJOINED:
                self.say(f"puts {self._car(car)} back on the track at {_place(race.space[car])}")
            case Event.NO_ROOM:
                self.say("finds no room to get back on the track")
            case Event.HEAD_START:
                self.say(f"takes a head start to {_place(race.space[car])}")
                self.end_step(car + 1)
            case Event.PLAYED:
                if self._said == [f"draws {self.shown}"]:
                    self.say("it cannot be used")
                self.end_step()
                self.shown = ""
