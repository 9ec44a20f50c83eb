"""How often each card of a racing game is put to use."""

from collections.abc import Sequence

import numpy as np

from sim.common.cpus import in_shares
from sim.games.racing.events import Happened
from sim.matches.event_log import logged
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.stats.estimates import Ratio
from sim.stats.looks import EARLY
from sim.stats.totals import BATCHES
from sim.studies.diagnosing import symptoms
from sim.studies.diagnosing.open_checks import is_any_open
from sim.studies.diagnosing.symptoms import Symptom
from sim.studies.running.stages import looks_for
from sim.studies.running.study import Study

_USED = Happened.PLAYED, Happened.PLACED, Happened.CANCELLED
_GOT = Happened.DEALT, Happened.DREW
_MOST_GAMES = 4000


class _Uses:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._cards, self._games = simulator, simulator.setup.rules.cards, 0
        self._sums = np.zeros((2, BATCHES, len(self._cards)))  # of the times used, and of the times got

    def _counted(self, games: range) -> np.ndarray:
        sums = np.zeros_like(self._sums)
        for piece in logged(self._simulator, games, (*_USED, *_GOT)):
            events, is_got = piece.events, np.isin(piece.events["event"], _GOT)
            rows = BATCHES * is_got + (events["game"] + piece.games.start) % BATCHES
            sums += np.bincount(rows * len(self._cards) + events["card"], minlength=sums.size).reshape(sums.shape)
        return sums

    def in_games(self, games: int) -> dict[str, Ratio]:
        """Of the times that it was dealt or drawn in the first so many. Those counted before are not played again."""
        self._sums = self._sums + sum(in_shares(self._counted, range(self._games, games)))
        self._games, (used, got) = games, self._sums
        return {card: Ratio(used[:, kind], got[:, kind], games, True) for kind, card in enumerate(self._cards)}


def of_card_use(study: Study, matches: Sequence[Match], games: Sequence[int], alpha: float) -> list[Symptom]:
    """From the first of each match's `games`, played again with a log."""
    risk = alpha / len(matches)

    def of_style(simulator: Simulator, most: int) -> list[Symptom]:
        uses = _Uses(simulator)
        for look in looks_for(study, most):
            found = [*symptoms.of_card_use(simulator.setup, uses.in_games(look.blocks(most)), risk * look.risk_share)]
            if look in EARLY and not is_any_open(found, look, risk / max(len(found), 1)):
                break
        return found

    pairs = zip(matches, games, strict=True)
    return [symptom for match, most in pairs for symptom in of_style(Simulator(match), min(most, _MOST_GAMES))]
