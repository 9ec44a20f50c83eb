"""What a Fast 111's strategy can work out about a position and an option. Indexes are checked."""

from sim.engine.players import Params, part_score, scores_now
from sim.games.fast111.counters import is_harmful, leading_opponents
from sim.games.fast111.moves import plan_skid, slide_of
from sim.games.fast111.state import (
    BARRIER,
    FINISH,
    FORWARDS,
    NOWHERE,
    Decision,
    Effect,
    Option,
    Preview,
    Race,
    lane_of,
    pack,
    row_of,
)
from sim.games.racing.partners import is_teammate
from sim.jit.bits import count_bits, either, lowest_bit, rarely
from sim.jit.kernels import checked, subroutine
from sim.jit.records import copy

OFF_TRACK_COST = 3
WIN = 1_000_000  # outweighs any number of steps, and any habit


@checked
def is_off(race: Race, car: int) -> bool:
    """Whether a car is off the track now."""
    return (race.space[car] >= 0) & (race.off_cars >> car & 1 != 0)  # The first test checks the index.


@checked
def is_drawing(race: Race, option: Option) -> bool:
    """Whether the option is to draw a card and rescue nobody."""
    return (race.decision == Decision.DRAW_OR_RESCUE) & (option.space == NOWHERE)


@checked
def uses_harmful_card(race: Race) -> bool:
    """Whether the decision is where to use a Back, Skid or off-the-track card."""
    return (race.decision == Decision.USE_CARD) & is_harmful(race.effect)


@checked
def is_leading_opponent(race: Race, car: int) -> bool:
    """Whether no other opponent on the track has fewer steps left."""
    return (race.space[car] >= 0) & (leading_opponents(race) >> car & 1 != 0)  # The first test checks the index.


@checked
def preview(race: Race, option: Option) -> Preview:
    """The cars after the option, as `.space[car]` and `.off[car]`. The next call overwrites it."""
    after = race.preview
    copy(after.space, race.space)
    for car in range(race.players):
        after.off[car] = race.off_cars >> car & 1 != 0
    if option.space != NOWHERE:
        if race.occupant[option.space]:
            after.off[race.occupant[option.space] - 1] = True
        after.space[option.car], after.off[option.car] = option.space, False
    elif race.decision == Decision.USE_CARD and race.effect == Effect.OFF:
        after.off[option.car] = True
    elif race.decision == Decision.USE_CARD and race.effect == Effect.SKID:
        spaces = race.track.space_at[row_of(race.space[option.car])]
        lanes, slides = plan_skid(race, option.car, race.spaces)
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            car = race.occupant[spaces[lane]] - 1
            reached, after.off[car] = slide_of(slides, lane)
            after.space[car] = spaces[reached]
    return after


@checked
def gain_of(race: Race, car: int, space: int, off: bool) -> int:
    """The steps that a car gains by ending on `space`, on the track or off it."""
    was_off = race.off_cars >> car & 1
    return race.steps_left[car] - race.track.to_go[space] + OFF_TRACK_COST * (was_off - off)


@checked
def steps_gained(race: Race, option: Option) -> int:
    """The steps by the shortest route that the option's own car gains; being off the track costs 3."""
    if option.space != NOWHERE:
        return gain_of(race, option.car, option.space, False)
    after = preview(race, option)
    return gain_of(race, option.car, after.space[option.car], after.off[option.car])


@subroutine
def _greedy_for_a_team(race: Race, option: Option) -> float:
    if option.space == FINISH:
        return WIN if is_teammate(race, option.car) else -WIN
    after, members, total = preview(race, option), count_bits(race.teams[race.me]), 0
    opponents = race.players - members
    for car in range(race.players):
        total += either(is_teammate(race, car), opponents, -members) * gain_of(
            race, car, after.space[car], after.off[car]
        )
    return total / opponents


@checked
def greedy_score(race: Race, option: Option) -> float:
    """Its own and any partners' steps gained, each less the mean of the opponents'. A win counts a million."""
    if rarely(race.has_teams):
        return _greedy_for_a_team(race, option)
    opponents = race.players - 1
    # Whole numbers until the end, so that equal options tie exactly.
    if rarely(option.space == NOWHERE or race.occupant[option.space] != 0):
        after, total = preview(race, option), 0
        for car in range(race.players):
            total += either(car == race.me, opponents, -1) * gain_of(race, car, after.space[car], after.off[car])
    else:
        gain = either(option.space == FINISH, WIN * opponents, gain_of(race, option.car, option.space, False))
        total = either(option.car == race.me, opponents, -1) * gain
    return total * race.rules.one_opponent


@checked
def lanes_inward(race: Race, option: Option) -> int:
    """The lanes that the option moves the player's own car towards the inside of its next bend."""
    if option.space == NOWHERE:
        space = preview(race, option).space[race.me]
    else:
        space = either(option.car == race.me, option.space, race.space[race.me])
    return race.track.inside[row_of(space)] * (lane_of(space) - lane_of(race.space[race.me]))


@checked
def is_taken(race: Race, after: Preview, space: int) -> bool:
    """Whether a space is a barrier, or has a car on it in a preview."""
    taken = space == BARRIER
    for car in range(race.players):
        taken |= (after.space[car] == space) & (not after.off[car])
    return taken & (space != FINISH)


@checked
def ways_ahead(race: Race, after: Preview, car: int) -> int:
    """How many of a car's three steps ahead are open in a preview; 0 means blocked."""
    ways = 0
    for side in range(3):
        ways += not is_taken(race, after, race.track.going[FORWARDS].step[after.space[car]][side])
    return ways


@checked
def opponents_blocked(race: Race, option: Option) -> int:
    """How many opponents are on the track with no step ahead after the option."""
    after, blocked = preview(race, option), 0
    for car in range(race.players):
        if not is_teammate(race, car) and not after.off[car] and after.space[car] != FINISH:
            blocked += ways_ahead(race, after, car) == 0
    return blocked


@checked
def next_card_chance(race: Race, kind: int) -> float:
    """The chance that the next card drawn is of this kind, going by the discards. It is 0 for kind -1."""
    if kind == -1:
        return 0.0
    if race.cards_left == 0:
        return race.rules.cards[kind].count / race.rules.deck_size
    return (race.rules.cards[kind].count - race.discards[kind]) / (race.cards_left + race.cards_kept)


@checked
def base_score(race: Race, option: Option, params: Params) -> float:
    """What the strategy's `base` makes of an option."""
    packed = pack(option.car, option.space)
    return part_score(params, 0, race, packed) if scores_now(params, 0, race) else greedy_score(race, option)
