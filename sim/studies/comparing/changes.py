"""How each measure changes from one set of rules to others."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.results.parts import Change
from sim.rules.differences import differences
from sim.rules.loading import RulesSource, load_rules
from sim.stats.estimates import Estimate, LargestGap, rate_columns
from sim.stats.judging import NOT_COMPARABLE, fairness, outcome_of
from sim.stats.measures import Measures, is_comparable
from sim.studies.comparing.card_strength import STRENGTH
from sim.studies.comparing.lineups import Measured


def _are_as_many(before: Rules, after: Rules) -> bool:
    return (before.players, before.contestants) == (after.players, after.contestants)


def _row(rules: str, name: str, baseline: Measured, variant: Measured, margin: float, alpha: float) -> Change:
    named, after = (variant.before or baseline.measures)[name], variant.measures[name].measure
    old, new = named.measure.estimate(), after.estimate()
    change, joint = after.minus(named.measure), after.minus(named.measure, alpha)
    if not differences(baseline.rules, variant.rules) and not math.isnan(change.value):
        change = joint = Estimate(0.0, 0.0, 0.0)  # The same rules and seed are sure to play the same games.
    allowed = named.margin(margin)
    compares = _are_as_many(baseline.rules, variant.rules) or is_comparable(name, across_counts=True)
    changed, outcome = (joint.excludes_zero, outcome_of(joint, allowed)) if compares else (False, NOT_COMPARABLE)
    verdict = (
        fairness(after.estimate(alpha), margin / 100)
        if named.unit == "points" and not name.startswith(STRENGTH)
        else ""
    )
    figures, ranges = (old.value, new.value, *change, joint.low, joint.high), (old.low, old.high, new.low, new.high)
    return Change(rules, name, named.label, named.unit, *figures, changed, allowed, outcome, *ranges, verdict)


def risks_of(names: Sequence[str], alpha: float, targets: Collection[str]) -> dict[str, float]:
    """Of each comparison of a measure. All share `alpha`, and `targets` get half of it."""
    sharing = Counter(name in targets for name in names)
    return {name: alpha / len(sharing) / sharing[name in targets] for name in names}


def paired_differences(
    baseline: Measured, variants: Mapping[str, Measured], margin: float, alpha: float, targets: Collection[str] = ()
) -> pd.DataFrame:
    """A row for each variant and measure. Their joint intervals share the risk `alpha`."""
    pairs = [
        (label, name)
        for label, variant in variants.items()
        for name in baseline.measures
        if name in variant.measures
        and (name in targets or is_comparable(name, False) or not _are_as_many(baseline.rules, variant.rules))
    ]
    risks = risks_of([name for _, name in pairs], alpha, targets)
    rows = [_row(label, name, baseline, variants[label], margin, risks[name]) for label, name in pairs]
    return pd.DataFrame(rows)


def seat_rates(measures: Measures) -> list[dict[str, float]]:
    """Each seat's share of the finished games, from which the seat advantage is worked out."""
    gap = measures["seat_advantage"].measure
    assert isinstance(gap, LargestGap)
    return [{"seat": seat, **rate_columns(rate), "par": gap.par} for seat, rate in enumerate(gap.rates, 1)]


def seats_table(baseline: Measured, variants: Mapping[str, Measured]) -> pd.DataFrame:
    """Before and after, so that an overcorrection shows."""
    rows = []
    for name, each in [("baseline", baseline), *variants.items()]:
        rows += [{"rules": name, "is_baseline": each is baseline, **row} for row in seat_rates(each.measures)]
    return pd.DataFrame(rows)


def cards_added(baseline: Rules, variants: Mapping[str, Rules]) -> dict[str, dict[str, dict[str, object]]]:
    return {
        name: {card: keys for card, keys in rules.as_dict()["cards"].items() if card not in baseline.cards}
        for name, rules in variants.items()
    }


def variants_by_name(variants: Mapping[str, RulesSource] | Sequence[RulesSource], base: Rules) -> dict[str, Rules]:
    pairs = variants.items() if isinstance(variants, Mapping) else [(None, variant) for variant in variants]
    named: dict[str, Rules] = {}
    for given, source in pairs:
        rules = load_rules(source)
        if game_named(rules.game) is not game_named(base.game):
            raise InputError(f"The variant {rules.name} is for {rules.game}, but the baseline is {base.game}.")
        name = given or (rules.game if rules.name == base.name and rules.game != base.game else rules.name)
        named[f"{name} ({len(named) + 1})" if name in named else name] = rules
    return named
