"""Measure sets of rules in stages, each only until its comparison is settled."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from sim.engine.schema import Rules
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA
from sim.stats.looks import Look
from sim.stats.measures import Measures, is_comparable, units_of, values_of
from sim.studies.comparing.changes import risks_of
from sim.studies.comparing.lineups import Lineups, Measured, Plan, all_measures, measure, measured, planned
from sim.studies.comparing.open_changes import Compared, Rule
from sim.studies.comparing.targets import Target, blur, distance
from sim.studies.running.stages import Question, settle
from sim.studies.running.study import Study

Entries = Sequence[tuple[Rules, Lineups]]
IsOpen = Callable[[list[Measures], Look], bool]  # of each set of rules in a question
Played = dict[int, dict[str, Trial]]  # by entry and role
_CLOSE_ENOUGH = 0.5  # tolerances, by which the finalist that is picked may be further off than another


def _settled(
    study: Study,
    entries: Entries,
    plan: Plan,
    groups: Sequence[Sequence[tuple[int, str]]],
    is_open: IsOpen,
    title: str,
) -> list[Played]:
    """Each group is one question, and names the entry and the role of each of its matches."""
    by_rules, blocks = plan

    def sorted_out(group: Sequence[tuple[int, str]], trials: list[Trial]) -> Played:
        played: Played = {}
        for (entry, role), trial in zip(group, trials, strict=True):
            played.setdefault(entry, {})[role] = trial
        return played

    def ask(group: Sequence[tuple[int, str]], trials: list[Trial], look: Look) -> bool:
        return is_open([all_measures(entries[at][0], each) for at, each in sorted_out(group, trials).items()], look)

    questions = [
        Question([by_rules[at][role] for at, role in group], [blocks[role] for _, role in group], partial(ask, group))
        for group in groups
    ]
    return [*map(sorted_out, groups, settle(study, questions, entries[0][1].style.title(title)))]


def measure_changes(
    study: Study,
    entries: Entries,
    games: int,
    seed: int,
    alpha: float,
    targets: Mapping[str, Target],
    rule: Rule,
    title: str = "Playing",
) -> list[Measured]:
    """The first entry is the baseline, which plays for as long as any other. Skill is a question of its own."""
    if not study.stops_early:
        return measure(study, entries, games, seed, title)
    by_rules, _ = plan = planned(entries, games, seed)
    names = {*units_of(by_rules[0]["lineup"].setup, "skill" in by_rules[0]), *targets}
    judged = [name for name in names if name in targets or is_comparable(name, False)]
    risks = risks_of(judged * len(entries[1:]), alpha, targets)

    def is_open(measures: list[Measures], look: Look) -> bool:
        before, after = measures
        compared = (
            Compared(old.measure, after[name].measure, risks[name], old.margin(study.margin), targets.get(name))
            for name, old in before.items()
            if name in after and name in risks
        )
        return any(rule(each, look) for each in compared)

    groups = [
        [(at, role) for at in (0, variant) for role in by_rules[at] if (role == "skill") == is_skill]
        for variant in range(1, len(entries))
        for is_skill in (False, True)
        if not is_skill or ("skill" in by_rules[0] and "skill" in by_rules[variant])
    ]
    before: Played = {variant: {} for variant in range(1, len(entries))}
    after: Played = {variant: {} for variant in before}
    for played in _settled(study, entries, plan, groups, is_open, title):
        before[max(played)] |= played[0]
        after[max(played)] |= played[max(played)]
    pairs = sorted((pair for each in before.values() for pair in each.items()), key=lambda pair: pair[1].totals.blocks)
    variants = [
        measured(*entries[at], after[at])._replace(before=all_measures(entries[0][0], before[at])) for at in after
    ]
    return [measured(*entries[0], dict(pairs)), *variants]


def measure_finalists(
    study: Study, entries: Entries, games: int, seed: int, targets: Mapping[str, Target]
) -> list[Measured]:
    """Until one is clearly nearest to the targets, or it hardly matters which is picked."""
    if not study.stops_early:
        return measure(study, entries, games, seed, "Confirming")

    def is_open(measures: list[Measures], look: Look) -> bool:
        """This only picks, and claims nothing, so it goes by plain 95% ranges."""
        ranked = sorted((distance(values_of(each), targets), at) for at, each in enumerate(measures))
        (nearest, at), *others = ranked
        aimed = {name: named.measure for name, named in measures[at].items() if name in targets}
        reach = blur({name: each.estimate(ALPHA / look.risk_share).reach for name, each in aimed.items()}, targets)
        return not reach < max(_CLOSE_ENOUGH, (others[0][0] if others else math.inf) - nearest)

    by_rules, _ = plan = planned(entries, games, seed)
    group = [(at, role) for at, matches in enumerate(by_rules) for role in matches]
    (played,) = _settled(study, entries, plan, [group], is_open, "Confirming")
    return [measured(*entry, played[at]) for at, entry in enumerate(entries)]
