"""What a player loses who must do without a card or a move, on the same deals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim.common.words import number
from sim.matches.match import Match
from sim.matches.strategy import Barred, Strategy
from sim.stats.estimates import Ratio
from sim.stats.totals import Totals
from sim.studies.diagnosing.own_log import ways_of
from sim.studies.running.study import Study


def in_points(rules: Any, effect: float) -> str:
    """The size of an effect on a player's result."""
    return f"{number(abs(effect), 2)} in the score" if rules.plays_for_score else f"{number(100 * abs(effect))} points"


def bar_on(rules: Any, card: str) -> Barred:
    """From drawing it or, if players mostly choose it, from that."""
    if not hasattr(rules, "declared"):
        return Barred(card)
    ways = ways_of(rules)
    return Barred(card, () if ways.is_drawn[list(rules.cards).index(card)] else ways.choices)


def barred_match(rules: Any, player: Strategy, barred: Barred, seed: int) -> Match:
    """The barred player sits in each seat in turn."""
    how = "with only" if barred.is_inverted else "without"
    one = replace(player, barred=barred, title=f"{player.label} {how} {barred.card or barred.choices[0]}")
    return Match(rules, [one, player][: rules.players], seed)


def result_of_first(rules: Any, totals: Totals) -> Ratio:
    """The win rate of a line-up's first strategy or, if that is the aim, its score, with more for better."""
    if not rules.plays_for_score:
        return totals.first_rate
    scores = totals.mean_scores("strategy")[0]
    return replace(scores, amounts=-scores.amounts) if rules.declared.lowest_wins else scores


def losses(study: Study, rules: Any, player: Strategy, bars: Sequence[Barred], games: int) -> list[tuple[Ratio, Ratio]]:
    """For each bar, a player's result without it and with it. The seeds are fresh, as a screen has picked the bars."""
    if not bars:
        return []
    seed = study.fresh_seed("barring")
    matches = [barred_match(rules, player, each, seed) for each in bars]
    trials = study.play([Match(rules, [player], seed), *matches], matches[0].setup.blocks_for(games), "Barring", None)
    free, *barred = (result_of_first(rules, trial.totals) for trial in trials)
    return [(free, each) for each in barred]
