"""What counts as a problem with a game, in one style's games at one number of players. docs/checkup.md lists them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from sim.common.words import listed, number, percent
from sim.engine.parts import required
from sim.matches.match import Setup
from sim.stats.findings import FEWEST_FINISHED, LONG_MINUTES, findings_of_games, runaway_line
from sim.stats.measures import skill
from sim.stats.totals import Totals
from sim.studies.tools.card_use import CardUse

LEAST_SKILL, MOST_SAT_OUT, LEAST_USE, DECIDING_GAIN = 0.05, 0.1, 0.05, 0.1
BREAKING_SKILL = 0.2


class Symptom(NamedTuple):
    measure: str
    card: str
    style: str
    players: int
    shows: bool
    is_ruled_out: bool  # its whole range is on the healthy side
    value: float
    weight: float  # how bad it is, from 0 to about 1
    figure: str  # with the seat or card that it is about
    worst_seat: int = 0


def _extremes(rates: pd.DataFrame, column: str, noun: str) -> tuple[str, int]:
    ranked = rates.dropna().sort_values("win_rate", ascending=False, kind="stable")
    best, worst = ranked.iloc[0], ranked.iloc[-1]
    figure = (
        f"{noun} {best[column]:.0f} wins {percent(best['win_rate'])} and {noun} {worst[column]:.0f} "
        f"wins {percent(worst['win_rate'])}"
    )
    return figure, int(worst[column])


def minutes(turns: float, pace: float) -> float:
    return turns * pace / 60


def of_games(setup: Setup, tables: Mapping[str, pd.DataFrame], margin: float, pace: float) -> Iterator[Symptom]:
    players, par, rows = setup.players, 1 / setup.players, tables["measures"].set_index("name")
    shown = {each.name: bool(each.shows) for each in findings_of_games(tables, par, pace=pace)}

    def symptom(name: str, is_ruled_out: bool, weight: float, figure: str, seat: int = 0) -> Symptom:
        return Symptom(
            name, "", setup.names[0], players, shown[name], is_ruled_out, rows["value"][name], weight, figure, seat
        )

    finished, turns, runaway = (rows.loc[name] for name in ("finished", "turns", "runaway_50"))
    stalled = 1 - finished["value"]
    yield symptom(
        "finished", finished["joint_low"] >= FEWEST_FINISHED, 0.5 + stalled, f"{percent(stalled)} of games never end"
    )
    if not finished["value"]:
        return
    # Starts are dealt at random, so unfair ones are luck, and less of a fault than unfair seats.
    for column, noun, weight in (("seat", "seat", 1), ("start", required(setup.game.board).start_word, 0.5)):
        name, size = f"{column}_advantage", weight * rows["value"][f"{column}_edge"]
        yield symptom(name, rows["verdict"][name] == "fair", size, *_extremes(tables[f"{column}s"], column, noun))
    figure = f"the leader at halfway wins {percent(runaway['value'], 0)}"
    yield symptom(
        "runaway_50", runaway["joint_high"] <= runaway_line(par), 0.7 * (runaway["value"] - par) / (1 - par), figure
    )
    taken = minutes(turns["value"], pace)
    figure = f"a game takes {number(turns['value'] / players, 0)} rounds, about {number(taken, 0)} minutes"
    yield symptom(
        "turns", minutes(turns["joint_high"], pace) <= LONG_MINUTES, min(taken / LONG_MINUTES - 0.8, 0.8), figure
    )
    if "lost_turns" in rows.index:
        share, low, high = rows.loc["lost_turns", ["value", "joint_low", "joint_high"]] / turns["value"]
        shown["lost_turns"] = low > MOST_SAT_OUT
        yield symptom("lost_turns", high <= MOST_SAT_OUT, 2 * share, f"{percent(share, 0)} of turns are sat out")


def of_skill(setup: Setup, totals: Totals, alpha: float) -> Symptom:
    value, low, high = skill(totals, setup.players).measure.estimate(alpha)
    rate, (expert, *_, greedy) = totals.win_rates("strategy", among_finished=True)[0].value, setup.labels
    figure = (
        f"one {expert} among {greedy} players wins {percent(rate)}, "
        f"where an equal share is {percent(1 / setup.players)}"
    )
    return Symptom("skill", "", expert, setup.players, high < LEAST_SKILL, low >= LEAST_SKILL, value, 0.5, figure)


def breaking_line(par: float) -> float:
    """The win rate among experts above which a way of playing counts as breaking the game."""
    return par + BREAKING_SKILL * (1 - par)


def of_learning(setup: Setup, totals: Totals, deeds: Sequence[str], alpha: float) -> Symptom:
    par = 1 / setup.players
    value, low, high = totals.win_rates("strategy")[0].estimate(alpha)
    figure = f"a player that taught itself wins {percent(value, 0)} alone among experts"
    figure += f", where an equal share is {percent(par, 0)}"
    figure += f". It {listed(deeds[:2])}" if len(deeds) else ""
    line = breaking_line(par)
    return Symptom(
        "exploit", "", setup.names[0], setup.players, low > line, high <= line, value, 0.5 + value - par, figure
    )


def of_cards(setup: Setup, uses: Mapping[str, CardUse], alpha: float) -> Iterator[Symptom]:
    style, players, line = setup.names[0], setup.players, 1 / setup.players + DECIDING_GAIN
    for card, use in uses.items():
        used, wins = (rate.estimate(alpha / 2 / len(uses)) for rate in use)
        figure = f"it is used {percent(used.value, 0)} of the times that it is drawn"
        yield Symptom(
            "idle_card", card, style, players, used.high < LEAST_USE, used.low >= LEAST_USE, used.value, 0.05, figure
        )
        when = "is dealt it" if setup.game.has_hands else "draws it in the first round"
        figure = f"whoever {when} wins {percent(wins.value, 0)}, where an equal share is {percent(1 / players, 0)}"
        weight = (wins.value - 1 / players) / (1 - 1 / players)
        yield Symptom(
            "deciding_card", card, style, players, wins.low > line, wins.high <= line, wins.value, weight, figure
        )
