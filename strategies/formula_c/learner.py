"""What a learned player of Formula C Minus sees. Its teacher, `expert`, steers and brakes for it.

Saved players rest on the order and sizes of these features; see sim/learning/weights.py.
"""

import math
from typing import Any

from sim.engine.referee import NOBODY
from sim.engine.steward_state import QUESTION
from sim.games.formula_c.moves import cart_in_reach
from sim.games.formula_c.state import Cards, Decision, Option, Race, Window, unpack
from sim.jit.bits import either, lowest_bit
from sim.jit.kernels import kernel
from sim.learning.mind import Mind, between, card_in, copies, end_group, one_of
from sim.learning.thinking import thinker
from strategies.formula_c.driving.aims import cell_of, level_of, racing_stage
from strategies.formula_c.senses import AT_ONCE, hit_chance, is_harmful, turns_cost, turns_given_up

DECISIONS = tuple(each for each in Decision if each not in (Decision.STEER, Decision.BRAKE))
NEEDS_ITS_BOARD = False
_WINDOWS_FROM, _PHASES = 9, 15  # the decisions, then the card windows, then a house rule's question


@kernel
def _turns_left(race: Race, seat: int) -> float:
    """By the guide, with those that it must sit out."""
    cart = race.carts[seat]
    level, stage = level_of(race, cart), racing_stage(race, cart)
    turns = race.guide.turns[level.first_turns + cell_of(race, stage, cart.pose)]
    return min(turns + (race.rules.laps - cart.crossings - stage) * level.lap_turns + cart.owes, 1000.0)


@kernel
def _rank(race: Race, seat: int) -> int:
    ahead = 0
    for other in range(race.players):
        ahead += race.steps_left[other] < race.steps_left[seat]
    return ahead


@kernel
def _describe_cards(mind: Mind, cards: Cards, most: int) -> None:
    kinds = cards.kinds
    while kinds:
        copies(mind, lowest_bit(kinds), cards.count[lowest_bit(kinds)], most)
        kinds &= kinds - 1
    end_group(mind, most * mind.kinds)


@kernel
def _phase(race: Race) -> int:
    if race.decision == QUESTION:
        return _PHASES - 1
    return _WINDOWS_FROM + race.window if race.decision == Decision.PLAY_CARD else race.decision


@kernel
def _describe_position(race: Race, mind: Mind, params: Any) -> None:
    own, cart, in_reach = _turns_left(race, race.me), race.carts[race.me], 0
    for quarter_turns in range(4):
        in_reach |= 1 << cart_in_reach(race, cart.pose, quarter_turns) + 1
    for later in range(race.players):
        seat = race.me + later - race.players * (race.me + later >= race.players)
        other, turns = race.carts[seat], _turns_left(race, seat)
        between(mind, race.steps_left[seat] / race.track.route, 0, 1, 16)
        between(mind, math.sqrt(max(turns, 0.0)), 0, 6, 24)
        between(mind, turns - own, -10, 10, 20)
        between(mind, (race.steps_left[seat] - race.steps_left[race.me]) / race.track.lap_length, -1, 1, 24)
        one_of(mind, _rank(race, seat), race.players)
        one_of(mind, other.owes, 12)
        one_of(mind, other.hand_size, 7)
        one_of(mind, other.powerup_limit - other.powerups.size, 4)
        one_of(mind, (in_reach >> seat + 1 & 1) * (4 + min(max(cart.mods.attack - other.mods.defense, -3), 5)), 10)
        one_of(mind, race.track.poses[other.pose].room, 8)
        _describe_cards(mind, other.powerups, 5)
        _describe_cards(mind, other.pits, 1)
    _describe_cards(mind, race.hand, 3)
    _describe_cards(mind, race.shots, 1)
    _describe_cards(mind, race.discards, 2)
    is_attack = race.decision == Decision.ATTACK
    one_of(mind, _phase(race), _PHASES)
    one_of(mind, race.extra_turns, 4)
    one_of(mind, race.rules.max_attack_turns == race.attack_turns, 2)
    one_of(mind, 6 * race.cards_left // race.rules.deck_size, 6)
    one_of(mind, race.roll * (_phase(race) == _WINDOWS_FROM + Window.AFTER_ROLL), 9)
    one_of(mind, is_attack * (1 + race.dvs_left), 8)
    between(mind, turns_given_up(race) if is_attack else -0.2, -0.2, 1.8, 20)
    card_in(mind, race.threat if race.decision == Decision.CANCEL else NOBODY, 0, 1)


@kernel
def _describe_option(race: Race, mind: Mind, params: Any, index: int) -> None:
    is_plain = index == NOBODY or race.decision == QUESTION
    option = Option(False, 0, NOBODY, NOBODY, NOBODY) if is_plain else unpack(race.options[index])
    target, taught = option.target, 0.0 if is_plain else mind.taught[index]
    one_of(mind, 2 * _phase(race) + option.acts, 2 * _PHASES)
    card_in(mind, option.card, _phase(race), _PHASES)
    card_in(mind, option.powerup, target != NOBODY, 2)
    card_in(mind, either(target != NOBODY, option.card, NOBODY), _rank(race, max(target, 0)), race.players)
    between(mind, 2.5 if taught > AT_ONCE / 2 else taught, -2, 5, 28)
    target = either(target == NOBODY, race.me, target)
    one_of(mind, target - race.me + race.players * (target < race.me), race.players)
    one_of(mind, (target != race.me) * (1 + _rank(race, target)), race.players + 1)
    one_of(mind, (target != race.me) * (1 + race.carts[target].owes), 8)
    between(mind, _turns_left(race, target) - _turns_left(race, race.me), -10, 10, 20)
    between(mind, turns_cost(race, option) if is_harmful(race, option) else -1.0, -1, 4, 20)
    is_attack = race.decision == Decision.ATTACK and option.acts
    one_of(mind, int(12 * hit_chance(race, target, 0)) + 1 if is_attack else 0, 14)


think = thinker(_describe_position, _describe_option)
