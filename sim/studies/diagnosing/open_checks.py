"""Which tables of a checkup are worth more games."""

from collections.abc import Iterable

from sim.stats.estimates import Estimate
from sim.stats.looks import Look
from sim.studies.diagnosing.checks import BAD_BELOW
from sim.studies.diagnosing.symptoms import Symptom


def open_measures(symptoms: Iterable[Symptom], look: Look, alpha: float) -> set[str]:
    """Those whose check the games left could still decide. `alpha` is about the risk that each runs."""
    undecided = ((each.measure, each.reading) for each in symptoms if not (each.shows or each.is_ruled_out))
    return {
        measure
        for measure, reading in undecided
        if reading and look.is_open_against(Estimate(*reading[:3]), alpha, reading.line, measure in BAD_BELOW)
    }
