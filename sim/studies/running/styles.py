"""Styles: one strategy in every seat that is left, so that a verdict does not rest on one way of playing."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sim.common.errors import InputError
from sim.common.limits import MAX_GAMES
from sim.engine.schema import PLAYERS, Rules
from sim.games.registry import game_named
from sim.matches.match import enter
from sim.matches.strategy import Strategy
from sim.results.result import R
from sim.rules.loading import load_rules
from sim.stats.estimates import ALPHA, critical
from sim.stats.findings import Finding, depending_on_style, findings_table
from sim.studies.running.study import Reach, Study, widest_reach
from strategies.catalogue import players_of
from strategies.learned import CHAMPION
from strategies.lookup import StrategySource, find_all
from strategies.strongest import fitting_champion, strongest

Strategies = StrategySource | Sequence[StrategySource]
_ENOUGH = 0.01  # the reach of a seat's range, for a style that the user did not ask for
MOST_STYLES, _POINTS_A_STUDY = 12, 12


def games_for_a_finding(players: int) -> int:
    games = (critical(ALPHA, math.inf) / _ENOUGH) ** 2 * max(players - 1, 1) / max(players, 2) ** 2
    return 100 * math.ceil(games / 100)


@dataclass(frozen=True)
class Style:
    name: str  # empty where a study plays one line-up, as given
    lineup: list[Strategy]
    alpha: float = ALPHA  # its share of the risk of a false alarm
    is_extra: bool = False  # one that nobody asked for gets no more games than its findings need
    depth: int = 1  # how many times the usual that is
    most: int = MAX_GAMES

    def games(self, games: int, players: int) -> int:
        return min(games, self.depth * games_for_a_finding(players), self.most) if self.is_extra else games

    @property
    def reach(self) -> Reach | None:
        return None if self.is_extra else widest_reach

    def title(self, activity: str = "Playing") -> str:
        return f"{activity} ({self.name})" if self.name else activity


def expert_of(rules: Rules, needed_by: str) -> Strategy:
    if (name := players_of(rules).expert) is None:
        raise InputError(f"{needed_by} needs the game's written strategies, and {rules.name} has none.")
    return find_all(rules, name)[0]


def can_play(lineup: Iterable[Strategy], players: int) -> bool:
    """A learned player has weights for some numbers of players only."""
    learned = (each for each in lineup if each.weights and not each.install)
    return all(any(weights.rules.players == players for weights in each.weights) for each in learned)


def playable(rules: Rules, lineup: Sequence[Strategy], counts: Sequence[int]) -> Rules:
    """The rules that a study of these numbers of players is recorded under: as given, if the line-up can play those."""
    if not counts or can_play(lineup, rules.players):
        return rules
    return load_rules(rules, {PLAYERS: counts[0]}, warn=False)


def _told_apart(rules: Rules, strategies: Sequence[Strategy]) -> list[Strategy]:
    """Under the labels that a match would give them, but with their weights for every number of players."""
    # Whether a learned player can play is for each match to say, as the study may not use the rules' own number.
    entries = enter(rules, [s if can_play([s], rules.players) else replace(s, weights=()) for s in strategies])
    return [replace(entry.strategy, weights=each.weights) for entry, each in zip(entries, strategies, strict=True)]


def styles_of(
    study: Study, rules: Rules, strategies: Strategies, styles: Strategies, by_default: bool = True
) -> list[Style]:
    """The line-ups that a study plays. With neither strategies nor styles, they are the game's usual styles."""
    given, chosen = find_all(rules, strategies), find_all(rules, styles)
    if not chosen and (given or not by_default or study.was_begun_without("styles")):
        return [Style("", given or find_all(rules, players_of(rules).usual))]
    if len(given) >= rules.players:
        raise InputError(f"{len(given)} strategies leave none of the {rules.players} seats for a style. Give fewer.")
    players = _told_apart(rules, chosen or find_all(rules, players_of(rules).styles))
    if not len(players) == len({player.label for player in players}) <= MOST_STYLES:
        raise InputError(f"Give each style once, and {MOST_STYLES} at most.")
    return [
        Style(player.label, [*given, player], ALPHA / len(players), is_extra=index > 0 and not chosen)
        for index, player in enumerate(players)
    ]


def with_champion(study: Study, styles: Sequence[Style], tables: Iterable[Rules]) -> list[Style]:
    """The usual styles and then `champion`, if it fits any of these rules."""
    champion = next(filter(None, map(fitting_champion, tables)), None)
    if champion is None or study.was_begun_without_player(CHAMPION):
        return list(styles)
    joined = [*styles, Style(champion.label, [champion], is_extra=True)]
    return [replace(style, alpha=ALPHA / len(joined)) for style in joined]


def most_skilled(rules: Rules, styles: Sequence[Style], with_champion: bool = False) -> Strategy:
    """Of the styles' players, or else the first. A racing game's champion is slow, so it must be asked for."""
    players = {style.lineup[-1].label: style.lineup[-1] for style in styles}
    names = [*([CHAMPION] if with_champion else []), players_of(rules).expert, CHAMPION]
    return next((players[name] for name in names if name in players), styles[0].lineup[-1])


def adviser_of(study: Study, rules: Rules) -> Strategy:
    """Who plays a position out where nobody is named."""
    return strongest(rules, with_champion=not study.was_begun_without_player(CHAMPION))


def sparing(styles: Sequence[Style], rules: Rules) -> list[Style]:
    """For a study of many points, where the extra styles of a slow game would take most of the time."""
    return [replace(style, most=game_named(rules.game).usual_games // _POINTS_A_STUDY) for style in styles]


def setting_of(styles: Sequence[Style]) -> dict[str, list[str] | None]:
    """What must be the same when the study is resumed."""
    return {"styles": [style.name for style in styles if style.name] or None}


def in_turn(study: Study, styles: Sequence[Style], key: object = None) -> Iterator[Style]:
    """Each style, with the games played meanwhile counted as its own."""
    for style in styles:
        study.work_on((key, style.name))
        yield style


def gathered(styles: Sequence[Style], results: Sequence[R], findings: Iterable[Iterable[Finding]]) -> R:
    """The first style's result, which holds all of them and says where they disagree."""
    whole = results[0].copy()
    if not styles[0].name:
        whole.no_styles = whole.depends_on_style = []
        return whole
    whole.findings = findings_table({style.name: each for style, each in zip(styles, findings, strict=True)})
    whole.depends_on_style = depending_on_style(whole.findings)
    whole.styles = [result.as_style(style.name) for style, result in zip(styles, results, strict=True)]
    return whole
