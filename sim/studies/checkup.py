"""Is the game healthy? Every style plays it at every number of players."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.common.limits import MAX_PLAYERS, PACE
from sim.engine.parts import required
from sim.engine.schema import PLAYERS, Rules
from sim.games.registry import game_named, game_of
from sim.matches.compiling_ahead import compile_all
from sim.matches.fitting import has_learned
from sim.matches.match import Match
from sim.results.fields import plain
from sim.results.kinds import Checkup
from sim.results.parts import CheckedVariant
from sim.results.playtests import Playtests, Strip
from sim.results.summary import summarise
from sim.rules.differences import differences, undone
from sim.rules.loading import RulesSource, load_rules
from sim.rules.playtest_log import PlaytestLog, read_playtests
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, rate_columns
from sim.stats.looks import Look
from sim.stats.measures import skill
from sim.stats.outcomes import has_one_winner
from sim.stats.statistics import TURNS
from sim.studies.comparing.changes import cards_added, variants_by_name
from sim.studies.diagnosing import holes, skilled_play, symptoms
from sim.studies.diagnosing.behaviour import largest_differences
from sim.studies.diagnosing.card_use import of_card_use
from sim.studies.diagnosing.causes import TRACED, cause_of
from sim.studies.diagnosing.checks import checks_table
from sim.studies.diagnosing.open_checks import Tables, is_any_open
from sim.studies.diagnosing.play_log import PlayLog
from sim.studies.diagnosing.playtests import beside, check_usable
from sim.studies.diagnosing.problems import fate_of, problems_table
from sim.studies.diagnosing.symptoms import Symptom
from sim.studies.running.commands import RULES_FILE, keep_rules, rules_word
from sim.studies.running.options import Options, require_range
from sim.studies.running.stages import Question, settle
from sim.studies.running.study import Study
from sim.studies.running.styles import (
    Strategies,
    Style,
    can_play,
    expert_of,
    most_skilled,
    setting_of,
    styles_of,
    with_champion,
)
from sim.studies.running.training import games_to_learn, train_in
from strategies.catalogue import players_of
from strategies.lookup import find_all

log = logging.getLogger("insidelane")
_LATER_CHECKS = "first_half", "kingmaking", "always_move", "never_move", "weak_card"
_LOGGED_GAMES, _WATCHED_GAMES = 20_000, 1000


def _at_every_count(rules: Rules) -> list[Rules]:
    tables = []
    most = min(rules.starts, MAX_PLAYERS) if game_named(rules.game).board else MAX_PLAYERS
    counts = range(2, most + 1)
    if rules.teams and not game_named(rules.game).own_text:  # They name the seats.
        return [rules]
    if declared := getattr(rules, "declared", None):
        allowed, teams = declared.settings["players"], len(rules.teams) or 1
        fewest = int(allowed.low if rules.is_cooperative else max(allowed.low, 2))
        counts = range(fewest + -fewest % teams, int(allowed.high) + 1, teams)
    for players in counts:
        try:
            tables.append(load_rules(rules, {PLAYERS: players}, warn=False))
        except InputError as error:
            log.warning("%s cannot be played by %d, so that is left out: %s", rules.name, players, error)
    if not tables:
        raise InputError(f"A checkup needs room for 2 players or more, and {rules.name} has none.")
    return tables


def _left_out(possible: Sequence[Rules], styles: Sequence[Style]) -> dict[str, list[int]]:
    """By style, the numbers of players that it has not learned. One that can play none is left for Match to refuse."""
    counts = [each.players for each in possible]
    unlearned = {style.name: [count for count in counts if not can_play(style.lineup, count)] for style in styles}
    return {name: counts for name, counts in unlearned.items() if 0 < len(counts) < len(possible)}


class _Examination:
    """Of one set of rules."""

    def __init__(
        self, study: Study, rules: Rules, styles: Sequence[Style], pace: float, adds_champion: bool, baseline: Rules
    ) -> None:
        self.baseline = baseline
        self.study, self.rules, self.styles, self.pace = study, rules, styles, pace
        possible = _at_every_count(rules)
        self.left_out = _left_out(possible, styles)
        if adds_champion:  # Nobody asked for it, so nothing is said of where it is left out.
            self.styles = with_champion(study, styles, possible)
        self.at_counts = [each for each in possible if self._styles_at(each)]
        self.matches = [
            Match(each, style.lineup, study.seed) for each in self.at_counts for style in self._styles_at(each)
        ]
        self.own = min(self.at_counts, key=lambda each: abs(each.players - rules.players))
        self.own_matches = [match for match in self.matches if match.setup.players == self.own.players]
        self.symptoms: list[Symptom] = []
        self._tables = Tables()
        self.learning: pd.DataFrame | None = None
        self.playtests: tuple[Playtests, list[Strip]] | None = None
        self.logged: PlaytestLog | None = None
        self.takes_pace = False

    def _styles_at(self, rules: Rules) -> list[Style]:
        styles = [style for style in self.styles if not style.is_extra or has_learned(style.lineup[-1], rules)]
        return [style for style in styles if rules.players not in self.left_out.get(style.name, ())]

    def _question(self, match: Match, games: int, alpha: float) -> Question:
        def is_open(trials: list[Trial], look: Look) -> bool:
            found = [*symptoms.of_games(summarise(trials[0], self.study.margin, alpha), self.pace)]
            return self._tables.is_open(found, look, alpha / 2 / match.setup.players, match in self.own_matches)

        return Question([match], [match.setup.blocks_for(games)], is_open, is_charted=True)

    def _play(self, skills: Sequence[Match], games: int, alpha: float, skill_alpha: float) -> list[Trial]:
        """An extra style plays apart, or --precision would have all the others grow until its few games were enough."""

        def is_skill_open(trials: list[Trial], look: Look) -> bool:
            found = symptoms.of_skill(trials[0].setup, trials[0].totals, skill_alpha)
            return is_any_open([found], look, skill_alpha)

        extra, may_stop = {style.name: style for style in self.styles if style.is_extra}, self.logged is None
        own_first = sorted(self.matches, key=lambda each: each not in self.own_matches)
        questions = [self._question(each, games, alpha) for each in own_first if each.setup.names[0] not in extra]
        questions += [Question([each], [each.setup.blocks_for(games)], is_skill_open) for each in skills]
        played = settle(self.study, questions, may_stop=may_stop)
        for style in extra.values():
            own = [match for match in own_first if match.setup.names[0] == style.name]
            questions = [self._question(each, style.games(games, each.setup.players), alpha) for each in own]
            played += settle(self.study, questions, style.title(), style.reach, may_stop)
        by_identity = {trial.setup.identity: trial for (trial,) in played}
        return [by_identity[match.setup.identity] for match in (*self.matches, *skills)]

    def first_matches(self) -> list[Match]:
        """One for each style."""
        return [next(match for match in self.matches if match.setup.names == [style.name]) for style in self.styles]

    def main_match(self) -> Match:
        """The one that the run is recorded under."""
        lineup = self._styles_at(self.own)[0].lineup
        return Match(self.rules if can_play(lineup, self.rules.players) else self.own, lineup, self.study.seed)

    def _skilled_play(self, games: int, alpha: float) -> None:
        """At the rules' own number of players."""
        rules, seed, styles = self.own, self.study.seed, self._styles_at(self.own)
        judge, best = most_skilled(rules, styles), most_skilled(rules, styles, with_champion=True)
        self.symptoms += skilled_play.of_ending(rules.one_race, best, seed, games, alpha / 4)
        if game_of(rules).events or game_of(rules).own_text:
            log = PlayLog(Match(rules, [judge], seed), min(games, _LOGGED_GAMES))
            self.symptoms += skilled_play.of_play(self.study, log, alpha / 2)
        if best != judge:
            log = PlayLog(Match(rules, [best], seed), min(games, _WATCHED_GAMES))
            self.symptoms += skilled_play.of_moves(self.study, log, alpha / 4)

    def _cause(self, games: int, shown: Sequence[Symptom]) -> str:
        """By a player that can play any rules."""
        for symptom in shown if shown[0].measure in TRACED and self.study.has_later_checks else ():
            match = next(
                m for m in self.matches if (m.setup.names[0], m.setup.players) == (symptom.style, symptom.players)
            )
            if not match.lineup[0].weights or match.lineup[0].teach:
                return cause_of(self.study, match.setup.rules, match.lineup[0], symptom, self.pace, games)
        return ""

    def _learning(self, training: int, games: int, alpha: float) -> pd.DataFrame:
        """At the rules' own number of players."""
        rules = self.own
        expert, seed = expert_of(rules, "--learn"), self.study.fresh_seed("measure")
        match = Match(rules, [train_in(self.study, rules, training), expert], seed)
        (trial,) = self.study.play([match], match.setup.blocks_for(games // 4), "Measuring", None)
        deeds = largest_differences(match, min(games, _WATCHED_GAMES))
        # What it does more comes first. What it does less mostly follows, as when it cuts games short.
        deeds = deeds.iloc[(deeds["a_game"] < deeds["others_a_game"]).argsort(kind="stable")]
        rate, par = trial.totals.first_rate, trial.totals.par
        edge = holes.judge_edge(self.study, match, rate.estimate(alpha), par, deeds, training, games // 4, alpha)
        self.symptoms.append(symptoms.of_learning(match.setup, trial.totals, list(deeds["text"]), edge, alpha))
        found = {"edge": edge.verdict, "finding": holes.in_words(edge)}
        return pd.DataFrame([{"players": rules.players, "trained_games": training, **rate_columns(rate), **found}])

    def _cell(self, trial: Trial, alpha: float) -> dict[str, object]:
        setup, run = trial.setup, summarise(trial, self.study.margin, alpha)
        self.symptoms += symptoms.of_games(run, self.pace)
        turns = trial.totals.statistic(TURNS.name, is_rate=False).value
        cell: dict[str, object] = {"players": setup.players, "style": setup.names[0], "games": run.game_count}
        cell |= {"unfinished": run.unfinished, "rounds": turns / setup.players}
        cell["minutes"] = symptoms.minutes(turns, self.pace)
        cell |= plain({"seats": run.seats, "starts": run.starts, "measures": run.measures})
        return cell if has_one_winner(setup.game) else cell | {"par": run.par}

    def _hold_against(self, logged: PlaytestLog, trials: Sequence[Trial]) -> None:
        played = zip(self.matches, (trial.totals for trial in trials), strict=True)
        self.playtests = beside(logged, played, self.takes_pace)
        if self.takes_pace and (pace := self.playtests[0]["pace"]):
            self.pace = pace["seconds"]

    def run(self, games: int, alpha: float, rules_file: str, training: int) -> None:
        """Half of `alpha` goes to the cells, a quarter to skilled play, and the rest to skill and the use of cards."""
        study, game, defaults = self.study, game_of(self.rules), players_of(self.rules)
        has_skill = defaults.expert and not self.rules.is_cooperative
        lineup = find_all(self.baseline, [required(defaults.expert), defaults.usual]) if has_skill else []
        skills = [Match(each, lineup, study.seed) for each in self.at_counts if lineup]
        cell_alpha, skill_alpha = alpha / 2 / len(self.matches), alpha / 8 / max(len(skills), 1)
        trials = self._play(skills, games, cell_alpha, skill_alpha)
        of_styles, skill_rows = trials[: len(self.matches)], []
        if self.logged:  # first, as all that follows needs its pace
            self._hold_against(self.logged, of_styles)
        self.cells = pd.DataFrame([self._cell(trial, cell_alpha) for trial in of_styles])
        for trial in trials[len(of_styles) :]:
            self.symptoms.append(symptoms.of_skill(trial.setup, trial.totals, skill_alpha))
            skill_rows.append({"players": trial.setup.players, **skill(trial.totals).measure.estimate()._asdict()})
        self.skill = pd.DataFrame(skill_rows)
        if game.cards and game.events:
            own = [trial.totals for trial in of_styles if trial.setup.players == self.own.players]
            sizes = [games if study.stops_early else min(games, each.blocks) for each in own]
            self.symptoms += of_card_use(study, self.own_matches, sizes, alpha / 8)
        self._skilled_play(games, alpha / 4)
        if not study.has_later_checks:
            self.symptoms = [each for each in self.symptoms if each.measure not in _LATER_CHECKS]
        if training:
            self.learning = self._learning(training, games, alpha / 4)
        keep_rules(self.rules, study.path, rules_file)
        styles = {match.setup.names[0]: match.setup.entrants[0] for match in self.first_matches()}
        source = rules_word(self.rules, study.path, rules_file)
        self.problems = problems_table(
            self.symptoms, styles, self.rules, source, study.path, partial(self._cause, games)
        )

    def as_variant(self, name: str, base: "_Examination") -> CheckedVariant:
        variant = CheckedVariant(
            name=name,
            changes=differences(base.rules, self.rules),
            undoes=undone(base.rules, self.rules),
            fates=[
                fate_of(row.measure, row.subject, base.symptoms, self.symptoms) for row in base.problems.itertuples()
            ],
            unresolved=self.unresolved(),
            left_out=self.left_out,
            problems=plain(self.problems),
            checks=plain(checks_table(self.symptoms)),
            cells=plain(self.cells),
            skill=plain(self.skill),
        )
        if self.learning is not None:
            variant["learning"] = plain(self.learning)
        return variant

    def healthy(self) -> list[str]:
        general = [each for each in self.symptoms if not each.subject]
        doubted = {each.measure for each in general if not each.is_ruled_out}
        return [name for name in dict.fromkeys(each.measure for each in general) if name not in doubted]

    def unresolved(self) -> list[str]:
        """The measures that are no problem so far, and are not ruled out either."""
        open_ = (
            each.measure for each in self.symptoms if not each.shows and not each.is_ruled_out and not each.subject
        )
        return [name for name in dict.fromkeys(open_) if name not in set(self.problems["measure"])]


def checkup(
    rules: RulesSource,
    variants: Mapping[str, RulesSource] | Sequence[RulesSource] = (),
    *,
    styles: Strategies = (),
    pace: float | None = None,
    playtests: str | Path | None = None,
    learn: bool | int | str = False,
    **options: Unpack[Options],
) -> Checkup:
    """List a game's problems, and what each variant does to them. `games` is for each style and number of players.

    `pace` is the seconds that a turn takes at the table. With `learn`, or that many games, a player is trained
    under each set of rules, to look for a way of playing that breaks the game. `playtests` is a log of real games
    to hold against those of `rules`. Without `pace`, that is taken from the log, or else is 30.
    """
    with Study("checkup", options) as study:
        takes_pace, pace = pace is None, PACE if pace is None else pace
        require_range("The pace", pace, 1, 3600, unit=" seconds a turn")
        base = load_rules(rules)
        logged = None if playtests is None else read_playtests(playtests, base)
        named = variants_by_name(variants, base)
        played = styles_of(study, base, (), styles or players_of(base).styles)
        adds_champion = not styles and not named  # It has not learned a variant.
        first, *others = (
            _Examination(study, each, played, pace, adds_champion, base) for each in (base, *named.values())
        )
        played = list(first.styles)
        if logged:
            check_usable(logged, [each.players for each in first.at_counts], takes_pace)
            first.logged, first.takes_pace = logged, takes_pace
        compile_all(pilots := first.first_matches(), is_logged=True)
        described = {name: each.as_played() for name, each in named.items()}
        training = games_to_learn(base, learn)
        if training:
            expert_of(base, "--learn")  # Refused before any game.
        settings = {"variants": described, "learn": training or None, **setting_of(played)}
        study.open(first.main_match().setup, settings)
        games = study.size(
            study.setup.game.usual_games // (4 if study.setup.game.own_text else 2), pilots, may_stop_early=True
        )
        alpha = ALPHA / (1 + len(others))
        first.run(games, alpha, RULES_FILE, training)
        for number, variant in enumerate(others, 1):
            variant.pace = first.pace
            variant.run(games, alpha, f"variant-{number}.toml", training)
        result = Checkup(
            **study.basis(),
            style_names=[style.name for style in played],
            pace=first.pace,
            games_each=int(first.cells["games"].max()) if study.stops_early else games,
            blocks=games,
            unresolved=first.unresolved(),
            healthy=first.healthy(),
            left_out=first.left_out,
            variants=[variant.as_variant(name, first) for name, variant in zip(named, others, strict=True)],
            entrants=[match.setup.entrants[0].as_dict() for match in pilots],
            problems=first.problems,
            checks=checks_table(first.symptoms),
            cells=first.cells,
            skill=first.skill,
            learning=first.learning,
            runs={match.setup.names[0]: f"trials/{match.setup.identity}" for match in first.own_matches},
            cards_added=cards_added(base, named),
        )
        if first.playtests:
            result.playtests, result.playtest_strips = first.playtests
        return study.finish(result)
