"""The position files of Formula C Minus."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Annotated

from sim.common.errors import quoted
from sim.common.limits import MAX_CARDS
from sim.common.words import counted, listed
from sim.engine.position_format import Turn
from sim.engine.referee import NOBODY
from sim.engine.schema import Key, RulesProblem, Section, one_of, whole
from sim.engine.words import Data, plain_words
from sim.games.formula_c.chance import open_streams
from sim.games.formula_c.map import map_of
from sim.games.formula_c.moves import steps_to_win, toggle_cart
from sim.games.formula_c.piles import add, pick_up_hand, put_in_play
from sim.games.formula_c.state import HEADINGS, MAX_SIDE, Event, State
from sim.games.formula_c.verb_handlers import MOST_BONUS, Bonus, give_bonus
from sim.games.formula_c.views import FormulaCViews
from sim.games.formula_c.visits import send
from sim.games.racing.position_format import A_DRAW, RULES_LUCK, RaceFormat, RaceTurn
from sim.house_rules.sections import CardNames, Visit
from sim.jit.records import fill

_STARTER = """\
# A position of Formula C Minus: the carts and the cards as a turn began, and what has happened since.
# `insidelane check` draws it with its line and column numbers, and `insidelane advise` ranks the options.
format = 1
rules = "formula-c"                  # or a rules file, from this file's folder
seat = 1                             # whose turn it is
discards = { nitro = 1, stall = 2 }  # since the last shuffle, not counting this turn's cards

# This turn's draws, rolls and choices, in a replay's words. Choosing to do nothing may be left out, as in:
#   so_far = ["discards shove", "draws stall", "plays stall on cart 2", "rolls 5", "turns to face right"]
so_far = ["rolls 5"]

# One cart a seat, in order. Lines count from the top of the map, and columns from its left.
[[carts]]
line = 7
column = 3
facing = "down"                      # "up", "right", "down" or "left"
laps = 2                             # completed
powerups = ["upshift", "upshift", "ram-bar"]
hand = ["shove", "shove", "exalted-tassel", "drift-tires", "roll-cage"]

[[carts]]
line = 14
column = 4
facing = "down"
laps = 2
powerups = ["upshift", "upshift", "roll-cage"]
pits = ["slow-puncture"]             # THE PITS cards on this cart
hand_size = 3                        # in place of a hand that you cannot see

