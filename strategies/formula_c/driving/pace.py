"""How fast a cart is with a given set of cards."""

from sim.engine.referee import NOBODY
from sim.games.formula_c.piles import lowest_cap
from sim.games.formula_c.planner.guide import pace_index
from sim.games.formula_c.state import Cart, Race
from sim.jit.bits import lowest_bit
from sim.jit.kernels import kernel

_BRAKE_GAIN = 0.01  # of a lap's time, for each of the first three squares of `brake`: a rough figure


@kernel
def _lap_turns(race: Race, dv: int, twice: int, first: int, roll: int, brake: int, kinds: int) -> float:
    index = pace_index(race.guide, race.rules.base_dv + dv, twice > 0, first > 0, roll, lowest_cap(race, kinds))
    return race.guide.pace[index] * (1 - _BRAKE_GAIN * min(max(brake, 0), 3))


@kernel
def lap_turns_with(race: Race, cart: Cart, added: int, removed: int) -> float:
    """The turns that a lap would take with one card added and one POWERUP removed; either may be -1."""
    now, plus, minus = cart.mods, race.rules.cards[max(added, 0)].mods, race.rules.cards[max(removed, 0)].mods
    more, fewer = int(added != NOBODY), int(removed != NOBODY)
    kinds = cart.powerups.kinds | cart.pits.kinds | more << max(added, 0)
    if fewer and cart.powerups.count[removed] == 1:
        kinds &= ~(1 << removed)
    return _lap_turns(
        race,
        now.dv + more * plus.dv - fewer * minus.dv,
        now.steer_twice + more * plus.steer_twice - fewer * minus.steer_twice,
        now.steer_first + more * plus.steer_first - fewer * minus.steer_first,
        now.roll + more * plus.roll - fewer * minus.roll,
        now.brake + more * plus.brake - fewer * minus.brake,
        kinds,
    )


@kernel
def lap_turns_without_pits(race: Race, cart: Cart) -> float:
    dv, roll, brake = cart.mods.dv, cart.mods.roll, cart.mods.brake
    twice, first, kinds = cart.mods.steer_twice, cart.mods.steer_first, cart.pits.kinds
    while kinds:
        card = lowest_bit(kinds)
        kinds &= kinds - 1
        mods, copies = race.rules.cards[card].mods, cart.pits.count[card]
        dv, roll, brake = dv - copies * mods.dv, roll - copies * mods.roll, brake - copies * mods.brake
        twice, first = twice - copies * mods.steer_twice, first - copies * mods.steer_first
    return _lap_turns(race, dv, twice, first, roll, brake, cart.powerups.kinds)


@kernel
def laps_left(race: Race, seat: int) -> float:
    return max(race.steps_left[seat], 0) / race.track.lap_length
