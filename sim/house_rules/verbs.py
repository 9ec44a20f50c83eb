"""The verbs that house rules have in both games. docs/reference/house-rules.md lists them."""

from collections.abc import Callable
from typing import TypeVar

from sim.common.parameter import Parameter
from sim.engine.referee import NOBODY, referee_of, tell
from sim.engine.streams import below
from sim.house_rules.hooks.counts import hooks_of, kept_at, store_count
from sim.house_rules.hooks.moments import R, add_worth, call_verb, count_action, note_range, racing_cars
from sim.house_rules.hooks.state import (
    DISCARDS,
    HAND,
    IN_PLAY,
    MAX_COUNT,
    MAX_OFFERS,
    NO_SUCH_CARD,
    PILE,
    TABLE,
    Hooks,
    Now,
    Race,
    RuleEvent,
    Target,
    Verb,
    When,
)
from sim.house_rules.verb_checks import (
    Text,
    acts,
    is_looking,
    is_racing,
    may_act,
    running,
    the_car,
    the_card,
    the_place,
    the_space,
    within,
)
from sim.jit.bits import count_bits, lowest_bit
from sim.jit.kernels import kernel, subroutine

__all__ = [
    "DISCARDS",
    "NOBODY",
    "PILE",
    "TABLE",
    "Now",
    "Parameter",
    "When",
    "agrees",
    "cancel",
    "card_named",
    "cards_in",
    "change_to",
    "choose",
    "choose_secretly",
    "copies_of",
    "count",
    "declare_winner",
    "draw",
    "every_card",
    "extra_turn",
    "find_symbol",
    "hand_of",
    "house_rule",
    "in_play",
    "is_out",
    "lose_turns",
    "move",
    "move_card",
    "offer",
    "put_on",
    "random_card",
    "roll",
    "say",
    "set_count",
    "set_order",
    "size_of",
    "stop",
    "swap",
    "take_out",
    "worth_to",
]
F = TypeVar("F", bound=Callable[..., object])
_MOST_WORTH = 10**9


def house_rule(game: str, *, on: object, **declared: object) -> Callable[[F], F]:
    """Mark `rule(race, now, params)` as its file's house rule. The arguments are read from the text of the file.

    on: the moments at which it is called, such as When.MOVE_ENDS, or decisions for whose options it is called.
    cards, symbols, counters: what it brings, as in {"swap": {"count": 2}}, {"O": "oil"} and ["fuel"].
    worth: what its cards and symbols are worth to the car that gets them, by name.
    Any other keyword declares a parameter: its default, or a `Parameter` with a range.
    """
    return lambda function: function


@kernel
def _note_change(race: Race) -> None:
    if is_looking(running(race)):
        count_action(race)
    else:
        acts(race, False)


@kernel
def cancel(race: Race) -> None:
    """Stop what is about to happen, or strike out the option. Later rules are not called."""
    if not running(race)._may_cancel:
        raise ValueError("it cancelled at a moment that cannot be cancelled")
    _note_change(race)
    running(race)._is_cancelled = True


@kernel
def change_to(race: Race, number: int) -> None:
    """Change `now.number`."""
    now = running(race)
    if not now._may_change:
        raise ValueError("it used change_to at a moment that has no number to change")
    if number != now.number:
        now.number, is_silent = within(race, number, -100, 100), not now._has_spoken and not is_looking(now)
        now._has_spoken |= is_silent
        _note_change(race)
        if is_silent:
            tell(referee_of(race), RuleEvent.CHANGED, now.number, 0, 0)


@kernel
def _check_worth(race: Race, worth: float) -> None:
    if not abs(worth) <= _MOST_WORTH:
        note_range(race, worth, -_MOST_WORTH, _MOST_WORTH)
        raise ValueError("it gave a worth that is out of its range")


