"""The line-ups that together give every balance measure for a set of rules."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypedDict

from sim.common.context import set_to
from sim.engine.schema import Rules
from sim.matches.compiling_ahead import compile_all
from sim.matches.fitting import adapting
from sim.matches.match import Match
from sim.matches.strategy import Barred, Strategy
from sim.runs.trial import Trial
from sim.stats.estimates import LargestGap
from sim.stats.measures import Measures, measures_of, skill, strategy_measures, values_of
from sim.studies.comparing.card_strength import STRENGTH, has_copies, strength
from sim.studies.diagnosing.barring import barred_match, result_of_first
from sim.studies.running.study import Study
from sim.studies.running.styles import Style
from strategies.catalogue import players_of
from strategies.lookup import StrategySource, find_all

Plan = tuple[list[dict[str, Match]], dict[str, int]]  # the matches of each set of rules, and the blocks, by role
REACH = "reach:"  # begins the name of how far a measure's 95% range reaches, among a search's values
_RESULT = "result"  # among a search's values: that of the first strategy, from which a strength is worked out


@dataclass(frozen=True)
class Lineups:
    style: Style
    usual: Strategy
    expert: Strategy | None  # without one, skill is not measured
    bars: tuple[Barred, ...] = ()  # on the cards whose strength is measured

    def matches(self, rules: Rules, seed: int) -> dict[str, Match]:
        """Later ones overrule earlier ones: seat and start advantage are defined for identical strategies."""
        matches = {"lineup": Match(rules, self.style.lineup, seed)}
        if len(matches["lineup"].setup.names) > 1:
            matches["identical"] = Match(rules, self.style.lineup[-1:], seed)
        if self.expert and not rules.is_cooperative:
            matches["skill"] = Match(rules, [self.expert, self.usual], seed)
        for bar in self.bars:
            if has_copies(rules, bar.card):
                matches[STRENGTH + bar.card] = barred_match(rules, self.style.lineup[-1], bar, seed)
        return matches

    def with_bars(self, bars: tuple[Barred, ...]) -> "Lineups":
        """Unless the player is `perfect`, which knows only the game as it stands."""
        return self if self.style.lineup[-1].source == "perfect" else replace(self, bars=bars)

    def with_expert(self, tuned: Strategy) -> "Lineups":
        """The tuned expert also takes the seats of the old one, under its name."""
        assert self.expert is not None
        tuned = tuned.named(self.expert.label)
        lineup = [tuned if each == self.expert else each for each in self.style.lineup]
        return replace(self, expert=tuned, style=replace(self.style, lineup=lineup))


def lineups_of(
    rules: Rules, styles: Sequence[Style], greedy: StrategySource | None, expert: StrategySource | None
) -> list[Lineups]:
    """For each style. `greedy` and `expert` measure skill."""
    defaults = players_of(rules)
    (weak,), strong = find_all(rules, [greedy or defaults.usual]), expert or defaults.expert
    return [Lineups(style, weak, find_all(rules, [strong])[0] if strong else None) for style in styles]


def compile_styles(rules: Rules, styles: Sequence[Style]) -> None:
    """After all else has been checked, as it takes seconds."""
    compile_all(Match(rules, style.lineup, 0) for style in styles)


class LineupFacts(TypedDict):
    """What a report must say of how the measures were come by."""

    games_each: int  # of the main line-up
    blocks: int
    skill_from: list[str]


class Measured(NamedTuple):
    rules: Rules
    measures: Measures
    facts: LineupFacts
    trial: Trial  # of one strategy in every seat
    before: Measures | None = None  # the baseline's, as they stood when these stopped, if it played on

    @property
    def run(self) -> str:
        """Its subfolder."""
        return f"trials/{self.trial.setup.identity}"


def _measures(role: str, trial: Trial) -> Measures:
    """What one line-up contributes."""
    setup, totals = trial.setup, trial.totals
    if role == "skill":
        return {"skill": skill(totals)}
    if role.startswith(STRENGTH):
        return {}  # It takes two line-ups.
    measures = measures_of(setup, totals)
    if role == "identical":
        return {name: named for name, named in measures.items() if isinstance(named.measure, LargestGap)}
    return measures | strategy_measures(setup, totals)


def _values(role: str, with_result: bool, with_reach: Collection[str], trial: Trial) -> dict[str, float]:
    measures = _measures(role, trial)
    values = values_of(measures) | {
        REACH + n: measures[n].measure.estimate().reach for n in with_reach if n in measures
    }
    return values | ({_RESULT: result_of_first(trial.setup.rules, trial.totals).value} if with_result else {})


def _blocks(role: str, match: Match, games: int) -> int:
    """Where the deal decides how the whole table fares, a bar is played on every deal that its control is."""
    rules = match.setup.rules
    is_paired = role.startswith(STRENGTH) and (rules.is_cooperative or rules.plays_for_score)
    return games if is_paired else match.setup.blocks_for(games)


def score(
    study: Study,
    lineups: Lineups,
    candidates: Sequence[Rules],
    games: int,
    with_reach: Collection[str] = (),
    begun: dict[str, Trial] | None = None,
) -> list[dict[str, float]]:
    """The measures' bare values for a search, whose games are not kept."""
    with set_to(adapting, False):  # To learn each candidate would take too long. The finalists are learned.
        by_rules = [lineups.matches(rules, study.seed) for rules in candidates]
    found: list[dict[str, float]] = [{} for _ in candidates]
    free: dict[int, float | None] = {}  # with one strategy in every seat, and no bar
    for role in ("lineup", "identical", "skill", *(STRENGTH + bar.card for bar in lineups.bars)):
        if having := {index: matches[role] for index, matches in enumerate(by_rules) if role in matches}:
            matches = list(having.values())
            read = partial(_values, role, bool(lineups.bars), with_reach)
            scores = study.score(matches, _blocks(role, matches[0], games), read, "Searching", begun)
            for index, values in zip(having, scores, strict=True):
                found[index] |= {name: value for name, value in values.items() if name != _RESULT}
                if role in ("lineup", "identical"):
                    free[index] = values.get(_RESULT)
                elif role != "skill" and (control := free[index]) is not None and values[_RESULT] is not None:
                    found[index][role] = control - values[_RESULT]
    return found


