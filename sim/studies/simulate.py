"""Play one line-up many times."""

from collections.abc import Sequence
from typing import Unpack

from sim.arena import Arena
from sim.job import Job
from sim.lab import Lab
from sim.options import Options
from sim.result import Run, plain
from sim.rules.loading import RulesSource, load_rules
from sim.strategy import Strategy
from sim.studies.summary import summarise
from sim.studies.survey import survey

DEFAULT_GAMES = 100_000


def simulate(
    rules: RulesSource,
    strategies: Sequence[Strategy],
    *,
    fixed_seats: bool = False,
    **options: Unpack[Options],
) -> Run:
    """Play the strategies, the last filling the seats left, in every seating unless the seats are fixed."""
    with Lab("simulate", options) as lab:
        job = Job(load_rules(rules), strategies, lab.seed, fixed_seats)
        arena = Arena(job)
        lab.open(job.setup)
        trial = lab.play_main(arena, lab.size(DEFAULT_GAMES, [job]))
        facts, tables = summarise(trial, lab.margin)
        facts["surveyed_games"], tables["habits"], traffic = survey(arena, trial.tally)
        drawing = {"lengths": trial.tally.lengths, "traffic": traffic}
        return lab.finish(
            Run("simulate", job.setup, plain(facts), tables, drawing=plain(drawing), trial=trial)
        )