@kernel
def worth_to(race: Race, car: int, worth: float) -> None:
    """Tell the players what the option is worth to a car."""
    if running(race).when != When.OPTION:
        raise ValueError("it used worth_to outside an option")
    _check_worth(race, worth)
    add_worth(race, running(race), the_car(race, car), float(worth))


@subroutine
def _say(race: Race, words: Text, first: int, second: int, third: int) -> None:
    now = may_act(race)
    now._has_spoken, now._has_own_words = True, True
    hooks_of(race).status.words = words
    tell(referee_of(race), RuleEvent.SAID, first, second, third)


@kernel
def say(race: Race, words: Text, first: int = 0, second: int = 0, third: int = 0) -> None:
    """Words for the replay. The numbers fill each {car}, {card}, {space} and {number} in turn."""
    _say(race, words, int(first), int(second), int(third))


@subroutine
def _roll(race: Race, sides: int, is_private: bool) -> int:
    status, now = hooks_of(race).status, may_act(race)
    now._has_spoken |= not is_private
    status.luck = 1 + below(status.dice[status.rule - 1], within(race, sides, 1, MAX_COUNT))
    tell(referee_of(race), RuleEvent.ROLLED, status.luck, int(sides), is_private)
    return status.luck


@kernel
def roll(race: Race, sides: int) -> int:
    """The rule's own die, from 1."""
    return _roll(race, sides, False)


@kernel
def offer(race: Race, answer: int, worth: float) -> None:
    """Add an answer to the next `choose`. NOBODY declines. The built-in players take the one of most worth."""
    hooks = hooks_of(race)
    may_act(race)
    if hooks.status.offers == MAX_OFFERS:
        raise ValueError("it offered more than 256 answers")
    _check_worth(race, worth)
    hooks.offered[hooks.status.offers] = within(race, answer, NOBODY, MAX_COUNT)
    hooks.offered_worths[hooks.status.offers] = worth
    hooks.status.offers += 1


@subroutine
def choose(race: Race, seat: int, words: Text) -> int:
    """The answer that a seat takes, or NOBODY if none was offered. `words` are as in "takes {card}"."""
    status = hooks_of(race).status
    may_act(race)
    if status.offers == 0:
        return NOBODY
    running(race)._has_spoken, status.words = True, words
    answer = call_verb(race, Verb.ASK, the_car(race, seat), 0, 0)
    if answer != NOBODY:
        acts(race, True)
    return answer


@kernel
def choose_secretly(race: Race, seat: int, words: Text) -> int:
    """As `choose`, but the other seats learn only whether it declined."""
    status = hooks_of(race).status
    status.is_secret = True
    answer = choose(race, seat, words)
    status.is_secret = False
    return answer


@kernel
def agrees(race: Race, seat: int, words: Text, worth: float) -> bool:
    """A question with yes or no for an answer. The built-in players say yes if `worth` is above 0."""
    offer(race, NOBODY, 0.0)
    offer(race, 1, worth - 1e-6 * (worth == 0))  # A tie would be broken by lot.
    return choose(race, seat, words) == 1


@kernel
def _named(hooks: Hooks, name: Text) -> int:
    for index in range(hooks.names):
        if hooks.name_codes[index] == name:
            return index
    raise ValueError("it named a counter or symbol that no rule in force declares")


@kernel
def count(race: Race, name: Text, where: int) -> int:
    """A counter's number for a seat or the TABLE, or how many of a symbol are on a space."""
    hooks = hooks_of(race)
    index = _named(hooks, name)
    if index >= hooks.counters:
        return hooks.counts[hooks.first_count[index] + int(where)] if 0 <= where < hooks.spaces else 0
    return hooks.counts[hooks.first_count[index] + (TABLE if where == TABLE else the_car(race, where))]


@subroutine
def set_count(race: Race, name: Text, where: int, number: int) -> None:
    hooks = hooks_of(race)
    index = _named(hooks, name)
    running(race)
    if index >= hooks.counters:
        acts(race, False)
        place = the_space(race, where)
    else:
        place = TABLE if where == TABLE else the_car(race, where)
    store_count(hooks, index, place, within(race, number, -MAX_COUNT, MAX_COUNT))


