"""The measure strength:CARD, which is what a player loses by being barred from that card."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from sim.common.errors import InputError, quoted, suggest
from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Barred, Strategy
from sim.stats.estimates import ALPHA, Estimate, Ratio
from sim.stats.measures import Named
from sim.stats.totals import Totals, totals_of
from sim.studies.diagnosing.barring import bar_on, barred_match, result_of_first
from strategies.lookup import find_all

STRENGTH = "strength:"
_PILOT_BLOCKS, _MOST_COMPARED = 300, 3


class _Loss(Ratio):
    def estimate(self, alpha: float = ALPHA) -> Estimate:
        """Unlike a count that was never seen, it may lie below 0."""
        found = super().estimate(alpha)
        return found if self.amounts.any() else found._replace(low=-found.high)


def has_copies(rules: Rules, card: str) -> bool:
    return card in rules.cards and rules.cards[card].count > 0


def _pilot(match: Match) -> Totals:
    return totals_of(match.setup, Simulator(match).play(0, _PILOT_BLOCKS * match.setup.block_size))


def _can_be_barred(rules: Rules, bar: Barred) -> bool:
    """A game that takes cards from its deck by hand, and not with draw(), leaves a bar nothing to do."""
    if not rules.has_own_cards:
        return True
    (player,) = find_all(rules, "random")
    free = Match(rules, [player.named("free"), player][: rules.players], 0)
    return _pilot(free).signature != _pilot(barred_match(rules, player, bar, 0)).signature


def bar_for_target(rules: Rules, name: str) -> Barred:
    """`name` is that of a measure, in any letter case."""
    typed, cards = name[len(STRENGTH) :].strip(), [card for card in rules.cards if has_copies(rules, card)]
    card = next((card for card in cards if card.casefold() == typed.casefold()), None)
    if card is None:
        raise InputError(f"The deck of {rules.name} has no card {quoted(typed)}. {suggest(typed, cards)}")
    if not _can_be_barred(rules, bar := bar_on(rules, card)):
        raise InputError(
            f"The strength of {card} cannot be measured: to bar a player from drawing or taking it changes no game."
        )
    return bar


def changed_cards(base: Rules, variant: Rules) -> list[str]:
    """Those of a designer's game that both decks hold, and that differ in more than their count."""
    shared = [
        card for card in base.cards if base.has_own_cards and has_copies(base, card) and has_copies(variant, card)
    ]
    old, new = ({card: each.cards[card].model_dump(exclude={"count"}) for card in shared} for each in (base, variant))
    return [card for card in shared if old[card] != new[card]]


def bars_to_compare(base: Rules, variants: Iterable[Rules]) -> list[tuple[Barred, ...]]:
    """For the baseline and then for each variant. Each card costs as many games as the line-up, so few are taken."""
    changed = [(variant, changed_cards(base, variant)) for variant in variants]
    cards = list(dict.fromkeys(card for _, own in changed for card in own))[:_MOST_COMPARED]
    bars = {card: bar for card in cards if _can_be_barred(base, bar := bar_on(base, card))}

    def under(variant: Any, card: str) -> Barred:
        """Another text may have other moves."""
        return bars[card] if variant.source == getattr(base, "source", "") else bar_on(variant, card)

    by_variant = (tuple(under(variant, card) for card in own if card in bars) for variant, own in changed)
    return [tuple(bars.values()), *by_variant]


def unit_of(rules: Rules) -> str:
    return "number" if rules.plays_for_score else "points"


def _a_point(totals: Totals) -> float:
    """In the score. A win has a standard deviation of about 50 points, which gives a score its points too."""
    deviation = totals.mean_scores("seat")[0].error * math.sqrt(totals.games)
    return deviation / 50 if 0 < deviation < math.inf else 0.01


def usual_tolerance(rules: Rules, player: Strategy, margin: float) -> float:
    if not rules.plays_for_score:
        return margin / 100
    return float(f"{margin * _a_point(_pilot(Match(rules, [player], 0))):.1g}")


def strength(rules: Rules, card: str, free: Totals, barred: Totals) -> Named:
    """The difference is kept batch by batch, so that shared luck cancels here and again between two sets of rules."""
    with_it, without = (result_of_first(rules, totals) for totals in (free, barred))
    residuals = np.zeros(max(len(with_it.trials), len(without.trials)))
    residuals[: len(with_it.trials)] += with_it.residuals
    residuals[: len(without.trials)] -= without.residuals
    amounts = with_it.value - without.value + len(residuals) * residuals
    loss = _Loss(amounts, np.ones(len(residuals)), max(free.blocks, barred.blocks), risk_share=free.risk_share)
    return Named(f"The strength of {card}", unit_of(rules), loss, _a_point(free) if rules.plays_for_score else None)
