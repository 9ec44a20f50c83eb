"""The line-ups that together give every balance measure for a set of rules, and their paired differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from sim.job import Job
from sim.lab import Lab
from sim.measures import Measures, Named, measures_of, skill
from sim.rules.schema import Rules
from sim.runs.trial import Trial
from sim.stats import ALPHA, fairness
from sim.strategy import Strategy


@dataclass(frozen=True)
class Panel:
    lineup: Sequence[Strategy]
    greedy: Strategy
    expert: Strategy | None  # without one, skill is not measured

    def jobs(self, rules: Rules, seed: int) -> dict[str, Job]:
        """Later ones overrule earlier ones: seat and start advantage are defined for identical strategies."""
        jobs = {"lineup": Job(rules, self.lineup, seed)}
        if len(jobs["lineup"].setup.names) > 1:
            jobs["identical"] = Job(rules, self.lineup[-1:], seed)
        if self.expert and rules.players > 1:
            jobs["skill"] = Job(rules, [self.expert, self.greedy], seed)
        return jobs

    def with_expert(self, tuned: Strategy) -> "Panel":
        """The tuned expert also takes the seats of the old one, under its name."""
        assert self.expert is not None
        tuned = tuned.named(self.expert.label)
        return replace(self, expert=tuned, lineup=[tuned if s == self.expert else s for s in self.lineup])


def _measures(role: str, trial: Trial) -> Measures:
    """What one line-up contributes."""
    setup, tally = trial.setup, trial.tally
    if role == "skill":
        return {"skill": skill(tally, setup.players)}
    measures = measures_of(setup, tally)
    if role == "identical":
        return {name: measures[name] for name in ("seat_advantage", "start_advantage")}
    rates = zip(setup.names, tally.win_rates("strategy"), strict=True) if len(setup.names) > 1 else ()
    return measures | {f"win_rate:{name}": Named(f"Win rate of {name}", "rate", rate) for name, rate in rates}


def _values(role: str, trial: Trial) -> dict[str, float]:
    return {name: named.measure.estimate().value for name, named in _measures(role, trial).items()}


def score(lab: Lab, panel: Panel, candidates: Sequence[Rules], games: int) -> list[dict[str, float]]:
    """The measures' bare values for a search, whose games are not kept."""
    panels = [panel.jobs(rules, lab.seed) for rules in candidates]
    found: list[dict[str, float]] = [{} for _ in candidates]
    for role in ("lineup", "identical", "skill"):
        having = [index for index, jobs in enumerate(panels) if role in jobs]
        if having:
            jobs = [panels[index][role] for index in having]
            scores = lab.score(jobs, jobs[0].setup.blocks_for(games), partial(_values, role), "Searching")
            for index, values in zip(having, scores, strict=True):
                found[index] |= values
    return found


def measure(
    lab: Lab, entries: Sequence[tuple[Rules, Panel]], games: int, seed: int, title: str = "Playing"
) -> list[Measures]:
    """Every set of rules plays the same blocks of each line-up, so that their measures can be paired."""
    panels = [panel.jobs(rules, seed) for rules, panel in entries]
    blocks = {role: job.setup.blocks_for(games) for jobs in reversed(panels) for role, job in jobs.items()}
    flat = [(role, job) for jobs in panels for role, job in jobs.items()]
    trials = iter(lab.play([job for _, job in flat], [blocks[role] for role, _ in flat], title))
    return [{name: named for role in jobs for name, named in _measures(role, next(trials)).items()} for jobs in panels]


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
