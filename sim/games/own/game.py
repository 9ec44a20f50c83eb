"""A designer's game, as the runner, the statistics and the studies know it."""

from dataclasses import replace
from enum import IntEnum
from typing import Any

import numpy as np

from sim.engine.game import Breakdown, Columns, Game, Statistic, over_seats
from sim.engine.loop import engine
from sim.engine.outcome import OUTCOME_COLUMNS, SCORE_COLUMNS
from sim.engine.parts import Cards, OwnText
from sim.engine.stepping import Chance
from sim.games.own import kernels
from sim.games.own.building import build_state, fault_in_state
from sim.games.own.cells import OWN, State
from sim.games.own.encoding import OwnEncoding
from sim.games.own.fields import Count
from sim.games.own.narrator import OwnNarrator
from sim.games.own.position_format import OwnPositionFormat
from sim.games.own.schema import DeclaredCount, OwnRules
from sim.games.own.texts import SHIPPED
from sim.games.own.words import OwnViews, OwnWords
from sim.jit.records import address_of


class Decision(IntEnum):
    MOVE = 0  # or a question within one


def _count(name: str, declared: DeclaredCount) -> Statistic:
    def count(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
        column = f"count_{name}"
        return over_seats(columns, column, players) if declared.per_seat else columns[column], columns["finished"]

    return Statistic(f"count:{name}", f"{declared.label} a game", count)


def _under(rules: Any) -> Game:
    declared = rules.declared
    sides = Breakdown("side", "Side", lambda rules: range(len(declared.sides)), declared.sides)
    return replace(
        GAME,
        columns=OUTCOME_COLUMNS + (SCORE_COLUMNS if declared.has_score else ()),
        counts=tuple(_count(name, each) for name, each in declared.counts.items()),
        breakdowns=(sides,) if declared.sides else (),
        cards=Cards(lambda card: False) if rules.cards else None,
    )


def _spans(state: Any) -> list[tuple[int, int]]:
    return [(address_of(state.seen.own) - address_of(state), 8 * (state.seen.end - OWN))]


def _cells(state: Any) -> dict[str, int]:
    cells, sides = {}, state.built.layout.definition.sides
    for leaf in state.built.leaves:
        name = (
            f"count_{leaf.path[0]}"
            if isinstance(leaf.field, Count)
            else "side"
            if sides and leaf.field is sides.item
            else ""
        )
        if name:
            cells[name + "".join(f"_{seat + 1}" for seat in leaf.path[1:])] = address_of(state.seen) + 8 * leaf.at
    needs_at = state.built.layout.needs_at
    return cells | {
        f"needed_{name}": address_of(state.seen) + 8 * needs_at[name] for name in state.built.rules.declared.piles
    }


GAME = Game(
    key="own",
    built_in=SHIPPED,
    schema=OwnRules,
    state=State,
    build_state=build_state,
    engine=engine(State, kernels.deal, kernels.play_game),
    decisions=Decision,
    unpack=kernels.unpack,
    chance=Chance(kernels.redeal),
    words=OwnWords,
    views=OwnViews,
    narrator=OwnNarrator,
    position_format=OwnPositionFormat,
    encoding=OwnEncoding,
    usual_games=100_000,
    cards=Cards(lambda card: False),
    own_text=OwnText(_under, _spans, _cells, fault_in_state),
)
