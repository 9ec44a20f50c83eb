"""From a diary and the winners of its games, which way each weight should go.

The critic is moved towards a blend of its own later estimates and the result (TD(λ)). The actor is moved towards
the options after which things went better than the critic had expected.
"""

import math

from sim.common.limits import MAX_PLAYERS
from sim.jit.kernels import kernel
from sim.jit.records import DOUBLE, FLAG, FLOAT, INT, LONG, Array, address_of, buffer, clear, field, record, record_at
from sim.jit.vectors import ONE, SLOPE_BYTES, WIDTH, add_slope, add_where_positive, sum_rows
from sim.learning.mind import (
    APPEAL,
    CHOSEN,
    ENTRY,
    GAME,
    HEAD_START,
    OPTIONS,
    SEAT,
    TAUGHT,
    Diary,
    Mind,
    output_of,
    output_row,
    power_of_e,
    to_shares,
)


@record
class Lesson:
    slope: Array = field(FLOAT, WIDTH)
    position_slope: Array = field(FLOAT, WIDTH)
    players: int = field(INT)
    winners: Array = buffer(INT)  # by game, from 1
    critic_slopes: int = field(LONG)  # addresses, of tables like the weights
    actor_slopes: int = field(LONG)
    patience: float = field(DOUBLE)  # λ
    curiosity: float = field(DOUBLE)  # the weight of the actor's entropy
    # Whether all seats see the same, so that one's estimate can correct another's.
    is_open: bool = field(FLAG)
    chances: Array = field(DOUBLE, MAX_PLAYERS + 1)  # from the deciding seat on, and last nobody's
    expected: Array = field(DOUBLE, MAX_PLAYERS, MAX_PLAYERS + 1)  # by the seat that expects, and the winner


@kernel
def _sum_list(diary: Diary, at: int, total: Array, start: Array, table: int) -> int:
    """Return where the next list begins."""
    sum_rows(address_of(total), address_of(start), table, address_of(diary.words) + 4 * (at + 1), diary.words[at])
    return at + 1 + diary.words[at]


@kernel
def _spread(diary: Diary, at: int, slope: Array, slopes: int) -> None:
    for index in range(at + 1, at + 1 + diary.words[at]):
        add_slope(slopes + diary.words[index] * SLOPE_BYTES, address_of(slope))


@kernel
def _through_output(mind: Mind, lesson: Lesson, table: int, slopes: int, output: int, error: float) -> None:
    units = address_of(mind.units)
    add_where_positive(slopes + (mind.rows + output) * SLOPE_BYTES, units, error / ONE, units)
    add_where_positive(address_of(lesson.slope), output_row(mind, table, output), error / ONE, units)


@kernel
def _teach_critic(mind: Mind, diary: Diary, lesson: Lesson, first: int) -> tuple[float, int]:
    """Return by how much the seat did better than expected, and where the entry's options begin."""
    seat, players = diary.words[first + SEAT], lesson.players
    second = _sum_list(diary, first + ENTRY, mind.position, mind.zeros, mind.critic)
    options_at = _sum_list(diary, second, mind.units, mind.position, mind.critic)
    for later in range(players + 1):
        lesson.chances[later] = output_of(mind, mind.critic, later)
    to_shares(lesson.chances, players + 1)
    expected = lesson.expected[seat * (not lesson.is_open)]
    surprise = expected[seat] - lesson.chances[0]
    clear(lesson.slope)
    if lesson.is_open:
        chance = 1 / (1 + power_of_e(min(-output_of(mind, mind.critic, APPEAL), 40.0)))
        _through_output(mind, lesson, mind.critic, lesson.critic_slopes, APPEAL, chance - expected[seat])
    for later in range(players + 1):
        winner = (seat + later) % players if later < players else players
        _through_output(
            mind, lesson, mind.critic, lesson.critic_slopes, later, lesson.chances[later] - expected[winner]
        )
        expected[winner] += (1 - lesson.patience) * (lesson.chances[later] - expected[winner])
    _spread(diary, first + ENTRY, lesson.slope, lesson.critic_slopes)
    _spread(diary, second, lesson.slope, lesson.critic_slopes)
    return surprise, options_at


@kernel
def _teach_actor(mind: Mind, diary: Diary, lesson: Lesson, first: int, options_at: int, surprise: float) -> None:
    count, at, entropy = diary.words[first + OPTIONS], options_at, 0.0
    _sum_list(diary, first + ENTRY, mind.position, mind.zeros, mind.actor)
    for index in range(count):
        at = _sum_list(diary, at, mind.units, mind.position, mind.actor)
        mind.appeal[index] = output_of(mind, mind.actor, APPEAL) + HEAD_START * (index == diary.words[first + TAUGHT])
    to_shares(mind.appeal, count)
    for index in range(count):
        entropy -= mind.appeal[index] * math.log(mind.appeal[index])
    clear(lesson.position_slope)
    at = options_at
    for index in range(count):
        share, after = mind.appeal[index], _sum_list(diary, at, mind.units, mind.position, mind.actor)
        error = surprise * (share - (index == diary.words[first + CHOSEN]))
        error += lesson.curiosity * share * (math.log(share) + entropy)
        clear(lesson.slope)
        _through_output(mind, lesson, mind.actor, lesson.actor_slopes, APPEAL, error)
        _spread(diary, at, lesson.slope, lesson.actor_slopes)
        add_slope(address_of(lesson.position_slope), address_of(lesson.slope))
        at = after
    _spread(diary, first + ENTRY, lesson.position_slope, lesson.actor_slopes)


def learn(mind_address: int, lesson_address: int) -> int:
    """Add to the slopes, going through each game from its end, and empty the diary."""
    mind, lesson = record_at(Mind, mind_address), record_at(Lesson, lesson_address)
    diary, game = record_at(Diary, mind.diary), -1
    for entry in range(diary.entry_count - 1, -1, -1):
        first = diary.entries[entry]
        if diary.words[first + GAME] != game:
            game = diary.words[first + GAME]
            clear(lesson.expected)
            for seat in range(lesson.players):
                lesson.expected[seat][(lesson.winners[game] + lesson.players) % (lesson.players + 1)] = 1.0
        surprise, options_at = _teach_critic(mind, diary, lesson, first)
        if diary.words[first + OPTIONS]:
            _teach_actor(mind, diary, lesson, first, options_at, surprise)
    diary.entry_count = diary.word_count = 0
    return 0
