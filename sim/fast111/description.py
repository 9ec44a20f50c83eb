"""Fast 111's as the runner and the studies see it."""

from pathlib import Path

import numpy as np

from sim.blocks import engine
from sim.fast111.course import course_of
from sim.fast111.habits import HABITS
from sim.fast111.other_maps import other_map
from sim.fast111.schema import Fast111Rules, check
from sim.fast111.state import CELLS, Decision, Race, Table, option_at
from sim.fast111.tables import set_table
from sim.fast111.turns import deal, play_game
from sim.game import Columns, Figure, Game, per_game


def _gifted(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
    return columns["moved_over_by"] != columns["winner"], columns["winner"] > 0


GAME = Game(
    key="fast111",
    built_in=Path(__file__).with_name("fast111.toml"),
    schema=Fast111Rules,
    symbols=".BS#|",
    map_guide=(
        "The track as the driver sees it: cars go up the page, and the finish is above the top line.\n"
        "  .  a space    S  a start    B  a blue space    #  a barrier\n"
        "  |  the space below goes on through this row, as on the inside of a bend"
    ),
    check=check,
    route=lambda rules: course_of(rules).route,
    table=Table,
    race=Race,
    decisions=Decision,
    option_at=option_at,
    set_table=set_table,
    engine=engine(Table, deal, play_game),
    traffic_cells=CELLS,
    habits=HABITS,
    measures=(Figure("gifted_wins", "Wins on another player's move", _gifted, is_rate=True),),
    counts=(Figure("times_off", "Trips off the track a game", per_game("times_off")),),
    usual_games=200_000,
    other_map=other_map,
    start_word="start space",
)
