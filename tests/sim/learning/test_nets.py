"""The compiled nets against NumPy."""

import numpy as np
import pytest

from sim.jit.compiler import compiled
from sim.jit.records import address_of
from sim.jit.vectors import ONE, ROW_BYTES, WIDTH, add_where_positive, dot_of_positives, sum_rows
from sim.learning.adam import Adam, take_step
from sim.learning.gradients import Gradients, add_gradients
from sim.learning.network import BASE_BONUS, OUTPUTS, Network
from sim.learning.trajectory import Trajectory
from sim.learning.weights import aligned

ROWS, PLAYERS = 12, 3


def mixed(table, indexes, total, gradient):
    sum_rows(total, table, table, indexes, 5)
    add_where_positive(gradient, table, 0.3, total)
    return dot_of_positives(total, table + ROW_BYTES)


@pytest.mark.parametrize("size", [1000, 20_000])
def test_vector_instructions_give_the_very_bits_of_numpy(size):
    """The larger numbers run into the ends of the range."""
    table = np.random.default_rng(1).integers(-size, size, (9, WIDTH), np.int16)
    indexes, totals, gradients = (
        np.array([8, 1, 1, 4, 2], np.int32),
        np.ones((2, WIDTH), "i2"),
        np.ones((2, WIDTH), "f4"),
    )
    dots = [
        call(table.ctypes.data, indexes.ctypes.data, total.ctypes.data, gradient.ctypes.data)
        for call, total, gradient in zip((compiled(mixed, "a test").call, mixed), totals, gradients, strict=True)
    ]
    assert dots[0] == dots[1] and (totals[0] == totals[1]).all() and gradients[0].tobytes() == gradients[1].tobytes()
    exact = table[[0, *indexes]].sum(0, int)
    if size == 1000:
        assert (totals[0] == exact).all() and dots[0] == np.maximum(exact, 0) @ table[1]
    else:
        assert totals.max() == 2**15 - 1 < exact.max()


def outputs(table, features):
    return table[ROWS:] @ np.maximum(table[features].sum(0), 0)


def log_shares(numbers):
    return numbers - np.log(np.exp(numbers).sum())


@pytest.mark.parametrize("shared_view", [False, True])
def test_the_gradients_are_those_of_the_losses(shared_view):
    """Seat 1 of three takes the second of two options, against its base's first, and seat 2 wins."""
    gradients = aligned((2, ROWS + OUTPUTS, WIDTH))
    whole = np.random.default_rng(2).normal(0, 0.2 * ONE, gradients.shape).astype(np.int16)
    numbers = whole / ONE
    position, own, options = [0, 3, 4], [5], [[6, 7], [8]]
    net, trajectory, sums = Network(), Trajectory(), Gradients()
    words = [0, 1, 2, 1, 0] + [word for each in (position, own, *options) for word in (len(each), *each)]
    trajectory.words, trajectory.entries, trajectory.entry_count = np.array(words), np.zeros(1), 1
    net.critic, net.actor, net.rows, net.trajectory = (
        whole[0].ctypes.data,
        whole[1].ctypes.data,
        ROWS,
        address_of(trajectory),
    )
    sums.players, sums.winners, sums.entropy_weight, sums.shared_view = PLAYERS, np.array([0b100]), 0.1, shared_view
    sums.teams[:PLAYERS] = [1 << seat for seat in range(PLAYERS)]
    sums.critic, sums.actor = (table.ctypes.data for table in gradients)
    compiled(add_gradients, "learning").call(address_of(net), address_of(sums))
    advantage = 0 - np.exp(log_shares(outputs(numbers[0], position + own)[: PLAYERS + 1]))[0]

    def loss(both):
        critic = log_shares(outputs(both[0], position + own)[: PLAYERS + 1])
        actor = log_shares(
            np.array([outputs(both[1], position + each)[-1] for each in options]) + np.array([BASE_BONUS, 0])
        )
        loses = -np.log1p(np.exp(outputs(both[0], position + own)[-1]))
        return -critic[1] - shared_view * loses - advantage * actor[1] + 0.1 * (np.exp(actor) * actor).sum()

    for seed in range(5):
        way = 1e-6 * np.random.default_rng(seed).normal(size=numbers.shape)
        assert (gradients * way).sum() == pytest.approx((loss(numbers + way) - loss(numbers - way)) / 2, rel=0.03)


def test_a_step_gives_the_very_bits_of_adam_in_single_precision():
    """One bit's difference grows in training, until the manual's commands no longer make the champions."""
    random, single = np.random.default_rng(1), np.float32
    kept, gradients = (random.normal(0, 10, (count, 2, ROWS, WIDTH)).astype(single) for count in (3, 4))
    kept[2] **= 2
    gradient, steps = gradients[0] + gradients[1] + gradients[2] + gradients[3], single([0.3, 0.7]).reshape(2, 1, 1)
    means = kept[1] + single(0.1) * (gradient - kept[1])
    squares = kept[2] + single(0.01) * (gradient * gradient - kept[2])
    numbers = kept[0] - steps * means / (np.sqrt(squares) + single(0.2))
    adam = Adam(tables=4, rows=ROWS, learning_rates=(0.3, 0.7), decay=0.01, epsilon=0.2)
    whole = np.zeros(gradient.shape, "i2")
    adam.weights, adam.means, adam.squares, adam.gradients, adam.rounded = *kept, gradients, whole
    for share in ((0, 5), (5, 2 * ROWS)):
        compiled(take_step, "a test").call(address_of(adam), *share)
    assert np.array_equal(kept, [numbers, means, squares])
    assert np.array_equal(whole, np.rint(numbers * ONE).clip(-32767, 32767)) and whole.max() == 32767
