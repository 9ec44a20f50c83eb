"""Formula C Minus as the runner and the studies see it."""

from pathlib import Path

import numpy as np

from sim.blocks import engine
from sim.formula_c.circuit import circuit_of
from sim.formula_c.habits import HABITS
from sim.formula_c.other_maps import other_map
from sim.formula_c.schema import FormulaCRules, check
from sim.formula_c.state import SQUARES, Decision, Race, Table, option_at
from sim.formula_c.tables import set_table
from sim.formula_c.turns import deal, play_game
from sim.game import Breakdown, Columns, Figure, Game, over_seats, per_game


def _attacks_won(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
    return over_seats(columns, "attacks_won", players), over_seats(columns, "attacks_made", players)


GAME = Game(
    key="formula-c",
    built_in=Path(__file__).with_name("formula-c.toml"),
    schema=FormulaCRules,
    symbols=".#PS><^v",
    map_guide=(
        "The board from above. Beyond the map is wall.\n"
        "  .  road    #  wall    P  road in the pits    S  a start\n"
        "  > < ^ v  road just past the finish line, pointing the way of the race, from wall to wall"
    ),
    check=check,
    route=lambda rules: circuit_of(rules).route(rules.house.laps),
    table=Table,
    race=Race,
    decisions=Decision,
    option_at=option_at,
    set_table=set_table,
    engine=engine(Table, deal, play_game),
    traffic_cells=SQUARES,
    habits=HABITS,
    measures=(Figure("lost_turns", "Lost turns a game", per_game("lost_turns")),),
    counts=(
        Figure("attacks_made", "Attacks a game", per_game("attacks_made")),
        Figure("attacks_won", "Attacks that hit", _attacks_won, is_rate=True),
        Figure("extra_turns", "Extra turns a game", per_game("extra_turns")),
        Figure("pit_stops", "Pit stops a game", per_game("pit_stops")),
        Figure("wall_squares", "Squares lost to walls a game", per_game("wall_squares")),
    ),
    usual_games=50_000,
    other_map=other_map,
    has_hands=True,
    start_word="start square",
    breakdowns=(
        Breakdown("opening_upshifts", "Number of opening Upshifts", lambda rules: range(rules.house.powerups + 1)),
    ),
)
