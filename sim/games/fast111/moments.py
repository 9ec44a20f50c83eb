"""The moments of Fast 111's at which house rules are called. Each kernel gives 0 where they change nothing."""

from sim.engine.referee import NOBODY
from sim.games.fast111.state import DRAW, NOWHERE, Decision, Race, State, row_of, unpack
from sim.house_rules.hooks.counts import hooks_of, is_marked, space_worth
from sim.house_rules.hooks.moments import (
    add_worth,
    aiming,
    changed_number,
    has_rule_at,
    is_cancelled,
    is_kept_from,
    new_moment,
    note_arrival,
    option_filter,
    queue_moment,
    racing_cars,
)
from sim.house_rules.hooks.state import SHARED_FIELDS, Now, Target, When
from sim.jit.kernels import kernel, variant_only

MOMENT_FIELDS = SHARED_FIELDS | {
    When.OPTION: "car origin space number acts",
    When.CARD_PLAYED: "car card origin space",
    When.SPACE_ENTERED: "car origin space",
    When.MOVE_ENDS: "car card origin space",
    When.FINISH: "car origin",
    When.PLAY_BEGINS: "car",
    When.STEPS: "car card space number",
    When.WENT_OFF: "car origin",
}
OPTION_FIELDS = {"USE_CARD": "card", "MOVE_LEADER": "card"}
MOST_STEPS = 50


@kernel
def _row(race: Race, car: int) -> int:
    return row_of(race.space[car])


aimed_at = aiming(_row)


@kernel
def _describe(state: State, now: Now, option: int) -> None:
    race, hooks = state.seen, state.hooks
    now.acts = race.decision != Decision.DRAW_OR_RESCUE or option != DRAW
    if not now.acts:  # It comes first, so the moment is still blank.
        return
    now.car, space = unpack(option)
    now.origin, now.space = race.space[now.car], NOBODY if space == NOWHERE else space
    add_worth(race, now, now.car, space_worth(hooks, space))
    if race.decision >= Decision.USE_CARD and not now.by_rule:
        now.card = race.card
        add_worth(race, now, now.car, race.rules.cards[race.card].worth)


@kernel
def _has_worth(state: State, count: int) -> bool:
    race, marks = state.seen, 0
    for index in range(count):
        marks |= is_marked(state.hooks, unpack(race.options[index]).space)
    return marks != 0 or race.rules.cards[race.card].worth != 0


struck_out = option_filter(_describe, _has_worth)


@variant_only
def open_to_card(race: Race, cars: int) -> int:
    """Those of some cars, or else of its own targets, that the card may be used on."""
    if race.target != Target.ANY:
        cars = aimed_at(race, race.target, race.me, racing_cars(race) & ~race.off_cars)
    if has_rule_at(race, When.TARGET):
        for car in range(race.players):
            if cars >> car & 1 and is_kept_from(race, race.card, car, race.space[car]):
                cars ^= 1 << car
    return cars


@variant_only
def more_steps(race: Race, car: int, steps: int) -> int:
    if not has_rule_at(race, When.STEPS):
        return 0
    now = new_moment(race, When.STEPS, car)
    now.card, now.space = race.card, race.space[car]
    return min(max(changed_number(race, now, steps), 0), MOST_STEPS) - steps


@variant_only
def is_prevented(race: Race, car: int, space: int) -> bool:
    """As the card is about to take effect: whether a rule cancels it, or has moved some car first."""
    if not has_rule_at(race, When.CARD_PLAYED):
        return False
    now, status = new_moment(race, When.CARD_PLAYED, car), hooks_of(race).status
    now.card, now.origin, now.space = race.card, race.space[car], NOBODY if space == NOWHERE else space
    moves, occupant = status.moves[car], race.occupant[space]
    if is_cancelled(race, now) or race.winner != NOBODY:
        return True
    return status.moves[car] != moves or race.occupant[space] != occupant


@variant_only
def is_turned_back(race: Race, car: int) -> bool:
    """At the line."""
    now = new_moment(race, When.FINISH, car)
    now.origin = race.space[car]
    return is_cancelled(race, now) or race.winner != NOBODY


@variant_only
def note_move(race: Race, car: int, origin: int, by_a_move: bool) -> None:
    hooks = hooks_of(race)
    hooks.status.moves[car] += 1
    if is_marked(hooks, race.space[car]):
        note_arrival(race, queue_moment(race, When.SPACE_ENTERED, car), origin, race.space[car])
    if by_a_move and has_rule_at(race, When.MOVE_ENDS):
        now = queue_moment(race, When.MOVE_ENDS, car)
        now.card = NOBODY if now.by_rule else race.card
        note_arrival(race, now, origin, race.space[car])


@variant_only
def note_going_off(race: Race, car: int) -> None:
    hooks_of(race).status.moves[car] += 1
    now = queue_moment(race, When.WENT_OFF, car)
    note_arrival(race, now, race.space[car], NOBODY)
