"""The luck and the cards that `so_far` names in Formula C Minus."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from sim.engine.referee import NOBODY
from sim.engine.schema import RulesProblem
from sim.engine.turn_reader import plain_words
from sim.games.formula_c.state import Event
from sim.games.racing.turn_reader import A_DRAW, RULES_LUCK, RaceTurnReader


class FormulaCTurnReader(RaceTurnReader):
    luck_events = RULES_LUCK | {
        Event.DREW: A_DRAW,
        Event.ROLLED: 'the roll, as in "rolls 4"',
        Event.ATTACKED: "the dice of the attack, which end the turn. Give the position as the next turn begins",
    }
    secret_draw, steering = Event.DREW, "steer"

    def luck_in(self, item: str, event: int) -> int | None:
        if event == Event.DREW or event in RULES_LUCK:
            return super().luck_in(item, event)
        if event != Event.ROLLED or not (roll := re.fullmatch(r"rolls (?:an? )?(\d{1,9})", item)):
            return None
        if not 1 <= int(roll[1]) <= (die := self.words.rules.house.die):
            raise RulesProblem(("so_far", item), f"has a roll of {roll[1]}, and the die shows 1 to {die}.")
        return int(roll[1])


def cards_shown(so_far: Sequence[str], seat: int, cards: Iterable[str]) -> list[tuple[int | None, int]]:
    """The cards that this turn's words name, each with the seat that held it, or None for the pile."""
    by_length = sorted(enumerate(map(plain_words, cards)), key=lambda pair: -len(pair[1]))
    shown, drawn, target = list[tuple[int | None, int]](), Counter[int](), NOBODY
    for words in so_far:
        verb = re.match(r"(draws|discards|places|plays|(?:seat \d )?cancels it with) (.*)", words)
        card = next((kind for kind, name in by_length if verb and f"{verb[2]} ".startswith(f"{name} ")), None)
        if verb is None or card is None:
            continue
        if verb[1] == "draws":
            drawn[card] += 1
            shown.append((None, card))
        elif "cancels" in verb[1]:
            shown.append((target, card))
        elif drawn[card]:
            drawn[card] -= 1
        else:
            shown.append((seat, card))
        target = int(aimed[1]) - 1 if (aimed := re.search(r" on cart (\d)", words)) else target
    return shown
