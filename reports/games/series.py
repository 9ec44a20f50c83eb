"""What a replay says between the races of a series."""

from collections.abc import Sequence

from sim.common.words import listed
from sim.engine.outcome import SeatResult
from sim.engine.results import Results
from sim.engine.series_table import Table
from sim.matches.series import Race


def player_names(strategies: Sequence[str]) -> list[str]:
    """Seats may change from race to race, so a player goes by its seat in the first."""
    return [f"player {seat} ({name})" for seat, name in enumerate(strategies, 1)]


def before_race(race: Race, races: int) -> str:
    players = [int(each) + 1 for each in race.players[:, 0]]
    if players == sorted(players):
        return f"Race {race.number} of {races}: each player has the seat of its own number."
    return f"Race {race.number} of {races}: from seat 1 on, the players are {listed(players)}."


def after_race(table: Table) -> str:
    points = table.points[:, 0]
    totals = ((team, round(points[team].sum(), 2)) for team in table.teams)
    shown = (
        f"{'players' if team[1:] else 'player'} {'+'.join(str(seat + 1) for seat in team)}: {total:g}"
        for team, total in sorted(totals, key=lambda pair: -pair[1])
    )
    return f"Points so far: {'; '.join(shown)}."


def after_series(table: Table, names: Sequence[str]) -> str:
    if not table.finished[0]:
        return "A race was unfinished, so the series has no result."
    results = Results(tuple(SeatResult(each).name.lower() for each in table.results[:, 0]), (), None)
    totals = sorted(round(table.points[team, 0].sum(), 6) for team in table.teams)
    level = ", level on points but with more races won" if table.leaders[0] and totals[-1] == totals[-2] else ""
    return f"The series is over: {results.in_words(names)}{level}."
