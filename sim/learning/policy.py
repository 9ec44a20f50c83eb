"""How a learned player takes a decision, and in training records it."""

from collections.abc import Callable
from typing import TypeVar

from sim.common.limits import MAX_PLAYERS
from sim.engine.players import Params, part_score, player_with
from sim.engine.referee import NOBODY, referee_of
from sim.engine.streams import scramble
from sim.house_rules.hooks.counts import hooks_of, worth_of
from sim.house_rules.hooks.state import QUESTION, Race
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import Array, record_at
from sim.learning.network import (
    BASE_BONUS,
    LOGIT,
    MOST_OPTIONS,
    TABLES,
    Network,
    activate,
    end_group,
    output_of,
    seat_after,
    softmax,
    sum_into,
)
from sim.learning.rule_features import describe_house_rules
from sim.learning.trajectory import NO_ENTRY, Trajectory, begin_entry, entry_at, record_features

V = TypeVar("V", bound=Race)
_SHUNNED = -1000.0  # the logit of an option against a partner, which a player that learned alone might take


@kernel
def wins_tie(net: Network, params: Params, index: int, other: int) -> bool:
    """Whether an option is taken before an earlier one that is just as good. Options are listed by seat.

    The lots follow from the decision's luck, which is new at each decision.
    """
    return net.draws_lots and scramble(params.luck + index) > scramble(params.luck + other)


@kernel
def _better_of(net: Network, params: Params, scores: Array, index: int, best: int) -> int:
    if scores[index] == scores[best]:
        return index if wins_tie(net, params, index, best) else best
    return index if scores[index] > scores[best] else best


@kernel
def choice_of_base(view: Race, net: Network, params: Params, count: int) -> int:
    """It leaves each option's score in `base_scores`."""
    best = 0
    for index in range(count):
        if view.decision == QUESTION:
            net.base_scores[index] = hooks_of(view).worths[index]
        else:
            net.base_scores[index] = part_score(params, 0, view, view.options[index]) + worth_of(view, index)
        best = _better_of(net, params, net.base_scores, index, best)
    return best


@kernel
def _describe_partners(view: Race, net: Network) -> None:
    for later in range(1, view.players):
        if view.teams[view.me] >> seat_after(view, later) & 1:
            activate(net, later)
    end_group(net, MAX_PLAYERS)


@kernel
def _first_option(view: Race, net: Network, params: Params, first_row: int) -> int:
    return 0


@kernel
def _never(view: Race, net: Network, index: int) -> bool:
    return False


def decider_from(
    describe_position: Callable[[V, Network, Params], None],
    describe_option: Callable[[V, Network, Params, int], None],
    best_ahead: Callable[[V, Network, Params, int], int] | None,
    pick_base: Callable[[V, Network, Params, int], int],
    is_against_partner: Callable[[V, Network, int], bool] | None = None,
) -> Callable[[V, Params, int], int]:
    """A function that picks one of a number of options, from a game's features.

    An option's index is NOBODY for the position as it is.

    With `best_ahead`, an option's features tell where it leads, and that function picks the one that the critic rates
    highest, given where their rows begin. The actor then only answers house rules.
    """
    looks_ahead, pick_ahead = best_ahead is not None, best_ahead or _first_option
    is_shunned = is_against_partner or _never

    @subroutine
    def position_features(view: V, net: Network, params: Params) -> int:
        """Return where the options' rows begin."""
        net.count, net.next_row = 0, TABLES
        if net.knows_teams:  # First, so that training can go on from a player that learned alone.
            _describe_partners(view, net)
        describe_position(view, net, params)
        if net.rules:
            describe_house_rules(view, net)
        return net.next_row

    @subroutine
    def option_features(view: V, net: Network, params: Params, first_row: int, index: int) -> None:
        net.count, net.next_row = 0, first_row
        describe_option(view, net, params, index)

    @kernel
    def choice_of_actor(
        view: V, net: Network, params: Params, first_row: int, count: int, base: int, first: int
    ) -> int:
        """In training it draws by the logits, so that it explores."""
        best = 0
        for index in range(count):
            option_features(view, net, params, first_row, index)
            record_features(net, first)
            sum_into(net, net.units, net.position, net.actor)
            net.logits[index] = output_of(net, net.actor, LOGIT) + BASE_BONUS * (index == base)
            if view.has_teams and is_shunned(view, net, index):
                net.logits[index] = _SHUNNED
            best = _better_of(net, params, net.logits, index, best)
        if net.trajectory:
            softmax(net.logits, count)
            best, left = 0, params.chance - net.logits[0]
            while left > 0 and best < count - 1:
                best += 1
                left -= net.logits[best]
        return best

    def decide(view: V, params: Params, count: int) -> int:
        net = record_at(Network, player_with(params).network)
        first_row, chosen, base = position_features(view, net, params), 0, 0
        if net.is_measuring:
            option_features(view, net, params, first_row, NOBODY)
            net.rows = net.next_row
            return 0
        options = 0 if looks_ahead and view.decision != QUESTION else count
        first, trajectory = begin_entry(net, options), record_at(Trajectory, net.trajectory)
        record_features(net, first)
        sum_into(net, net.position, net.zeros, net.actor if options else net.critic)
        if options == 0:
            chosen = pick_ahead(view, net, params, first_row)
        if first != NO_ENTRY:
            option_features(view, net, params, first_row, NOBODY if options else chosen)
            net.features[net.count] = trajectory.table
            net.count += not looks_ahead
            record_features(net, first)
        if options > 0:
            base = pick_base(view, net, params, options)
            chosen = choice_of_actor(view, net, params, first_row, options, base, first)
        if first != NO_ENTRY:
            entry = entry_at(trajectory, first)
            entry.game, entry.seat = referee_of(view).row, view.me
            entry.options, entry.chosen, entry.base_choice = options, chosen, base
        return chosen

    return decide


def policy_from(
    describe_position: Callable[[V, Network, Params], None],
    describe_option: Callable[[V, Network, Params, int], None],
    best_ahead: Callable[[V, Network, Params, int], int] | None = None,
    is_against_partner: Callable[[V, Network, int], bool] | None = None,
) -> Callable[[V, Params], int]:
    """A game's picking function, for a player that weighs every option and starts from its base strategy's."""
    decide = kernel(decider_from(describe_position, describe_option, best_ahead, choice_of_base, is_against_partner))

    @kernel
    def policy(view: V, params: Params) -> int:
        """Has taught itself by playing, and takes the option that it has learned wins most."""
        return decide(view, params, min(view.option_count, MOST_OPTIONS))

    return policy
