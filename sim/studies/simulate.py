"""Play one line-up many times."""

from collections.abc import Sequence
from typing import Unpack

from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Run, plain
from sim.stats.summary import summarise
from sim.studies.tools.options import Options
from sim.studies.tools.robust import check_boards, robust_simulation
from sim.studies.tools.study import Study
from sim.studies.tools.survey import survey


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
    with Study("simulate", options) as study:
        check_boards(robust)
        match = Match(load_rules(rules), strategies, study.seed, fixed_seats)
        simulator = Simulator(match)
        study.open(match.setup)
        trial = study.play_main(simulator, study.size(match.setup.game.usual_games, [match]))
        facts, tables = summarise(trial.setup, trial.totals, study.margin)
        facts["surveyed_games"], tables["habits"], traffic = survey(simulator, trial.totals)
        if robust:
            facts["other_boards"] = robust
            tables["robust"] = robust_simulation(study, match, tables, trial.totals.games, robust)
        drawing = {"lengths": trial.totals.lengths, "traffic": traffic}
        return study.finish(
            Run("simulate", match.setup, plain(facts), tables, drawing=plain(drawing), trial=trial, lineup=match.lineup)
        )
