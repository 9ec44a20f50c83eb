"""Fast 111's as the runner and the studies see it."""

from pathlib import Path

import numpy as np

from sim.engine.game import Columns, Game, Statistic, has_won, per_game
from sim.engine.loop import engine
from sim.engine.parts import Board, Cards, Events, HouseRules, Progress
from sim.games.fast111.building import build_state
from sim.games.fast111.chance import CHANCE
from sim.games.fast111.counters import COUNTERS, OPPONENT_FIRST, RESCUING
from sim.games.fast111.encoding import Fast111Encoding
from sim.games.fast111.events import note_event
from sim.games.fast111.map import map_of
from sim.games.fast111.moments import MOMENT_FIELDS, OPTION_FIELDS
from sim.games.fast111.narrator import Fast111Narrator
from sim.games.fast111.other_maps import other_map
from sim.games.fast111.position_format import Fast111Format
from sim.games.fast111.schema import Fast111Rules, check, remarks
from sim.games.fast111.state import CELLS, Decision, State, unpack
from sim.games.fast111.turns import deal, play_game
from sim.games.fast111.verb_handlers import VERB_HANDLER
from sim.games.fast111.views import Fast111Views
from sim.games.fast111.words import Fast111Words
from sim.games.racing.columns import race_columns


def _gifted(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
    is_won = columns["winners"] > 0 if "winners" in columns else columns["finished"]
    return ~has_won(columns, columns["moved_over_by"], players), is_won


GAME = Game(
    key="fast111",
    built_in=Path(__file__).with_name("fast111.toml"),
    schema=Fast111Rules,
    state=State,
    build_state=build_state,
    engine=engine(State, deal, play_game),
    decisions=Decision,
    unpack=unpack,
    chance=CHANCE,
    words=Fast111Words,
    views=Fast111Views,
    narrator=Fast111Narrator,
    position_format=Fast111Format,
    encoding=Fast111Encoding,
    check=check,
    remarks=remarks,
    columns=race_columns("moved_over_by", "times_off"),
    measures=(Statistic("gifted_wins", "Wins on another player's move", _gifted, is_rate=True),),
    counts=(Statistic("times_off", "Trips off the track a game", per_game("times_off")),),
    of_one_race=("moved_over_by", "gifted_wins"),
    progress=Progress(
        route=lambda rules: map_of(rules).route, catch_up="rules.trailer_bonus=2", shorter="rules.trailer_bonus=3"
    ),
    board=Board(
        symbols=".BS#|",
        guide=(
            "The track as the driver sees it: cars go up the page, and the finish is above the top line.\n"
            "  .  a space    S  a start    B  a blue space    #  a barrier\n"
            "  |  the space below goes on through this row, as on the inside of a bend"
        ),
        start_word="start space",
        spaces=lambda rules: map_of(rules).symbols,
        cells=CELLS,
        cell_of=lambda spaces: spaces,
        other_map=other_map,
    ),
    cards=Cards(is_harmful=lambda card: card.effect in ("back", "skid", "off")),
    house_rules=HouseRules(engine(State, deal, play_game, with_hooks=True), VERB_HANDLER, MOMENT_FIELDS, OPTION_FIELDS),
    events=Events(
        note_event, COUNTERS, {OPPONENT_FIRST: "move an opponent first", RESCUING: "put an opponent back on the track"}
    ),
)
