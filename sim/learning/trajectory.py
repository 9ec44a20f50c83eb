"""The decisions of some training games, to learn from once it is known who won."""

from sim.jit.kernels import kernel
from sim.jit.records import INT, LONG, Array, address_of, buffer, copy_bytes, field, record, record_at
from sim.learning.network import MOST_FEATURES, Network

NO_ENTRY, ENTRY_WORDS = -1, 5


@record
class Entry:
    """One decision. Lists of features follow it, each after its length: the position's, the critic's share of the
    option taken, and every option's if the actor chose.
    """

    game: int = field(INT)
    seat: int = field(INT)
    options: int = field(INT)  # 0 if the critic chose
    chosen: int = field(INT)
    base_choice: int = field(INT)  # what the player's base strategy would have taken


@record
class Trajectory:
    entries: Array = buffer(INT, scratch=True)  # where each begins in `words`
    entry_count: int = field(LONG)
    words: Array = buffer(INT, scratch=True)
    word_count: int = field(LONG)
    table: int = field(INT)


@kernel
def entry_at(trajectory: Trajectory, first: int) -> Entry:
    return record_at(Entry, address_of(trajectory.words) + 4 * first)


@kernel
def begin_entry(net: Network, options: int) -> int:
    """Where it begins, or NO_ENTRY outside training and when the trajectory is full."""
    if net.trajectory == 0:
        return NO_ENTRY
    trajectory = record_at(Trajectory, net.trajectory)
    first, most_words = trajectory.word_count, (options + 3) * MOST_FEATURES
    if trajectory.entry_count == len(trajectory.entries) or first + most_words > len(trajectory.words):
        return NO_ENTRY
    trajectory.entries[trajectory.entry_count] = first
    trajectory.entry_count += 1
    trajectory.word_count += ENTRY_WORDS
    return first


@kernel
def record_features(net: Network, first: int) -> None:
    if first != NO_ENTRY:
        trajectory = record_at(Trajectory, net.trajectory)
        at = trajectory.word_count
        trajectory.words[at] = net.count
        copy_bytes(address_of(trajectory.words) + 4 * (at + 1), address_of(net.features), 4 * net.count)
        trajectory.word_count += 1 + net.count
