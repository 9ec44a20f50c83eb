"""Whether a variant's changes hang on what its house rules tell the players that things are worth."""

import math
from collections.abc import Sequence

import pandas as pd

from sim.engine.schema import Rules
from sim.house_rules.loading import SECTION, WORTH_SCALE
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.results.parts import Change, HintCheck, HintedChange
from sim.rules.loading import load_rules
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, Estimate
from sim.stats.judging import CHANGED
from sim.stats.measures import HEADLINES, by_importance, measures_of
from sim.studies.running.study import Study
from sim.studies.running.styles import Style, games_for_a_finding, most_skilled

SCALE = 1 / 3
_MUCH = 0.25  # of the change itself
_MOST_MEASURES = 3


def _hinting(base: Rules, variant: Rules) -> list[str]:
    """The rules that the variant brings. A question goes to the answer of most worth, whatever the scale."""
    return [
        name
        for name, rule in variant.in_force.items()
        if rule != base.in_force.get(name)
        and (rule.declared.worth or "worth_to" in rule.declared.calls)
        and rule.worth_scale
        and WORTH_SCALE not in rule.values
    ]


def _heeds_hints(player: Strategy) -> bool:
    return not player.is_python and player.source != "random"


def _main_changes(changes: pd.DataFrame) -> pd.DataFrame:
    """Skill and the gaps are left out, as other line-ups may have played for them."""
    is_own = changes["name"].isin(HEADLINES) & (changes["name"] != "skill") & (changes["unit"] != "points")
    return by_importance(changes[is_own & (changes["outcome"] == CHANGED)])[:_MOST_MEASURES]


def _estimates(trial: Trial) -> dict[str, Estimate]:
    measures = measures_of(trial.setup, trial.totals)
    return {name: each.measure.estimate(ALPHA / _MOST_MEASURES) for name, each in measures.items()}


def _hinted(row: Change, scaled: Estimate) -> HintedChange:
    """The ranges are taken as independent, which errs on the wide side."""
    luck = math.hypot(scaled.reach, (row.joint_high - row.joint_low) / 2)
    gap, difference = abs(scaled.value - row.variant), scaled.value - row.baseline
    return HintedChange(
        name=row.name,
        label=row.label,
        unit=row.unit,
        difference=row.difference,
        scaled_difference=difference,
        scaled_low=difference - luck,
        scaled_high=difference + luck,
        hangs_on_hints=bool(gap > max(luck, _MUCH * abs(row.difference))),
    )


def check_hints(
    study: Study, base: Rules, variant: Rules, by_style: Sequence[tuple[Style, pd.DataFrame]], games: int
) -> HintCheck | None:
    """For the most skilled style that heeds hints and shows a clear change. `by_style` has each one's changes."""
    if not (names := _hinting(base, variant)):
        return None
    found = [(style, _main_changes(changes)) for style, changes in by_style if any(map(_heeds_hints, style.lineup))]
    if not (found := [(style, rows) for style, rows in found if len(rows)]):
        return None
    player = most_skilled(base, [style for style, _ in found])
    style, rows = next((style, rows) for style, rows in found if style.lineup[-1] is player)
    scales = {f"{SECTION}.{name}.{WORTH_SCALE}": SCALE * variant.in_force[name].worth_scale for name in names}
    match = Match(load_rules(variant, scales, warn=False), style.lineup, study.seed)
    blocks = match.setup.blocks_for(
        min(games, 2 * games_for_a_finding(variant.players), style.games(games, base.players))
    )
    (scores,) = study.score([match], blocks, _estimates, "With weaker hints")
    known = {name: Estimate(*each) for name, each in scores.items() if None not in each}
    return HintCheck(
        house_rules=names,
        scale=SCALE,
        players=match.setup.names,
        games=blocks * match.setup.block_size,
        measures=[_hinted(row, known[row.name]) for row in rows.itertuples() if row.name in known],
    )
