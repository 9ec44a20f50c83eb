"""What a change of rules does to every balance measure, on shared seeds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.matches.match import Match
from sim.matches.strategy import LEARNED, Strategy
from sim.rules.differences import differences, undone
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Result
from sim.stats.findings import findings_of_changes
from sim.stats.judging import CHANGED
from sim.stats.measures import by_importance
from sim.studies.tools.changes import cards_added, paired_differences, runs_to_watch, seats_table, variants_by_name
from sim.studies.tools.lineups import Lineups, lineup_facts, lineups_of, measure
from sim.studies.tools.options import Options
from sim.studies.tools.robust import ROBUST_COLUMNS, check_boards, games_a_board, other_rules, outcome_row
from sim.studies.tools.study import Study
from sim.studies.tools.styles import Strategies, gathered, in_turn, setting_of, styles_of
from sim.studies.tools.training import games_to_learn, train_in
from sim.studies.tune import search, usual_trial_games
from strategies.lookup import StrategySource, find_all

_RETUNE_GENERATIONS = 12


def _on_other_boards(
    study: Study,
    boards: Sequence[list[Rules]],
    by_rules: Sequence[Lineups],
    names: list[str],
    findings: pd.DataFrame,
    games: int,
) -> pd.DataFrame:
    rows, alpha = [], by_rules[0].style.alpha / len(boards)
    for board, family in enumerate(boards, 1):
        seed, title = study.fresh_seed(f"games on board {board}"), f"Other board {board} of {len(boards)}"
        entries = list(zip(family, by_rules, strict=True))
        baseline, *variants = measure(study, entries, games_a_board(games), seed, title, precise=False)
        for row in findings[findings["name"].isin(list(baseline.measures))].itertuples():
            after = variants[names.index(row.rules)].measures[row.name].measure
            change = after.minus(baseline.measures[row.name].measure, alpha)
            finding = (f"{row.rules}: " if len(names) > 1 else "") + f"{row.label} goes {'up' if row.rises else 'down'}"
            rows.append(outcome_row(finding, row.unit, board, change, 1 if row.rises else -1))
    return pd.DataFrame(rows, columns=ROBUST_COLUMNS)


def _changes_found(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """What changed for any style, to be tested on other boards for all of them."""
    changed = pd.concat(table[table["outcome"] == CHANGED] for table in tables)
    return by_importance(changed.assign(rises=changed["difference"] > 0).drop_duplicates(["rules", "name", "rises"]))


def _retuned(study: Study, family: Sequence[Rules], lineups: Lineups, games: int) -> dict[Rules, Strategy]:
    """The baseline's expert too, or a longer search would pass for an effect of the rules."""
    assert lineups.expert is not None
    field, each = [lineups.greedy], usual_trial_games(games)
    return {
        rules: search(study, rules, lineups.expert, field, each, _RETUNE_GENERATIONS)[0]
        for rules in dict.fromkeys(family)
        if rules.players > 1
    }


def _with_other_players(
    study: Study,
    family: Sequence[Rules],
    names: Iterable[str],
    lineups: Lineups,
    training: int,
    games: int,
    first: pd.DataFrame,
) -> pd.DataFrame:
    """Each change as measured, and as measured again with players trained from another seed."""
    players = {each: train_in(study, each, training, 2) for each in dict.fromkeys(family)}
    entries = [(each, lineups.with_expert(players[each])) for each in family]
    baseline, *measured = measure(study, entries, games, study.seed, "Again", precise=False)
    second = paired_differences(baseline, dict(zip(names, measured, strict=True)), study.margin, lineups.style.alpha)
    kept = ["rules", "name", "difference", "outcome"]
    return first[[*kept, "label", "unit", "low", "high"]].merge(
        second[kept], on=["rules", "name"], suffixes=("", "_again")
    )


def compare(
    rules: RulesSource,
    variants: Mapping[str, RulesSource] | Sequence[RulesSource],
    strategies: Strategies = (),
    *,
    styles: Strategies = (),
    greedy: StrategySource | None = None,
    expert: StrategySource | None = None,
    retune: bool = False,
    robust: int = 0,
    learn: bool | int | str = False,
    **options: Unpack[Options],
) -> Result:
    """`greedy` and `expert` measure skill. `games` is for each line-up under each set of rules.

    With `learn`, or that many games, the first style is a player trained under each set of rules.
    """
    with Study("compare", options) as study:
        check_boards(robust)
        base = load_rules(rules)
        if training := games_to_learn(base, learn):
            if retune or robust or expert:
                raise InputError(
                    "--learn trains its own players for these boards, so it goes without --retune and --robust."
                )
            expert = find_all(base.game, "expert")[0].named(LEARNED)  # It stands in until they have learned.
            styles = [expert, *find_all(base.game, styles)]
        named, played = variants_by_name(variants, base.game), styles_of(study, base, strategies, styles)
        if not named:
            raise InputError("There is nothing to compare. Name a variant's file, or give --change KEY=VALUE.")
        family, by_style = [base, *named.values()], lineups_of(base, played, greedy, expert)
        main, *_ = (by_style[0].matches(each, study.seed)["lineup"] for each in family)
        described = {name: each.as_played() for name, each in named.items()}
        study.open(
            main.setup, {"variants": described, "retune": retune, "learn": training or None, **setting_of(played)}
        )
        games = study.size(main.setup.game.usual_games // 2, [main])
        experts = _retuned(study, family, by_style[0], games) if retune else {}
        experts |= {each: train_in(study, each, training) for each in dict.fromkeys(family) if training}
        by_rules = [[each.with_expert(experts[r]) if r in experts else each for r in family] for each in by_style]
        tables, facts, drawings = [], [], []
        for style, lineups in zip(in_turn(study, played), by_rules, strict=True):
            baseline, *measured = measure(study, list(zip(family, lineups, strict=True)), games, study.seed)
            after = dict(zip(named, measured, strict=True))
            changes = paired_differences(baseline, after, study.margin, style.alpha)
            listed = [
                {
                    "name": name,
                    "changes": differences(base, each),
                    "undoes": undone(base, each),
                    "par": 1 / each.players,
                }
                | {"measures": changes[changes["rules"] == name].drop(columns="rules")}
                | ({"expert": experts[each].values} if each in experts and retune else {})
                for name, each in named.items()
            ]
            tables.append({"differences": changes, "seats": seats_table(baseline, after)})
            drawings.append(runs_to_watch(baseline, after))
            facts.append(
                {"variants": listed, "retuned": retune, "other_boards": robust, **lineup_facts(baseline, lineups[0])}
                | ({"trained_games": training, "usual_training": games_to_learn(base, True)} if training else {})
            )
        if training:
            study.work_on("second training seed")
            tables[0]["training_seeds"] = _with_other_players(
                study, family, named, by_style[0], training, games, tables[0]["differences"]
            )
        boards = [moved for _, moved in other_rules(study, family, robust)] if robust else []
        results, changed = [], _changes_found(each["differences"] for each in tables)
        for style, lineups, own_facts, own in zip(in_turn(study, played), by_rules, facts, tables, strict=True):
            if robust:
                own["robust"] = _on_other_boards(study, boards, lineups, list(named), changed, games)
            results.append(study.result(own_facts, own, Match(base, style.lineup, study.seed).setup))
        for result, drawing in zip(results, drawings, strict=True):
            result.drawing = drawing | {"cards_added": cards_added(base, named)}
        findings = (findings_of_changes(each.tables["differences"], "rules") for each in results)
        return study.finish(gathered(played, results, findings))
