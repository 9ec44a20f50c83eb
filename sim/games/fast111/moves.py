"""Where cars can go. The bit tricks live here, so that the rules need none.

A window is the track as seen from one row: bit `lane * height + rows away`. Shifting it moves a car
along every route at once.
"""

from sim.games.fast111.state import (
    BACKWARDS,
    BARRIER,
    CELLS,
    CLEAR_ENDS,
    CLEAR_STEPS,
    FINISH,
    FORWARDS,
    OUT_OF_SIGHT,
    ClearRun,
    OptionPairs,
    Race,
    State,
    Track,
    Window,
    lane_of,
    pack,
    row_of,
)
from sim.jit.bits import count_bits, lowest_bit, rarely, shift_down
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import address_of, record_at

_FELL = 8
_EVERY_LANE_STAYS = 0x76543210


@kernel
def is_off(race: Race, car: int) -> bool:
    return race.off_cars >> car & 1 != 0


@kernel
def is_blocked(race: Race, car: int) -> bool:
    ahead, taken = race.track.going[FORWARDS].step[race.space[car]], race.occupant
    return (taken[ahead[0]] != 0) & (taken[ahead[1]] != 0) & (taken[ahead[2]] != 0)


@kernel
def place(state: State, car: int, space: int) -> None:
    """Put a car that is not on the track on an empty space."""
    race, standings = state.seen, state.standings
    race.occupant[space], race.space[car] = car + 1, space
    race.off_cars &= ~(1 << car)
    race.steps_left[car] = race.track.to_go[space]
    standings.nearest = min(standings.nearest, race.steps_left[car])
    state.far_cell[FORWARDS][car] = space
    state.far_cell[BACKWARDS][car] = race.track.going[BACKWARDS].far_cell[space]


@kernel
def lift(state: State, car: int) -> None:
    """Take a car that is on the track off it."""
    state.seen.occupant[state.seen.space[car]] = 0
    state.seen.off_cars |= 1 << car
    state.far_cell[FORWARDS][car] = state.far_cell[BACKWARDS][car] = OUT_OF_SIGHT


@subroutine
def _list_ends_by_search(state: State, listed: int, car: int, way: int, steps: int) -> int:
    race, search = state.seen, state.search
    reached, finishes = 1, False
    search.frontier[steps & 1][0] = race.space[car]
    for to_come in range(steps - 1, -1, -1):
        before, after, found = search.frontier[~to_come & 1], search.frontier[to_come & 1], 0
        search.stamp += 1
        for index in range(reached):
            for side in range(3):
                space = race.track.going[way].step[before[index]][side]
                if space == FINISH:
                    finishes |= to_come == 0 or not race.rules.exact_finish
                elif race.occupant[space] == 0 and search.seen[space] != search.stamp:
                    search.seen[space], after[found] = search.stamp, space
                    found += 1
        reached = found
    for index in range(reached):
        race.options[listed + index] = pack(car, search.frontier[0][index])
    race.options[listed + reached] = pack(car, FINISH)
    return listed + reached + finishes


@kernel
def _step(track: Track, window: Window, reached: int, empty: int) -> int:
    reached = reached << 1 | reached << (track.height + 1) | shift_down(reached, track.height - 1)
    # The carry of this sum runs up a long space to its far cell.
    return (((reached & window.inner) + window.inner) | reached) & empty


@kernel
def _one_finish(window: Window, reached: int) -> int:
    over = reached & window.finish
    return reached ^ over & (over - 1)


