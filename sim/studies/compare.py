"""What a change of rules does to every balance measure, on shared seeds."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.matches.strategy import Strategy
from sim.rules.differences import differences
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Result
from sim.stats.estimates import ALPHA
from sim.stats.judging import CHANGED
from sim.stats.measures import by_importance
from sim.studies.tools.changes import paired_differences
from sim.studies.tools.lineups import Lineups, lineup_facts, measure
from sim.studies.tools.options import Options
from sim.studies.tools.robust import COLUMNS, check_boards, games_a_board, other_rules, outcome_row
from sim.studies.tools.study import Study
from sim.studies.tune import search, usual_trial_games

_RETUNE_GENERATIONS = 12


def _by_name(variants: Mapping[str, RulesSource] | Sequence[RulesSource], game: str) -> dict[str, Rules]:
    pairs = variants.items() if isinstance(variants, Mapping) else [(None, variant) for variant in variants]
    named: dict[str, Rules] = {}
    for given, source in pairs:
        rules = load_rules(source)
        if rules.game != game:
            raise InputError(f"The variant {rules.name} is for {rules.game}, but the baseline is {game}.")
        name = given or rules.name
        named[f"{name} ({len(named) + 1})" if name in named else name] = rules
    if not named:
        raise InputError("There is nothing to compare. Name a variant's file, or give --change KEY=VALUE.")
    return named


def _on_other_boards(
    study: Study,
    entries: Sequence[tuple[Rules, Lineups]],
    names: list[str],
    table: pd.DataFrame,
    games: int,
    count: int,
) -> pd.DataFrame:
    findings, rows = by_importance(table[table["outcome"] == CHANGED]), []
    for board, family in other_rules(study, [rules for rules, _ in entries], count):
        moved = [(rules, lineups) for rules, (_, lineups) in zip(family, entries, strict=True)]
        seed, title = study.fresh_seed(f"games on board {board}"), f"Other board {board} of {count}"
        baseline, *variants = measure(study, moved, games_a_board(games), seed, title, precise=False)
        for found in findings.itertuples():
            after = variants[names.index(found.rules)].measures[found.name].measure
            change = after.minus(baseline.measures[found.name].measure, ALPHA / count)
            finding = (
                f"{found.rules}: " * (len(names) > 1) + f"{found.label} goes {'up' if found.difference > 0 else 'down'}"
            )
            rows.append(outcome_row(finding, found.unit, board, change, found.difference))
    return pd.DataFrame(rows, columns=COLUMNS)


def compare(
    rules: RulesSource,
    variants: Mapping[str, RulesSource] | Sequence[RulesSource],
    strategies: Sequence[Strategy],
    *,
    greedy: Strategy,
    expert: Strategy,
    retune: bool = False,
    robust: int = 0,
    **options: Unpack[Options],
) -> Result:
    """`greedy` and `expert` measure skill. `games` is for each line-up under each set of rules."""
    with Study("compare", options) as study:
        check_boards(robust)
        base, lineups = load_rules(rules), Lineups(strategies, greedy, expert)
        named = _by_name(variants, base.game)
        entries = [(each, lineups) for each in (base, *named.values())]
        main, *_ = (lineups.matches(each, study.seed)["lineup"] for each, _ in entries)
        study.open(main.setup, {"variants": {name: each.as_dict() for name, each in named.items()}, "retune": retune})
        games = study.size(main.setup.game.usual_games // 2, [main])
        experts: dict[Rules, Strategy] = {}
        if retune:  # The baseline's too, or a longer search would pass for an effect of the rules.
            for each in dict.fromkeys(each for each, _ in entries if each.players > 1):
                experts[each] = search(study, each, expert, [greedy], usual_trial_games(games), _RETUNE_GENERATIONS)[0]
            entries = [
                (each, lineups.with_expert(experts[each]) if each in experts else lineups) for each, _ in entries
            ]
        baseline, *measured = measure(study, entries, games, study.seed)
        table = paired_differences(baseline, dict(zip(named, measured, strict=True)), study.margin, ALPHA)
        listed: list[dict[str, Any]] = [
            {
                "name": name,
                "changes": differences(base, each),
                "par": 1 / each.players,
                "measures": table[table["rules"] == name].drop(columns="rules"),
            }
            | ({"expert": experts[each].values} if each in experts else {})
            for name, each in named.items()
        ]
        tables = {"differences": table}
        if robust:
            tables["robust"] = _on_other_boards(study, entries, list(named), table, games, robust)
        return study.result(
            {"variants": listed, "retuned": retune, "other_boards": robust, **lineup_facts(baseline, lineups)}, tables
        )
