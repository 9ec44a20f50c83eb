"""A weighted-feature strategy for Fast 111's. docs/reference/strategies.md gives the command that found the weights."""

from dataclasses import replace

from sim.engine.players import Params
from sim.games.fast111.state import Option, Race
from strategies.define import define
from strategies.fast111.shortlist import shortlist
from strategies.fast111.weighing import WEIGHTS, expert_score


def _expert(race: Race, option: Option, params: Params) -> float:
    """Weighs ground gained on the strongest opponents, the odds of the cards left, and what the second card
    is likely to force. Never hands over a win if there is a choice.
    """
    return expert_score(race, option, params)


expert = replace(define("fast111", name="expert", **WEIGHTS)(_expert), shortlist=shortlist)
