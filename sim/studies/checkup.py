"""Is the game healthy? Every style plays it at every number of players."""

import logging
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Unpack

import pandas as pd

from sim.common.cpus import usable_cpus
from sim.common.errors import InputError
from sim.common.limits import MAX_PLAYERS, PACE
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.matches.match import Match
from sim.matches.simulator import Simulator, compile_all
from sim.rules.differences import differences, undone
from sim.rules.loading import RulesSource, load_rules
from sim.runs.result import Result, plain
from sim.stats.estimates import ALPHA
from sim.stats.measures import skill
from sim.stats.summary import rate_columns, summarise
from sim.studies.tools import symptoms
from sim.studies.tools.behaviour import largest_differences
from sim.studies.tools.card_use import card_use
from sim.studies.tools.changes import cards_added, variants_by_name
from sim.studies.tools.commands import RULES_FILE, keep_rules, rules_word
from sim.studies.tools.options import Options, require_range
from sim.studies.tools.problems import fate_of, problems_table
from sim.studies.tools.study import Study
from sim.studies.tools.styles import Strategies, Style, can_play, setting_of, styles_of
from sim.studies.tools.symptoms import Symptom
from sim.studies.tools.training import games_to_learn, train_in
from sim.studies.tools.varying import PLAYERS
from strategies.catalogue import players_of
from strategies.lookup import find_all

log = logging.getLogger("insidelane")
_CARD_GAMES, _WATCHED_GAMES = 20_000, 1000


def _at_every_count(rules: Rules) -> list[Rules]:
    tables = []
    for players in range(2, min(rules.starts, MAX_PLAYERS) + 1):
        try:
            tables.append(load_rules(rules, {PLAYERS: players}, warn=False))
        except InputError as error:
            log.warning("%s cannot be played by %d, so that is left out: %s", rules.name, players, error)
    if not tables:
        raise InputError(f"A checkup needs room for 2 players or more, and {rules.name} has none.")
    return tables


def _left_out(possible: Sequence[Rules], styles: Sequence[Style]) -> dict[str, list[int]]:
    """By style, the numbers of players that it has not learned. One that can play none is left for Match to refuse."""
    unlearned = {
        style.name: [each.players for each in possible if not can_play(style.lineup, each.players)] for style in styles
    }
    return {name: counts for name, counts in unlearned.items() if 0 < len(counts) < len(possible)}


