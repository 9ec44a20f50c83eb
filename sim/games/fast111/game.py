"""Fast 111's as the runner and the studies see it."""

from pathlib import Path

import numpy as np

from sim.engine.game import Columns, Game, Statistic, per_game
from sim.engine.loop import engine
from sim.games.fast111.building import build_state
from sim.games.fast111.chance import CHANCE
from sim.games.fast111.counters import COUNTERS
from sim.games.fast111.events import note_event
from sim.games.fast111.map import map_of
from sim.games.fast111.moments import MOMENT_FIELDS, OPTION_FIELDS
from sim.games.fast111.other_maps import other_map
from sim.games.fast111.schema import Fast111Rules, check, remarks
from sim.games.fast111.state import CELLS, Decision, Race, State, option_at, unpack
from sim.games.fast111.turns import deal, play_game
from sim.games.fast111.verb_handlers import VERB_HANDLER


def _gifted(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
    return columns["moved_over_by"] != columns["winner"], columns["winner"] > 0


GAME = Game(
    key="fast111",
    behaviour=1,
    built_in=Path(__file__).with_name("fast111.toml"),
    schema=Fast111Rules,
    symbols=".BS#|",
    map_guide=(
        "The track as the driver sees it: cars go up the page, and the finish is above the top line.\n"
        "  .  a space    S  a start    B  a blue space    #  a barrier\n"
        "  |  the space below goes on through this row, as on the inside of a bend"
    ),
    check=check,
    remarks=remarks,
    route=lambda rules: map_of(rules).route,
    state=State,
    race=Race,
    decisions=Decision,
    option_at=option_at,
    unpack=unpack,
    row_extras=("moved_over_by", "times_off"),
    build_state=build_state,
    engine=engine(State, deal, play_game),
    engine_with_hooks=engine(State, deal, play_game, with_hooks=True),
    verb_handler=VERB_HANDLER,
    moments=frozenset(MOMENT_FIELDS),
    moment_fields=MOMENT_FIELDS,
    option_fields=OPTION_FIELDS,
    spaces=lambda rules: map_of(rules).symbols,
    chance=CHANCE,
    note_event=note_event,
    catch_up="rules.trailer_bonus=2",
    shorter="rules.trailer_bonus=3",
    traffic_cells=CELLS,
    cell_of=lambda spaces: spaces,
    is_harmful=lambda card: card.effect in ("back", "skid", "off"),
    counters=COUNTERS,
    measures=(Statistic("gifted_wins", "Wins on another player's move", _gifted, is_rate=True),),
    counts=(Statistic("times_off", "Trips off the track a game", per_game("times_off")),),
    usual_games=200_000,
    other_map=other_map,
    start_word="start space",
)
