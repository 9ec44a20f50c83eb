"""Play one line-up, or each style, many times."""

from typing import Unpack

from sim.matches.compiling_ahead import compile_all
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.results.kinds import Run
from sim.results.summary import summarise
from sim.rules.loading import RulesSource, load_rules
from sim.stats.findings import findings_of_games
from sim.studies.comparing.robust import check_boards, claims_of, other_rules, robust_simulation
from sim.studies.running.options import Options
from sim.studies.running.series import add_series_facts
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies, Style, gathered, in_turn, setting_of, styles_of, with_champion
from sim.studies.running.survey import add_survey


def _play(study: Study, style: Style, match: Match, games: int, is_first: bool) -> Run:
    """The first style's rows are the folder's own, and each other's are a run under trials/."""
    simulator, setup = Simulator(match), match.setup
    if is_first:
        trial = study.play_main(simulator, games)
    else:
        (trial,) = study.play([match], setup.blocks_for(style.games(games, setup.players)), style.title(), style.reach)
    run = summarise(trial, study.margin, style.alpha)
    add_survey(run, simulator)
    run.lineup, run.subfolder = match.lineup, "" if is_first else f"trials/{setup.identity}"
    return run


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

    With `styles`, each of those fills the seats left in turn. With neither, the game's usual styles play,
    and `champion` too where it fits the rules.
    `robust` repeats the study on that many other plausible boards and decks.
    """
    with Study("simulate", options) as study:
        rules = load_rules(rules)
        check_boards(robust, rules)
        played = styles_of(study, rules, strategies, styles)
        usual = len(played)
        # Champion has not learned the other boards of `robust`, but a run that began with it keeps it.
        if played[-1].is_extra and (study.is_resumed or not robust):
            played = with_champion(study, played, [rules])
        matches = [Match(rules, style.lineup, study.seed, fixed_seats) for style in played]
        compile_all(matches, is_logged=True)
        study.open(matches[0].setup, setting_of(played))
        games = study.size(matches[0].setup.game.usual_games, matches[:1])
        pairs = zip(in_turn(study, played), matches, strict=True)
        runs = [_play(study, style, match, games, match is matches[0]) for style, match in pairs]
        add_series_facts(study, runs)
        if robust:  # What one style suggests is tested for all of them.
            boards = [family[0] for family in other_rules(study, [rules], robust)]
            claims = dict.fromkeys(claim for run in runs[:usual] for claim in claims_of(run))
            for style, match, run in zip(in_turn(study, played[:usual]), matches, runs, strict=False):
                run.other_boards = robust
                run.robust = robust_simulation(study, match, boards, claims, run.game_count, style.alpha)
        named = len({strategy.label for strategy in matches[0].lineup[: len(played[0].lineup) - 1]})
        # With no rivals there is no seat or start to be fair to.
        judged = [run.measures.query("unit != 'points'") if rules.is_cooperative else run.measures for run in runs]
        findings = (findings_of_games(m, run.strategies[:named], run.par) for m, run in zip(judged, runs, strict=True))
        return study.finish(gathered(played, runs, findings))
