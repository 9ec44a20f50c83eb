"""How often each card is put to use, and what it does for a player who has it early."""

from typing import NamedTuple

import numpy as np

from sim.games.racing.events import Happened
from sim.matches.event_log import logged
from sim.matches.simulator import Simulator
from sim.stats.estimates import Ratio
from sim.stats.totals import BATCHES

_USED = Happened.PLAYED, Happened.PLACED, Happened.CANCELLED
_GOT = Happened.DEALT, Happened.DREW


class CardUse(NamedTuple):
    used: Ratio  # of the times that it was dealt or drawn
    early_wins: Ratio  # the win rate of those who were dealt it or, in a game with no hands, drew it in the first round


def card_use(simulator: Simulator, games: int) -> dict[str, CardUse]:
    """An early card falls to a player by pure chance. A later one goes more often to whoever has more turns."""
    setup, kinds = simulator.setup, len(simulator.setup.rules.cards)
    used, got, wins, held = np.zeros((4, BATCHES, kinds))
    for piece in logged(simulator, range(games), (*_USED, *_GOT)):
        events, winners = piece.events, piece.columns["winner"]
        batch = (events["game"] + piece.games.start) % BATCHES
        is_got = np.isin(events["event"], _GOT)
        for sums, chosen in ((got, is_got), (used, ~is_got)):
            sums += np.bincount(batch[chosen] * kinds + events["card"][chosen], minlength=sums.size).reshape(sums.shape)
        early = events[is_got & (events["turn"] <= (0 if setup.game.has_hands else setup.players))]
        game, seat, card = np.unique([early["game"], early["seat"], early["card"]], axis=1)
        cells = (game + piece.games.start) % BATCHES, card
        np.add.at(held, cells, winners[game] > 0)
        np.add.at(wins, cells, winners[game] == seat + 1)
    return {
        card: CardUse(Ratio(used[:, kind], got[:, kind], games, True), Ratio(wins[:, kind], held[:, kind], games, True))
        for kind, card in enumerate(setup.rules.cards)
    }
