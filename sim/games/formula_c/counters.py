"""What the survey counts: how often a chance of some kind was taken, whichever strategy is playing."""

from sim.engine.referee import count_chance
from sim.games.formula_c.state import Race, State, square_of
from sim.games.racing.partners import is_teammate
from sim.jit.kernels import kernel, subroutine

COUNTERS = (
    "Chances to attack that were taken",
    "DVs ended on the inside line",
    "Harmful cards aimed at the leading opponent",
    "Harmful cards played on the last lap",
    "Chances to stay in the pits that were taken",
)
ATTACKING, INSIDE, AT_LEADER, ON_LAST_LAP, PITTING = range(len(COUNTERS))


@kernel
def leads_opponents(race: Race, seat: int) -> bool:
    """Whether no opponent has fewer steps left."""
    leads = True
    for other in range(race.players):
        is_no_rival = is_teammate(race, other) | (race.out_cars >> other & 1 != 0)
        leads &= is_no_rival | (race.steps_left[other] >= race.steps_left[seat])
    return leads


@kernel
def last_lap_begun(race: Race) -> bool:
    """Whether any cart is on its last lap."""
    begun = False
    for seat in range(race.players):
        begun |= race.carts[seat].laps >= race.rules.laps - 1
    return begun


@subroutine
def note_harmful_card(state: State, target: int) -> None:
    count_chance(state.referee, AT_LEADER, state.seen.me, leads_opponents(state.seen, target))
    count_chance(state.referee, ON_LAST_LAP, state.seen.me, last_lap_begun(state.seen))


@subroutine
def note_drive(state: State, start: int, driven: int) -> None:
    poses = state.seen.track.poses
    for square in range(1, driven + 1):
        state.referee.traffic[square_of(start + square * poses[start].stride)] += 1
    count_chance(state.referee, INSIDE, state.seen.me, poses[start + driven * poses[start].stride].lanes_out == 0)