@subroutine
def find_symbol(race: Race, name: Text, after: int) -> int:
    """The first space with the symbol whose number is above `after`, or NOBODY."""
    for space in range(max(int(after) + 1, 0), hooks_of(race).spaces):
        if count(race, name, space):
            return space
    return NOBODY


@kernel
def hand_of(seat: int) -> int:
    return HAND + seat if 0 <= seat < IN_PLAY - HAND else NOBODY


@kernel
def in_play(seat: int) -> int:
    """The place for a seat's face-up cards."""
    return IN_PLAY + seat if 0 <= seat < IN_PLAY - HAND else NOBODY


@kernel
def card_named(race: Race, name: Text) -> int:
    """Or a number that is no card, if the deck has none."""
    for kind in range(race.rules.kinds):
        if race.rules.name_codes[kind] == name:
            return kind
    return NO_SUCH_CARD


@kernel
def every_card(race: Race) -> range:
    """Each of the deck's cards once, as in `for card in every_card(race)`."""
    return range(race.rules.kinds)


@kernel
def copies_of(race: Race, card: int) -> int:
    """In the whole deck."""
    return race.rules.cards[the_card(race, card)].count if card >= 0 else 0


@kernel
def cards_in(race: Race, place: int, card: int) -> int:
    """The copies of a card in a place."""
    running(race)
    if card >= race.rules.kinds:
        note_range(race, card, 0, race.rules.kinds - 1)
        raise IndexError("it named a card that is not in the deck")
    hooks, where = hooks_of(race), the_place(race, place)
    if card >= 0 and hooks.kept_places >> where & 1:
        return hooks.counts[kept_at(hooks, where, int(card))]
    return call_verb(race, Verb.COUNT_CARDS, where, int(card), 0) if card >= 0 else 0


@subroutine
def size_of(race: Race, place: int) -> int:
    """The number of cards in a place."""
    total = 0
    for card in range(race.rules.kinds):
        total += cards_in(race, place, card)
    return total


@subroutine
def move_card(race: Race, card: int, source: int, goal: int) -> bool:
    """Whether there was such a card to move."""
    may_act(race)
    if cards_in(race, source, card) == 0:
        return False
    now = acts(race, False)
    call_verb(race, Verb.MOVE_CARD, int(card), int(source), the_place(race, goal))
    # The rule's own words will do for cards that everyone can see before and after.
    if not now._has_own_words or HAND <= source < IN_PLAY or HAND <= goal < IN_PLAY:
        tell(referee_of(race), RuleEvent.CARD_MOVED, int(card), int(source), int(goal))
    return True


@subroutine
def draw(race: Race, place: int) -> int:
    """Draw a card to a place and return it, or NOBODY if even the discards have none."""
    status = hooks_of(race).status
    acts(race, True)
    status.luck = call_verb(race, Verb.TOP_CARD, 0, 0, 0)
    if status.luck != NOBODY:
        tell(referee_of(race), RuleEvent.DREW, status.luck, the_place(race, place), 0)
        call_verb(race, Verb.MOVE_CARD, status.luck, PILE, int(place))
    return status.luck


@subroutine
def random_card(race: Race, place: int) -> int:
    """One of the cards in a place by the rule's die, or NOBODY. It stays where it is."""
    size = size_of(race, place)
    left = _roll(race, size, True) if size else 0
    for card in range(race.rules.kinds if size else 0):
        left -= cards_in(race, place, card)
        if left <= 0:
            return card
    return NOBODY


