"""A link from a review to one move of its game."""

from dataclasses import dataclass

from reports.stories.story import Watch
from sim.results.review import Review


@dataclass(frozen=True)
class WatchMove(Watch):
    run: Review  # type: ignore[assignment]  # It holds the game's moves, and `picked` replays from it as from a run.
    move: int = 0  # at which the page opens
