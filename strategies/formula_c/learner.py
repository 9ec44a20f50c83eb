"""What a learned player of Formula C Minus sees of the cards and the race. driver.py adds what it needs to steer.

Players of features 2 see only this, and `expert` steers and brakes for them.

Saved players rest on the order and sizes of these features; see sim/learning/weights.py.
"""

import math

from sim.common.limits import MAX_PLAYERS
from sim.engine.players import Params
from sim.engine.referee import NOBODY
from sim.games.formula_c.moves import cart_in_reach
from sim.games.formula_c.state import Cards, Decision, Option, Race, Window, unpack
from sim.house_rules.hooks.state import QUESTION
from sim.jit.bits import count_bits, lowest_bit
from sim.jit.kernels import kernel
from sim.jit.records import INT, Array, address_of, field, record, record_at
from sim.learning.network import Network, between, card_in, copies, end_group, on_scale, one_hot, places_on, seat_after
from sim.learning.policy import policy_from
from sim.learning.rule_features import describe_answer
from strategies.formula_c.driving.aims import cell_of, level_of, racing_stage
from strategies.formula_c.helpers import AT_ONCE, aims_at_partner, hit_chance, is_harmful, turns_cost, turns_given_up
from strategies.game_players import Learner, Recipe

_DECISIONS = tuple(each for each in Decision if each not in (Decision.STEER, Decision.BRAKE))
_WINDOWS_FROM, _PHASES = 9, 15  # the decisions, then the card windows, then a house rule's question
_BY_ROOT = tuple(math.isqrt(4 * quarters) for quarters in range(144))  # The last turns matter most.


@record
class Standings:
    quarters: Array = field(INT, MAX_PLAYERS)  # of a turn, to the finish
    rank: Array = field(INT, MAX_PLAYERS)


@kernel
def _standings_in(net: Network) -> Standings:
    return record_at(Standings, address_of(net.spare))


@kernel
def turns_left(race: Race, seat: int) -> float:
    """By the guide, with those that it must sit out."""
    cart = race.carts[seat]
    level, stage = level_of(race, cart), racing_stage(race, cart)
    turns = race.guide.turns[level.first_turns + cell_of(race, stage, cart.pose)]
    return min(turns + (race.rules.laps - cart.crossings - stage) * level.lap_turns + cart.owes, 1000.0)


@kernel
def _describe_cards(net: Network, cards: Cards, most: int) -> None:
    kinds = cards.kinds
    while kinds:
        copies(net, lowest_bit(kinds), cards.count[lowest_bit(kinds)], most)
        kinds &= kinds - 1
    end_group(net, most * net.kinds)


@kernel
def _describe_gap(race: Race, net: Network, seat: int) -> None:
    quarters = _standings_in(net).quarters
    on_scale(net, (quarters[seat] - quarters[race.me] >> 2) + 10, 20)


@kernel
def _phase(race: Race) -> int:
    if race.decision == QUESTION:
        return _PHASES - 1
    return _WINDOWS_FROM + race.window if race.decision == Decision.PLAY_CARD else race.decision


@kernel
def describe_position(race: Race, net: Network, params: Params) -> None:
    standings, cart, in_reach = _standings_in(net), race.carts[race.me], 0
    for quarter_turns in range(4):
        in_reach |= 1 << cart_in_reach(race, cart.pose, quarter_turns) + 1
    for seat in range(race.players):
        rank = 0
        for rival in range(race.players):
            rank += race.steps_left[rival] < race.steps_left[seat]
        standings.quarters[seat], standings.rank[seat] = int(4 * max(turns_left(race, seat), 0.0)), rank
    for later in range(race.players):
        seat = seat_after(race, later)
        other = race.carts[seat]
        on_scale(net, _BY_ROOT[min(standings.quarters[seat], len(_BY_ROOT) - 1)], 24)
        one_hot(net, other.owes, 12)
        one_hot(net, 7 * standings.rank[seat] + min(other.hand_size, 6), 7 * race.players)
        if later:
            _describe_gap(race, net, seat)
            edge = min(max(cart.mods.attack - other.mods.defense, -3), 5)
            one_hot(net, (in_reach >> seat + 1 & 1) * (4 + edge), 10)
        _describe_cards(net, other.powerups, 4)
        _describe_cards(net, other.pits, 1)
    between(net, race.steps_left[race.me] / race.track.route, 0, 1, 16)
    one_hot(net, cart.powerup_limit - cart.powerups.size, 4)
    one_hot(net, race.track.poses[cart.pose].room, 8)
    _describe_cards(net, race.hand, 3)
    _describe_cards(net, race.shots, 1)
    is_attack = race.decision == Decision.ATTACK
    one_hot(net, _phase(race), _PHASES)
    one_hot(net, 2 * min(race.extra_turns, 3) + (race.rules.max_attack_turns == race.attack_turns), 8)
    one_hot(net, min(race.cards_left >> 3, 11), 12)
    one_hot(net, count_bits(race.discards.kinds & race.rules.harmful_cards), 10)
    one_hot(net, race.roll * (_phase(race) == _WINDOWS_FROM + Window.AFTER_ROLL), 9)
    one_hot(net, is_attack * (1 + race.dvs_left), 8)
    between(net, turns_given_up(race) if is_attack else -0.2, -0.2, 1.8, 20)
    card_in(net, race.threat if race.decision == Decision.CANCEL else NOBODY, 0, 1)


@kernel
def _describe_target(race: Race, net: Network, option: Option, target: int) -> None:
    rank = _standings_in(net).rank[target]
    card_in(net, option.card, rank, race.players)
    one_hot(net, places_on(race, target), race.players)
    one_hot(net, rank, race.players)
    one_hot(net, race.carts[target].owes, 7)
    _describe_gap(race, net, target)
    between(net, turns_cost(race, option) if is_harmful(race, option) else -1.0, -1, 4, 20)
    one_hot(net, int(12 * hit_chance(race, target, 0)) + 1 if race.decision == Decision.ATTACK else 0, 14)


@kernel
def describe_option(race: Race, net: Network, params: Params, index: int) -> None:
    is_plain = index == NOBODY or race.decision == QUESTION
    option = Option(False, 0, NOBODY, NOBODY, NOBODY) if is_plain else unpack(race.options[index])
    by_base = 0.0 if is_plain else net.base_scores[index]
    one_hot(net, 2 * _phase(race) + option.acts, 2 * _PHASES)
    card_in(net, option.card, _phase(race), _PHASES)
    card_in(net, option.powerup, option.target != NOBODY, 2)
    between(net, 2.5 if by_base > AT_ONCE / 2 else by_base, -2, 5, 28)
    describe_answer(race, net, index)
    if option.target != NOBODY or net.is_measuring:
        _describe_target(race, net, option, max(option.target, 0))


@kernel
def is_against_partner(race: Race, net: Network, index: int) -> bool:
    return race.decision != QUESTION and aims_at_partner(race, unpack(race.options[index]))


_POLICY = policy_from(describe_position, describe_option, is_against_partner=is_against_partner)
_TABLES = ((),) * 2 + (("expert",),) * 3 + (("greedy",),) * 2 + (("greedy", "expert", "saboteur"),)
_RECIPE = Recipe(_TABLES, 4, 300_000, learning_rates=(0.0007, 0.0025), epsilon=0.01, td_lambda=0.8, shared_view=False)
LEARNER = Learner(_POLICY, _DECISIONS, _RECIPE, needs_its_board=False)
