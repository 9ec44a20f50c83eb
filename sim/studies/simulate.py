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
from sim.studies.robust import check_boards, robust_simulation
from sim.studies.summary import summarise
from sim.studies.survey import survey


def simulate(
    rules: RulesSource,
    strategies: Sequence[Strategy],
    *,
    fixed_seats: bool = False,
    robust: int = 0,
    **options: Unpack[Options],
) -> Run:
    """Play the strategies, the last filling the seats left, in every seating unless the seats are fixed.

    `robust` repeats the study on that many other plausible boards and decks.
    """
    with Lab("simulate", options) as lab:
        check_boards(robust)
        job = Job(load_rules(rules), strategies, lab.seed, fixed_seats)
        arena = Arena(job)
        lab.open(job.setup)
        trial = lab.play_main(arena, lab.size(job.setup.game.usual_games, [job]))
        facts, tables = summarise(trial, lab.margin)
        facts["surveyed_games"], tables["habits"], traffic = survey(arena, trial.tally)
        if robust:
            facts["other_boards"] = robust
            tables["robust"] = robust_simulation(lab, job, tables, trial.tally.games, robust)
        drawing = {"lengths": trial.tally.lengths, "traffic": traffic}
        return lab.finish(
            Run("simulate", job.setup, plain(facts), tables, drawing=plain(drawing), trial=trial, lineup=job.lineup)
        )
