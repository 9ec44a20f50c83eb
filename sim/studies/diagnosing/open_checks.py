"""Which tables of a checkup are worth more games."""

from collections.abc import Iterable, Sequence

from sim.stats.estimates import Estimate
from sim.stats.looks import Look
from sim.studies.diagnosing.checks import BAD_BELOW
from sim.studies.diagnosing.symptoms import Symptom


def _is_open(symptom: Symptom, look: Look, alpha: float, seeks_all_clear: bool = True) -> bool:
    if symptom.shows or symptom.is_ruled_out or symptom.reading is None:
        return False
    value, low, high, line = symptom.reading[:4]
    if symptom.measure in BAD_BELOW:
        value, low, high, line = -value, -high, -low, -line
    return look.is_open_against(Estimate(value, low, high), alpha, line, seeks_all_clear)


def is_any_open(symptoms: Iterable[Symptom], look: Look, alpha: float) -> bool:
    """Whether the games left could still decide one of these checks. `alpha` is about the risk that each runs."""
    return any(_is_open(each, look, alpha) for each in symptoms)


class Tables:
    """Those of one set of rules. Away from its own number of players, they play on only for the verdict's sake."""

    def __init__(self) -> None:
        self._shown: set[str] = set()  # the measures that are a problem at some table
        self._given_up: set[str] = set()  # and those that some table cannot decide, which will never be healthy

    def is_open(self, symptoms: Sequence[Symptom], look: Look, alpha: float, is_own_count: bool) -> bool:
        self._shown |= {each.measure for each in symptoms if each.shows}
        self._given_up |= {each.measure for each in symptoms if not (each.is_ruled_out or _is_open(each, look, alpha))}
        if is_own_count:
            return is_any_open(symptoms, look, alpha)
        unseen = (each for each in symptoms if each.measure not in self._shown)
        return any(_is_open(each, look, alpha, each.measure not in self._given_up) for each in unseen)
