"""What stands between a house rule and the game. Kernels trust their indexes, so every verb checks its own here."""

from typing import Any

from sim.engine.referee import NOBODY, referee_of, tell
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.moments import count_action, note_range
from sim.house_rules.hooks.state import DISCARDS, HAND, IN_PLAY, LOOKING, TABLE, Now, Race, RuleEvent
from sim.jit.kernels import kernel, subroutine

Text = Any  # Written as a text in a rule, and compiled as its code.


@kernel
def at_line(race: Race, line: int) -> None:
    hooks_of(race).status.line = line


@kernel
def running(race: Race) -> Now:
    """The moment at which the running rule was called."""
    hooks = hooks_of(race)
    if hooks.status.rule == 0:
        raise ValueError("it used a verb that only a house rule may use")
    return hooks.moments[hooks.status.depth - 1]


@kernel
def is_looking(now: Now) -> bool:
    return LOOKING >> now.when & 1 != 0


@subroutine
def may_act(race: Race) -> Now:
    now = running(race)
    if is_looking(now):
        raise ValueError("it acted while options were being listed, when it may only cancel, change_to or worth_to")
    return now


@subroutine
def acts(race: Race, speaks: bool) -> Now:
    """The running rule is about to change the game."""
    now = may_act(race)
    count_action(race)
    now._has_spoken |= speaks
    if not now._has_acted:
        now._has_acted = True
        tell(referee_of(race), RuleEvent.ACTS, not now._has_spoken, 0, 0)
    return now


@kernel
def the_car(race: Race, car: int) -> int:
    if car == NOBODY:
        raise IndexError(
            "it gave NOBODY for a car. Test for that first: partner_of gives it for a lone car, "
            "and leader and last when cars are level"
        )
    if not 0 <= car < race.players:
        note_range(race, car, 0, race.players - 1)
        raise IndexError("it named a car or seat that is not in the game. They count from 0")
    return int(car)


@kernel
def the_card(race: Race, card: int) -> int:
    if not 0 <= card < race.rules.kinds:
        note_range(race, card, 0, race.rules.kinds - 1)
        raise IndexError("it named a card that is not in the deck")
    return int(card)


@kernel
def the_space(race: Race, space: int) -> int:
    hooks = hooks_of(race)
    if not (0 <= space < hooks.spaces and hooks.is_space[int(space)]):
        note_range(race, space, 0, hooks.spaces - 1)
        raise IndexError("it named a space that is not on the track")
    return int(space)


@kernel
def the_place(race: Race, place: int) -> int:
    if not (TABLE <= place <= DISCARDS or 0 <= place - HAND < race.players or 0 <= place - IN_PLAY < race.players):
        raise IndexError("it named no place for cards. Give PILE, DISCARDS, TABLE, hand_of(seat) or in_play(seat)")
    return int(place)


@kernel
def within(race: Race, number: int, low: int, high: int) -> int:
    if not low <= number <= high:
        note_range(race, number, low, high)
        raise ValueError("it gave a verb a number that is out of its range")
    if number != int(number):
        note_range(race, number, low, high)
        raise ValueError("it gave a verb a number that is not whole")
    return int(number)


@kernel
def is_racing(race: Race, car: int) -> bool:
    return race.out_cars >> the_car(race, car) & 1 == 0 and race.winner < 0
