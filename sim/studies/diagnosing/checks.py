"""Every check that a checkup made: its figure, the range that decides, and the line that it was held against."""

from collections.abc import Iterable

import pandas as pd

from sim.stats.judging import UNRESOLVED
from sim.studies.diagnosing.symptoms import Reading, Symptom

PROBLEM, HEALTHY = "problem", "healthy"
COLUMNS = ["measure", "subject", "style", "players", "outcome", *Reading._fields]
# The measures whose problem lies below the line. That of any other lies above it.
BAD_BELOW = ("finished", "skill", "first_half", "idle_card", "weak_card", "never_move")


def _outcome(symptom: Symptom, reading: Reading) -> str:
    is_inside = reading.low >= reading.line if symptom.measure in BAD_BELOW else reading.high <= reading.line
    return PROBLEM if symptom.shows else HEALTHY if symptom.is_ruled_out or is_inside else UNRESOLVED


def checks_table(symptoms: Iterable[Symptom]) -> pd.DataFrame:
    rows = [
        (each.measure, each.subject, each.style, each.players, _outcome(each, each.reading), *each.reading)
        for each in symptoms
        if each.reading
    ]
    return pd.DataFrame(rows, columns=COLUMNS)
