"""Formula C Minus in words: one line for a turn's cards and roll, and one for each DV."""

from functools import cached_property
from typing import Any

from sim.common.words import counted, listed
from sim.games.formula_c.events import steps_after_steer, steps_now
from sim.games.formula_c.map import TrackMap, map_of
from sim.games.formula_c.state import HEADINGS, Decision, Event, Option, heading_of, square_of
from sim.games.racing import narrator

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


class Narrator(narrator.Narrator):
    car_word = "cart"
    _pose_told: int | None = None  # where the moving cart was last said to be
    _lap_clause: int | None = None  # of a lap that was completed in the course of a drive

    @cached_property
    def _map(self) -> TrackMap:
        return map_of(self.rules)

    def space_in_words(self, space: int) -> str:
        line, column = self._map.drawn_at(space)
        return f"line {line + 1}, column {column + 1}"

    def _place(self, pose: int) -> str:
        return self.space_in_words(square_of(pose))

    def _held(self, cards: Any) -> str:
        return listed(name for kind, name in enumerate(self.cards) for _ in range(cards.count[kind])) or "nothing"

    def _card_play(self, card: int, target: int, powerup: int) -> str:
        on = f" on cart {target + 1}" if target >= 0 else ""
        other = f" {'to destroy' if on else 'in place of'} {self.cards[powerup]}" if powerup >= 0 else ""
        return self.cards[card] + on + other

    def _steer(self, before: int, after: int) -> str:
        slide = f"slides to {self._place(after)}" if square_of(before) != square_of(after) else ""
        turn = f"turns to face {HEADINGS[heading_of(after)]}" if heading_of(before) != heading_of(after) else ""
        return " and ".join(filter(None, (slide, turn)))

    def cell(self, seat: int) -> int:
        return square_of(self.race.carts[seat].pose)

    def car(self, seat: int) -> dict[str, Any]:
        pose = self.race.carts[seat].pose
        return {
            "cell": square_of(pose),
            "off": False,
            "heading": heading_of(pose),
            "steps_left": steps_now(self.race, seat),
        }

    def opening(self, seat: int) -> str:
        cart, hand = self.race.carts[seat], self.state.hands[seat]
        held = counted(hand.size, "card") if self.hides(seat) else self._held(hand)
        return f"starts at {self._place(cart.pose)} with {self._held(cart.powerups)} in play and {held} in hand"

    def own_deed(self, option: Option) -> str:
        does, does_not = _DEEDS[Decision(self.race.decision)]
        return does.format(self.option(option)[0], option.target + 1) if option.acts else does_not

    def own_option(self, option: Option) -> tuple[str, int | None]:
        decision = Decision(self.race.decision)
        if not option.acts:
            return _DOING_NOTHING.get(decision, "none"), None
        if decision == Decision.STEER:
            return self._steer(self.race.carts[self.race.me].pose, option.pose) or "keeps straight on", square_of(
                option.pose
            )
        cell = square_of(self.race.carts[option.target].pose) if option.target >= 0 else None
        if option.card >= 0:
            return self._card_play(option.card, option.target, option.powerup), cell
        return {Decision.STAY: "stay in the pits", Decision.BRAKE: "brake"}.get(
            decision, f"attack cart {option.target + 1}"
        ), cell

    def _drove(self, squares: int, lost: int, to_wall: int) -> None:
        loss = f", losing {lost} to {'the wall' if to_wall else 'a cart in the way'}" if lost else ""
        self.say(f"drives {counted(squares, 'square')} to {self._place(self.race.carts[self.race.me].pose)}{loss}")
        if self._lap_clause is not None:  # The engine tells of the lap at the line, and of the drive at its end.
            self._said.insert(self._lap_clause, self._said.pop())
        self._lap_clause = None

    def on_own_event(self, event: int, a: int, b: int, c: int) -> None:
        race = self.race
        match event:
            case Event.TURN:
                self.shown = ""
                if a:
                    self.say("takes an extra turn")
            case Event.LOST_TURN:
                self.say("loses a turn")
            case Event.DISCARDED:
                self.say(f"discards {self.cards[a]}")
            case Event.DREW:
                self.say(f"draws {'a card' if self.hides(race.me) else self.cards[a]}")
            case Event.PLACED:
                self.say(f"places {self._card_play(a, -1, b)}")
            case Event.PLAYED:
                self.say(f"plays {self._card_play(a, b, c)}")
            case Event.CANCELLED:
                self.say(f"seat {b + 1} cancels it with {self.cards[a]}")
            case Event.PIT_STOP:
                self.say("makes a pit stop")
            case Event.ROLLED:
                self.say(f"rolls {race.roll}")
            case Event.MOVE:
                self.shown = f"roll {race.roll}: {counted(a, 'DV')} of {b}"
                self.say(f"has {counted(a, 'DV')} of {counted(b, 'square')}")
                self.end_step()
            case Event.DROVE:
                self._drove(a, b, c)
            case Event.STEERED:
                if steer := self._steer(a, race.carts[race.me].pose):
                    self.say(steer)
                if not self._said:
                    self.say("keeps straight on")
                self.end_step()
                self.steps[-1].cars[race.me]["steps_left"] = steps_after_steer(race, a)
            case Event.SHIFTED:
                self.say(
                    f"cart {a + 1} {self._steer(b, race.carts[a].pose).replace('slides', 'goes') or 'stays as it is'}"
                )
            case Event.LAP:
                self._lap_clause = None if race.carts[race.me].pose == self._pose_told else len(self._said)
                self.say(f"completes lap {race.carts[race.me].laps}")
            case Event.DECLARED:
                self.say(f"attacks cart {a + 1}")
            case Event.ATTACKED:
                self.say(f"{'hits' if c else 'misses'}, {a} against {b}")
            case Event.HEAD_START:
                self.say(f"takes a head start of {counted(b, 'square')}")
                self.end_step(a + 1)
            case Event.TURN_ENDED:
                if race.winner == race.me and race.carts[race.me].laps >= race.rules.laps:
                    self.say("completes the last lap")
                self.end_turn()
        if event in (Event.MOVE, Event.DROVE, Event.STEERED, Event.SHIFTED):
            self._pose_told = race.carts[race.me].pose
