"""The setting `teams` of a racing game, as in "1+3,2+4"."""

import re
from typing import Any

from pydantic import BeforeValidator

from sim.common.errors import quoted
from sim.common.limits import MAX_PLAYERS
from sim.common.words import counted, listed
from sim.engine.schema import Rules, RulesProblem
from sim.jit.records import fill

NO_TEAMS = "none"
ABOUT_TEAMS = 'Partners by seat, as in "1+3,2+4". A win by either counts for both.'
_BETWEEN_TEAMS, _BETWEEN_PARTNERS = r"\s*(?:[,;/|]|vs?\.?|versus|against)\s*", r"\s*(?:[+&]|and)\s*"


def _seats_in(value: object) -> list[list[str]]:
    if isinstance(value, list):
        value = ",".join("+".join(map(str, team)) if isinstance(team, list) else str(team) for team in value)
    return [re.split(_BETWEEN_PARTNERS, team) for team in re.split(_BETWEEN_TEAMS, str(value).strip().lower())]


def _tidied(value: object) -> str:
    """Every way to write one seating gives one text, and so one run."""
    if value is False or value == [] or str(value).strip().lower() in ("", NO_TEAMS):
        return NO_TEAMS
    teams = _seats_in(value)
    seats = [seat for team in teams for seat in team]
    if not all(re.fullmatch(f"[1-{MAX_PLAYERS}]", seat) for seat in seats) or len(seats) == 1:
        raise ValueError(f'must give each team\'s seats, from 1, as in "1+3,2+4", or be "none", not {quoted(value)}.')
    if twice := [seat for seat in dict.fromkeys(seats) if seats.count(seat) > 1]:
        raise ValueError(f"names seat {twice[0]} twice. Each seat belongs to one team.")
    if len(teams) == 1:
        raise ValueError('has one team, which would win every race. Put a comma between teams, as in "1+3,2+4".')
    if len(teams) == len(seats):
        raise ValueError('gives nobody a partner. Put a + between partners, as in "1+3,2+4".')
    return ",".join(sorted("+".join(sorted(team)) for team in teams))


TEAMS = BeforeValidator(_tidied)


def teams_in(text: str) -> tuple[tuple[int, ...], ...]:
    """Of seats from 0."""
    return () if text == NO_TEAMS else tuple(tuple(int(seat) - 1 for seat in team) for team in _seats_in(text))


def seatings_in(text: str) -> list[str]:
    """Of a list in which commas may part both teams and seatings. A new one begins where a seat comes round again."""
    seatings: list[list[str]] = []
    for team in re.findall(r"[^,;/|\s\"']+", re.sub(r"\s*\+\s*", "+", re.sub(r"\bvs?\b\.?", ",", text))):
        taken = "+".join(seatings[-1]).split("+") if seatings else [NO_TEAMS]
        if NO_TEAMS in (team, *taken) or set(team.split("+")) & set(taken):
            seatings.append([])
        seatings[-1].append(team)
    return [",".join(teams) for teams in seatings]


def check_teams(rules: Rules) -> None:
    seats, key, players = {seat + 1 for team in rules.teams for seat in team}, ("rules", "teams"), rules.players
    if seats and max(seats) > players:
        message = f"names seat {max(seats)}, but the game has {counted(players, 'player')}. Set rules.players too."
        raise RulesProblem(key, message)
    if seats and (missing := [str(seat) for seat in range(1, players + 1) if seat not in seats]):
        left_out = f"{'seats' if missing[1:] else 'seat'} {listed(missing)}"
        raise RulesProblem(key, f"leaves out {left_out} of {players}. Give each seat a team, if only its own.")


def seat_teams(race: Any, rules: Rules) -> None:
    race.has_teams = bool(rules.teams)
    fill(race.teams, [sum(1 << each for each in rules.team_of(seat)) for seat in range(rules.players)])