[[carts]]
line = 3
column = 8
facing = "left"
laps = 2
powerups = ["upshift", "upshift", "upshift"]
owes = 1                             # turns still to sit out
hand_size = 2
"""


_BONUSES = {bonus.name.lower().replace("_", "-"): bonus for bonus in Bonus}


class Cart(Section):
    line: Annotated[int, whole(1, MAX_SIDE)]
    column: Annotated[int, whole(1, MAX_SIDE)]
    facing: Annotated[str, one_of(HEADINGS)]
    laps: Annotated[int, whole(0, 99)] = 0
    behind: Annotated[int, whole(0, 1000)] | None = None  # crossings of the line to make before one completes a lap
    powerups: CardNames = []  # noqa: RUF012
    pits: CardNames = []  # noqa: RUF012
    owes: Annotated[int, whole(0, 10**6)] = 0
    bonuses: dict[Annotated[str, one_of(_BONUSES)], Annotated[int, whole(-MOST_BONUS, MOST_BONUS)]] = {}  # noqa: RUF012
    hand: CardNames | None = None
    hand_size: Annotated[int, whole(0, MAX_CARDS)] | None = None


class FormulaCTurn(RaceTurn):
    extra_turns: Annotated[int, whole(0, 10**6)] = 0  # won, and still to come after this one
    attack_turns: Annotated[int, whole(0, 10**6)] = 0  # won by attacks since play passed to this seat
    carts: list[Cart]


def _cards_shown(so_far: Sequence[str], seat: int, cards: Iterable[str]) -> list[tuple[int | None, int]]:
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


class FormulaCFormat(RaceFormat):
    schema, seats_key, starter = FormulaCTurn, "carts", _STARTER
    luck_events = RULES_LUCK | {
        Event.DREW: A_DRAW,
        Event.ROLLED: 'the roll, as in "rolls 4"',
        Event.ATTACKED: "the dice of the attack, which end the turn. Give the position as the next turn begins",
    }
    secret_draw, steering = Event.DREW, "steer"
    state: State
    views: FormulaCViews

    def _usually_behind(self, square: int, laps: int) -> int:
        """A cart on the grid with no lap to its name is taken not to have set off."""
        track_map = map_of(self.rules)
        return -track_map.start_crossings(square) if laps == 0 and square in track_map.starts else 0

    def _usual_limits(self, laps: int) -> tuple[int, int]:
        house = self.rules.house
        growth = min(laps, house.laps - 1) * house.limits_grow
        return house.hand + growth, house.powerups + growth

    def _bonuses(self, seat: int) -> dict[str, int]:
        """What a cart has beyond its cards, between turns."""
        cart, cards = self.view.carts[seat], self.view.rules.cards
        usual = dict(zip(("hand_limit", "powerup_limit"), self._usual_limits(cart.laps), strict=True))
        kinds = range(len(self.rules.cards))
        held = [(cards[kind].mods, cart.powerups.count[kind] + cart.pits.count[kind]) for kind in kinds]
        more = {
            name: getattr(cart, key) - usual[key]
            if key in usual
            else getattr(cart.mods, key) - sum(getattr(mods, key) * n for mods, n in held)
            for name, key in ((name, name.replace("-", "_")) for name in _BONUSES)
        }
        return {name: number for name, number in more.items() if number}

    def _square_of(self, given: Cart, key: Key, is_out: bool) -> int:
        track_map = map_of(self.rules)
        for name, value, most in (("line", given.line, track_map.height), ("column", given.column, track_map.width)):
            if value > most:
                raise RulesProblem((*key, name), f"is {value}, and the map has {name}s 1 to {most}.")
        first = given.line * track_map.stride
        road = [x for x in range(1, track_map.width + 1) if first + x in track_map.to_cross]
        free = [x for x in road if is_out or not self.view.cart_on[first + x]]
        if given.column in free:
            return first + given.column
        fault = (
            f"cart {self.view.cart_on[first + given.column]} is there" if given.column in road else "that is no road"
        )
        nearest = sorted(sorted(free, key=lambda x: abs(x - given.column))[:4])
        possible = f"The nearest room in it is in column {listed(nearest, 'or')}" if free else "It has no room"
        raise RulesProblem((*key, "column"), f"is {given.column}, but in line {given.line} {fault}. {possible}.")

    def _set_cart(self, seat: int, given: Cart, deck: Counter[int]) -> None:
        race, cart, house, key = self.view, self.view.carts[seat], self.rules.house, ("carts", str(seat + 1))
        is_out, has_rules = bool(race.out_cars >> seat & 1), bool(self.rules.in_force)
        if given.bonuses and not has_rules:
            raise RulesProblem((*key, "bonuses"), "can come only from house rules, and none is in force.")
        if given.laps >= house.laps and not has_rules:
            raise RulesProblem((*key, "laps"), f"counts completed laps, so it must be below the race's {house.laps}.")
        square = self._square_of(given, key, is_out)
        cart.pose, cart.laps, cart.owes = 4 * square + HEADINGS.index(given.facing), given.laps, given.owes
        cart.crossings = cart.laps - (self._usually_behind(square, cart.laps) if given.behind is None else given.behind)
        cart.hand_limit, cart.powerup_limit = self._usual_limits(cart.laps)
        for name, more in given.bonuses.items():
            give_bonus(cart, _BONUSES[name], more)
        race.steps_left[seat] = cart.best_steps = steps_to_win(race, cart)
        if not is_out:
            toggle_cart(race, seat)
        for name, kind in (("powerups", "powerup"), ("pits", "pits")):
            fitting = [each for each, known in self.rules.cards.items() if known.kind == kind]
            for card in self.take_from(deck, getattr(given, name), (*key, name)):
                if (held := self.words.cards[card]) not in fitting:
                    raise RulesProblem((*key, name), f"cannot hold {held}, only {listed(fitting, 'or') or 'nothing'}.")
                put_in_play(race, cart, getattr(cart, name), card)
        for card in self.take_from(deck, given.hand or (), (*key, "hand")):
            add(self.state.hands[seat], card)
        if (given.hand is None) == (given.hand_size is None):
            raise RulesProblem(key, "needs either hand or, if its cards are not known, hand_size.")
        cart.hand_size = given.hand_size or self.state.hands[seat].size
        for name, size, limit in (
            ("powerups", cart.powerups.size, cart.powerup_limit),
            ("hand" if given.hand else "hand_size", cart.hand_size, cart.hand_limit + race.rules.extra_cards[seat]),
        ):
            if size > limit and not has_rules:
                after = counted(cart.laps, "completed lap")
                raise RulesProblem(
                    (*key, name), f"has {counted(size, 'card')}, and the limit after {after} is {limit}."
                )

    def _deal_unknown(self, unknown: set[int], deck: Counter[int], so_far: Sequence[str], luck: int) -> None:
        """At random, but so that this turn can go as it is told."""
        state, race, to_draw = self.state, self.view, []
        dealt = Counter[tuple[int | None, int]]()
        for each in sorted(unknown):
            for card in self.take_shown(deck, each, race.carts[each].hand_size):
                add(state.hands[each], card)
                dealt[each, card] += 1
        for seat, card in _cards_shown(so_far, race.me, self.rules.cards):
            if dealt[seat, card]:
                dealt[seat, card] -= 1
                continue
            if deck[card] and seat is None:
                to_draw.append(card)
            elif deck[card] and seat in unknown and state.hands[seat].size < race.carts[seat].hand_size:
                add(state.hands[seat], card)
            else:
                continue
            deck[card] -= 1
        pile = [*to_draw, *Random(luck).sample(list(deck.elements()), deck.total())]
        for seat in sorted(unknown):
            while state.hands[seat].size < race.carts[seat].hand_size:
                if not pile:
                    raise RulesProblem(
                        ("carts", str(seat + 1), "hand_size"), "is more than the deck has cards left for."
                    )
                add(state.hands[seat], pile.pop())
        fill(state.pile, pile)
        race.cards_left = len(pile)

    def _send(self, visit: Visit) -> None:
        key, house = ("house", "visits"), self.rules.house
        goals = {name: goal for name, goal in self.views.goals.items() if self.state.guides[goal]}
        if visit.seat > house.players or visit.lap > house.laps:
            raise RulesProblem(key, f"must have seats from 1 to {house.players}, and laps from 1 to {house.laps}.")
        if visit.to not in goals:
            raise RulesProblem(key, f"names {quoted(visit.to)}, and the map has {listed(goals) or 'nowhere'} to visit.")
        send(self.state, visit.seat - 1, goals[visit.to], visit.lap)

    def house_keys(self) -> Data:
        by_seat = enumerate(self.views.visits().get("visits", ()), 1)
        visits = [{"seat": seat, **visit} for seat, visit in by_seat if visit]
        return super().house_keys() | ({"visits": visits} if visits else {})

    def deal(self, given: Turn, so_far: Sequence[str], luck: int) -> set[int]:
        assert isinstance(given, FormulaCTurn)
        race, deck = self.view, self.whole_deck()
        race.extra_turns, race.attack_turns = given.extra_turns, given.attack_turns
        self.state.is_extra_turn = "takes an extra turn" in so_far[:1] or self.state.hooks.status.is_extra_turn
        if 0 <= race.rules.max_attack_turns < given.attack_turns:
            raise RulesProblem(("attack_turns",), f"is more than max_attack_turns, {race.rules.max_attack_turns}.")
        for card in self.take_from(deck, given.discards, ("discards",)):
            add(race.discards, card)
        for seat, cart in enumerate(given.carts):
            self._set_cart(seat, cart, deck)
        for visit in given.house.visits if given.house else ():
            self._send(visit)
        unknown = {seat for seat, cart in enumerate(given.carts) if cart.hand is None and cart.hand_size}
        self._deal_unknown(unknown, deck, so_far, luck)
        open_streams(self.state, luck)
        pick_up_hand(self.state, race.me)
        self.views.shown.check_hands()
        return unknown

    def own_keys(self) -> tuple[Data, list[Data]]:
        race, carts = self.view, []
        for seat in range(race.players):
            cart, hand = self.views.car(seat), self.views.names(self.state.hands[seat])
            usual = {"behind": self._usually_behind(self.views.cell(seat), cart["laps"]), "pits": [], "owes": 0}
            carts.append({key: value for key, value in cart.items() if key != "hand_size" and usual.get(key) != value})
            carts[-1] |= {"bonuses": bonuses, "hand": hand} if (bonuses := self._bonuses(seat)) else {"hand": hand}
        turns = {key: getattr(race, key) for key in ("extra_turns", "attack_turns") if getattr(race, key)}
        return turns | {"discards": self.views.counted_by_name(race.discards.count)}, carts

    def luck_in(self, item: str, event: int) -> int | None:
        if event == Event.DREW or event in RULES_LUCK:
            return super().luck_in(item, event)
        if event != Event.ROLLED or not (roll := re.fullmatch(r"rolls (?:an? )?(\d{1,9})", item)):
            return None
        if not 1 <= int(roll[1]) <= (die := self.rules.house.die):
            raise RulesProblem(("so_far", item), f"has a roll of {roll[1]}, and the die shows 1 to {die}.")
        return int(roll[1])
