"""Who leads and who is last, from the start of a game to its end, in a game that has the part `Progress`."""

from sim.common.limits import MAX_PLAYERS
from sim.engine.outcome import set_places, set_results
from sim.engine.referee import FAR, NOBODY, ROUND_ENDED, Referee, end_game, tell
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import INT, Array, clear, field, record

MARKS = (25, 50, 75)  # per cent of the route


@record
class Standings:
    """Seats count from 1 here, and 0 is nobody or a tie."""

    route: int = field(INT)
    nearest: int = field(INT)  # the fewest steps left that any seat has had
    marks_passed: int = field(INT)
    next_mark: int = field(INT)  # in steps left
    leading: int = field(INT)  # the last seat to have led alone
    deficit: Array = field(INT, MAX_PLAYERS)
    # For the row.
    steps_left: Array = field(INT, MAX_PLAYERS)
    lead_changes: int = field(INT)
    leader: Array = field(INT, len(MARKS))
    last: Array = field(INT, len(MARKS))
    worst_deficit: int = field(INT)


@kernel
def start_standings(standings: Standings, route: int) -> None:
    clear(standings)
    standings.route, standings.nearest = route, FAR
    standings.next_mark = route * (100 - MARKS[0]) // 100


@kernel
def _alone_at(steps_left: Array, players: int, sign: int) -> tuple[int, int]:
    """The seat, from 1, with the fewest (sign 1) or most (sign -1) steps left, or 0 for a tie; and those steps."""
    seat, best = 1, sign * steps_left[0]
    for other in range(1, players):
        steps = sign * steps_left[other]
        seat = either(steps < best, other + 1, either(steps == best, 0, seat))
        best = min(best, steps)
    return seat, sign * best


@subroutine
def _pass_marks(standings: Standings, steps_left: Array, players: int) -> None:
    while standings.nearest <= standings.next_mark:
        mark = standings.marks_passed
        standings.leader[mark] = _alone_at(steps_left, players, 1)[0]
        standings.last[mark] = _alone_at(steps_left, players, -1)[0]
        standings.marks_passed += 1
        standings.next_mark = standings.route * (100 - MARKS[mark + 1]) // 100 if mark + 1 < len(MARKS) else -FAR


@kernel
def check_marks(standings: Standings, referee: Referee, steps_left: Array) -> None:
    """Note who leads and who is last when the first seat passes each mark."""
    if rarely(standings.nearest <= standings.next_mark):
        _pass_marks(standings, steps_left, referee.players)


@kernel
def end_round(standings: Standings, referee: Referee, steps_left: Array) -> None:
    """Leads and deficits are judged here, where every seat has had as many goes."""
    leader, fewest = _alone_at(steps_left, referee.players, 1)
    standings.lead_changes += (leader != 0) & (standings.leading != 0) & (leader != standings.leading)
    standings.leading = either(leader != 0, leader, standings.leading)
    for seat in range(referee.players):
        standings.deficit[seat] = max(standings.deficit[seat], steps_left[seat] - fewest)
    tell(referee, ROUND_ENDED, 0, 0, 0)


@kernel
def end_with_winners(
    standings: Standings, referee: Referee, steps_left: Array, first: int, winners: int, turns: int
) -> None:
    """`winners` has a bit for the `first` home and for each who wins with it. With NOBODY, the game is unfinished."""
    for seat in range(referee.players):
        standings.steps_left[seat] = steps_left[seat]
    if first != NOBODY:
        standings.worst_deficit = standings.deficit[first]
        set_results(referee.outcome, referee.players, winners, 0)
        set_places(referee.outcome, referee.players, steps_left, -1)
    end_game(referee, turns)
