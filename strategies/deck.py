"""What a strategy may ask about the deck in any game that has one."""

from sim.house_rules.hooks.state import Race
from sim.jit.bits import name_code
from sim.jit.kernels import checked


@checked
def card_index(race: Race, name: str) -> int:
    """The kind of card with this name, which must be written out, or -1 if the deck has none."""
    for kind in range(race.rules.kinds):
        if race.rules.name_codes[kind] == name_code(name):
            return kind
    return -1
