"""Find the strategies of a run again, to replay its games."""

from collections.abc import Sequence
from pathlib import Path

from sim.common.errors import InputError
from sim.matches.match import Match
from sim.matches.revision import using_revision
from sim.results.kinds import Run
from sim.results.opening import open_trial
from sim.results.result import Result
from sim.runs.trial import Trial
from strategies.lookup import StrategySource, find_all, of_run


def match_of(run: Run | str | Path, strategies: Sequence[StrategySource] = ()) -> tuple[Trial, Match]:
    """A run's rows, and what plays its games again."""
    if isinstance(run, Result) and not isinstance(run, Run):
        raise InputError(
            f"Games are played again from the result of simulate, or a folder under trials/, not of {run.kind}."
        )
    trial = run.trial if isinstance(run, Run) else open_trial(run)
    setup = trial.setup
    with using_revision(setup.revision):  # which says who `champion` was
        given = find_all(setup.rules, strategies)
    lineup = given or (run.lineup if isinstance(run, Run) else ()) or of_run(trial)
    return trial, Match(setup.rules, lineup, setup.seed, setup.fixed_seats, setup.revision)
