"""What a change of rules does to every balance measure, on shared seeds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.common.limits import PACE
from sim.engine.schema import Rules
from sim.games.registry import game_of
from sim.matches.match import Match
from sim.matches.strategy import LEARNED, Strategy
from sim.results.fields import plain
from sim.results.kinds import Comparison
from sim.results.parts import ComparedVariant
from sim.results.summary import summarise
from sim.rules.differences import differences, undone
from sim.rules.loading import RulesSource, load_rules
from sim.stats.estimates import ALPHA
from sim.stats.findings import findings_of_changes
from sim.stats.judging import CHANGED
from sim.stats.measures import by_importance
from sim.stats.seatings import seatings_table
from sim.studies.comparing.card_strength import bars_to_compare
from sim.studies.comparing.changes import cards_added, paired_differences, seat_rates, seats_table, variants_by_name
from sim.studies.comparing.hints import check_hints
from sim.studies.comparing.lineups import Lineups, Measured, compile_styles, lineups_of, measure
from sim.studies.comparing.robust import ROBUST_COLUMNS, check_boards, games_a_board, other_rules, outcome_row
from sim.studies.diagnosing import fates, skilled_play, symptoms
from sim.studies.diagnosing.play_log import PlayLog
from sim.studies.diagnosing.symptoms import Symptom
from sim.studies.running.options import Options
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies, expert_of, gathered, in_turn, most_skilled, setting_of, styles_of
from sim.studies.running.training import games_to_learn, train_in
from sim.studies.tune import search, usual_trial_games
from strategies.lookup import StrategySource, find_all

_RETUNE_GENERATIONS, _LOGGED_GAMES = 12, 10_000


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


def _changes_found(results: Iterable[Comparison]) -> pd.DataFrame:
    """What changed for any style, to be tested on other boards for all of them."""
    changed = pd.concat(each.differences[each.differences["outcome"] == CHANGED] for each in results)
    return by_importance(changed.assign(rises=changed["difference"] > 0).drop_duplicates(["rules", "name", "rises"]))


def _retuned(study: Study, family: Sequence[Rules], lineups: Lineups, games: int) -> dict[Rules, Strategy]:
    """The baseline's expert too, or a longer search would pass for an effect of the rules."""
    if lineups.expert is None or lineups.expert.teach:
        raise InputError(f"--retune tunes the expert, and {family[0].name} has no written strategies. Leave it out.")
    field, each = [lineups.usual], usual_trial_games(games)
    tuned = [rules for rules in dict.fromkeys(family) if rules.players > 1]
    return {rules: search(study, rules, lineups.expert, field, each, _RETUNE_GENERATIONS)[0] for rules in tuned}


def _with_other_players(
    study: Study, family: Sequence[Rules], names: Iterable[str], lineups: Lineups, training: int, games: int
) -> pd.DataFrame:
    """Each change, measured again with players trained from another seed."""
    players = {each: train_in(study, each, training, 2) for each in dict.fromkeys(family)}
    entries = [(each, lineups.with_expert(players[each])) for each in family]
    baseline, *measured = measure(study, entries, games, study.seed, "Again", precise=False)
    second = paired_differences(baseline, dict(zip(names, measured, strict=True)), study.margin, lineups.style.alpha)
    return second[["rules", "name", "difference", "outcome"]]


def _variant(name: str, base: Rules, after: Measured, changes: pd.DataFrame) -> ComparedVariant:
    return ComparedVariant(
        name=name,
        changes=differences(base, after.rules),
        undoes=undone(base, after.rules),
        par=seat_rates(after.measures)[0]["par"],
        measures=plain(changes[changes["rules"] == name].drop(columns="rules")),
    )


