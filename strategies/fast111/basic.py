"""The two baseline strategies of Fast 111's."""

from dataclasses import replace

from sim.engine.players import Params
from sim.games.fast111.state import Option, Race
from strategies import chance
from strategies.define import define
from strategies.fast111.helpers import greedy_score

random = replace(define("fast111", picks=True)(chance.random), plans=False)


@define("fast111")
def greedy(race: Race, option: Option, params: Params) -> float:
    """Gains the most steps on the average opponent with each play, and looks no further."""
    return greedy_score(race, option)
