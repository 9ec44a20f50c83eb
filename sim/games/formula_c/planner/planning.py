"""Build the guide for a board: choose its levels, solve each, and work out the pace of every set of cards."""

import functools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from sim.common.cpus import usable_cpus
from sim.games.formula_c.map import TrackMap, map_of
from sim.games.formula_c.planner.guide import LAYERS, ROLLS, TOP_STAGE, layer_of
from sim.games.formula_c.planner.solver import Solver, solve
from sim.games.formula_c.schema import FormulaCRules
from sim.games.formula_c.state import STAGES, Guide, Level
from sim.games.formula_c.track import track_of
from sim.jit.compiler import Compiled, compiled
from sim.jit.records import address_of, fill, rows_of

_MOST_LEVEL_DVS, _MOST_DVS = 10, 40
_BUDGET = 16_000_000  # pieces of advice, of 4 bytes each
_TOO_HIGH = 1e5  # turns


class _Needs(NamedTuple):
    die: int
    most_squares: int
    most_dvs: int
    usual_dvs: int
    spare_dvs: int  # that a ONE SHOT may add


class _Solved(NamedTuple):
    """A level's tables, as in Solver."""

    turns: np.ndarray
    best_steers: np.ndarray
    steering: np.ndarray
    driving: np.ndarray


def _needs(rules: FormulaCRules, track_map: TrackMap) -> _Needs:
    house, shots = rules.house, [card for card in rules.cards.values() if card.kind == "one-shot"]
    rolls = rules.most_from_powerups("roll") + max([0, *(card.roll for card in shots)])
    most = max(house.base_dv + rules.most_from_powerups("dv") + max(house.trailer_dv, 0), 1)
    usual = min(max(house.base_dv + house.powerups, 1), most)
    return _Needs(
        house.die,
        min(house.die + min(rolls, ROLLS.stop), max(track_map.width, track_map.height)),
        min(most, _MOST_LEVEL_DVS),
        min(usual, _MOST_LEVEL_DVS),
        min(max([0, *(card.dv for card in shots)]), 4),
    )


def _choose_levels(needs: _Needs, row: int) -> list[int]:
    """A level for every number of DVs or, on a huge board, for as many as fit, the usual ones first."""
    chosen: list[int] = []
    for dvs in sorted(
        range(1, needs.most_dvs + 1), key=lambda dvs: (dvs not in (1, needs.usual_dvs), abs(dvs - needs.usual_dvs))
    ):
        if len(chosen) < 2 or sum(d + needs.spare_dvs + 1 for d in (*chosen, dvs)) * row <= _BUDGET:
            chosen.append(dvs)
    return sorted(chosen)


def _pace(level: Level, solved: _Solved, slots: np.ndarray, needs: _Needs) -> np.ndarray:
    """[twice, first, roll, cap] -> turns a lap: the plain lap, scaled by the ground that a turn then gains."""
    top = solved.turns.reshape(LAYERS, -1)[TOP_STAGE - 1]
    # On each square, the heading that a good driver ends a turn with.
    slots = slots[np.arange(len(slots)), top[slots].argmin(axis=1)][top[slots].min(axis=1) < _TOO_HIGH / 2]
    shape = (2, needs.most_squares, level.depth, LAYERS, -1)
    before = solved.driving, solved.steering
    after = np.stack([turns.reshape(shape)[:, :, level.dvs, TOP_STAGE - 1][..., slots] for turns in before], axis=1)
    gained = np.maximum((top[slots] - after).mean(axis=-1), 1e-3)  # [twice, first, squares]
    faces, rolls, caps = np.ix_(range(1, needs.die + 1), ROLLS, range(1, needs.most_squares + 1))
    speed = gained[:, :, np.clip(faces + rolls, 1, caps) - 1].mean(axis=2)
    return level.lap_turns * speed[0, 0, ROLLS.index(0), -1] / speed


def _solve(track_map: TrackMap, guide: Guide, level: Level, needs: _Needs) -> _Solved:
    cells = LAYERS * guide.slots
    size = 2 * needs.most_squares * level.depth * cells
    turns, steering, driving = (np.full(length, _TOO_HIGH, np.float32) for length in (cells, size, size))
    # What the solver never visits is off the circuit, and there the advice is to go straight on.
    solver, solved = Solver(), _Solved(turns, np.ones(size, np.uint16), steering, driving)
    solver.track, solver.guide, solver.die = track_of(track_map, 1), guide, needs.die
    solver.level.dvs, solver.level.depth, solver.level.lap_turns = level.dvs, level.depth, _TOO_HIGH
    solver.turns, solver.best_steers, solver.steering, solver.driving = solved
    solver.order = np.array([4 * square + heading for square in track_map.to_cross for heading in range(4)])
    solver.groups = np.cumsum(4 * np.bincount(list(track_map.to_cross.values())))
    compile_solver().call(address_of(solver), 4 * track_map.shortest_route()[0] + track_map.heading)
    level.lap_turns = solver.level.lap_turns
    return solved


@functools.cache
def compile_solver() -> Compiled:
    return compiled(solve, "the driving guide")


def _join(tables: Sequence[np.ndarray], starts: np.ndarray) -> np.ndarray:
    """The levels' tables end to end, noting in `starts` where each begins."""
    starts[:] = np.cumsum([0, *map(len, tables[:-1])])
    return np.concatenate(tables)


@functools.lru_cache(maxsize=8)
def _guide(track_map: TrackMap, needs: _Needs) -> Guide:
    import pandas as pd  # Here, so that commands that play nothing start without it.

    guide, poses = Guide(), track_of(track_map, 1).poses
    guide.slots, guide.most_squares = 4 * len(track_map.road), needs.most_squares
    fill(guide.layer_at, [layer_of(stage) * guide.slots for stage in range(STAGES)])
    slots = np.array([[poses[4 * square + heading].slot for heading in range(4)] for square in track_map.road])
    chosen = _choose_levels(needs, 2 * needs.most_squares * LAYERS * guide.slots)
    guide.levels = levels = rows_of(Level, len(chosen))
    levels["dvs"] = chosen
    levels["depth"] = levels["dvs"] + needs.spare_dvs + 1

    def plan(level: Level) -> tuple[np.ndarray, ...]:
        solved = _solve(track_map, guide, level, needs)
        outlook, values = pd.factorize(solved.steering)
        assert len(values) <= 2**16, "the largest boards, with the largest die, have about 40,000"
        return solved.turns, solved.best_steers, outlook.astype(np.uint16), values, _pace(level, solved, slots, needs)

    compile_solver()  # Compiles here, where Ctrl-C can reach it.
    with ThreadPoolExecutor(usable_cpus()) as pool:
        turns, best_steers, outlooks, values, paces = zip(*pool.map(plan, guide.levels), strict=True)
    guide.turns, guide.values = _join(turns, levels["first_turns"]), _join(values, levels["first_value"])
    guide.best_steers, guide.outlook = _join(best_steers, levels["first_advice"]), np.concatenate(outlooks)
    dvs = np.maximum(np.arange(_MOST_DVS + 1), 1)
    guide.level_for = nearest = np.abs(np.log(dvs[:, None] / levels["dvs"])).argmin(axis=1)
    guide.pace = np.array(paces)[nearest] * (levels["dvs"][nearest] / dvs).reshape(-1, 1, 1, 1, 1)
    return guide


def guide_of(rules: FormulaCRules, other_map: TrackMap | None = None) -> Guide:
    track_map = other_map or map_of(rules)
    return _guide(track_map, _needs(rules, track_map))
