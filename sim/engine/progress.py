"""Who leads and who is last, from the start of a game to its end."""

from sim.engine.outcome import MARKS, Standings
from sim.engine.referee import FAR, GAME_ENDED, NOBODY, ROUND_ENDED, Referee, tell
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import Array


@kernel
def start_standings(standings: Standings, route: int) -> None:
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
def _pass_marks(referee: Referee, steps_left: Array) -> None:
    standings = referee.standings
    while standings.nearest <= standings.next_mark:
        mark = standings.marks_passed
        referee.outcome.leader[mark] = _alone_at(steps_left, referee.players, 1)[0]
        referee.outcome.last[mark] = _alone_at(steps_left, referee.players, -1)[0]
        standings.marks_passed += 1
        standings.next_mark = standings.route * (100 - MARKS[mark + 1]) // 100 if mark + 1 < len(MARKS) else -FAR


@kernel
def check_marks(referee: Referee, steps_left: Array) -> None:
    """Note who leads and who is last when the first car passes each mark."""
    if rarely(referee.standings.nearest <= referee.standings.next_mark):
        _pass_marks(referee, steps_left)


@kernel
def end_round(referee: Referee, steps_left: Array) -> None:
    """Leads and deficits are judged here, where every seat has had as many goes."""
    standings = referee.standings
    leader, fewest = _alone_at(steps_left, referee.players, 1)
    referee.outcome.lead_changes += (leader != 0) & (standings.leader != 0) & (leader != standings.leader)
    standings.leader = either(leader != 0, leader, standings.leader)
    for seat in range(referee.players):
        standings.deficit[seat] = max(standings.deficit[seat], steps_left[seat] - fewest)
    tell(referee, ROUND_ENDED, 0, 0, 0)


@kernel
def end_game(referee: Referee, steps_left: Array, winner: int, turns: int) -> None:
    outcome = referee.outcome
    outcome.winner, outcome.turns = winner + 1, turns
    if winner != NOBODY:
        outcome.worst_deficit = referee.standings.deficit[winner]
    for seat in range(referee.players):
        outcome.steps_left[seat] = steps_left[seat]
    tell(referee, GAME_ENDED, 0, 0, 0)
