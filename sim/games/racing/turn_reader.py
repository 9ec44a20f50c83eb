"""The draws and rolls in `so_far`, and the ways that people speak of their own car."""

import re

from sim.engine.stepping import ANY
from sim.engine.turn_reader import TurnReader
from sim.games.racing.words import RaceWords
from sim.house_rules.hooks.state import RuleEvent
from sim.house_rules.wording import Answer

A_DRAW = 'a draw, as in "draws CARD"'
RULES_LUCK: dict[int, str] = {
    RuleEvent.ROLLED: 'a house rule\'s roll, as in "rolls 4"',
    RuleEvent.DREW: 'a house rule\'s draw, as in "draws CARD" or "draws a card"',
}


class RaceTurnReader(TurnReader):
    words: RaceWords

    def as_compared(self, clause: str, seat: int) -> str:
        own_car = rf"\b(car {seat + 1}|(my|its|his|her|their)( own)? car)\b"
        return re.sub(own_car, "its own car", super().as_compared(clause, seat))

    def as_told(self, option: object) -> str:
        deed = self.words.deed(option)
        return f"seat {self.words.view.me + 1} {deed}" if isinstance(option, Answer) else deed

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
