"""The line-ups that together give every balance measure for a set of rules, and their paired differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, fairness
from sim.stats.measures import Measures, Named, measures_of, skill
from sim.studies.tools.study import Study


@dataclass(frozen=True)
class Lineups:
    lineup: Sequence[Strategy]
    greedy: Strategy
    expert: Strategy | None  # without one, skill is not measured

    def matches(self, rules: Rules, seed: int) -> dict[str, Match]:
        """Later ones overrule earlier ones: seat and start advantage are defined for identical strategies."""
        matches = {"lineup": Match(rules, self.lineup, seed)}
        if len(matches["lineup"].setup.names) > 1:
            matches["identical"] = Match(rules, self.lineup[-1:], seed)
        if self.expert and rules.players > 1:
            matches["skill"] = Match(rules, [self.expert, self.greedy], seed)
        return matches

    def with_expert(self, tuned: Strategy) -> "Lineups":
        """The tuned expert also takes the seats of the old one, under its name."""
        assert self.expert is not None
        tuned = tuned.named(self.expert.label)
        return replace(self, expert=tuned, lineup=[tuned if s == self.expert else s for s in self.lineup])


def _measures(role: str, trial: Trial) -> Measures:
    """What one line-up contributes."""
    setup, totals = trial.setup, trial.totals
    if role == "skill":
        return {"skill": skill(totals, setup.players)}
    measures = measures_of(setup, totals)
    if role == "identical":
        return {name: measures[name] for name in ("seat_advantage", "start_advantage")}
    rates = zip(setup.names, totals.win_rates("strategy"), strict=True) if len(setup.names) > 1 else ()
    return measures | {f"win_rate:{name}": Named(f"Win rate of {name}", "rate", rate) for name, rate in rates}


def _values(role: str, trial: Trial) -> dict[str, float]:
    return {name: named.measure.estimate().value for name, named in _measures(role, trial).items()}


def score(study: Study, lineups: Lineups, candidates: Sequence[Rules], games: int) -> list[dict[str, float]]:
    """The measures' bare values for a search, whose games are not kept."""
    by_rules = [lineups.matches(rules, study.seed) for rules in candidates]
    found: list[dict[str, float]] = [{} for _ in candidates]
    for role in ("lineup", "identical", "skill"):
        having = [index for index, matches in enumerate(by_rules) if role in matches]
        if having:
            matches = [by_rules[index][role] for index in having]
            scores = study.score(matches, matches[0].setup.blocks_for(games), partial(_values, role), "Searching")
            for index, values in zip(having, scores, strict=True):
                found[index] |= values
    return found


def measure(
    study: Study, entries: Sequence[tuple[Rules, Lineups]], games: int, seed: int, title: str = "Playing"
) -> list[Measures]:
    """Every set of rules plays the same blocks of each line-up, so that their measures can be paired."""
    by_rules = [lineups.matches(rules, seed) for rules, lineups in entries]
    blocks = {role: match.setup.blocks_for(games) for matches in reversed(by_rules) for role, match in matches.items()}
    flat = [(role, match) for matches in by_rules for role, match in matches.items()]
    trials = iter(study.play([match for _, match in flat], [blocks[role] for role, _ in flat], title))
    return [
        {name: named for role in matches for name, named in _measures(role, next(trials)).items()}
        for matches in by_rules
    ]


def paired_differences(baseline: Measures, variants: Mapping[str, Measures], margin: float) -> pd.DataFrame:
    """A row for each variant and measure. `changed` allows for their number."""
    pairs = [(variant, name) for variant, measures in variants.items() for name in baseline if name in measures]
    rows = []
    for variant, name in pairs:
        named, after = baseline[name], variants[variant][name].measure
        old, new = named.measure.estimate(), after.estimate()
        change, joint = after.minus(named.measure), after.minus(named.measure, ALPHA / len(pairs))
        rows.append(
            {"rules": variant, "name": name, "label": named.label, "unit": named.unit}
            | {
                "baseline": old.value,
                "variant": new.value,
                "difference": change.value,
                "low": change.low,
                "high": change.high,
            }
            | {"joint_low": joint.low, "joint_high": joint.high, "changed": joint.excludes_zero}
            | {"baseline_low": old.low, "baseline_high": old.high, "variant_low": new.low, "variant_high": new.high}
            | {"verdict": fairness(new, margin / 100) if named.unit == "points" else ""}
        )
    return pd.DataFrame(rows)
