"""Build the kernel's fixed records from checked rules."""

import functools

import numpy as np

from sim.common.limits import MAX_PLAYERS
from sim.games.fast111.map import TrackMap, map_of
from sim.games.fast111.schema import Fast111Rules
from sim.games.fast111.state import (
    BACKWARDS,
    BARRIER,
    CELLS,
    CLEAR_STEPS,
    FINISH,
    FORWARDS,
    MAX_LANES,
    OUT_OF_SIGHT,
    SPACES,
    ClearRun,
    CompiledRules,
    Direction,
    Effect,
    State,
    Track,
    lane_of,
    row_of,
)
from sim.games.racing.teams import seat_teams
from sim.house_rules.hooks.state import Target
from sim.jit.bits import name_code, signed
from sim.jit.records import fill, rows_of


def _fill_steps(direction: Direction, track_map: TrackMap, way: int, height: int) -> None:
    steps, far_row = np.full((SPACES, 3), BARRIER), np.zeros(SPACES, int)
    for space in track_map.first_row:
        steps[space], far_row[space] = track_map.steps(way, space), track_map.far_row(way, space)
    fill(direction.step, steps)
    fill(direction.far_cell, far_row * MAX_LANES + lane_of(np.arange(SPACES)))  # type: ignore[arg-type]
    furthest, fits = far_row.copy(), np.zeros(SPACES, int)  # the last row that so many steps can touch
    for count in range(1, height):
        furthest[FINISH], furthest[BARRIER] = track_map.rows + count - 1, 0
        furthest = np.maximum(furthest[steps].max(axis=1), far_row + 1)
        fits[(furthest - far_row < height) & (fits == count - 1)] = count
    fill(direction.fits, fits)


def _fill_windows(direction: Direction, track_map: TrackMap, way: int, height: int, exact_finish: bool) -> None:
    for first in range(track_map.rows):
        window, ends, inner, finish = direction.window[first], 0, 0, 0
        for bit in range(track_map.lanes * height):
            lane, row = bit // height, first + bit % height
            space = window.space[bit] = track_map.seen_at(way, row, lane)
            if space == FINISH:
                # Cars drive on past the line, so that spare steps are used up, unless the finish must be exact.
                finish |= (row == track_map.rows or not exact_finish) << bit
            elif space != BARRIER:
                is_end = track_map.far_row(way, space) == row
                ends, inner = ends | is_end << bit, inner | (not is_end) << bit
        window.ends, window.inner, window.finish = signed(ends | finish), signed(inner), signed(finish)


@functools.lru_cache(maxsize=32)
def _track(track_map: TrackMap, exact_finish: bool) -> Track:
    track = Track()
    track.lanes, track.rows, track.route = track_map.lanes, track_map.rows, track_map.route
    track.start_count = len(track_map.starts)
    fill(track.starts, track_map.starts)
    fill(track.inside, track_map.inside())
    fill(track.space_at, [row + [BARRIER] * (MAX_LANES - track_map.lanes) for row in track_map.space_at])
    for space, steps in track_map.to_go.items():
        track.to_go[space], track.is_start[space] = steps, space in track_map.starts
        track.is_blue[space] = space in track_map.blue
    for space in track_map.first_row:
        to_the_left = [BARRIER, *track_map.space_at[row_of(space)][: lane_of(space)]]
        track.room_to_skid[space] = to_the_left[::-1].index(BARRIER)
    blue: list[int] = []
    for row in reversed(range(track_map.rows)):
        track.blue_count[row] = len(blue)
        fill(track.next_blue[row], blue)
        for space in (space for space in track_map.space_at[row] if blue and row_of(space) == row):
            track.blue_gain[space] = track_map.to_go[space] - track_map.to_go[blue[0]]
        blue = [space for space in track_map.blue if row_of(space) == row] or blue
    track.height = height = min(64 // track_map.lanes, 32)
    for bit in range(track_map.lanes * height):
        track.window_bit[CELLS + bit % height * MAX_LANES + bit // height] = signed(1 << bit)
    for way in (FORWARDS, BACKWARDS):
        _fill_steps(track.going[way], track_map, way, height)
        _fill_windows(track.going[way], track_map, way, height, exact_finish)
    return track


def _house(rules: Fast111Rules) -> CompiledRules:
    house, given = CompiledRules(), rules.house
    for key in ("players", "max_turns", "exact_finish", "rejoin_ends_turn", "opponent_play", "trailer_bonus"):
        setattr(house, key, getattr(given, key))
    house.skid_pushes = given.skid == "push"
    house.one_opponent = 1 / (rules.players - 1)
    house.has_opening = bool(given.head_start or given.extra_cards)
    fill(house.head_start, rules.by_seat("head_start"))
    fill(house.extra_cards, rules.by_seat("extra_cards"))
    for kind, (name, card) in enumerate(rules.cards.items()):
        slot = house.cards[kind]
        slot.effect, slot.spaces, slot.count = Effect[card.effect.upper()], card.spaces, card.count
        slot.target, slot.worth = Target[card.target.upper().replace("-", "_")], rules.brought("worth").get(name, 0)
    deck = [kind for kind, card in enumerate(rules.cards.values()) for _ in range(card.count)]
    house.kinds, house.deck_size = len(rules.cards), len(deck)
    fill(house.deck, deck)
    fill(house.name_codes, [*map(name_code, rules.cards)])
    return house


def build_state(state: State, rules: Fast111Rules, for_planners: bool) -> None:
    race = state.seen
    race.track, race.rules = _track(map_of(rules), rules.house.exact_finish), _house(rules)
    race.players = race.preview.players = rules.players
    race.occupant[BARRIER] = 1
    seat_teams(race, rules)
    state.clear_runs = rows_of(ClearRun, race.track.rows * MAX_LANES, 2, CLEAR_STEPS)
    fill(state.far_cell, np.full((2, MAX_PLAYERS), OUT_OF_SIGHT))
