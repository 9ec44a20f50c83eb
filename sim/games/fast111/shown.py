"""What a strategy may know of the hands that house rules give to the seats of Fast 111's."""

from sim.games.fast111.state import Race
from sim.house_rules.hooks.counts import hooks_of, kept_at
from sim.house_rules.hooks.shown import known_copies
from sim.house_rules.hooks.state import HAND
from sim.jit.kernels import kernel


@kernel
def known_in_hand(race: Race, seat: int, kind: int) -> int:
    """The copies of a card that the deciding seat knows a seat to hold. It is 0 for kind -1."""
    if not (0 <= seat < race.players and -1 <= kind < race.rules.kinds):
        raise IndexError("there is no such seat or card")
    hooks = hooks_of(race)
    if kind == -1 or hooks.kinds == 0:
        return 0
    return known_copies(race, race.me, seat, kind, hooks.counts[kept_at(hooks, HAND + seat, kind)])