class _Examination:
    """Of one set of rules."""

    def __init__(self, study: Study, rules: Rules, styles: Sequence[Style], pace: float) -> None:
        self.study, self.rules, self.styles, self.pace = study, rules, styles, pace
        possible = _at_every_count(rules)
        self.left_out = _left_out(possible, styles)
        self.at_counts = [each for each in possible if self._styles_at(each)]
        self.matches = [
            Match(each, style.lineup, study.seed) for each in self.at_counts for style in self._styles_at(each)
        ]
        self.own = min(self.at_counts, key=lambda each: abs(each.players - rules.players))
        self.own_matches = [match for match in self.matches if match.setup.players == self.own.players]
        self.symptoms: list[Symptom] = []

    def _styles_at(self, rules: Rules) -> list[Style]:
        return [style for style in self.styles if rules.players not in self.left_out.get(style.name, ())]

    def first_matches(self) -> list[Match]:
        """One for each style."""
        return [next(match for match in self.matches if match.setup.names == [style.name]) for style in self.styles]

    def main_match(self) -> Match:
        """The one that the run is recorded under."""
        lineup = self._styles_at(self.own)[0].lineup
        return Match(self.rules if can_play(lineup, self.rules.players) else self.own, lineup, self.study.seed)

    def _cards(self, games: int, alpha: float) -> None:
        """At the rules' own number of players, from the same games played again with a log."""
        simulators = [*map(Simulator, self.own_matches)]
        with ThreadPoolExecutor(usable_cpus()) as pool:
            for simulator, uses in zip(
                simulators, pool.map(partial(card_use, games=min(games, _CARD_GAMES)), simulators), strict=True
            ):
                self.symptoms += symptoms.of_cards(simulator.setup, uses, alpha / len(simulators))
        for remark in game_named(self.rules.game).remarks(self.rules):
            card = next((name for name in self.rules.cards if remark.startswith(f"cards.{name} does nothing")), None)
            self.symptoms = [
                each._replace(shows=True, figure="nobody may attack")
                if (each.measure, each.card) == ("idle_card", card)
                else each
                for each in self.symptoms
            ]

    def _learning(self, training: int, games: int, alpha: float) -> pd.DataFrame:
        """At the rules' own number of players."""
        rules = self.own
        (expert,), seed = find_all(rules.game, "expert"), self.study.fresh_seed("measure")
        match = Match(rules, [train_in(self.study, rules, training), expert], seed)
        (trial,) = self.study.play([match], match.setup.blocks_for(games // 4), "Measuring", None)
        deeds = largest_differences(match, min(games, _WATCHED_GAMES))
        # What it does more comes first. What it does less mostly follows, as when it cuts games short.
        deeds = deeds.iloc[(deeds["a_game"] < deeds["others_a_game"]).argsort(kind="stable")]
        self.symptoms.append(symptoms.of_learning(match.setup, trial.totals, list(deeds["text"]), alpha))
        rate = rate_columns(trial.totals.win_rates("strategy")[0])
        return pd.DataFrame([{"players": rules.players, "trained_games": training, **rate}])

    def run(self, games: int, alpha: float, rules_file: str, training: int) -> dict[str, pd.DataFrame]:
        """Half of `alpha` goes to the cells, and a quarter each to skill and the cards."""
        study, cells, yardsticks = self.study, [], find_all(self.rules.game, ["expert", "greedy"])
        skills = [Match(each, yardsticks, study.seed) for each in self.at_counts]
        trials = study.play([*self.matches, *skills], [m.setup.blocks_for(games) for m in (*self.matches, *skills)])
        for trial in trials[: len(self.matches)]:
            setup = trial.setup
            facts, tables = summarise(setup, trial.totals, study.margin, alpha / 2 / len(self.matches))
            self.symptoms += symptoms.of_games(setup, tables, study.margin, self.pace)
            turns = facts["turns"]["mean"]
            cells.append(
                {
                    "players": setup.players,
                    "style": setup.names[0],
                    "games": facts["games"],
                    "unfinished": facts["unfinished"],
                }
                | {"rounds": turns / setup.players, "minutes": symptoms.minutes(turns, self.pace)}
                | {name: plain(tables[name]) for name in ("seats", "starts", "measures")}
            )
        skill_rows = []
        for trial in trials[len(self.matches) :]:
            self.symptoms.append(symptoms.of_skill(trial.setup, trial.totals, alpha / 4 / len(skills)))
            value = skill(trial.totals, trial.setup.players).measure.estimate()
            skill_rows.append({"players": trial.setup.players, **value._asdict()})
        self._cards(self.matches[0].setup.blocks_for(games), alpha / 4)
        learned = {"learning": self._learning(training, games, alpha / 4)} if training else {}
        keep_rules(self.rules, study.path, rules_file)
        styles = {match.setup.names[0]: match.setup.entrants[0] for match in self.first_matches()}
        source = rules_word(self.rules, study.path, rules_file)
        problems = problems_table(self.symptoms, styles, self.rules, source, study.path)
        return {"problems": problems, "cells": pd.DataFrame(cells), "skill": pd.DataFrame(skill_rows), **learned}

    def unresolved(self, tables: dict[str, pd.DataFrame]) -> list[str]:
        """The measures that are no problem so far, and are not ruled out either."""
        open_ = (each.measure for each in self.symptoms if not each.shows and not each.is_ruled_out and not each.card)
        return [name for name in dict.fromkeys(open_) if name not in set(tables["problems"]["measure"])]


def checkup(
    rules: RulesSource,
    variants: Mapping[str, RulesSource] | Sequence[RulesSource] = (),
    *,
    styles: Strategies = (),
    pace: float = PACE,
    learn: bool | int | str = False,
    **options: Unpack[Options],
) -> Result:
    """List a game's problems, and what each variant does to them. `games` is for each style and number of players.

    `pace` is the seconds that a turn takes at the table. With `learn`, or that many games, a player is trained
    under each set of rules, to look for a way of playing that breaks the game.
    """
    with Study("checkup", options) as study:
        require_range("The pace", pace, 1, 3600, unit=" seconds a turn")
        base = load_rules(rules)
        named = variants_by_name(variants, base.game)
        played = styles_of(study, base, (), styles or players_of(base.game).styles)
        first, *others = (_Examination(study, each, played, pace) for each in (base, *named.values()))
        compile_all(pilots := first.first_matches())
        described = {name: each.as_played() for name, each in named.items()}
        training = games_to_learn(base, learn)
        settings = {"variants": described, "learn": training or None, **setting_of(played)}
        study.open(first.main_match().setup, settings)
        games = study.size(study.setup.game.usual_games // 2, pilots)
        alpha, listed = ALPHA / (1 + len(others)), []
        tables = first.run(games, alpha, RULES_FILE, training)
        for number, (name, variant) in enumerate(zip(named, others, strict=True), 1):
            after = variant.run(games, alpha, f"variant-{number}.toml", training)
            fates = [fate_of(problem, first.symptoms, variant.symptoms) for problem in tables["problems"].itertuples()]
            changes = {"changes": differences(base, variant.rules), "undoes": undone(base, variant.rules)}
            after_facts = {"fates": fates, "unresolved": variant.unresolved(after), "left_out": variant.left_out}
            listed.append({"name": name, **changes, **after_facts, **after})
        facts: dict[str, Any] = {
            "style_names": [style.name for style in played],
            "pace": pace,
            "games_each": games,
            "blocks": games,
        }
        facts |= {
            "unresolved": first.unresolved(tables),
            "left_out": first.left_out,
            "variants": listed,
            "entrants": [match.setup.entrants[0].as_dict() for match in pilots],
        }
        result = study.result(facts, tables)
        result.drawing["runs"] = {match.setup.names[0]: f"trials/{match.setup.identity}" for match in first.own_matches}
        result.drawing["cards_added"] = cards_added(base, named)
        return study.finish(result)
