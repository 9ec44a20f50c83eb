"""Play one line-up, or each style, many times."""

from typing import Unpack

from sim.matches.match import Match
from sim.matches.simulator import Simulator, compile_all
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Run, plain
from sim.stats.findings import findings_of_games
from sim.stats.summary import summarise
from sim.studies.tools.options import Options
from sim.studies.tools.robust import check_boards, claims_of, other_rules, robust_simulation
from sim.studies.tools.study import Study
from sim.studies.tools.styles import Strategies, Style, gathered, in_turn, setting_of, styles_of
from sim.studies.tools.survey import survey


def _play(study: Study, style: Style, match: Match, games: int, is_first: bool) -> Run:
    """The first style's rows are the folder's own, and each other's are a run under trials/."""
    simulator, setup = Simulator(match), match.setup
    if is_first:
        trial = study.play_main(simulator, games)
    else:
        (trial,) = study.play([match], setup.blocks_for(style.games(games, setup.players)), style.title(), style.reach)
    facts, tables = summarise(setup, trial.totals, study.margin, style.alpha)
    facts["surveyed_games"], counted, drawn = survey(simulator, trial.totals)
    drawing = {
        "lengths": trial.totals.lengths,
        **drawn,
        "subfolder": "" if is_first else f"trials/{setup.identity}",
    }
    return Run(
        "simulate", setup, plain(facts), tables | counted, drawing=plain(drawing), trial=trial, lineup=match.lineup
    )


def simulate(
    rules: RulesSource,
    strategies: Strategies = (),
    *,
    styles: Strategies = (),
    fixed_seats: bool = False,
    robust: int = 0,
    **options: Unpack[Options],
) -> Run:
    """Play the strategies, the last filling the seats left, in every seating unless the seats are fixed.

    With `styles`, each of those fills the seats left in turn. With neither, the game's usual styles play.
    `robust` repeats the study on that many other plausible boards and decks.
    """
    with Study("simulate", options) as study:
        check_boards(robust)
        rules = load_rules(rules)
        played = styles_of(study, rules, strategies, styles)
        matches = [Match(rules, style.lineup, study.seed, fixed_seats) for style in played]
        compile_all(matches)
        study.open(matches[0].setup, setting_of(played))
        games = study.size(matches[0].setup.game.usual_games, matches[:1])
        runs = [
            _play(study, style, match, games, match is matches[0])
            for style, match in zip(in_turn(study, played), matches, strict=True)
        ]
        if robust:  # What one style suggests is tested for all of them.
            boards = [family[0] for _, family in other_rules(study, [rules], robust)]
            claims = dict.fromkeys(claim for run in runs for claim in claims_of(run))
            for style, match, run in zip(in_turn(study, played), matches, runs, strict=True):
                run.facts["other_boards"] = robust
                run.tables["robust"] = robust_simulation(study, match, boards, claims, run.facts["games"], style.alpha)
        named = len({strategy.label for strategy in matches[0].lineup[: len(played[0].lineup) - 1]})
        findings = (findings_of_games(run.tables, run.facts["par"], named) for run in runs)
        return study.finish(gathered(played, runs, findings))
