"""What a finished game is worth to a seat, and which seats play for the same result."""

from sim.games.own.cells import OVER, View
from sim.jit.kernels import kernel


@kernel
def is_partner(view: View, seat: int, other: int) -> bool:
    return view.teams[seat] >> other & 1 != 0


@kernel
def result_of(view: View, seat: int) -> float:
    """1 for a win and a half for a draw or, in a game that is played for the score, its team's. Unfinished is lost."""
    if view.stage != OVER:
        return 0.0
    if view.plays_for_score:
        return float(view.points[seat]) if not view.out >> seat & 1 else float(view.scores[seat] * view.score_sign)
    return 1.0 if view.winners >> seat & 1 else 0.5 if view.drawn >> seat & 1 else 0.0
