"""The hooks' counts: counters, symbols on spaces, and the cards that rules keep."""

from sim.engine.referee import referee_of
from sim.engine.streams import RULE_DICE, open_stream
from sim.house_rules.hooks.state import PLACES, TABLE, Hooks, Race
from sim.jit.bits import rarely
from sim.jit.kernels import kernel
from sim.jit.records import address_of, record_at

KEPT_PLACES = PLACES - TABLE
_HOOKS_BYTES = Hooks.layout.size  # type: ignore[attr-defined]


@kernel
def hooks_of(race: Race) -> Hooks:
    return record_at(Hooks, address_of(referee_of(race)) - _HOOKS_BYTES)


@kernel
def kept_at(hooks: Hooks, place: int, card: int) -> int:
    """The index in `counts` of a kind of card in a place which the game itself does not have."""
    return (place - TABLE) * hooks.kinds + card


@kernel
def is_marked(hooks: Hooks, space: int) -> bool:
    return space < hooks.spaces_marked and hooks.counts[hooks.first_marked + space] != 0


@kernel
def has_symbols(hooks: Hooks) -> bool:
    """Anywhere on the board."""
    return hooks.counts[hooks.first_marked - 1] != 0


@kernel
def store_count(hooks: Hooks, name: int, where: int, value: int) -> None:
    index = hooks.first_count[name] + where
    if name >= hooks.counters:
        more = int(value != 0) - int(hooks.counts[index] != 0)
        hooks.counts[hooks.first_marked + where] += more
        hooks.counts[hooks.first_marked - 1] += more
    hooks.counts[index] = value


@kernel
def space_worth(hooks: Hooks, space: int) -> float:
    worth = 0.0
    if is_marked(hooks, space):
        for name in range(hooks.counters, hooks.names):
            worth += hooks.symbol_worth[name] * (hooks.counts[hooks.first_count[name] + space] != 0)
    return worth


@kernel
def open_dice(hooks: Hooks, luck: int) -> None:
    """By name, so that a rule has the same luck whichever others are in force."""
    for rule in range(hooks.rule_count):
        open_stream(hooks.status.dice[rule], luck ^ hooks.rule_codes[rule], RULE_DICE)


@kernel
def has_worths(race: Race) -> bool:
    return race.has_worths


@kernel
def worth_of(race: Race, option: int) -> float:
    """What house rules have said that the option with this index is worth."""
    return hooks_of(race).worths[option] if rarely(race.has_worths) else 0.0
