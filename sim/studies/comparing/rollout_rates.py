"""From rollouts, and from what is certain, to a seat's win rate and its best option."""

from dataclasses import replace

from sim.positions.endings import LOSS, WIN, Ending, result_of
from sim.positions.rollouts import Wins
from sim.stats.estimates import ALPHA, Estimate, Ratio, unpaired

_CERTAINTY_RANKS = {WIN: 0, None: 1, LOSS: 2}


def rate_of(wins: Wins, seat: int) -> Ratio:
    return Ratio(wins.by_batch[:, seat], wins.games_by_batch, wins.games, is_rate=True)


def chance_of(wins: Wins, ending: Ending | None, seat: int, alpha: float = ALPHA) -> Estimate:
    """Exact where the option's ending settles it."""
    if ending is None or (seat in ending.winners and len(ending.winners) > 1):
        return rate_of(wins, seat).estimate(alpha)
    certain = float(seat in ending.winners)
    return Estimate(certain, certain, certain)


def lead_of(
    wins: tuple[Wins, Wins], endings: tuple[Ending | None, Ending | None], seat: int, alpha: float = ALPHA
) -> Estimate:
    """The deciding seat's chance after the first of two options, less that after the second."""
    if any(endings):  # One is exact, so the range is that of the other.
        return unpaired(*(chance_of(*each, seat, alpha) for each in zip(wins, endings, strict=True)))
    # Batches pair up even where one option has more rollouts in them than the other.
    first, second = (replace(rate_of(each, seat), blocks=min(wins[0].games, wins[1].games)) for each in wins)
    value, low, high = first.minus(second, alpha)
    return Estimate(value, max(low, -1), min(high, 1))


def certainty_rank(ending: Ending | None) -> int:
    """A certain win comes first, and a certain loss last."""
    return _CERTAINTY_RANKS[result_of(ending)]


def preference(wins: Wins, ending: Ending | None, seat: int) -> tuple[float, ...]:
    """Sorts the best option first: by what is certain, then by win rate, then by sooner wins and later losses."""
    if ending:
        return certainty_rank(ending), len(ending.choices)
    turns_to_win = int(wins.turns_to_win[seat])
    turns_to_lose = wins.turns - turns_to_win
    return certainty_rank(ending), -rate_of(wins, seat).value, (turns_to_win - turns_to_lose) / wins.games
