"""Let a player teach itself a designer's game, and measure it on fresh seeds."""

from dataclasses import replace
from typing import Any

import pandas as pd

from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.results.summary import summarise
from sim.stats.estimates import rate_columns
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies
from strategies.catalogue import players_of
from strategies.lookup import find_all
from strategies.own import champion
from strategies.own.learned import learned

_MEASURED_GAMES = 20_000


def train_own(study: Study, rules: Any, styles: Strategies) -> tuple[Strategy, dict[str, Any]]:
    """The player, and the fields of its result."""
    defaults = players_of(rules)
    usual = [name for name in defaults.entrants if name not in defaults.styles]
    fields = [] if rules.is_cooperative else find_all(rules, styles or usual)
    games = study.games_as_begun(0)
    study.open(Match(rules, find_all(rules, "random"), study.seed).setup, {"games": games})
    player = learned(champion.Training(rules.one_race, study.fresh_seed("training"), games or None).from_nothing(1))
    seed, report = study.fresh_seed("measure"), player.weights[0].report
    matches = [Match(rules, [player, *field][: rules.players], seed) for field in ([], *([each] for each in fields))]
    blocks = [match.setup.blocks_for(study.affordable(_MEASURED_GAMES, [match])) for match in matches]
    alone, *among = study.play(matches, blocks, "Measuring", None)
    against = [
        {"name": each.label, **rate_columns(trial.totals.first_rate)} for each, trial in zip(fields, among, strict=True)
    ]
    return player, {
        **study.basis(replace(matches[0].setup, seed=study.seed)),
        "trained_games": report.get("trained_games", 0),
        "par": alone.totals.par,
        "blocks": alone.totals.blocks,
        "outcome": "",
        "shown_in": f"trials/{matches[0].setup.identity}",
        "own_table": {"games": alone.totals.games, "unfinished": alone.totals.unfinished},
        "against": pd.DataFrame(against, columns=["name", "wins", "held", "win_rate", "low", "high"]),
        "seats": summarise(alone, study.margin).seats,
        "behaviour": pd.DataFrame(),
        "habits": pd.DataFrame(),
    }