def _of_skilled_play(study: Study, family: Sequence[Rules], player: Strategy, games: int) -> list[list[Symptom]]:
    """For each set of rules. The cards take longest, and are judged only where a variant changes them."""
    found, alpha = [], ALPHA / len(family)
    with_cards = any(each.cards != family[0].cards for each in family)
    for rules in family:
        found.append(list(skilled_play.of_ending(rules, player, study.seed, games, alpha)))
        if game_of(rules).own_text or (with_cards and game_of(rules).events):
            log = PlayLog(Match(rules, [player], study.seed), min(games, _LOGGED_GAMES))
            found[-1] += skilled_play.of_play(study, log, alpha, with_cards)
    return found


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
) -> Comparison:
    """`greedy` and `expert` measure skill. `games` is for each line-up under each set of rules.

    With `learn`, or that many games, the first style is a player trained under each set of rules.
    """
    with Study("compare", options) as study:
        base = load_rules(rules)
        check_boards(robust, base)
        if training := games_to_learn(base, learn):
            if retune or robust or expert:
                raise InputError(
                    "--learn trains its own players for these boards, so it goes without --retune and --robust."
                )
            expert = expert_of(base, "--learn").named(LEARNED)  # It stands in until they have learned.
            styles = [expert, *find_all(base, styles)]
        named, played = variants_by_name(variants, base), styles_of(study, base, strategies, styles)
        if not named:
            raise InputError("There is nothing to compare. Name a variant's file, or give --change KEY=VALUE.")
        family, by_style = [base, *named.values()], lineups_of(base, played, greedy, expert)
        main, *_ = (by_style[0].matches(each, study.seed)["lineup"] for each in family)
        compile_styles(base, played)
        described = {name: each.as_played() for name, each in named.items()}
        settings = {"variants": described, "retune": retune, "learn": training or None, **setting_of(played)}
        study.open(main.setup, settings)
        games = study.size(main.setup.game.usual_games // 2, [main])
        experts = _retuned(study, family, by_style[0], games) if retune else {}
        experts |= {each: train_in(study, each, training) for each in dict.fromkeys(family) if training}
        by_rules = [[each.with_expert(experts[r]) if r in experts else each for r in family] for each in by_style]
        bars = bars_to_compare(base, named.values())
        by_rules = [[each.with_bars(own) for each, own in zip(row, bars, strict=True)] for row in by_rules]
        results, seen = [], [list[Symptom]() for _ in family]
        for style, lineups in zip(in_turn(study, played), by_rules, strict=True):
            baseline, *measured = measure(study, list(zip(family, lineups, strict=True)), games, study.seed)
            after = dict(zip(named, measured, strict=True))
            for found, each in zip(seen, (baseline, *measured), strict=True):
                found += symptoms.of_games(summarise(each.trial, study.margin, style.alpha / len(family)), PACE)
            changes = paired_differences(baseline, after, study.margin, style.alpha)
            listed = [_variant(name, base, each, changes) for name, each in after.items()]
            for variant, changed_rules in zip(listed, named.values(), strict=True):
                if retune and changed_rules in experts:
                    variant["expert"] = dict(experts[changed_rules].values)
            result = Comparison(
                **study.basis(Match(base, style.lineup, study.seed).setup),
                variants=listed,
                retuned=retune,
                other_boards=robust,
                **baseline.facts,
                differences=changes,
                seats=seats_table(baseline, after),
                seatings=seatings_table(
                    [(e.rules, e.measures) for e in (baseline, *measured)], study.margin, style.alpha
                ),
                run_before=baseline.run,
                runs_after={name: each.run for name, each in after.items()},
                cards_added=cards_added(base, named),
            )
            if training:
                result.trained_games, result.usual_training = training, games_to_learn(base, True)
            results.append(result)
        if study.has_later_checks and not experts and len({each.players for each in family}) == 1:
            study.work_on("skilled play")
            for found, more in zip(
                seen, _of_skilled_play(study, family, most_skilled(base, played), games), strict=True
            ):
                found += more
        results[0].variants = [
            {**variant, "cured": fates.cured(seen[0], found), "broke": fates.broken(seen[0], found)}
            for variant, found in zip(results[0].variants, seen[1:], strict=True)
        ]
        for index, variant in enumerate(results[0].variants if study.has_later_checks and not training else (), 1):
            by_players = [
                (row[index].style, each.changes_under(variant["name"]))
                for row, each in zip(by_rules, results, strict=True)
            ]
            if hints := check_hints(study, base, family[index], by_players, games):
                variant["hints"] = hints
        if training:
            study.work_on("second training seed")
            first = results[0].differences[["rules", "name", "difference", "outcome", "label", "unit", "low", "high"]]
            second = _with_other_players(study, family, named, by_style[0], training, games)
            results[0].training_seeds = first.merge(second, on=["rules", "name"], suffixes=("", "_again"))
        if robust:
            boards, changed = list(other_rules(study, family, robust)), _changes_found(results)
            for _, lineups, result in zip(in_turn(study, played), by_rules, results, strict=True):
                result.robust = _on_other_boards(study, boards, lineups, list(named), changed, games)
                study.recount(result)
        findings = (findings_of_changes(each.differences, "rules") for each in results)
        return study.finish(gathered(played, results, findings))
