"""Search ranges of rules for those nearest to some targets."""

import math
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import PLAYERS, Rules
from sim.matches.match import Match
from sim.results.kinds import Balance
from sim.rules.loading import RulesSource, load_rules
from sim.rules.writing import extends_text
from sim.stats.findings import findings_of_changes
from sim.stats.measures import units_of, values_of
from sim.studies.comparing.card_strength import STRENGTH, bar_for_target, unit_of, usual_tolerance
from sim.studies.comparing.changes import paired_differences, seats_table
from sim.studies.comparing.lineups import Lineups, Measured, compile_styles, lineups_of, score
from sim.studies.comparing.open_changes import Rule, is_effect_open, is_effect_or_target_open, is_harm_open
from sim.studies.comparing.saving_cards import save_cards
from sim.studies.comparing.searching import Point, Search, first_points, require_some_rules
from sim.studies.comparing.settling import measure_changes, measure_finalists
from sim.studies.comparing.targets import Targets, distance, further_off, nearer, parse_targets, strengths_among
from sim.studies.comparing.varying import Values, Varied, at_edge, parse_varied, same_games
from sim.studies.running.options import Options
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies, gathered, in_turn, playable, setting_of, styles_of
from strategies.lookup import StrategySource

_CONFIRMED, _MILDER = 5, 6
_WORTH_TRYING = 0.5  # of the distance that the rules have as given
_DEPTH = 3  # To see a gap grow takes more games than to see a gap.


class _Solver:
    """The search for one number of players. The first style leads it, and the others may turn a find down."""

    def __init__(self, study: Study, base: Rules, by_style: list[Lineups], varied: Values, targets: Targets) -> None:
        self.study, self.base = study, base
        bars = {typed: bar_for_target(base, typed) for typed in strengths_among(targets)}
        names = {typed: STRENGTH + bar.card for typed, bar in bars.items()}
        matches, player = by_style[0].matches(base, study.seed), by_style[0].style.lineup[-1]
        units = units_of(matches["lineup"].setup, "skill" in matches) | dict.fromkeys(names.values(), unit_of(base))
        tolerances = {name: usual_tolerance(base, player, study.margin) for name in names.values()}
        self.targets = parse_targets(targets, units, study.margin, names, tolerances)
        self.by_style = [replace(each, bars=tuple(bars.values())) for each in by_style]
        self.quick = [each if "skill" in self.targets else replace(each, expert=None) for each in self.by_style]
        self.search = Search(study, base, self.quick[0], varied, self.targets)
        self.candidates = self.search.playable(first_points(study, varied))
        if not self.candidates:
            raise next(iter(self.search.refused.values()))

    def _changes(
        self, lineups: Lineups, rules: Rules, games: int, purpose: str, rule: Rule, title: str
    ) -> tuple[Measured, Measured, pd.DataFrame]:
        entries = [(self.base, lineups), (rules, lineups)]
        seed, alpha = self.study.fresh_seed(purpose), lineups.style.alpha
        before, after = measure_changes(self.study, entries, games, seed, alpha, self.targets, rule, title)
        changes = paired_differences(before, {rules.name: after}, self.study.margin, alpha, self.targets)
        return before, after, changes

    def _harms_a_style(self, point: Point, games: int) -> bool:
        self.study.work_on("other styles")
        rules = self.search.rules(point)
        tables = (self._changes(each, rules, games, "styles", is_harm_open, "Trying")[2] for each in self.quick[1:])
        return any(further_off(table, self.targets) for table in tables)

    def _harmless(self, finalists: list[Point], games: int) -> Point:
        """The nearest rules that harm no other style: a finalist, or a milder change. Failing that, the nearest."""
        search = self.search
        if not self._harms_a_style(finalists[0], games):
            return finalists[0]
        (as_given,) = score(self.study, self.quick[0], [self.base], _screening(games))
        near_enough = _WORTH_TRYING * distance(as_given, self.targets)
        ranked = search.best(len(search.found))
        helpful = [point for point in ranked if search.distance(point, search.found[point]) < near_enough]
        milder = [point for point in helpful if point not in finalists]
        milder = [milder[round(index)] for index in np.linspace(0, len(milder) - 1, min(len(milder), _MILDER))]
        others = [*(point for point in finalists[1:] if point in helpful), *milder]
        return next((point for point in others if not self._harms_a_style(point, games)), finalists[0])

    def solve(self, games: int) -> Balance:
        study, search, styles = self.study, self.search, [each.style for each in self.by_style]
        search.run(self.candidates, _screening(games), _CONFIRMED)
        finalists = search.best(_CONFIRMED)
        if any(each.teach for each in styles[0].lineup):  # It has not yet adapted, so one target's figure may mislead.
            finalists = list(dict.fromkeys([*finalists, *search.best_for_each_target()]))
        if math.isinf(search.distance(finalists[0], search.found[finalists[0]])):
            raise InputError("The targets could not be measured under any of these rules. Do the games finish?")
        next(in_turn(study, styles, self.base.players))
        entries = [(search.rules(point), self.quick[0]) for point in finalists]
        measured = measure_finalists(study, entries, games, study.fresh_seed("confirm"), self.targets)
        confirmed = {point: values_of(each.measures) for point, each in zip(finalists, measured, strict=True)}
        best = self._harmless(sorted(finalists, key=lambda point: search.distance(point, confirmed[point])), games)
        winner = load_rules(self.base, {**search.settings(best), "name": _name_for(self.base)})
        edges = at_edge(search.varied, search.settings(best), partial(load_rules, self.base, warn=False))
        results = []
        for style, lineups in zip(in_turn(study, styles, self.base.players), self.by_style, strict=True):
            rule = is_effect_open if style.is_extra else is_effect_or_target_open
            before, after, changes = self._changes(lineups, winner, games, "winner", rule, "The winner")
            worse, closer = further_off(changes, self.targets), nearer(changes, self.targets)
            result = Balance(
                **study.basis(Match(self.base, style.lineup, study.seed).setup),
                varied=list(search.varied),
                winner=search.settings(best),
                combinations=math.prod(search.sizes),
                targets={name: {"value": aim.value, "tolerance": aim.tolerance} for name, aim in self.targets.items()},
                at_edge=edges,
                same_games=same_games([*map(search.settings, search.found)], [*map(repr, search.found.values())]),
                **before.facts,
                further_off=worse,
                nearer=closer,
                recommended=bool(closer) and not worse,
                differences=changes,
                seats=seats_table(before, {winner.name: after}),
                confirmed=search.table(confirmed),
                searched=search.table(search.found),
                run_before=before.run,
                runs_after={winner.name: after.run},
            )
            if (has_adapted := _has_adapted(Match(winner, style.lineup, study.seed))) is not None:
                result.has_adapted = has_adapted
            if taken := [bar.card for bar in lineups.bars if bar.choices]:
                result.taken_cards = taken
            results.append(result)
        result = gathered(styles, results, (findings_of_changes(each.differences, "rules") for each in results))
        result.harms = any(each.further_off for each in results)
        result.recommended = not result.harms and any(each.nearer for each in results)
        return result


