"""Teams' win rates, and which way of seating partners gives the fairest game."""

from collections.abc import Sequence

import pandas as pd

from sim.engine.schema import Rules, team_name
from sim.stats.estimates import LargestGap, rate_columns
from sim.stats.judging import CHANGED, outcome_of
from sim.stats.measures import Measures
from sim.stats.totals import Totals

FAIRER = "fairer_than"


def how_seated(team: Sequence[int], players: int) -> str:
    """Round a table, at which the last seat is beside the first."""
    if len(team) == 1:
        return ""
    if sum((seat + 1) % players in team for seat in team) == len(team) - 1:
        return "side by side"
    return "opposite" if len(team) == 2 and 2 * (team[1] - team[0]) == players else "apart"


def teams_table(rules: Rules, totals: Totals) -> pd.DataFrame | None:
    if len(rules.teams) < 2:
        return None
    rates = totals.win_rates("seat")
    return pd.DataFrame(
        {"team": team_name(team), "sit": how_seated(team, rules.players), **rate_columns(rates[team[0]])}
        for team in rules.teams
    )


def seatings_table(tried: Sequence[tuple[Rules, Measures]], margin: float, alpha: float) -> pd.DataFrame | None:
    """None unless they are several seatings of one number of teams, and differ in nothing else."""
    teamed = [(rules, each["seat_advantage"]) for rules, each in tried if rules.teams and "seat_advantage" in each]
    names = [",".join(map(team_name, rules.teams)) for rules, _ in teamed]
    rests = [
        (len(rules.teams), played["rules"] | {"teams": 0}, played | {"name": "", "rules": 0})
        for rules, played in ((rules, rules.as_played()) for rules, _ in teamed)
    ]
    if len(set(names)) < max(len(names), 2) or any(rest != rests[0] for rest in rests):
        return None
    rows, risk = [], 2 * alpha / (len(names) * (len(names) - 1))
    for name, (rules, gap) in zip(names, teamed, strict=True):
        assert isinstance(gap.measure, LargestGap)
        ways = {how_seated(team, rules.players) for team in rules.teams} - {""}
        leads = {each: other.measure.minus(gap.measure, risk) for each, (_, other) in zip(names, teamed, strict=True)}
        fairer = [each for each, lead in leads.items() if lead.low > 0 and outcome_of(lead, margin / 100) == CHANGED]
        rows.append(
            {"teams": name, "sit": ways.pop() if len(ways) == 1 else "seated in several ways"}
            | {"best_rate": max(rate.value for rate in gap.measure.rates), FAIRER: fairer}
        )
    return pd.DataFrame(rows)