def standings_by(aimed_at: Callable[[R, int, int, int], int]) -> tuple[Callable[..., int], ...]:
    """A game's verbs `leader`, `last` and `next_ahead`."""

    @kernel
    def alone(race: R, target: int) -> int:
        cars = aimed_at(race, int(target), 0, racing_cars(race))
        return lowest_bit(cars) if count_bits(cars) == 1 else NOBODY

    @kernel
    def leader(race: R) -> int:
        """The car that is alone in the lead, or NOBODY."""
        return alone(race, Target.LEADER)

    @kernel
    def last(race: R) -> int:
        """The car that is alone in last place, or NOBODY."""
        return alone(race, Target.LAST)

    @kernel
    def next_ahead(race: R, car: int) -> int:
        """The nearest car ahead of one, the first by seat if two are level, or NOBODY."""
        cars = aimed_at(race, int(Target.NEXT_AHEAD), the_car(race, car), racing_cars(race))
        return lowest_bit(cars) if cars else NOBODY

    return leader, last, next_ahead


@kernel
def is_out(race: Race, car: int) -> bool:
    return race.out_cars >> the_car(race, car) & 1 != 0


@subroutine
def on_car(race: Race, verb: int, car: int, first: int, second: int) -> bool:
    """A verb that changes a car. It does nothing to one that is out, or once the game is won."""
    may_act(race)
    if not is_racing(race, car):
        return False
    acts(race, False)
    return call_verb(race, verb, int(car), first, second) != 0


@kernel
def move(race: Race, car: int, steps: int) -> bool:
    """Ahead, or back if `steps` is negative. Return whether it moved."""
    return on_car(race, Verb.MOVE, car, within(race, steps, -100, 100), 0)


@kernel
def put_on(race: Race, car: int, space: int) -> None:
    """Lift a car to an empty space."""
    on_car(race, Verb.PUT_ON, car, the_space(race, space), 0)


@kernel
def swap(race: Race, car: int, other: int) -> bool:
    """Return whether the two could change places."""
    return is_racing(race, other) and car != other and on_car(race, Verb.SWAP, car, int(other), 0)


@kernel
def lose_turns(race: Race, seat: int, turns: int) -> None:
    on_car(race, Verb.LOSE_TURNS, seat, within(race, turns, -100, 100), 0)


@subroutine
def take_out(race: Race, car: int) -> None:
    """Out of the race for good. If one car or team is left as the turn ends, it wins."""
    if on_car(race, Verb.TAKE_OUT, car, 0, 0):
        hooks = hooks_of(race)
        hooks.status.moves[int(car)] += 1
        hooks.fault.take_out_rule, hooks.fault.take_out_line = hooks.status.rule, hooks.status.line
        tell(referee_of(race), RuleEvent.TAKEN_OUT, int(car), 0, 0)


@kernel
def declare_winner(race: Race, car: int) -> None:
    """The game ends once this rule has."""
    acts(race, False)
    hooks, winner = hooks_of(race), the_car(race, car)
    status, rule = hooks.status, hooks.status.rule - 1
    status.sharing, status.is_draw = 0, False
    status.named_winner, status.naming_depth = status.named_winner | 1 << rule, status.depth
    hooks.fault.winners[rule], hooks.fault.winner_lines[rule] = winner, status.line
    if not hooks.is_dry_run:
        call_verb(race, Verb.DECLARE_WINNER, winner, 0, 0)


@kernel
def extra_turn(race: Race, seat: int) -> None:
    """It comes straight after this turn."""
    acts(race, False)
    hooks_of(race).status.is_reordered = True
    hooks_of(race).status.extra_turns[the_car(race, seat)] += 1


@kernel
def set_order(race: Race, seat: int, rank: int) -> None:
    """In each round, the waiting seat of the lowest rank plays next. All begin at 0, and ties go by seat."""
    acts(race, True)
    hooks_of(race).status.is_reordered = True
    hooks_of(race).status.order[the_car(race, seat)] = within(race, rank, -MAX_COUNT, MAX_COUNT)


@kernel
def stop(race: Race) -> None:
    """No further play in this turn of Fast 111's, and no further driving in Formula C Minus."""
    acts(race, False)
    hooks_of(race).status.is_stopped = True
