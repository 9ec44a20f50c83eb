"""A learned player's two nets as it plays, and how features are written into them.

A feature is a row of the weights. The critic reads some features and gives each seat's chance, and the actor gives
an option's logit. Each is one layer of 64 units, in whole numbers; see sim/jit/vectors.py.
"""

from sim.common.limits import MAX_CARD_KINDS, MAX_HOUSE_RULES, MAX_PLAYERS
from sim.engine.referee import View
from sim.house_rules.hooks.state import MAX_NAMES
from sim.jit.bits import rarely
from sim.jit.kernels import kernel
from sim.jit.records import DOUBLE, FLAG, INT, LONG, SHORT, WORD, Array, address_of, buffer, field, record
from sim.jit.vectors import ONE, ROW_BYTES, WIDTH, dot_of_positives, sum_rows

MOST_FEATURES, MOST_OPTIONS, SPARE_BYTES = 8192, 256, 24_000
TABLES = 8  # kinds of opponents in training, each with a row that only the critic reads
# The rows after the features: each seat's chance, nobody's, and the logit.
LOGIT, OUTPUTS = MAX_PLAYERS + 1, MAX_PLAYERS + 2
UNKNOWN = -1  # the slot of a card, rule or counter that the player was not trained with
BASE_BONUS = 3.0  # added to the actor's logit of the option that the player's base strategy would take


@record
class Network:
    zeros: Array = field(SHORT, WIDTH)  # Rows come first, so that `aligned_record` aligns them.
    position: Array = field(SHORT, WIDTH)
    shared: Array = field(SHORT, WIDTH)  # by some of the options
    units: Array = field(SHORT, WIDTH)
    critic: int = field(LONG)  # the addresses of the two tables of weights, of `rows` + OUTPUTS rows each
    actor: int = field(LONG)
    rows: int = field(INT)
    trajectory: int = field(LONG)  # its address, in training

    # So that it favours no seat. Both are unset for the games of revision 1; see sim/matches/revision.py.
    draws_lots: bool = field(FLAG)  # between equal options
    seat_questions: Array = buffer(LONG)  # the codes of the house rules' texts whose answer is a seat

    # What the features were laid out for, and where today's cards, rules, counters and symbols go in that.
    kinds: int = field(INT)
    rules: int = field(INT)
    names: int = field(INT)
    knows_teams: bool = field(FLAG)
    card_slot: Array = field(INT, MAX_CARD_KINDS)
    rule_slot: Array = field(INT, MAX_HOUSE_RULES)
    name_slot: Array = field(INT, MAX_NAMES)

    next_row: int = field(INT)
    is_measuring: bool = field(FLAG)  # whether only to find how many rows the features take
    spare: Array = field(LONG, SPARE_BYTES // 8)  # for a game's own use
    logits: Array = field(DOUBLE, MOST_OPTIONS)
    base_scores: Array = field(DOUBLE, MOST_OPTIONS)
    # Unsigned and last, so that the compiler sees that writing a feature changes no other field.
    count: int = field(WORD)
    features: Array = field(INT, MOST_FEATURES)


@kernel
def activate(net: Network, row: int) -> None:
    """One of the group of features that `end_group` closes."""
    net.features[net.count] = net.next_row + row
    net.count += 1


@kernel
def end_group(net: Network, rows: int) -> None:
    net.next_row += rows


@kernel
def one_hot(net: Network, value: int, values: int) -> None:
    """A whole number from 0, of which any beyond the ends count as the ends."""
    activate(net, min(max(value, 0), values - 1))
    end_group(net, values)


@kernel
def seat_after(view: View, later: int) -> int:
    """Features count the seats from the deciding one. A remainder would cost a division."""
    return view.me + later - view.players * (view.me + later >= view.players)


@kernel
def places_on(view: View, seat: int) -> int:
    return seat - view.me + view.players * (seat < view.me)


@kernel
def on_scale(net: Network, step: int, steps: int) -> None:
    """As `one_hot`, and again in fours, so that what is learned of one value carries over to its neighbours."""
    step = min(max(step, 0), steps - 1)
    activate(net, step)
    activate(net, steps + (step + 2 >> 2))
    end_group(net, steps + steps // 4 + 1)


@kernel
def between(net: Network, value: float, low: float, high: float, steps: int) -> None:
    on_scale(net, int((min(max(value, low), high) - low) * (steps / (high - low))), steps)


@kernel
def card_in(net: Network, card: int, group: int, groups: int) -> None:
    """A card, or none, in one of several roles."""
    slot = net.card_slot[max(card, 0)]
    activate(net, min(group, groups - 1) * net.kinds + slot)
    net.count -= (card < 0) | (slot == UNKNOWN)
    end_group(net, groups * net.kinds)


@kernel
def copies(net: Network, card: int, count: int, most: int) -> None:
    """A feature for each copy of a card, in a group of `most` * kinds rows."""
    for copy in range(most):  # Past the end if need be: a loop of the true length is mispredicted.
        net.features[net.count + copy] = net.next_row + net.card_slot[card] * most + copy
    net.count += min(count, most) * (net.card_slot[card] != UNKNOWN)


@kernel
def power_of_e(power: float) -> float:
    """Near enough, and unlike the system's it is the same everywhere."""
    value = 1 + max(power, -40.0) / 1024
    for _ in range(10):
        value *= value
    return value


@kernel
def softmax(numbers: Array, count: int) -> None:
    """In place."""
    top, total = numbers[0], 0.0
    for index in range(1, count):
        top = max(top, numbers[index])
    for index in range(count):
        numbers[index] = power_of_e(numbers[index] - top)
        total += numbers[index]
    for index in range(count):
        numbers[index] /= total


@kernel
def output_row(net: Network, table: int, output: int) -> int:
    return table + (net.rows + output) * ROW_BYTES


@kernel
def sum_into(net: Network, total: Array, start: Array, table: int) -> None:
    """The features so far, added to `start`."""
    if rarely(net.next_row > net.rows):
        raise ValueError("it has too few weights for its own rules, so its file is damaged")
    sum_rows(address_of(total), address_of(start), table, address_of(net.features), net.count)


@kernel
def output_of(net: Network, table: int, output: int) -> float:
    """From `units`. The critic's LOGIT is the log of the odds that the deciding seat wins."""
    return dot_of_positives(address_of(net.units), output_row(net, table, output)) * (1 / ONE**2)
