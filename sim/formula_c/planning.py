"""Build the guide for a board: choose its levels, solve each, and work out the pace of every set of cards."""

import functools
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from sim.cpus import usable_cpus
from sim.formula_c.board import track_of
from sim.formula_c.circuit import Circuit, circuit_of
from sim.formula_c.guide import LAYERS, ROLLS, TOP_STAGE
from sim.formula_c.schema import FormulaCRules
from sim.formula_c.solver import Solver, solve
from sim.formula_c.state import Advice, Guide, Level
from sim.native.compiler import compiled
from sim.native.records import address_of, rows_of

_MOST_LEVEL_DVS, _MOST_DVS = 10, 40
_BUDGET = 16_000_000  # pieces of advice, of 8 bytes each
_TOO_HIGH = 1e5  # turns


class _Needs(NamedTuple):
    die: int
    most_squares: int
    most_dvs: int
    usual_dvs: int
    spare_dvs: int  # that a ONE SHOT may add


def _needs(rules: FormulaCRules, circuit: Circuit) -> _Needs:
    house, shots = rules.house, [card for card in rules.cards.values() if card.kind == "one-shot"]
    rolls = rules.most_from_powerups("roll") + max([0, *(card.roll for card in shots)])
    most = max(house.base_dv + rules.most_from_powerups("dv") + max(house.trailer_dv, 0), 1)
    usual = min(max(house.base_dv + house.powerups, 1), most)
    return _Needs(
        house.die,
        min(house.die + min(rolls, ROLLS.stop), max(circuit.width, circuit.height)),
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


def _pace(level: Level, turns: np.ndarray, advice: np.ndarray, driving: np.ndarray, needs: _Needs) -> np.ndarray:
    """[twice, first, roll, cap] -> turns a lap: the plain lap, scaled by the ground that a turn then gains."""
    top = turns.reshape(LAYERS, -1, 4)[TOP_STAGE - 1]
    # On each square, the heading that a good driver ends a turn with.
    slots = (4 * np.arange(len(top)) + top.argmin(axis=1))[top.min(axis=1) < _TOO_HIGH / 2]
    shape = (2, needs.most_squares, level.depth, LAYERS, -1)
    after = np.stack(
        [values.reshape(shape)[:, :, level.dvs, TOP_STAGE - 1][..., slots] for values in (driving, advice)], axis=1
    )
    gained = np.maximum((top.reshape(-1)[slots] - after).mean(axis=-1), 1e-3)  # [twice, first, squares]
    faces, rolls, caps = np.ix_(range(1, needs.die + 1), ROLLS, range(1, needs.most_squares + 1))
    speed = gained[:, :, np.clip(faces + rolls, 1, caps) - 1].mean(axis=2)
    return level.lap_turns * speed[0, 0, ROLLS.index(0), -1] / speed


@functools.lru_cache(maxsize=8)
def _guide(circuit: Circuit, needs: _Needs) -> Guide:
    guide = Guide()
    guide.slots, guide.most_squares = 4 * len(circuit.road), needs.most_squares
    layer_cells = LAYERS * guide.slots
    row = 2 * needs.most_squares * layer_cells
    levels = rows_of(Level, len(chosen := _choose_levels(needs, row)))
    levels["dvs"], levels["first_turns"] = chosen, np.arange(len(chosen)) * layer_cells
    levels["depth"] = levels["dvs"] + needs.spare_dvs + 1
    sizes = levels["depth"].astype(int) * row
    levels["first_advice"] = np.cumsum(sizes) - sizes
    turns, advice = np.full(len(chosen) * layer_cells, _TOO_HIGH, np.float32), rows_of(Advice, sizes.sum())
    advice["turns"] = _TOO_HIGH
    guide.levels, guide.turns, guide.advice = levels, turns, advice
    track, solving = track_of(circuit, 1), compiled(solve, "the driving guide")

    def solve_level(level: Level, size: int) -> np.ndarray:
        solver, driving = Solver(), np.full(size, _TOO_HIGH, np.float32)
        solver.track, solver.guide, solver.die, solver.level = track, guide, needs.die, level
        solver.turns, solver.advice, solver.driving, solver.level.lap_turns = (turns, advice, driving, _TOO_HIGH)
        solver.order = np.array([4 * square + heading for square in circuit.to_cross for heading in range(4)])
        solver.groups = np.cumsum(4 * np.bincount(list(circuit.to_cross.values())))
        solving.call(address_of(solver), 4 * circuit.shortest_route()[0] + circuit.heading)
        level.lap_turns = solver.level.lap_turns
        own_turns, own_advice = (turns[level.first_turns :][:layer_cells], advice["turns"][level.first_advice :][:size])
        return _pace(level, own_turns, own_advice, driving, needs)

    with ThreadPoolExecutor(usable_cpus()) as pool:
        paces = list(pool.map(solve_level, guide.levels, sizes))
    dvs = np.maximum(np.arange(_MOST_DVS + 1), 1)
    guide.level_for = nearest = np.abs(np.log(dvs[:, None] / levels["dvs"])).argmin(axis=1)
    guide.pace = np.array(paces)[nearest] * (levels["dvs"][nearest] / dvs).reshape(-1, 1, 1, 1, 1)
    return guide


def guide_of(rules: FormulaCRules) -> Guide:
    circuit = circuit_of(rules)
    return _guide(circuit, _needs(rules, circuit))
