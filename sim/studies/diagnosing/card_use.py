"""How often each card of a racing game is put to use."""

import numpy as np

from sim.games.racing.events import Happened
from sim.matches.event_log import logged
from sim.matches.simulator import Simulator
from sim.stats.estimates import Ratio
from sim.stats.totals import BATCHES

_USED = Happened.PLAYED, Happened.PLACED, Happened.CANCELLED
_GOT = Happened.DEALT, Happened.DREW


def card_use(simulator: Simulator, games: int) -> dict[str, Ratio]:
    """Of the times that it was dealt or drawn."""
    cards = simulator.setup.rules.cards
    used, got = np.zeros((2, BATCHES, len(cards)))
    for piece in logged(simulator, range(games), (*_USED, *_GOT)):
        events = piece.events
        cells, is_got = (
            (events["game"] + piece.games.start) % BATCHES * len(cards) + events["card"],
            np.isin(events["event"], _GOT),
        )
        for sums, chosen in ((got, is_got), (used, ~is_got)):
            sums += np.bincount(cells[chosen], minlength=sums.size).reshape(sums.shape)
    return {card: Ratio(used[:, kind], got[:, kind], games, True) for kind, card in enumerate(cards)}