def planned(entries: Sequence[tuple[Rules, Lineups]], games: int, seed: int) -> Plan:
    """Every set of rules plays the same blocks, so that measures pair up."""
    by_rules = [lineups.matches(rules, seed) for rules, lineups in entries]
    # Skill is the same for every style, so all share the games that the first played for it.
    own_games = entries[0][1].style.games(games, entries[0][0].players)
    blocks = {
        role: _blocks(role, match, games if role == "skill" else own_games)
        for matches in reversed(by_rules)
        for role, match in matches.items()
    }
    return by_rules, blocks


def all_measures(rules: Rules, played: Mapping[str, Trial]) -> Measures:
    """Of the trials of some roles."""
    in_order = sorted(played, key=lambda role: (role != "lineup", role != "identical"))
    measures = {name: named for role in in_order for name, named in _measures(role, played[role]).items()}
    for role in (role for role in played if role.startswith(STRENGTH)):
        free = played.get("identical", played["lineup"]).totals
        measures[role] = strength(rules, role.removeprefix(STRENGTH), free, played[role].totals)
    return measures


def measured(rules: Rules, lineups: Lineups, played: Mapping[str, Trial]) -> Measured:
    totals, skill_from = played["lineup"].totals, [lineups.expert.label, lineups.usual.label] if lineups.expert else []
    facts = LineupFacts(games_each=totals.games, blocks=totals.blocks, skill_from=skill_from)
    return Measured(rules, all_measures(rules, played), facts, played.get("identical", played["lineup"]))


def measure(
    study: Study,
    entries: Sequence[tuple[Rules, Lineups]],
    games: int,
    seed: int,
    title: str = "Playing",
    precise: bool = True,
) -> list[Measured]:
    by_rules, blocks = planned(entries, games, seed)
    flat, style = [(role, match) for matches in by_rules for role, match in matches.items()], entries[0][1].style
    reach, title = style.reach if precise else None, style.title(title)
    trials = iter(study.play([match for _, match in flat], [blocks[role] for role, _ in flat], title, reach))
    return [
        measured(*entry, {role: next(trials) for role in matches})
        for entry, matches in zip(entries, by_rules, strict=True)
    ]
