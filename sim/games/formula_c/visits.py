"""Somewhere that a house rule has sent a cart: the pits, or a symbol of the map.

On the lap that it cannot complete without the visit, the line is a wall to it, as under a card with `mandatory`.
So the players drive by the guide's pit stages, and for a symbol by a guide in which its squares are the pits.
"""

from sim.engine.referee import tell
from sim.games.formula_c.state import Race, State, square_of
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.state import THE_PITS, RuleEvent
from sim.jit.kernels import kernel, subroutine, variant_only
from sim.jit.records import address_of, copy_bytes

_GUIDE_AT, _ADDRESS_BYTES = vars(Race)["_guide"].offset, 8


@kernel
def is_due_in_pits(race: Race) -> bool:
    """Whether a rule has sent the deciding seat's cart there."""
    status = hooks_of(race).status
    return status.visit_laps[race.me] != 0 and status.visits[race.me] == THE_PITS


@variant_only
def may_stop_by_rule(race: Race) -> bool:
    return is_due_in_pits(race)


@kernel
def update_bar(state: State, seat: int) -> None:
    cart, status = state.seen.carts[seat], state.hooks.status
    is_barred = int(0 < status.visit_laps[seat] <= cart.laps + 1)
    cart.mods.mandatory += is_barred - (status.barred_cars >> seat & 1)
    status.barred_cars = status.barred_cars & ~(1 << seat) | is_barred << seat


@variant_only
def follow_visit(state: State) -> None:
    """Give the deciding seat the guide that it needs. A stop that a card demands comes before a symbol."""
    race, status = state.seen, state.hooks.status
    if state.usual_guide[0]:
        update_bar(state, race.me)
        guide = address_of(state.usual_guide)
        if status.barred_cars >> race.me & 1 and race.carts[race.me].mods.mandatory == 1:
            guide = address_of(state.guides) + _ADDRESS_BYTES * status.visits[race.me]
        copy_bytes(address_of(race) + _GUIDE_AT, guide, _ADDRESS_BYTES)


@kernel
def send(state: State, seat: int, goal: int, lap: int) -> None:
    if state.guides[goal] == 0:
        raise ValueError("it sent a cart to pits or a symbol that the map does not have on its circuit")
    state.hooks.status.visits[seat], state.hooks.status.visit_laps[seat] = goal, lap
    update_bar(state, seat)


@subroutine
def _complete_visit(state: State) -> None:
    race, cart, status = state.seen, state.seen.carts[state.seen.me], state.hooks.status
    status.visit_laps[race.me] = 0
    update_bar(state, race.me)
    cart.best_steps, cart.moves_stuck = race.steps_left[race.me], 0


@variant_only
def note_stop(state: State) -> None:
    if is_due_in_pits(state.seen):
        _complete_visit(state)


@variant_only
def note_turn_end(state: State) -> None:
    race, hooks = state.seen, state.hooks
    goal = hooks.status.visits[race.me]
    if hooks.status.visit_laps[race.me] != 0 and goal != THE_PITS:
        if hooks.initial_counts[hooks.first_count[goal] + square_of(race.carts[race.me].pose)]:
            _complete_visit(state)
            tell(state.referee, RuleEvent.VISITED, race.me, goal, 0)
