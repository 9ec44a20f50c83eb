"""Learn from the notes of a game: the gradients of the rows that it used, and a step of the weights against them.

The critic is moved towards a blend of its own later estimates and the result (TD(λ)). The actor is moved towards the
options after which things went better than the critic had expected, and towards taking all options alike. That second
pull keeps self-play from chasing itself round in circles, and makes it settle on a mix where bluffing pays.
"""

from sim.common.limits import MAX_PLAYERS
from sim.games.own.cells import MOST_OPTIONS
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import BYTE, DOUBLE, FLOAT, INT, LONG, Array, address_of, buffer, clear, field, record, record_at
from sim.jit.vectors import GRADIENT_BYTES, ONE, ROW_BYTES, WIDTH, add_gradient, add_where_positive, step_row, sum_rows
from sim.learning.network import softmax
from sim.learning.own.policy import OUTPUT, Decision, Nets, Notes, output_of

TABLE_ROWS = OUTPUT + 1  # of each net
_CRITIC, _ACTOR = 0, TABLE_ROWS
_NEGLIGIBLE = 1e-3  # an option's error, in typical advantages


@record
class Gradients:
    of_units: Array = field(FLOAT, WIDTH)
    of_position: Array = field(FLOAT, WIDTH)
    sums_at: int = field(LONG)  # a table like the weights
    is_used: Array = buffer(BYTE, scratch=True)  # by row
    used: Array = buffer(INT, scratch=True)
    used_count: int = field(LONG)
    td_lambda: float = field(DOUBLE)
    pull: float = field(DOUBLE)  # towards taking all options alike, in typical advantages
    typical: float = field(DOUBLE)  # the root of the mean square of the advantages
    squares: float = field(DOUBLE)
    decisions: int = field(LONG)
    targets: Array = field(DOUBLE, MAX_PLAYERS)  # by seat; at first its result
    logits: Array = field(DOUBLE, MOST_OPTIONS)


@kernel
def _sum_at(gradients: Gradients, row: int) -> int:
    gradients.used[gradients.used_count] = row
    gradients.used_count += 1 - gradients.is_used[row]
    gradients.is_used[row] = 1
    return gradients.sums_at + row * GRADIENT_BYTES


@kernel
def _sum_list(words: Array, at: int, total: Array, start: Array, table: int) -> int:
    """Returns where the next list begins."""
    sum_rows(address_of(total), address_of(start), table, address_of(words) + 4 * (at + 1), words[at])
    return at + 1 + words[at]


@kernel
def _add_to_list(gradients: Gradients, words: Array, at: int, gradient: Array, first_row: int) -> None:
    for index in range(at + 1, at + 1 + words[at]):
        add_gradient(_sum_at(gradients, first_row + words[index]), address_of(gradient))


@kernel
def _backpropagate(nets: Nets, gradients: Gradients, table: int, first_row: int, error: float) -> None:
    units = address_of(nets.units)
    clear(gradients.of_units)
    add_where_positive(_sum_at(gradients, first_row + OUTPUT), units, error / ONE, units)
    add_where_positive(address_of(gradients.of_units), table + OUTPUT * ROW_BYTES, error / ONE, units)


@kernel
def _add_actors(
    nets: Nets, gradients: Gradients, words: Array, position_at: int, decision: Decision, advantage: float
) -> None:
    at = options_at = _sum_list(words, position_at, nets.position, nets.zeros, nets.actor)
    for index in range(decision.options):
        at = _sum_list(words, at, nets.units, nets.position, nets.actor)
        nets.chances[index] = gradients.logits[index] = output_of(nets, nets.units, nets.actor)
    softmax(nets.chances, decision.options)
    mean, at = 0.0, options_at
    for index in range(decision.options):
        mean += nets.chances[index] * gradients.logits[index]
    clear(gradients.of_position)
    for index in range(decision.options):
        chance = nets.chances[index]
        error = advantage * (chance - (index == decision.chosen)) + gradients.pull * chance * (
            gradients.logits[index] - mean
        )
        if abs(error) > _NEGLIGIBLE:
            _sum_list(words, at, nets.units, nets.position, nets.actor)
            _backpropagate(nets, gradients, nets.actor, _ACTOR, error)
            _add_to_list(gradients, words, at, gradients.of_units, _ACTOR)
            add_gradient(address_of(gradients.of_position), address_of(gradients.of_units))
        at += 1 + words[at]
    _add_to_list(gradients, words, position_at, gradients.of_position, _ACTOR)


@subroutine
def add_gradients(nets: Nets, gradients: Gradients) -> None:
    """From the game's end back, once `targets` has the results. It empties the notes."""
    notes = record_at(Notes, nets.notes_at)
    for index in range(notes.count - 1, -1, -1):
        decision, at = record_at(Decision, address_of(notes.words) + 4 * notes.starts[index]), notes.starts[index] + 3
        _sum_list(notes.words, at, nets.units, nets.zeros, nets.critic)
        expected = output_of(nets, nets.units, nets.critic)
        advantage = gradients.targets[decision.seat] - expected
        gradients.targets[decision.seat] = expected + gradients.td_lambda * advantage
        gradients.squares, gradients.decisions = gradients.squares + advantage**2, gradients.decisions + 1
        _backpropagate(nets, gradients, nets.critic, _CRITIC, -advantage / gradients.typical)
        _add_to_list(gradients, notes.words, at, gradients.of_units, _CRITIC)
        _add_actors(nets, gradients, notes.words, at, decision, 1.0 if nets.model_at else advantage / gradients.typical)
    nets.work += 2 * notes.word_count
    notes.count = notes.word_count = 0


@record
class Optimiser:
    """RMSProp, on only the rows that were used. The addresses are of tables like the weights."""

    weights_at: int = field(LONG)
    squares_at: int = field(LONG)
    rounded_at: int = field(LONG)  # the weights as the player has them
    steps: Array = buffer(INT, scratch=True)  # that each row has taken
    shares: Array = buffer(LONG)  # the addresses of each share's Gradients
    learning_rates: Array = field(DOUBLE, 2)
    memory: float = field(DOUBLE)  # of `squares`, in steps
    epsilon: float = field(DOUBLE)


def take_step(address: int, net: int) -> int:
    """For one of the two nets. The shares are summed in their order, whichever threads played them."""
    optimiser = record_at(Optimiser, address)
    for first in range(len(optimiser.shares)):
        gradients = record_at(Gradients, optimiser.shares[first])
        for index in range(gradients.used_count):
            row = gradients.used[index]
            if not gradients.is_used[row] or (row >= _ACTOR) != net:
                continue
            at, gradients.is_used[row] = row * GRADIENT_BYTES, 0
            for later in range(first + 1, len(optimiser.shares)):
                other = record_at(Gradients, optimiser.shares[later])
                if other.is_used[row]:
                    other.is_used[row] = 0
                    add_gradient(gradients.sums_at + at, other.sums_at + at)
                    clear(record_at(_Row, other.sums_at + at))
            optimiser.steps[row] += 1
            decay, rate = 1 / min(optimiser.steps[row], optimiser.memory), optimiser.learning_rates[net]
            tables = optimiser.weights_at + at, optimiser.squares_at + at, optimiser.rounded_at + row * ROW_BYTES
            step_row(*tables, gradients.sums_at + at, rate, decay, optimiser.epsilon)
            clear(record_at(_Row, gradients.sums_at + at))
    return 0


@record
class _Row:
    numbers: Array = field(FLOAT, WIDTH)