def _has_adapted(match: Match) -> bool | None:
    """Whether a player that went on learning under these rules found better play. None if nobody went on learning."""
    reports = [weights.report for each in match.lineup if each.teach for weights in each.weights]
    return next((bool(report["has_adapted"]) for report in reports if "has_adapted" in report), None)


def _screening(games: int) -> int:
    return max(games // 10, min(games, 1000))


def _name_for(base: Rules) -> str:
    return f"{base.name[:150]}, balanced"


def _for_count(varied: Values, players: int) -> Values:
    """Without the keys for seats that so many players do not fill."""
    seats = {key: re.fullmatch(r"(?i)rules\.\w+\.(\d+)", key) for key in varied if key != PLAYERS}
    return {key: varied[key] for key, seat in seats.items() if not seat or int(seat[1]) <= players}


def _joined(base: Rules, results: list[Balance]) -> Balance:
    """One result for several numbers of players. Its tables are those of the rules' own number, or else the first."""
    for each in results:
        each.players = each.setup.players
    whole = next((each for each in results if each.players == base.players), results[0]).copy()
    whole.winner = {f"players.{each.players}.{key}": value for each in results for key, value in each.winner.items()}
    whole.harms = any(each.harms for each in results)
    whole.recommended = not whole.harms and any(each.recommended for each in results)
    whole.depends_on_style = list(dict.fromkeys(name for each in results for name in each.depends_on_style))
    whole.by_players = results
    return whole


def balance(
    rules: RulesSource,
    strategies: Strategies = (),
    vary: Varied = (),
    targets: Targets = (),
    *,
    styles: Strategies = (),
    greedy: StrategySource | None = None,
    expert: StrategySource | None = None,
    save: str | Path | None = None,
    **options: Unpack[Options],
) -> Balance:
    """Screen candidates on a tenth of `games`, confirm the best few, and measure the winner once more.

    With rules.players among other keys to vary, each number of players gets values of its own.
    """
    with Study("balance", options) as study:
        study.check_save(save)
        base, varied = load_rules(rules), parse_varied(vary)
        is_by_count = PLAYERS in varied and len(varied) > 1 and not study.was_begun_without("players")
        counts = varied[PLAYERS] if is_by_count else None
        at_counts = [load_rules(base, {PLAYERS: count}) for count in counts or ()]
        searches = [(each, _for_count(varied, each.players)) for each in at_counts] or [(base, varied)]
        for search in searches:
            require_some_rules(study, *search)
        played = [replace(style, depth=_DEPTH) for style in styles_of(study, base, strategies, styles)]
        recorded = playable(base, [each for style in played for each in style.lineup], counts or ())
        by_style = lineups_of(recorded, played, greedy, expert)
        solvers = [_Solver(study, each, by_style, keys, targets) for each, keys in searches]
        compile_styles(recorded, played)
        main = Match(recorded, played[0].lineup, study.seed)
        study.open(main.setup, {"vary": varied, "targets": solvers[0].targets, "players": counts, **setting_of(played)})
        games = study.size(main.setup.game.usual_games, [main], may_stop_early=True)
        results = [solver.solve(games) for solver in solvers]
        result = _joined(base, results) if counts else results[0]
        aims = ", ".join(f"{name} = {target.value:g}" for name, target in solvers[0].targets.items())
        heading = f"Found by insidelane balance, aiming for {aims}."
        why = "some style of play is clearly worse off" if result.harms else "they show no clear gain"
        heading += f"\nNot recommended: {why}." if not result.recommended else ""
        winner = load_rules(base, {**result.winner, "name": _name_for(base)}, warn=False)
        text = extends_text(winner, heading)
        saved = study.save("balanced.toml", text)
        if save is not None and study.save_outside({save: text.encode()}):
            saved = str(save)
        for part in (result, *result.by_players):
            for each in (part, *part.styles):
                each.saved = saved
        save_cards(study, result, base, winner, counts or (), save)
        return study.finish(result)