@subroutine
def _learn_clear_run(track: Track, window: Window, run: ClearRun, reached: int, steps: int) -> None:
    for _ in range(steps):
        reached = _step(track, window, reached, window.ends)
        run.touches |= reached
    reached = _one_finish(window, reached)
    run.count = count_bits(reached)
    run.touches = -1 if run.count > CLEAR_ENDS or run.touches == 0 else run.touches
    for pair in range(CLEAR_ENDS // 2):
        for half in range(2):
            run.pairs[pair] |= window.space[lowest_bit(reached)] << 32 * half
            reached &= reached - 1


@kernel
def list_ends(state: State, listed: int, car: int, way: int, steps: int) -> int:
    """Add to the `listed` options each space where exactly `steps` steps can end, and return the new number."""
    race, track, space = state.seen, state.seen.track, state.seen.space[car]
    view, cells = track.going[way], state.far_cell[way]
    if rarely(steps > view.fits[space]):
        return _list_ends_by_search(state, listed, car, way, steps)
    window, origin = view.window[row_of(cells[car])], CELLS - (cells[car] & ~7)
    taken = 0
    for other in range(4):
        taken |= track.window_bit[origin + cells[other]]
    if rarely(race.players > 4):
        for other in range(4, 8):
            taken |= track.window_bit[origin + cells[other]]
    if not rarely(steps > CLEAR_STEPS):
        run = state.clear_runs[(2 * space + way) * CLEAR_STEPS + steps - 1]
        if rarely(run.touches == 0):
            _learn_clear_run(track, window, run, track.window_bit[origin + cells[car]], steps)
        if run.touches & taken == 0:
            out = record_at(OptionPairs, address_of(race.options) + 4 * listed)
            for pair in range(CLEAR_ENDS // 2):
                out.options[pair] = run.pairs[pair] | pack(car, 0) * (1 << 32 | 1)
            return listed + run.count
    reached, empty = track.window_bit[origin + cells[car]], window.ends & ~taken
    for _ in range(steps):
        reached = _step(track, window, reached, empty)
    reached = _one_finish(window, reached)
    total = listed + count_bits(reached)
    while True:
        # In batches, past the end if need be: a loop of the true length is mispredicted.
        for index in range(6):
            race.options[listed + index] = pack(car, window.space[lowest_bit(reached)])
            reached &= reached - 1
        listed += 6
        if reached == 0:
            return total


@kernel
def list_rejoins(race: Race, listed: int, car: int) -> int:
    """Add each empty space that covers an off-track car's row."""
    for lane in range(race.track.lanes):
        space = race.track.space_at[row_of(race.space[car])][lane]
        race.options[listed] = pack(car, space)
        listed += race.occupant[space] == 0
    return listed


@kernel
def cars_in_row(race: Race, row: int) -> tuple[int, int]:
    """A bit a lane: the cars that cover a row, and its barriers."""
    cars = barriers = 0
    for lane in range(race.track.lanes):
        space = race.track.space_at[row][lane]
        barriers |= (space == BARRIER) << lane
        cars |= (race.occupant[space] != 0) << lane
    return cars & ~barriers, barriers


@kernel
def _with_slide(slides: int, lane: int, reached: int, fell: bool) -> int:
    return slides & ~(15 << 4 * lane) | (reached | fell * _FELL) << 4 * lane


@kernel
def slide_of(slides: int, lane: int) -> tuple[int, bool]:
    """For the car that was in `lane`: the last lane that it stood in, and whether it then went off."""
    return slides >> 4 * lane & 7, slides >> 4 * lane & _FELL != 0


@kernel
def _carry(cars: int, barriers: int, chosen: int, spaces: int) -> int:
    slides, carried = _EVERY_LANE_STAYS, cars & ((2 << chosen) - 1)
    while carried:
        lane = lowest_bit(carried)
        carried &= carried - 1
        target = max(lane - spaces, 0)
        falls = (spaces > lane) | (barriers & ((1 << lane) - (1 << target)) != 0)
        slides = _with_slide(slides, lane, lane if falls else target, falls)
    return slides


@subroutine
def _push(cars: int, barriers: int, chosen: int, spaces: int) -> int:
    slides = _EVERY_LANE_STAYS
    for _ in range(spaces):
        shoved = slide_of(slides, chosen)[0]  # the lane that is being run into
        for lane in range(chosen, -1, -1):
            standing, gone = slide_of(slides, lane)
            if cars >> lane & 1 and not gone and standing == shoved:
                falls = standing == 0 or barriers >> (standing - 1) & 1 != 0
                slides = _with_slide(slides, lane, standing if falls else standing - 1, falls)
                shoved -= 1
        if slide_of(slides, chosen)[1]:
            break
    return slides


@kernel
def plan_skid(race: Race, car: int, spaces: int) -> tuple[int, int]:
    """The lanes with a car in the skidding car's row, and what becomes of each (read with `slide_of`)."""
    cars, barriers = cars_in_row(race, row_of(race.space[car]))
    if rarely(race.rules.skid_pushes):
        return cars, _push(cars, barriers, lane_of(race.space[car]), spaces)
    return cars, _carry(cars, barriers, lane_of(race.space[car]), spaces)
