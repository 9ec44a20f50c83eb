"""The questions that only a series raises: how long it must be, and whether its seats should rotate."""

from collections.abc import Sequence

import numpy as np

from sim.engine.outcome import SeatResult
from sim.engine.parts import required
from sim.engine.schema import Rules
from sim.engine.series import FIXED, MAX_RACES, ROTATED, can_seat
from sim.engine.series_game import SETTLED
from sim.matches.match import Match
from sim.matches.series import Championships
from sim.matches.simulator import Simulator
from sim.matches.strategy import Strategy
from sim.results.kinds import Run
from sim.results.series import RacesNeeded, SeatOrder, SeriesFacts, WinsAfter
from sim.rules.loading import load_rules
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA, Ratio
from sim.stats.measures import measures_of
from sim.studies.running.study import Study
from sim.studies.running.styles import games_for_a_finding
from strategies.catalogue import players_of
from strategies.learned import CHAMPION
from strategies.lookup import find

THREE_IN_FOUR = 0.75
_MOST_SERIES = 2000


def _contest(rules: Rules, run: Run) -> list[Strategy] | None:
    """The better player, and then those whom it plays among."""
    lineup, defaults = run.lineup, players_of(rules)
    alone = run.strategies[[run.setup.labels.count(name) == 1 for name in run.strategies["name"]]]
    if len(alone) and alone["win_rate"].max() == run.strategies["win_rate"].max():
        best = run.setup.labels.index(alone.sort_values("win_rate")["name"].iloc[-1])
        return [lineup[best], *lineup[:best], *lineup[best + 1 :]]
    if defaults.expert is None:
        return None
    is_skilled = lineup[-1].label in (defaults.expert, CHAMPION)
    return [find(rules, defaults.expert), find(rules, defaults.usual) if is_skilled else lineup[-1]]


def _races_needed(study: Study, match: Match, games: int) -> RacesNeeded:
    """Nobody plays for the points, so the first races of a long series are a short one, and one run tries them all."""
    setup, simulator, rows = match.setup, Simulator(match), list[WinsAfter]()
    blocks = setup.blocks_for(games)
    count, state = blocks * setup.block_size, simulator.new_state()
    series = Championships(setup, 0, count)
    for race in series.races(lambda race: simulator.play(0, count, state, race=race), MAX_RACES):
        has_won = (series.table.results == SeatResult.WON) & (series.entrants == 0)
        wins = has_won.any(axis=0).reshape(blocks, -1).sum(axis=1)
        rate = Ratio(wins, np.full(blocks, setup.block_size), blocks, True).estimate()
        rows.append(WinsAfter(races=race.number, win_rate=rate.value, low=rate.low, high=rate.high))
        study.report("Longer series", race.number * count, MAX_RACES * count)
        if rate.low >= THREE_IN_FOUR and race.number >= required(setup.rules.series).races:
            break

    def first(rates: Sequence[float]) -> int | None:
        return next((races for races, rate in enumerate(rates, 1) if rate >= THREE_IN_FOUR), None)

    return RacesNeeded(
        player=setup.names[0],
        among=setup.names[1:],
        games=count,
        races=first([row["win_rate"] for row in rows]),
        fewest=first([row["high"] for row in rows]),
        most=first([row["low"] for row in rows]),
        by_races=rows,
    )


def _seat_order(trial: Trial) -> SeatOrder:
    setup, totals = trial.setup, trial.totals
    gap = measures_of(setup, totals)["seat_advantage"].measure.estimate(ALPHA / 2)
    rates = [rate.value for rate in totals.win_rates("seat", among_finished=True)]
    order = required(setup.rules.series).order
    return SeatOrder(
        order=order, games=totals.games, seats=rates, par=totals.par, value=gap.value, low=gap.low, high=gap.high
    )


def _seat_orders(study: Study, rules: Rules, player: Strategy, games: int) -> list[SeatOrder]:
    """With one strategy in every seat, so that only the seats differ."""
    key = f"rules.{rules.series_keys['order']}"
    orders = [order for order in (FIXED, ROTATED) if can_seat(order, rules.players, rules.teams)]
    matches = [Match(load_rules(rules, {key: order}, warn=False), [player], study.seed) for order in orders]
    found = study.score(matches, games, _seat_order, "Rotating the seats")
    return [each for each in found if each["value"] is not None]


def add_series_facts(study: Study, runs: Sequence[Run]) -> None:
    """To each style's run, if it is of a series."""
    rules, known = runs[0].setup.rules, dict[str, RacesNeeded]()
    for run in runs if rules.series else ():
        needed = None
        if lineup := _contest(rules, run):
            match = Match(rules, lineup, study.fresh_seed("longer series"))
            if match.setup.identity not in known:
                games = study.affordable(min(run.game_count, _MOST_SERIES), [match])
                known[match.setup.identity] = _races_needed(study, match, games)
            needed = known[match.setup.identity]
        games = min(run.game_count, 4 * games_for_a_finding(rules.contestants))
        settled = run.trial.totals.statistic(SETTLED, is_rate=True).estimate()
        run.series = SeriesFacts(
            races_needed=needed,
            seats_by=run.lineup[-1].label,
            seat_orders=_seat_orders(study, rules, run.lineup[-1], games),
            settled_early={"value": settled.value, "low": settled.low, "high": settled.high},
        )
