"""The gradients of the weights, from a trajectory and the winners of its games.

The critic is moved towards a blend of its own later estimates and the result (TD(λ)). The actor is moved towards
the options after which things went better than the critic had expected.
"""

import math

from sim.common.limits import MAX_PLAYERS
from sim.jit.bits import count_bits
from sim.jit.kernels import kernel
from sim.jit.records import DOUBLE, FLAG, FLOAT, INT, LONG, Array, address_of, buffer, clear, field, record, record_at
from sim.jit.vectors import GRADIENT_BYTES, ONE, WIDTH, add_gradient, add_where_positive, sum_rows
from sim.learning.network import BASE_BONUS, LOGIT, Network, output_of, output_row, power_of_e, softmax
from sim.learning.trajectory import ENTRY_WORDS, Trajectory, entry_at


@record
class Gradients:
    of_units: Array = field(FLOAT, WIDTH)
    of_position: Array = field(FLOAT, WIDTH)
    players: int = field(INT)
    winners: Array = buffer(INT)  # by game, a bit for each seat that won
    teams: Array = field(INT, MAX_PLAYERS)  # by seat, a bit for each seat of its team
    critic: int = field(LONG)  # the addresses of two tables like the weights
    actor: int = field(LONG)
    td_lambda: float = field(DOUBLE)
    entropy_weight: float = field(DOUBLE)  # in the actor's loss
    shared_view: bool = field(FLAG)  # whether all seats see the same, so that one's estimate can correct another's
    chances: Array = field(DOUBLE, MAX_PLAYERS + 1)  # from the deciding seat on, and last nobody's
    targets: Array = field(DOUBLE, MAX_PLAYERS, MAX_PLAYERS + 1)  # by the seat that estimates, and the winner


@kernel
def _sum_list(words: Array, at: int, total: Array, start: Array, table: int) -> int:
    """Return where the next list begins."""
    sum_rows(address_of(total), address_of(start), table, address_of(words) + 4 * (at + 1), words[at])
    return at + 1 + words[at]


@kernel
def _add_to_features(words: Array, at: int, gradient: Array, table: int) -> None:
    for index in range(at + 1, at + 1 + words[at]):
        add_gradient(table + words[index] * GRADIENT_BYTES, address_of(gradient))


@kernel
def _backpropagate(net: Network, of_units: Array, weights: int, table: int, output: int, error: float) -> None:
    """An output's error, into its own row of `table` and into the gradient of the units."""
    units = address_of(net.units)
    add_where_positive(table + (net.rows + output) * GRADIENT_BYTES, units, error / ONE, units)
    add_where_positive(address_of(of_units), output_row(net, weights, output), error / ONE, units)


@kernel
def _add_critics(net: Network, words: Array, gradients: Gradients, seat: int, position_at: int) -> tuple[float, int]:
    """Return the advantage, by which the seat's team did better than expected, and where the entry's options begin."""
    players, chances, of_units = gradients.players, gradients.chances, gradients.of_units
    taken_at = _sum_list(words, position_at, net.position, net.zeros, net.critic)
    options_at = _sum_list(words, taken_at, net.units, net.position, net.critic)
    for later in range(players + 1):
        chances[later] = output_of(net, net.critic, later)
    softmax(chances, players + 1)
    targets = gradients.targets[0 if gradients.shared_view else seat]
    result = expected = 0.0
    for later in range(players):
        if gradients.teams[seat] >> (seat + later) % players & 1:
            result, expected = result + targets[(seat + later) % players], expected + chances[later]
    clear(of_units)
    if gradients.shared_view:
        chance = 1 / (1 + power_of_e(min(-output_of(net, net.critic, LOGIT), 40.0)))
        _backpropagate(net, of_units, net.critic, gradients.critic, LOGIT, chance - result)
    for later in range(players + 1):
        winner = (seat + later) % players if later < players else players
        _backpropagate(net, of_units, net.critic, gradients.critic, later, chances[later] - targets[winner])
        targets[winner] += (1 - gradients.td_lambda) * (chances[later] - targets[winner])
    _add_to_features(words, position_at, of_units, gradients.critic)
    _add_to_features(words, taken_at, of_units, gradients.critic)
    return result - expected, options_at


@kernel
def _add_actors(
    net: Network, trajectory: Trajectory, gradients: Gradients, first: int, options_at: int, advantage: float
) -> None:
    entry, words, at, entropy = entry_at(trajectory, first), trajectory.words, options_at, 0.0
    _sum_list(words, first + ENTRY_WORDS, net.position, net.zeros, net.actor)
    for index in range(entry.options):
        at = _sum_list(words, at, net.units, net.position, net.actor)
        net.logits[index] = output_of(net, net.actor, LOGIT) + BASE_BONUS * (index == entry.base_choice)
    softmax(net.logits, entry.options)
    for index in range(entry.options):
        entropy -= net.logits[index] * math.log(net.logits[index])
    clear(gradients.of_position)
    at = options_at
    for index in range(entry.options):
        chance, after = net.logits[index], _sum_list(words, at, net.units, net.position, net.actor)
        error = advantage * (chance - (index == entry.chosen))
        error += gradients.entropy_weight * chance * (math.log(chance) + entropy)
        clear(gradients.of_units)
        _backpropagate(net, gradients.of_units, net.actor, gradients.actor, LOGIT, error)
        _add_to_features(words, at, gradients.of_units, gradients.actor)
        add_gradient(address_of(gradients.of_position), address_of(gradients.of_units))
        at = after
    _add_to_features(words, first + ENTRY_WORDS, gradients.of_position, gradients.actor)


@kernel
def _set_targets(gradients: Gradients, winners: int) -> None:
    """Those who win together share the win, so that a team's chance is the sum of its seats'."""
    for seat in range(gradients.players):
        for winner in range(gradients.players):
            gradients.targets[seat][winner] = (winners >> winner & 1) / max(count_bits(winners), 1)
        gradients.targets[seat][gradients.players] = 1.0 if winners == 0 else 0.0


def add_gradients(net_address: int, gradients_address: int) -> int:
    """Go through each game from its end, and empty the trajectory."""
    net, gradients = record_at(Network, net_address), record_at(Gradients, gradients_address)
    trajectory, game = record_at(Trajectory, net.trajectory), -1
    for index in range(trajectory.entry_count - 1, -1, -1):
        first = trajectory.entries[index]
        entry = entry_at(trajectory, first)
        if entry.game != game:
            game = entry.game
            _set_targets(gradients, gradients.winners[game])
        advantage, options_at = _add_critics(net, trajectory.words, gradients, entry.seat, first + ENTRY_WORDS)
        if entry.options:
            _add_actors(net, trajectory, gradients, first, options_at, advantage)
    trajectory.entry_count = trajectory.word_count = 0
    return 0
