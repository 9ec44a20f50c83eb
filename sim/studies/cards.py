"""What each card does to the game, by experiment."""

import logging
from dataclasses import replace
from typing import Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Result
from sim.stats.estimates import ALPHA
from sim.stats.judging import outcome_of
from sim.studies.tools.changes import paired_differences
from sim.studies.tools.lineups import Lineups, lineup_facts, measure
from sim.studies.tools.options import Options
from sim.studies.tools.study import Study

log = logging.getLogger("insidelane")


def _opening_deals(study: Study, rules: Rules, player: Strategy, games: int, alpha: float) -> pd.DataFrame:
    """One player, moved round the seats, always has the card; the same seat without it is the control."""
    holders = [replace(player, opening_card=card, title=f"{player.label}, dealt the card") for card in rules.cards]
    matches = [
        Match(rules, [first, player], study.seed) for first in (player.named(f"{player.label}, control"), *holders)
    ]
    control, *rates = (
        t.totals.win_rates("strategy")[0]
        for t in study.play(matches, matches[0].setup.blocks_for(games), "Opening deals")
    )
    rows = []
    for card, rate in zip(rules.cards, rates, strict=True):
        joint = rate.minus(control, alpha / len(rates))
        rows.append(
            (
                card,
                rate.value,
                *rate.minus(control),
                joint.low,
                joint.high,
                joint.excludes_zero,
                outcome_of(joint, study.margin / 100),
            )
        )
    columns = ["name", "holder_wins", "difference", "low", "high", "joint_low", "joint_high", "changed", "outcome"]
    return pd.DataFrame(rows, columns=columns).sort_values("difference", ascending=False, ignore_index=True)


def cards(
    rules: RulesSource, strategies: list[Strategy], *, greedy: Strategy, expert: Strategy, **options: Unpack[Options]
) -> Result:
    """Take each kind of card out of the deck and, in a game with hands, deal it to one player."""
    with Study("cards", options) as study:
        base, lineups = load_rules(rules), Lineups(strategies, greedy, expert)
        main = Match(base, strategies, study.seed)
        without, needed = {}, []
        for card in base.cards:
            try:
                without[card] = load_rules(base, {"cards": {card: {"count": 0}}}, warn=False)
            except InputError as error:
                needed.append(card)
                log.warning("The game cannot be played without %s: %s", card, error)
        if not without:
            raise InputError("No card can be taken out of this deck.")
        study.open(main.setup)
        games = study.size(main.setup.game.usual_games // 5, [main])
        baseline, *measured = measure(study, [(each, lineups) for each in (base, *without.values())], games, study.seed)
        deals = main.setup.game.has_hands and base.players > 1
        alpha = ALPHA / (1 + deals)
        removed = paired_differences(baseline, dict(zip(without, measured, strict=True)), study.margin, alpha)
        tables = {"removed": removed.rename(columns={"rules": "card"})}
        if deals:
            tables["dealt"] = _opening_deals(study, base, strategies[-1], games, alpha)
        return study.result({"cannot_be_removed": needed, **lineup_facts(baseline, lineups)}, tables)
