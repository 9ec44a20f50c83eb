"""Which habits pay? Each is added to greedy, at its best strength, against each style."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, Unpack

import pandas as pd

from sim.common.errors import InputError
from sim.engine.schema import PLAYERS, Rules
from sim.matches.compiling_ahead import compile_all
from sim.matches.match import Match
from sim.results.kinds import Habits
from sim.rules.loading import RulesSource, load_rules
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA
from sim.stats.findings import Finding, depending_on_style, findings_table
from sim.stats.judging import gain_or_loss
from sim.stats.looks import Look
from sim.studies.comparing.narrowing import Tried, narrowed
from sim.studies.comparing.varying import parse_varied
from sim.studies.running.options import Options
from sim.studies.running.stages import Question, settle
from sim.studies.running.study import Study
from sim.studies.running.styles import Strategies, Style, playable, setting_of, styles_of
from strategies.catalogue import players_of
from strategies.game_players import Habit
from strategies.lookup import find_all

_MOST_COMBINED, _SCREENING = 4, "Trying strengths"


class _Field:
    """One style at one number of players, against which one player tries the habits."""

    def __init__(self, study: Study, rules: Rules, style: Style, games: int) -> None:
        self.study, self.rules, self.style, self.games = study, rules, style, games
        self.where = {"against": style.name, "players": rules.players}

    def _matches(self, texts: Sequence[str], purpose: str) -> list[Match]:
        """Plain greedy's, and then one for each text. The name keeps it apart from a field that plays the same."""
        texts = [players_of(self.rules).usual, *texts]
        players = (each.named(f"one {each.label}") for each in find_all(self.rules, texts))
        return [Match(self.rules, [player, *self.style.lineup], self.study.fresh_seed(purpose)) for player in players]

    def _screening_blocks(self, match: Match) -> int:
        return match.setup.blocks_for(max(self.games // 3, min(self.games, 1000)))

    def _score(self, texts: Sequence[str]) -> list[tuple[float, str]]:
        matches, wins = self._matches(texts, "strengths"), attrgetter("totals.first_rate.value", "totals.signature")
        return self.study.score(matches, self._screening_blocks(matches[0]), wins, self.style.title(_SCREENING))

    def _screen(self, texts: Mapping[str, tuple[str, str]]) -> list[Tried]:
        """Of each strength, which comes with its habit's name."""
        if not self.study.stops_early:
            (plain_rate, plain_games), *scores = self._score(list(texts))
            return [
                Tried(gain=rate - plain_rate, games=games, is_control=games == plain_games, is_dropped=False)
                for rate, games in scores
            ]
        (plain, *matches), groups = self._matches(list(texts), "strengths"), defaultdict(list)
        for (name, _), match in zip(texts.values(), matches, strict=True):
            groups[name].append(match)
        search = partial(
            narrowed, self.study, plain, groups, self._screening_blocks(plain), self.style.title(_SCREENING)
        )
        return self.study.kept(f"{plain.setup.identity}-strengths", search)

    def _confirm(self, texts: Sequence[str], purpose: str, alpha: float) -> list[dict[str, Any]]:
        def is_open(trials: list[Trial], look: Look) -> bool:
            plain_rate, rate = (trial.totals.first_rate for trial in trials)
            return look.is_open_change(rate.minus(plain_rate, alpha), alpha)

        (plain, *matches), rows = self._matches(texts, purpose), []
        blocks = [plain.setup.blocks_for(self.games)] * 2
        questions = [Question([plain, each], blocks, is_open, is_charted=True) for each in matches]
        for text, trials in zip(texts, settle(self.study, questions, self.style.title("Confirming")), strict=True):
            plain_rate, rate = (trial.totals.first_rate for trial in trials)
            gain, joint = rate.minus(plain_rate), rate.minus(plain_rate, alpha)
            ranges = {"low": gain.low, "high": gain.high, "joint_low": joint.low, "joint_high": joint.high}
            wins = {"win_rate": rate.value, "plain_rate": plain_rate.value}
            rows.append({"gain": gain.value, **ranges, "outcome": gain_or_loss(joint), "strategy": text, **wins})
        return rows

    def try_habits(self, habits: Sequence[Habit], alpha: float) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """A row for each habit at its best strength, and one for each strength that plays games of its own."""
        texts = {
            f"{habit.name}:{values}".rstrip(":"): (habit.name, advice)
            for habit in habits
            for values, advice in habit.strengths.items()
        }
        distinct: dict[tuple[str, str], dict[str, Any]] = {}
        dropped = set()
        for (text, (name, advice)), tried in zip(texts.items(), self._screen(texts), strict=True):
            row = {"name": name, **self.where, "strategy": text, "advice": advice, "gain": tried["gain"]}
            first = distinct.setdefault((name, tried["games"]), row | {"is_greedy": tried["is_control"], "same_as": []})
            first["same_as"].append(text)
            dropped |= {text} if tried["is_dropped"] else set()
        strengths = [row | {"same_as": row["same_as"][1:]} for row in distinct.values()]
        # A strength so weak that it plays as plain greedy does is no habit, so it is taken only if all are.
        ranked = sorted(strengths, key=lambda row: (row["is_greedy"], row["strategy"] in dropped, -row["gain"]))
        best = [next(row for row in ranked if row["name"] == habit.name) for habit in habits]
        confirmed = self._confirm([row["strategy"] for row in best], "confirm", alpha / len(habits))
        return [row | confirmation for row, confirmation in zip(best, confirmed, strict=True)], strengths

    def combine(self, rows: Sequence[dict[str, Any]], alpha: float) -> list[dict[str, Any]]:
        """From the best habit on, add each that helped alone and helps again. One habit is no combination."""
        helpful = sorted((row for row in rows if row["low"] > 0), key=lambda row: -row["gain"])
        if len(helpful) < 2:
            return []
        chosen = [helpful[0]["strategy"]]
        for row in helpful[1:_MOST_COMBINED]:
            _, (before, _), (after, _) = self._score(["+".join(chosen), "+".join([*chosen, row["strategy"]])])
            chosen += [row["strategy"]] if after > before else []
        if len(chosen) < 2:
            return []
        name = "+".join(text.partition(":")[0] for text in chosen)
        return [{"name": name, **self.where, **row} for row in self._confirm(["+".join(chosen)], "combination", alpha)]


def _findings(table: pd.DataFrame) -> pd.DataFrame:
    by_style = defaultdict(list)
    for row in table.itertuples():
        shows = {"gain": 1, "loss": -1}.get(row.outcome, 0)
        by_style[row.against].append(Finding(row.players, row.name, row.gain, row.joint_low, row.joint_high, shows))
    return findings_table(by_style)


def habits(
    rules: RulesSource, *, players: Iterable[int] | str = (), styles: Strategies = (), **options: Unpack[Options]
) -> Habits:
    """`players` are the numbers of players to try, by default the rules' own. `games` confirm each habit."""
    with Study("habits", options) as study:
        base = load_rules(rules)
        if not (tried := players_of(base).habits):
            raise InputError(f"{base.name} has no written habits. `insidelane tournament` ranks your own strategies.")
        counts = parse_varied({PLAYERS: players})[PLAYERS] if players else [base.players]
        at_counts = [load_rules(base, {PLAYERS: count}) for count in counts]
        if any(each.players < 2 for each in at_counts):
            raise InputError("A habit is judged by its win rate, so it needs at least 2 players.")
        played = styles_of(study, base, (), styles or players_of(base).styles)
        # Made for every number of players, so that a style that cannot play one is refused before any game.
        pilots, *_ = (
            [Match(each, [*find_all(base, tried[0].name), *style.lineup], study.seed) for style in played]
            for each in at_counts
        )
        compile_all(pilots)
        main = Match(playable(base, played[0].lineup, counts), played[0].lineup, study.seed)
        study.open(main.setup, {"players": counts, **setting_of(played)})
        games = study.size(study.setup.game.usual_games // 4, pilots, may_stop_early=True)
        fields = [_Field(study, each, style, games) for each in at_counts for style in played]
        rows, strengths, combinations = ([], [], [])
        alpha = ALPHA / len(fields)
        for field in fields:
            confirmed, scored = field.try_habits(tried, alpha * 0.8)
            rows += confirmed
            strengths += scored
            combinations += field.combine(confirmed, alpha * 0.2)
        findings = _findings(table := pd.DataFrame(rows))
        result = Habits(
            **study.basis(),
            style_names=[style.name for style in played],
            games_each=games,
            blocks=pilots[0].setup.blocks_for(games),
            depends_on_style=depending_on_style(findings),
            entrants=[pilot.setup.entrants[-1].as_dict() for pilot in pilots],
            habits=table,
            combinations=pd.DataFrame(combinations),
            strengths=pd.DataFrame(strengths),
            findings=findings,
        )
        return study.finish(result)
