"""How often each card of a racing game is put to use."""

import numpy as np

from sim.games.racing.events import Happened
from sim.matches.event_log import logged
from sim.matches.simulator import Simulator
from sim.stats.estimates import Ratio
from sim.stats.totals import BATCHES

_USED = Happened.PLAYED, Happened.PLACED, Happened.CANCELLED
_GOT = Happened.DEALT, Happened.DREW


class CardUses:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._cards, self._games = simulator, simulator.setup.rules.cards, 0
        self._used, self._got = np.zeros((2, BATCHES, len(self._cards)))

    def in_games(self, games: int) -> dict[str, Ratio]:
        """Of the times that it was dealt or drawn in the first so many. Those counted before are not played again."""
        for piece in logged(self._simulator, range(self._games, games), (*_USED, *_GOT)):
            events, is_got = piece.events, np.isin(piece.events["event"], _GOT)
            cells = (events["game"] + piece.games.start) % BATCHES * len(self._cards) + events["card"]
            for sums, chosen in ((self._got, is_got), (self._used, ~is_got)):
                sums += np.bincount(cells[chosen], minlength=sums.size).reshape(sums.shape)
        self._games, used, got = games, self._used.copy(), self._got.copy()
        return {card: Ratio(used[:, kind], got[:, kind], games, True) for kind, card in enumerate(self._cards)}
