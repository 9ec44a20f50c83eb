"""How a game ended for each seat."""

from enum import IntEnum

from sim.common.limits import MAX_PLAYERS
from sim.jit.bits import count_bits, either, lowest_bit
from sim.jit.kernels import kernel
from sim.jit.records import INT, Array, field, record


class SeatResult(IntEnum):
    UNFINISHED = 0
    LOST = 1
    DREW = 2
    WON = 3


@record
class Outcome:
    """Seats and places count from 1 here. An unfinished game has no places."""

    strategy: Array = field(INT, MAX_PLAYERS)
    winner: int = field(INT)  # if one seat won alone, and otherwise 0
    turns: int = field(INT)
    decisions: int = field(INT)
    result: Array = field(INT, MAX_PLAYERS)
    place: Array = field(INT, MAX_PLAYERS)
    score: Array = field(INT, MAX_PLAYERS)


def outcome_columns(names: str) -> tuple[str, ...]:
    return tuple(f"referee.outcome.{name}" for name in names.split())


RESULT_COLUMNS = outcome_columns("result place")
OUTCOME_COLUMNS = outcome_columns("strategy winner turns decisions") + RESULT_COLUMNS
SCORE_COLUMNS = outcome_columns("score")  # for a game that has one


@kernel
def set_results(outcome: Outcome, players: int, winners: int, drawn: int) -> None:
    """Given a bit for each seat that won, and each that drew. The rest have lost, as all may."""
    outcome.winner = either(count_bits(winners) == 1, lowest_bit(winners) + 1, 0)
    for seat in range(players):
        unless_won = either(drawn >> seat & 1 != 0, int(SeatResult.DREW), int(SeatResult.LOST))
        outcome.result[seat] = either(winners >> seat & 1 != 0, int(SeatResult.WON), unless_won)


@kernel
def set_places(outcome: Outcome, players: int, points: Array, sign: int) -> None:
    """By result, and then by the most `points`, or with a sign of -1 the fewest. Level seats share a place."""
    for seat in range(players):
        result, own, place = outcome.result[seat], sign * points[seat], 1
        for other in range(players):
            is_level = outcome.result[other] == result
            place += (outcome.result[other] > result) | (is_level & (sign * points[other] > own))
        outcome.place[seat] = place
