"""How often each card of a racing game is put to use."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sim.common.cpus import usable_cpus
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

    simulators, sizes = [*map(Simulator, matches)], [min(each, _MOST_GAMES) for each in games]
    with ThreadPoolExecutor(usable_cpus()) as pool:
        return [symptom for found in pool.map(of_style, simulators, sizes) for symptom in found]
