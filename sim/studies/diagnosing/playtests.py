"""Do the simulated games look like those in a designer's log?"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from sim.common.errors import InputError
from sim.common.words import listed, number
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.results.playtests import Compared, Pace, Playtests, Strip, StyleFit, Unseen
from sim.rules.playtest_log import LoggedGame, PlaytestLog
from sim.stats.estimates import ALPHA
from sim.stats.few_games import Spread, SumOfMarks, yes_or_no
from sim.stats.outcomes import outcomes_of
from sim.stats.totals import Totals

_SCORED_GAMES = 4000
_PERCENTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_STRETCHES = (*np.arange(1.05, 2, 0.05), 2, 2.5, 3)
_MOST_STRIPS = 3  # of one measure


@dataclass(frozen=True)
class Simulated:
    """The finished games of one style at one number of players."""

    players: int
    lengths: np.ndarray  # turns -> games
    wins: np.ndarray  # by seat
    draws: float = 0
    teams: int = 0  # 1 in a co-op or a solo game
    scores: Spread | None = None  # of all seats together

    @property
    def games(self) -> float:
        return float(self.lengths.sum())

    @property
    def sides(self) -> int:
        return self.teams or self.players

    @property
    def won(self) -> float:
        """The games that anybody won."""
        return float(min(self.games - self.draws, self.wins[: self.sides].sum()))

    @property
    def shares_wins(self) -> bool:
        return bool(self.wins[: self.sides].sum() > self.games - self.draws)

    def turns(self) -> Spread:
        return Spread(played := np.flatnonzero(self.lengths), self.lengths[played])

    def rounds(self) -> Spread:
        """One that was begun counts, as it does at the table."""
        return Spread(-(-(played := np.flatnonzero(self.lengths)) // self.players), self.lengths[played])


Tables = Mapping[int, Simulated]  # by the number of players


class _Test(NamedTuple):
    measure: str
    seat: int | None
    games: int
    logged: float
    simulated: float
    law: SumOfMarks
    marks: int
    spreads: Mapping[int, tuple[Spread, list[float]]]  # by the number of players, with the logged values


def simulated_of(match: Match, totals: Totals, playtests: PlaytestLog) -> Simulated:
    rules, players, scores = match.setup.rules, match.setup.players, None
    if any(game.scores and game.players == players for game in playtests.games):
        # The totals hold only the mean score, so the first games are played again.
        columns = Simulator(match).play(0, min(totals.games, _SCORED_GAMES))
        if (finished := outcomes_of(columns, players).finished).any():
            scores = Spread(np.sum([columns[f"score_{seat + 1}"] for seat in range(players)], axis=0)[finished])
    draws = totals.sums["draws"].sum() if "draws" in totals.sums else 0
    teams = 1 if rules.is_cooperative else len(rules.teams)
    return Simulated(players, totals.lengths, totals.sums["seat wins"].sum(axis=0), draws, teams, scores)


def _by_players(games: Iterable[LoggedGame]) -> dict[int, list[LoggedGame]]:
    grouped = defaultdict[int, list[LoggedGame]](list)
    for game in games:
        grouped[game.players or 0].append(game)
    return grouped


def _rounds(game: LoggedGame) -> float:
    return math.ceil(game.rounds or (game.turns or 0) / (game.players or 1))


def _ranked(measure: str, spreads: Mapping[int, tuple[Spread, list[float]]]) -> list[_Test]:
    if not (games := sum(len(values) for _, values in spreads.values())):
        return []
    law = SumOfMarks([spread.group(len(values)) for spread, values in spreads.values()])
    marks = sum(int(spread.marks(values).sum()) for spread, values in spreads.values())
    logged = sum(sum(values) for _, values in spreads.values()) / games
    simulated = sum(spread.mean * len(values) for spread, values in spreads.values()) / games
    return [_Test(measure, None, games, logged, simulated, law, marks, spreads)]


def _counted(
    measure: str,
    seat: int | None,
    games: Sequence[LoggedGame],
    happened: Callable[[LoggedGame], bool],
    simulated: Callable[[int], tuple[float, float]],
) -> list[_Test]:
    """`simulated` gives how often it happened at a number of players, and in how many games."""
    if not games:
        return []
    law = SumOfMarks([yes_or_no(*simulated(players), len(own)) for players, own in _by_players(games).items()])
    marks = sum(map(happened, games))
    return [_Test(measure, seat, len(games), marks / len(games), law.mean / len(games), law, marks, {})]


def _of_seat(seat: int, games: Sequence[LoggedGame], tables: Tables) -> list[_Test]:
    """Among the games that anybody won. A seat stands for its team."""

    def has_won(game: LoggedGame) -> bool:
        return any((winner - 1) % tables[game.players or 0].sides == seat - 1 for winner in game.winners)

    seated = [game for game in games if game.winners and seat <= tables[game.players or 0].sides]
    return _counted(
        "seat", seat, seated, has_won, lambda players: (tables[players].wins[seat - 1], tables[players].won)
    )


def _of_endings(games: Sequence[LoggedGame], tables: Tables) -> list[_Test]:
    def won(players: int) -> tuple[float, float]:
        return tables[players].won, tables[players].games

    def drawn(players: int) -> tuple[float, float]:
        return tables[players].games - tables[players].won, tables[players].games

    ended = [(game, tables[game.players or 0]) for game in games if game.result]
    tests = _counted("won", None, [g for g, table in ended if table.sides == 1], lambda g: g.result == "won", won)
    sides = max((table.sides for game, table in ended if game.winners), default=0)
    for seat in range(1, 2 if sides == 2 else sides + 1):  # Of two, the second says nothing more.
        tests += _of_seat(seat, games, tables)
    # Where level seats all win, a log's "tie" is no draw.
    may_draw = [(game, table) for game, table in ended if table.sides > 1 and not table.shares_wins]
    if any(game.result == "draw" or table.won < table.games for game, table in may_draw):
        tests += _counted("draws", None, [game for game, _ in may_draw], lambda game: game.result == "draw", drawn)
    return tests


def _tests(games: Sequence[LoggedGame], tables: Tables) -> list[_Test]:
    timed = _by_players(game for game in games if game.rounds or game.turns)
    tests = _ranked("rounds", {count: (tables[count].rounds(), [*map(_rounds, own)]) for count, own in timed.items()})
    scored: dict[int, tuple[Spread, list[float]]] = {}
    for count, own in _by_players(game for game in games if game.scores).items():
        if spread := tables[count].scores:
            scored[count] = spread, [sum(game.scores) for game in own]
    return tests + _of_endings(games, tables) + _ranked("score", scored)


def _shares(test: _Test, tests: Sequence[_Test]) -> int:
    """Each measure has an equal part of the risk of a false alarm, and the seats divide theirs."""
    return len({each.measure for each in tests}) * sum(each.measure == test.measure for each in tests)


def _fit(style: str, games: int, tests: Sequence[_Test]) -> StyleFit:
    compared, squares = [], defaultdict[str, list[float]](list)
    for test in tests:
        p = min(test.law.chance(test.marks) * _shares(test, tests), 1)
        measure, seat, count, logged, simulated, *_ = test
        compared.append(
            Compared(
                measure=measure, seat=seat, games=count, logged=logged, simulated=simulated, p=p, differs=p <= ALPHA
            )
        )
        squares[measure].append(test.law.distance(test.marks) ** 2)
    distance = float(np.mean([np.mean(each) for each in squares.values()]) ** 0.5)
    alike = not any(each["differs"] for each in compared)
    return StyleFit(style=style, games=games, alike=alike, distance=distance, compared=compared)


def _unseen(test: _Test, alpha: float) -> Unseen:
    """The least rise that would be caught half the time."""
    could_be = None
    if test.spreads:
        for stretch in _STRETCHES:
            marks = sum(len(values) * spread.mean_mark(stretch) for spread, values in test.spreads.values())
            if test.law.chance(marks) <= alpha:
                could_be = float(test.simulated * stretch)
                break
    elif caught := [k for k in range(math.ceil(test.law.mean), test.games + 1) if test.law.chance(k) <= alpha]:
        could_be = float(betaincinv(caught[0], test.games - caught[0] + 1, 0.5))
    return Unseen(measure=test.measure, simulated=test.simulated, could_be=could_be)


def _strips(tests: Mapping[str, Sequence[_Test]]) -> list[Strip]:
    """The commonest numbers of players. A count of wins is drawn for the styles that played the most of its games."""
    strips: dict[tuple[str, int | None], Strip] = {}
    for style, own in sorted(tests.items(), key=lambda each: -sum(test.games for test in each[1])):
        for test in own:
            panels: dict[int | None, tuple[Spread, list[float]]] = {}
            panels.update(sorted(test.spreads.items(), key=lambda each: -len(each[1][1]))[:_MOST_STRIPS])
            if test.measure == "won" or test.seat == 1:
                panels[None] = Spread(np.arange(len(test.law.chances)), test.law.chances), [test.marks]
            for players, (spread, logged) in panels.items():
                games = len(logged) if players else test.games
                new = Strip(measure=test.measure, players=players, games=games, logged=logged, simulated={})
                if (strip := strips.setdefault((test.measure, players), new))["games"] == games:
                    strip["simulated"][style] = spread.quantiles(_PERCENTILES)
    return list(strips.values())


def _turns(game: LoggedGame) -> float:
    return game.turns or (game.rounds or 0) * (game.players or 0)


def _pace(games: Sequence[LoggedGame], turns: Callable[[LoggedGame], float], style: str | None = None) -> Pace | None:
    if not (timed := [game for game in games if game.minutes and turns(game)]):
        return None
    seconds = 60 * sum(game.minutes or 0 for game in timed) / sum(map(turns, timed))
    return Pace(seconds=float(f"{seconds:.3g}"), games=len(timed), style=style, used=False)


def check_usable(playtests: PlaytestLog, counts: Collection[int], needs_pace: bool) -> None:
    """Before any game is played."""
    if not (games := [game for game in playtests.games if game.players in counts]):
        played = listed(sorted(counts), "or")
        raise InputError(f"{playtests.source} has no game of {played} players, which are those that are simulated.")
    if needs_pace and (pace := _pace(games, _turns)) and not 1 <= pace["seconds"] <= 3600:
        raise InputError(
            f"By {playtests.source} a turn takes {number(pace['seconds'], 1)} seconds, which is not from 1 to 3,600. "
            "Check the units of its times and rounds, or give --pace."
        )


def judge(playtests: PlaytestLog, styles: Mapping[str, Tables], takes_pace: bool) -> tuple[Playtests, list[Strip]]:
    """The log is unlike the simulation only if it is unlike every style, so more styles raise no more false alarms."""
    counts = {count for tables in styles.values() for count in tables}
    games = [game for game in playtests.games if game.players in counts]
    own = {style: [game for game in games if game.players in tables] for style, tables in styles.items()}
    tests = {style: found for style in styles if (found := _tests(own[style], styles[style]))}
    fits = [_fit(style, len(own[style]), found) for style, found in tests.items()]
    # A style that was held against fewer of the games has had less chance to differ.
    fits.sort(key=lambda fit: (not fit["alike"], -fit["games"], fit["distance"]))
    nearest = [fit["style"] for fit in fits if fit["alike"]]
    best = fits[0]["style"] if fits else max(styles, key=lambda style: len(own[style]), default="")
    shown = [test for test in tests.get(best, ()) if test.measure in ("rounds", "won") or test.seat == 1]
    as_rounds = [replace(game, rounds=game.rounds or game.turns) for game in games]
    may_be_rounds = (not nearest and as_rounds != games) and any(
        _fit(style, 0, _tests([game for game in as_rounds if game.players in styles[style]], styles[style]))["alike"]
        for style in tests
    )
    lengths = {count: table.turns().mean for count, table in styles.get(best, {}).items()}
    pace = _pace(games, _turns) or _pace(games, lambda game: lengths.get(game.players or 0, 0), best)
    if pace:
        pace["used"] = takes_pace
    others = sorted(game.players or math.inf for game in playtests.games if game.players not in counts)
    judged = Playtests(
        games=len(games),
        left_out=dict(Counter("unknown" if count == math.inf else str(count) for count in others)),
        read=playtests.read,
        passed_over=playtests.passed_over,
        lines_passed_over=playtests.lines_passed_over,
        assumed_players=playtests.assumed_players,
        alike=bool(nearest) if fits else None,
        nearest=nearest,
        styles=fits,
        unseen=[_unseen(test, ALPHA / _shares(test, tests[best])) for test in shown],
        turns_may_be_rounds=may_be_rounds,
        pace=pace,
    )
    return judged, _strips(tests)


def beside(
    playtests: PlaytestLog, played: Iterable[tuple[Match, Totals]], takes_pace: bool
) -> tuple[Playtests, list[Strip]]:
    styles = defaultdict[str, dict[int, Simulated]](dict)
    for match, totals in played:
        if totals.unfinished < totals.games:
            styles[match.setup.names[0]][match.setup.players] = simulated_of(match, totals, playtests)
    return judge(playtests, dict(styles), takes_pace)
