"""What a learned player of Fast 111's sees: the cards left, and the cars as an option would leave them.

Saved players rest on the order and sizes of these features; see sim/learning/weights.py.
"""

from typing import Any

from sim.engine.players import params_record, part_of, player_with
from sim.engine.referee import FAR, NOBODY
from sim.engine.steward_state import QUESTION
from sim.games.fast111.state import (
    BARRIER,
    FINISH,
    FORWARDS,
    NOWHERE,
    Decision,
    Effect,
    Option,
    Race,
    lane_of,
    row_of,
    unpack,
)
from sim.jit.bits import either
from sim.jit.kernels import kernel
from sim.jit.records import address_of, view_at
from sim.learning.mind import UNKNOWN, Mind, card_in, end_group, one_of, show
from sim.learning.rule_features import describe_symbols
from sim.learning.thinking import thinker
from strategies.fast111.outlook import count_cards, finish_chance
from strategies.fast111.senses import preview
from strategies.fast111.shortlist import weigh_all
from strategies.fast111.weighing import WEIGHTS

DECISIONS, NEEDS_ITS_BOARD = tuple(Decision), True
_SHARES = 8
_TEACHERS = params_record(tuple(WEIGHTS))


@kernel
def _describe_position(race: Race, mind: Mind, params: Any) -> None:
    left = race.cards_left + race.cards_kept
    for card in range(race.rules.kinds):
        count = race.rules.cards[card].count
        # Against its share of a fresh deck, in thirds.
        share = 3 * (count - race.discards[card]) * race.rules.deck_size // (count * left) if race.cards_left else 3
        if mind.card_slot[card] != UNKNOWN:
            show(mind, mind.card_slot[card] * _SHARES + min(share, _SHARES - 1))
    end_group(mind, mind.kinds * _SHARES)
    one_of(mind, 8 * race.cards_left // race.rules.deck_size, 8)
    count_cards(race, params)


@kernel
def _mark_cars(race: Race, mind: Mind, after: Any, mark: int) -> None:
    for car in range(race.players):
        mind.marks[either(after.off[car], NOWHERE, after.space[car])] = mark


@kernel
def _ways_ahead(race: Race, mind: Mind, space: int) -> int:
    ways = 0
    for side in range(3):
        ahead = race.track.going[FORWARDS].step[space][side]
        ways += (ahead != BARRIER) & (mind.marks[ahead] == 0)
    return ways


@kernel
def _describe_option(race: Race, mind: Mind, params: Any, index: int) -> None:
    track, is_as_it_is = race.track, index == NOBODY or race.decision == QUESTION
    option = Option(race.me, NOWHERE) if is_as_it_is else unpack(race.options[index])
    after, nearest, front_row = preview(race, option), FAR, 0
    for car in range(race.players):
        nearest = min(nearest, track.to_go[after.space[car]])
        front_row = max(front_row, row_of(after.space[car]) * (not after.off[car]))
    # Who plays next follows from whether this play counts for the own car, and whether it was the first.
    side = 0 if option.car == race.me else 1
    side = (
        2 + (race.open_cars >> race.me & 1) if option.space == NOWHERE and race.decision != Decision.USE_CARD else side
    )
    side = 4 if race.decision == Decision.MOVE_LEADER and side == 0 else side
    one_of(mind, 2 * side + race.first_play, 10)
    is_ruled = race.effect == Effect.RULE and race.decision == Decision.USE_CARD
    places_on = option.car - race.me + race.players * (option.car < race.me)
    card_in(mind, race.card if is_ruled else NOBODY, places_on, race.players * (mind.rules > 0))
    describe_symbols(race, mind, option.space)
    own, per_step = track.to_go[after.space[race.me]], 1 / (track.route + 1)
    _mark_cars(race, mind, after, 1)
    for later in range(race.players):
        car = race.me + later - race.players * (race.me + later >= race.players)
        space, is_off = after.space[car], after.off[car]
        steps = track.to_go[space]
        one_of(mind, row_of(space) * track.lanes + lane_of(space), track.rows * track.lanes)
        one_of(mind, either(steps > 16, int((32 * steps + 0.5) * per_step), 32 + steps), 49)
        one_of(mind, steps - nearest, 24)
        one_of(mind, steps - own + 12, 25)
        one_of(mind, either(is_off, 4, _ways_ahead(race, mind, space)), 5)
        one_of(mind, (row_of(space) >= front_row) & (not is_off), 2)
        one_of(mind, int(12 * finish_chance(params.memory, steps)), 12)
    _mark_cars(race, mind, after, 0)
    for car in range(race.players):  # Opponents share these, so what is learned of one holds for all.
        if car != race.me:
            show(mind, min(max((track.to_go[after.space[car]] - own + 15) // 2, 0), 15) + 16 * after.off[car])
    end_group(mind, 32)
    one_of(mind, int((8 * nearest + 0.5) * per_step), 8)


@kernel
def _outcome_of(race: Race, index: int) -> float:
    car, space = unpack(race.options[index])
    return 1.0 * (car == race.me) if space == FINISH else -1.0


@kernel
def _teach_all(race: Race, mind: Mind, params: Any) -> bool:
    teacher = part_of(player_with(params), 0)
    teacher.params.chance = params.chance
    if not weigh_all(race, view_at(_TEACHERS, address_of(teacher.params)), teacher.notes):
        return False
    for index in range(race.option_count):
        mind.taught[index] = teacher.notes.scores[index]
    return True


think = thinker(_describe_position, _describe_option, _outcome_of, _teach_all)
