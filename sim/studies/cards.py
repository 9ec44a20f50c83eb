"""How strong each card is, and what it does to the game."""

import logging
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.games.registry import game_of
from sim.matches.match import Match
from sim.results.kinds import CardEffects
from sim.rules.loading import RulesSource, load_rules
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA
from sim.stats.findings import Finding, findings_of_changes
from sim.stats.judging import outcome_of
from sim.stats.looks import Look
from sim.studies.comparing.changes import paired_differences
from sim.studies.comparing.lineups import LineupFacts, Lineups, compile_styles, lineups_of
from sim.studies.comparing.open_changes import is_change_open
from sim.studies.comparing.settling import measure_changes
from sim.studies.diagnosing.play_log import PlayLog
from sim.studies.diagnosing.strength import Strength, strength_of
from sim.studies.running.options import Options
from sim.studies.running.stages import Question, settle
from sim.studies.running.study import Study
from sim.studies.running.styles import (
    Strategies,
    Style,
    gathered,
    in_turn,
    most_skilled,
    setting_of,
    sparing,
    styles_of,
)
from strategies.lookup import StrategySource

log = logging.getLogger("insidelane")


def _opening_deals(study: Study, rules: Rules, style: Style, games: int, alpha: float) -> pd.DataFrame:
    """One player, moved round the seats, always has the card; the same seat without it is the control."""
    player = style.lineup[-1]
    holders = [replace(player, opening_card=card, title=f"{player.label}, dealt the card") for card in rules.cards]
    without = player.named(f"{player.label}, control")
    matches = [Match(rules, [first, player], study.seed) for first in (without, *holders)]
    blocks = matches[0].setup.blocks_for(style.games(games, rules.players))
    risk = alpha / len(holders)

    def is_open(trials: list[Trial], look: Look) -> bool:
        control, rate = (trial.totals.first_rate for trial in trials)
        return look.is_open_change(rate.minus(control, risk), risk, study.margin / 100)

    questions, rows = [Question([matches[0], each], [blocks] * 2, is_open) for each in matches[1:]], []
    for card, trials in zip(
        rules.cards, settle(study, questions, style.title("Opening deals"), style.reach), strict=True
    ):
        control, rate = (trial.totals.first_rate for trial in trials)
        joint = rate.minus(control, risk)
        outcome = outcome_of(joint, study.margin / 100)
        rows.append((card, rate.value, *rate.minus(control), joint.low, joint.high, joint.excludes_zero, outcome))
    columns = ["name", "holder_wins", "difference", "low", "high", "joint_low", "joint_high", "changed", "outcome"]
    return pd.DataFrame(rows, columns=columns).sort_values("difference", ascending=False, ignore_index=True)


def _findings(result: CardEffects) -> list[Finding]:
    found = findings_of_changes(result.removed, "card")
    if result.dealt is not None:
        found += findings_of_changes(result.dealt.rename(columns={"name": "card"}).assign(name="dealt"), "card")
    return found


def _without_each(rules: Rules) -> dict[str, Rules]:
    without = {}
    for card in (name for name, each in rules.cards.items() if each.count):
        try:
            without[card] = load_rules(rules, {"cards": {card: {"count": 0}}}, warn=False)
        except InputError as error:
            log.warning("The game cannot be played without %s: %s", card, error)
    if not without:
        raise InputError("No card can be taken out of this deck.")
    return without


def _removals(
    study: Study, entries: list[tuple[Rules, Lineups]], cards: list[str], games: int, alpha: float
) -> tuple[LineupFacts, pd.DataFrame]:
    baseline, *measured = measure_changes(study, entries, games, study.seed, alpha, {}, is_change_open)
    return baseline.facts, paired_differences(baseline, dict(zip(cards, measured, strict=True)), study.margin, alpha)


def _taken_out(
    study: Study, base: Rules, without: dict[str, Rules], by_style: list[Lineups], games: int
) -> CardEffects:
    """And, in a game with hands, dealt to one player."""
    played, needed = (
        [each.style for each in by_style],
        [name for name, card in base.cards.items() if card.count and name not in without],
    )
    deals, results = game_of(base).has_hands and base.players > 1, []
    for style, lineups in zip(in_turn(study, played), by_style, strict=True):
        alpha, entries = style.alpha / (1 + deals), [(each, lineups) for each in (base, *without.values())]
        facts, removed = _removals(study, entries, list(without), games, alpha)
        shared = [match for rules, _ in entries if (match := lineups.matches(rules, study.seed).get("skill"))]
        study.forget_all_but(shared)
        dealt = _opening_deals(study, base, style, games, alpha) if deals else None
        study.forget_all_but(shared)
        result = CardEffects(
            **study.basis(Match(base, style.lineup, study.seed).setup),
            cannot_be_removed=needed,
            **facts,
            removed=removed.rename(columns={"rules": "card"}),
            dealt=dealt,
        )
        results.append(result)
    return gathered(played, results, map(_findings, results))


def _ranking(study: Study, match: Match, games: int) -> tuple[Strength, int] | None:
    """With the games that it rests on. None for a game that keeps no log."""
    if not (match.setup.game.own_text or match.setup.game.events):
        return None
    logged = PlayLog(match, games)
    return strength_of(study, logged, ALPHA), logged.games


def cards(
    rules: RulesSource,
    strategies: Strategies = (),
    *,
    styles: Strategies = (),
    greedy: StrategySource | None = None,
    expert: StrategySource | None = None,
    **options: Unpack[Options],
) -> CardEffects:
    """Rank the deck by strength, among the most skilled of the players.

    In a racing game, also take each kind of card out of the deck and, if there are hands, deal it to one player.
    """
    with Study("cards", options) as study:
        base = load_rules(rules)
        game = game_of(base)
        if not game.cards:
            raise InputError(f"{base.name} has no cards to study. `insidelane compare` tries any other change.")
        played = sparing(styles_of(study, base, strategies, styles), base)
        judge = most_skilled(base, played)
        if game.own_text:  # A designer's code may name any card, so none is taken out.
            played, by_style, without = [Style("", [judge])], [], {}
        else:
            by_style, without = lineups_of(base, played, greedy, expert), _without_each(base)
            compile_styles(base, played)
        main = Match(base, played[0].lineup, study.seed)
        study.open(main.setup, setting_of(played))
        games = study.size(game.usual_games // 5, [main], may_stop_early=bool(without))
        study.work_on("strength")  # First, as its tables and the sums of many trials are both large.
        ranking = _ranking(study, Match(base, [judge], study.seed), games)
        if without:
            result = _taken_out(study, base, without, by_style, games)
        else:
            study.play([main], games)
            facts: Any = {"games_each": games, "blocks": games, "skill_from": [], "cannot_be_removed": []}
            result = gathered(played, [CardEffects(**study.basis(), **facts, removed=pd.DataFrame())], ())
        if ranking:
            (result.strength, result.pairs), result.strength_games = ranking
            result.strength_by = judge.label
        return study.finish(result)
