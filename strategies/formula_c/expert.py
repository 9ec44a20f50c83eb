"""A weighted-feature strategy for Formula C Minus. docs/reference/strategies.md says how the weights were found."""

from dataclasses import replace
from typing import Any

from sim.common.parameter import Parameter
from sim.engine.players import Params
from sim.engine.referee import NOBODY
from sim.games.formula_c.state import Decision, Option, Race
from strategies.define import define
from strategies.formula_c.driving.aims import aim_of_move
from strategies.formula_c.driving.pace import laps_left
from strategies.formula_c.driving.routes import turns_at_best
from strategies.formula_c.helpers import (
    AT_ONCE,
    aims_at_partner,
    check_steer,
    hit_chance,
    is_harmful,
    is_seen_to_cancel,
    lead_over_me,
    score_of_acting,
    turns_cost,
    turns_given_up,
)
from strategies.formula_c.hunting import can_steer_and_still_attack, shortlist, turns_hunting

_WEIGHTS: dict[str, Any] = dict(  # noqa: C408
    prize=Parameter(0.781, 0, 3, "turns that a hit is worth, against the movement given up"),
    seek=Parameter(1.82, 0, 3, "the same when steering to end beside a cart"),
    lead=Parameter(14.7, 0, 20, "weight of a target's lead, in laps"),
    harm=Parameter(0.237, 0, 5, "weight of the turns that a card costs its target"),
    hold=Parameter(-0.00667, -2, 2, "a harmful card is kept while it would cost its target fewer turns than this"),
    cycle=Parameter(2.73, -1, 3, "eagerness to discard for a fresh card"),
    arms=Parameter(0.295, 0, 2, "turns that a point of attack is worth over a lap"),
    spend=Parameter(0.255, -1, 1, "eagerness to play ONE SHOTs"),
)


def _expert(race: Race, option: Option, params: Params) -> float:
    """Drives as `greedy` does, but steers to end its move beside a cart, attacks when the odds pay, and aims
    harmful cards by a target's lead and by what they will cost it.
    """
    if race.decision == Decision.STEER:
        check_steer(race, option)
        return -turns_hunting(race, option.pose, turns_at_best(race, aim_of_move(race), option.pose), params.seek)
    if not option.acts:
        return 0.0
    if aims_at_partner(race, option):
        return -1.0
    if race.decision == Decision.ATTACK:
        if race.dvs_left == 0 and race.squares_left == 0 and can_steer_and_still_attack(race):
            return -1.0
        return params.prize * hit_chance(race, option.target, 0) - turns_given_up(race) - 1e-6
    if is_harmful(race, option):
        cost = turns_cost(race, option)
        if cost < params.hold:
            return -1.0
        if is_seen_to_cancel(race, option.target):  # The weakest card is the one to lose.
            cost = -cost
        return AT_ONCE + params.lead * lead_over_me(race, option.target) / race.track.lap_length + params.harm * cost
    score = score_of_acting(race, option)
    if race.decision == Decision.PLAY_CARD:
        return score + params.spend
    if race.decision == Decision.DISCARD:
        return score + params.cycle
    if race.decision == Decision.PLACE and race.rules.attacks:
        cards = race.rules.cards
        points = cards[option.card].mods.attack - (cards[option.powerup].mods.attack if option.powerup != NOBODY else 0)
        return score + params.arms * points * laps_left(race, race.me)
    return score


expert = replace(define("formula-c", name="expert", **_WEIGHTS)(_expert), shortlist=shortlist)
