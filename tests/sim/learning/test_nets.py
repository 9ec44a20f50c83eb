"""The compiled nets against NumPy."""

import numpy as np
import pytest

from sim.jit.compiler import compiled
from sim.jit.records import address_of
from sim.jit.vectors import WIDTH, add_where_positive, dot_of_positives, sum_rows
from sim.learning.lessons import Lesson, learn
from sim.learning.mind import HEAD_START, OUTPUTS, Diary, Mind
from sim.learning.weights import aligned

ROWS, PLAYERS = 12, 3


def mixed(table, indexes, out):
    sum_rows(out, table, table, indexes, 5)
    add_where_positive(out + 256, table, dot_of_positives(out, table + 256), out)
    return 0


def test_vector_instructions_give_the_very_bits_of_plain_single_precision():
    table, indexes = (
        np.random.default_rng(1).normal(size=(9, WIDTH)).astype(np.float32),
        np.array([8, 1, 1, 4, 2], np.int32),
    )
    by_machine, by_numpy = np.ones((2, 2, WIDTH), np.float32)
    compiled(mixed, "a test").call(table.ctypes.data, indexes.ctypes.data, by_machine.ctypes.data)
    mixed(table.ctypes.data, indexes.ctypes.data, by_numpy.ctypes.data)
    assert by_machine.tobytes() == by_numpy.tobytes() and by_numpy[0] == pytest.approx(
        table[0] + table[indexes].sum(0), abs=1e-5
    )


def outputs(table, features):
    return table[ROWS:] @ np.maximum(table[features].sum(0), 0)


def log_shares(numbers):
    return numbers - np.log(np.exp(numbers).sum())


def test_the_slopes_are_those_of_the_losses():
    """Seat 1 of three takes the second of two options, against its teacher's first, and seat 2 wins."""
    numbers, slopes = aligned((2, 2, ROWS + OUTPUTS, WIDTH))
    numbers[:] = np.random.default_rng(2).normal(0, 0.2, numbers.shape)
    position, own, options = [0, 3, 4], [5], [[6, 7], [8]]
    mind, diary, lesson = Mind(), Diary(), Lesson()
    words = [0, 1, 2, 1, 0] + [word for each in (position, own, *options) for word in (len(each), *each)]
    diary.words, diary.entries, diary.entry_count = np.array(words), np.zeros(1), 1
    mind.critic, mind.actor, mind.rows, mind.diary = (
        numbers[0].ctypes.data,
        numbers[1].ctypes.data,
        ROWS,
        address_of(diary),
    )
    lesson.players, lesson.winners, lesson.curiosity = PLAYERS, np.array([3]), 0.1
    lesson.critic_slopes, lesson.actor_slopes = (table.ctypes.data for table in slopes)
    compiled(learn, "learning").call(address_of(mind), address_of(lesson))
    surprise = 0 - np.exp(log_shares(outputs(numbers[0], position + own)[: PLAYERS + 1]))[0]

    def loss(both):
        critic = log_shares(outputs(both[0], position + own)[: PLAYERS + 1])
        actor = log_shares(
            np.array([outputs(both[1], position + each)[-1] for each in options]) + np.array([HEAD_START, 0])
        )
        return -critic[1] - surprise * actor[1] + 0.1 * (np.exp(actor) * actor).sum()

    for seed in range(5):
        way, exact = 1e-6 * np.random.default_rng(seed).normal(size=numbers.shape), numbers.astype(float)
        assert (slopes * way).sum() == pytest.approx((loss(exact + way) - loss(exact - way)) / 2, rel=0.03)
