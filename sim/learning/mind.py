"""A learned player's working data, and how features are written into it.

A feature is a row of the weights. The critic reads some features and gives each seat's chance, and the actor gives
an option's appeal. Each is one layer of 64 units.
"""

from typing import Any

from sim.common.limits import MAX_CARD_KINDS, MAX_HOUSE_RULES, MAX_PLAYERS
from sim.engine.steward_state import MAX_NAMES
from sim.jit.kernels import kernel
from sim.jit.records import BYTE, DOUBLE, FLAG, FLOAT, INT, LONG, Array, address_of, buffer, field, record
from sim.jit.vectors import ROW_BYTES, WIDTH, dot_of_positives

MOST_FEATURES, MOST_OPTIONS, MOST_CELLS = 8192, 256, 4096
TABLES = 8  # kinds of opponents in training, each with a row that only the critic reads
OUTPUTS = MAX_PLAYERS + 2  # rows after the features: the critic's for each seat and for nobody, and the actor's
UNKNOWN = -1  # the slot of a card, rule or counter that the player was not trained with
HEAD_START = 3.0  # of the option that the teacher would take, in the actor's eyes


@record
class Diary:
    """The decisions of some training games, to learn from once it is known who won."""

    entries: Array = buffer(INT, scratch=True)  # where each begins in `words`
    entry_count: int = field(LONG)
    # An entry is its ENTRY fields and then lists of features, each after its length: the position's, the critic's
    # share of the option taken, and every option's if the actor chose.
    words: Array = buffer(INT, scratch=True)
    word_count: int = field(LONG)
    table: int = field(INT)


GAME, SEAT, OPTIONS, CHOSEN, TAUGHT, ENTRY = range(6)


@record
class Mind:
    critic: int = field(LONG)  # the addresses of the two tables of weights, of `rows` + OUTPUTS rows each
    actor: int = field(LONG)
    rows: int = field(INT)
    diary: int = field(LONG)  # its address, in training

    # What the features were laid out for, and where today's cards, rules, counters and symbols go in that.
    kinds: int = field(INT)
    rules: int = field(INT)
    names: int = field(INT)
    card_slot: Array = field(INT, MAX_CARD_KINDS)
    rule_slot: Array = field(INT, MAX_HOUSE_RULES)
    name_slot: Array = field(INT, MAX_NAMES)

    features: Array = field(INT, MOST_FEATURES)
    count: int = field(INT)
    next_row: int = field(INT)
    is_measuring: bool = field(FLAG)  # whether only to find how many rows the features take
    marks: Array = field(BYTE, MOST_CELLS)  # of a board, for a game's own use; all 0 between options
    zeros: Array = field(FLOAT, WIDTH)
    position: Array = field(FLOAT, WIDTH)
    units: Array = field(FLOAT, WIDTH)
    chances: Array = field(DOUBLE, MAX_PLAYERS + 1)  # from the deciding seat on, and last nobody's
    appeal: Array = field(DOUBLE, MOST_OPTIONS)
    taught: Array = field(DOUBLE, MOST_OPTIONS)  # the teacher's scores


@kernel
def show(mind: Mind, row: int) -> None:
    """One of the group of features that `end_group` closes."""
    mind.features[mind.count] = mind.next_row + row
    mind.count += 1


@kernel
def end_group(mind: Mind, rows: int) -> None:
    mind.next_row += rows


@kernel
def one_of(mind: Mind, value: int, values: int) -> None:
    """A whole number from 0, of which any beyond the ends count as the ends."""
    show(mind, min(max(value, 0), values - 1))
    end_group(mind, values)


@kernel
def between(mind: Mind, value: float, low: float, high: float, steps: int) -> None:
    """A number on two scales, so that what is learned of one value carries over to its neighbours."""
    place = (min(max(value, low), high) - low) / (high - low)
    one_of(mind, int(place * steps), steps)
    one_of(mind, int(place * steps / 4 + 0.5), steps // 4 + 1)


@kernel
def card_in(mind: Mind, card: int, group: int, groups: int) -> None:
    """A card, or none, in one of several roles."""
    slot = mind.card_slot[max(card, 0)]
    show(mind, min(group, groups - 1) * mind.kinds + slot)
    mind.count -= (card < 0) | (slot == UNKNOWN)
    end_group(mind, groups * mind.kinds)


@kernel
def copies(mind: Mind, card: int, count: int, most: int) -> None:
    """A feature for each copy of a card, in a group of `most` * kinds rows."""
    for copy in range(most):  # Past the end if need be: a loop of the true length is mispredicted.
        mind.features[mind.count + copy] = mind.next_row + mind.card_slot[card] * most + copy
    mind.count += min(count, most) * (mind.card_slot[card] != UNKNOWN)


@kernel
def _exp(power: float) -> float:
    """Near enough, and unlike the system's it is the same everywhere."""
    value = 1 + max(power, -40.0) / 1024
    for _ in range(10):
        value *= value
    return value


@kernel
def to_shares(numbers: Any, count: int) -> None:
    """Softmax, in place."""
    top, total = numbers[0], 0.0
    for index in range(1, count):
        top = max(top, numbers[index])
    for index in range(count):
        numbers[index] = _exp(numbers[index] - top)
        total += numbers[index]
    for index in range(count):
        numbers[index] /= total


@kernel
def output_row(mind: Mind, table: int, output: int) -> int:
    return table + (mind.rows + output) * ROW_BYTES


@kernel
def find_chances(mind: Mind, players: int) -> None:
    """From the critic's `units`."""
    for seat in range(players + 1):
        mind.chances[seat] = dot_of_positives(address_of(mind.units), output_row(mind, mind.critic, seat))
    to_shares(mind.chances, players + 1)
