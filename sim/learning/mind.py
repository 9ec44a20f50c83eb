"""A learned player's working data, and how features are written into it.

A feature is a row of the weights. The critic reads some features and gives each seat's chance, and the actor gives
an option's appeal. Each is one layer of 64 units, in whole numbers; see sim/jit/vectors.py.
"""

from typing import Any

from sim.common.limits import MAX_CARD_KINDS, MAX_HOUSE_RULES, MAX_PLAYERS
from sim.engine.referee import View
from sim.house_rules.hooks.state import MAX_NAMES
from sim.jit.bits import rarely
from sim.jit.kernels import kernel
from sim.jit.records import DOUBLE, FLAG, INT, LONG, SHORT, WORD, Array, address_of, buffer, field, record
from sim.jit.vectors import ONE, ROW_BYTES, WIDTH, dot_of_positives, sum_rows

MOST_FEATURES, MOST_OPTIONS, SPARE_BYTES = 8192, 256, 24_000
TABLES = 8  # kinds of opponents in training, each with a row that only the critic reads
# The rows after the features: each seat's chance, nobody's, and the appeal.
APPEAL, OUTPUTS = MAX_PLAYERS + 1, MAX_PLAYERS + 2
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
    zeros: Array = field(SHORT, WIDTH)  # Rows come first, so that `aligned_record` aligns them.
    position: Array = field(SHORT, WIDTH)
    shared: Array = field(SHORT, WIDTH)  # by some of the options
    units: Array = field(SHORT, WIDTH)
    critic: int = field(LONG)  # the addresses of the two tables of weights, of `rows` + OUTPUTS rows each
    actor: int = field(LONG)
    rows: int = field(INT)
    diary: int = field(LONG)  # its address, in training

    # So that it favours no seat. Both are unset for the games of revision 1; see sim/matches/revision.py.
    draws_lots: bool = field(FLAG)  # between equal options
    car_questions: Array = buffer(LONG)  # the codes of the house rules' texts whose answer is a car

    # What the features were laid out for, and where today's cards, rules, counters and symbols go in that.
    kinds: int = field(INT)
    rules: int = field(INT)
    names: int = field(INT)
    card_slot: Array = field(INT, MAX_CARD_KINDS)
    rule_slot: Array = field(INT, MAX_HOUSE_RULES)
    name_slot: Array = field(INT, MAX_NAMES)

    next_row: int = field(INT)
    is_measuring: bool = field(FLAG)  # whether only to find how many rows the features take
    spare: Array = field(LONG, SPARE_BYTES // 8)  # for a game's own use
    appeal: Array = field(DOUBLE, MOST_OPTIONS)
    taught: Array = field(DOUBLE, MOST_OPTIONS)  # the teacher's scores
    # Unsigned and last, so that the compiler sees that writing a feature changes no other field.
    count: int = field(WORD)
    features: Array = field(INT, MOST_FEATURES)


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
def seat_after(view: View, later: int) -> int:
    """Features count the seats from the deciding one. A remainder would cost a division."""
    return view.me + later - view.players * (view.me + later >= view.players)


@kernel
def places_on(view: View, seat: int) -> int:
    return seat - view.me + view.players * (seat < view.me)


@kernel
def on_scale(mind: Mind, step: int, steps: int) -> None:
    """As `one_of`, and again in fours, so that what is learned of one value carries over to its neighbours."""
    step = min(max(step, 0), steps - 1)
    show(mind, step)
    show(mind, steps + (step + 2 >> 2))
    end_group(mind, steps + steps // 4 + 1)


@kernel
def between(mind: Mind, value: float, low: float, high: float, steps: int) -> None:
    on_scale(mind, int((min(max(value, low), high) - low) * (steps / (high - low))), steps)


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
def power_of_e(power: float) -> float:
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
        numbers[index] = power_of_e(numbers[index] - top)
        total += numbers[index]
    for index in range(count):
        numbers[index] /= total


@kernel
def output_row(mind: Mind, table: int, output: int) -> int:
    return table + (mind.rows + output) * ROW_BYTES


@kernel
def sum_into(mind: Mind, total: Any, start: Any, table: int) -> None:
    """The features shown so far, added to `start`."""
    if rarely(mind.next_row > mind.rows):
        raise ValueError("it has too few weights for its own rules, so its file is damaged")
    sum_rows(address_of(total), address_of(start), table, address_of(mind.features), mind.count)


@kernel
def output_of(mind: Mind, table: int, output: int) -> float:
    """From `units`. The critic's APPEAL is the log of the odds that the deciding seat wins."""
    return dot_of_positives(address_of(mind.units), output_row(mind, table, output)) * (1 / ONE**2)
