"""Count how often each habit is seen, whichever strategy is playing."""

from sim.formula_c.state import Race, Table, square_of
from sim.native.compiler import kernel, subroutine
from sim.referee import count_habit

HABITS = (
    "Chances to attack that were taken",
    "DVs ended on the inside line",
    "Harmful cards aimed at the leading opponent",
    "Harmful cards played on the last lap",
    "Chances to stay in the pits that were taken",
)
ATTACKING, INSIDE, AT_LEADER, ON_LAST_LAP, PITTING = range(len(HABITS))


@kernel
def leads_opponents(race: Race, seat: int) -> bool:
    """Whether no opponent has fewer steps left."""
    leads = True
    for other in range(race.players):
        leads &= (other == race.me) | (race.steps_left[other] >= race.steps_left[seat])
    return leads


@kernel
def last_lap_begun(race: Race) -> bool:
    """Whether any cart is on its last lap."""
    begun = False
    for seat in range(race.players):
        begun |= race.carts[seat].laps == race.rules.laps - 1
    return begun


@subroutine
def note_harmful_card(table: Table, target: int) -> None:
    count_habit(table.referee, AT_LEADER, table.race.me, leads_opponents(table.race, target))
    count_habit(table.referee, ON_LAST_LAP, table.race.me, last_lap_begun(table.race))


@subroutine
def note_drive(table: Table, start: int, driven: int) -> None:
    poses = table.race.track.poses
    for square in range(1, driven + 1):
        table.referee.traffic[square_of(start + square * poses[start].stride)] += 1
    count_habit(table.referee, INSIDE, table.race.me, poses[start + driven * poses[start].stride].lanes_out == 0)
