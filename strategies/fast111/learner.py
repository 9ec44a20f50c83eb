"""A learned player of Fast 111's takes the option that leaves it the best chance."""

import math

from sim.engine.players import Params
from sim.engine.referee import NOBODY
from sim.games.fast111.state import FINISH, Decision, Race, unpack
from sim.games.racing.partners import is_teammate
from sim.house_rules.hooks.counts import worth_of
from sim.jit.bits import either, rarely
from sim.jit.kernels import kernel, subroutine
from sim.learning.network import LOGIT, Network, output_of, seat_after, softmax, sum_into
from sim.learning.policy import policy_from, wins_tie
from strategies.fast111 import features
from strategies.game_players import Learner, Recipe

_CERTAIN = 1e9
# Where the critic can hardly tell options apart, a heuristic steadies it: gain steps, most of all on the leader,
# keep the own move for the second card, and count what house rules say that an option is worth.
_A_STEP, _RIVALS_STEP, _OWN_CAR_FIRST, _OFF_STEPS, _WIDEST = 0.04, 0.08, -0.06, 5, 32
_THREAT = tuple(7**lead / 6**lead for lead in range(2 * _WIDEST + 1))  # by an opponent's lead, from the lowest


@kernel
def _weigh_steps(race: Race, cars: features.Cars) -> None:
    own, total = race.steps_left[race.me], 0.0
    for later in range(1, race.players):
        car = seat_after(race, later)
        lead = own - race.steps_left[car] - _OFF_STEPS * (race.off_cars >> car & 1)
        cars.a_step[later] = _THREAT[min(max(lead, -_WIDEST), _WIDEST) + _WIDEST] * (not is_teammate(race, car))
        total += cars.a_step[later]
    cars.a_step[0], scale = -_A_STEP, _RIVALS_STEP / total
    for later in range(1, race.players):
        cars.a_step[later] = cars.a_step[later] * scale if cars.a_step[later] else -_A_STEP


@kernel
def _heuristic(cars: features.Cars, later: int, steps: int, is_off: bool) -> float:
    return cars.a_step[later] * (steps + _OFF_STEPS * is_off)


@subroutine
def _log_odds_of_team(race: Race, net: Network) -> float:
    """From each seat's chance, so that a player that learned alone plays for its partners too."""
    chances, ours, theirs = net.logits, 1e-12, 1e-12
    for later in range(race.players + 1):
        chances[later] = output_of(net, net.critic, later)
    softmax(chances, race.players + 1)
    for later in range(race.players + 1):
        if later < race.players and is_teammate(race, seat_after(race, later)):
            ours += chances[later]
        else:
            theirs += chances[later]
    return math.log(ours / theirs)


@kernel
def _best_ahead(race: Race, net: Network, params: Params, first_row: int) -> int:
    best, best_logit, summed_for, others, cars = 0, -math.inf, NOBODY, 0.0, features.cars_in(net)
    own_car_first = 0.0
    if net.trajectory == 0:  # In training the critic must meet its own mistakes.
        _weigh_steps(race, cars)
        own_car_first = _OWN_CAR_FIRST * (race.first_play & (race.decision == Decision.USE_CARD))
    for index in range(race.option_count):
        car, space = unpack(race.options[index])
        is_off, moves_alone = False, (space <= FINISH) & (race.occupant[space] == 0)
        if (car != summed_for) | (not moves_alone):
            if (summed_for == NOBODY) | (not moves_alone):
                features.see_cars(race, net, either(moves_alone, NOBODY, index))
            net.count, net.next_row, summed_for = 0, first_row, either(moves_alone, car, NOBODY)
            others = own_car_first * (car == race.me)
            features.describe_others(race, net, params, index)
            sum_into(net, net.shared, net.position, net.critic)
            for later in range(race.players):
                others += _heuristic(cars, later, cars.steps[later], cars.is_off[later]) * (later != cars.mover)
            if not moves_alone:
                space, is_off = cars.spaces[cars.mover], cars.is_off[cars.mover]
        net.count = 0
        features.describe_mover(race, net, space, is_off)
        sum_into(net, net.units, net.shared, net.critic)
        heuristic = others + _heuristic(cars, cars.mover, race.track.to_go[space], is_off)
        odds = _log_odds_of_team(race, net) if rarely(race.has_teams) else output_of(net, net.critic, LOGIT)
        logit = odds + heuristic - cars.a_step[0] * worth_of(race, index)
        if rarely(space == FINISH):
            logit = _CERTAIN if is_teammate(race, car) else -_CERTAIN
        if rarely(logit == best_logit) and wins_tie(net, params, index, best):
            best = index
        best, best_logit = either(logit > best_logit, index, best), max(logit, best_logit)
    return best


_TABLES = ((),) * 4 + (("expert",),) * 3 + (("greedy",),)
_RECIPE = Recipe(_TABLES, 16, 2_000_000, learning_rates=(0.003, 0.003), epsilon=0.3, td_lambda=0.7, shared_view=True)
_POLICY = policy_from(features.describe_position, features.describe_option, _best_ahead)
LEARNER = Learner(_POLICY, tuple(Decision), _RECIPE, needs_its_board=True, asks_expert=False)
