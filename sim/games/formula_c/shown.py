"""What a strategy may know of the hands in Formula C Minus."""

from sim.games.formula_c.state import Race, State
from sim.house_rules.hooks.shown import known_copies
from sim.jit.kernels import kernel
from sim.jit.records import address_of, record_at

_RACE_AT = vars(State)["seen"].offset


@kernel
def known_in_hand(race: Race, seat: int, kind: int) -> int:
    """The copies of a card that the deciding seat knows a seat to hold. It is 0 for kind -1."""
    if not (0 <= seat < race.players and -1 <= kind < race.rules.kinds):
        raise IndexError("there is no such seat or card")
    if kind == -1:
        return 0
    if seat == race.me:
        return race.hand.count[kind]
    held = record_at(State, address_of(race) - _RACE_AT).hands[seat].count[kind]
    return known_copies(race, race.me, seat, kind, held)
