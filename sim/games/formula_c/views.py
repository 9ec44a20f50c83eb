"""What a seat sees of Formula C Minus."""

from sim.engine.referee import NOBODY
from sim.engine.words import Data, name_in_words
from sim.games.formula_c.events import steps_now
from sim.games.formula_c.state import Cards, Decision, State, Window, heading_of, square_of
from sim.games.formula_c.words import FormulaCWords
from sim.games.racing.views import RaceViews
from sim.house_rules.hooks.state import PITS_NAME, THE_PITS
from sim.house_rules.source.needs import VISITING, uses
from sim.jit.bits import WORD, lowest_bit


class FormulaCViews(RaceViews):
    state: State
    words: FormulaCWords

    def names(self, cards: Cards) -> list[str]:
        names, kinds = [], cards.kinds & WORD
        while kinds:
            names += [self.words.cards[kind := lowest_bit(kinds)]] * cards.count[kind]
            kinds &= kinds - 1
        return names

    def _hand(self, seat: int) -> Cards:
        return self.view.hand if seat == self.view.me else self.state.hands[seat]

    def hands(self) -> list[list[str]]:
        return [self.names(self._hand(seat)) for seat in range(self.rules.players)]

    def cell(self, seat: int) -> int:
        return square_of(self.view.carts[seat].pose)

    def stance(self, seat: int) -> Data:
        return {"off": False, "heading": heading_of(self.view.carts[seat].pose)}

    def steps_left(self, seat: int) -> int:
        return 0 if self.state.hooks.status.places[seat] else steps_now(self.view, seat)

    @property
    def goals(self) -> dict[str, int]:
        """Where a house rule may send a cart, by name."""
        symbols = enumerate(self.rules.brought("symbols").values(), len(self.rules.counters))
        return {PITS_NAME: THE_PITS} | {name: goal for goal, name in symbols}

    def visits(self) -> Data:
        if not uses(self.rules, VISITING):
            return {}
        status, names = self.state.hooks.status, {goal: name for name, goal in self.goals.items()}
        by_seat = zip(status.visits, status.visit_laps[: self.rules.players], strict=False)
        return {"visits": [{"to": names[goal], "lap": lap} if lap else None for goal, lap in by_seat]}

    def car(self, seat: int) -> Data:
        cart = self.view.carts[seat]
        return {
            **self.words.place_of(cart.pose),
            "laps": cart.laps,
            "behind": cart.laps - cart.crossings,
            "powerups": self.names(cart.powerups),
            "pits": self.names(cart.pits),
            "owes": cart.owes,
            "hand_size": self._hand(seat).size,
        }

    def beside_cars(self, seat: int | None, decision: int | None) -> Data:
        race = self.view
        in_window = decision in (Decision.PLAY_CARD, Decision.CANCEL)
        is_moving = decision in self.words.move_decisions
        has_rolled = is_moving or (in_window and race.window != Window.BEFORE_ROLL)
        return {
            "hand": None if seat is None else self.names(self._hand(seat)),
            "window": name_in_words(Window(race.window).name) if in_window else None,
            "threat": self.words.cards[race.threat] if decision == Decision.CANCEL else None,
            "target": None if race.target == NOBODY or not in_window else race.target,
            "roll": race.roll if has_rolled else None,
            "squares": race.squares if is_moving else None,
            "dvs_left": race.dvs_left if is_moving else None,
            "squares_left": race.squares_left if is_moving else None,
            "one_shots": self.names(race.shots),
            "extra_turns": race.extra_turns,
            "discards": self.counted_by_name(race.discards.count),
            "cards_left": race.cards_left,
        }

    def places(self) -> dict[int, Data]:
        poses = (4 * square + heading for square in self.words.spaces() for heading in range(4))
        return {pose: {"text": self.words.place(pose), **self.words.place_of(pose)} for pose in poses}
