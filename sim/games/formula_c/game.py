"""Formula C Minus as the runner and the studies see it."""

from pathlib import Path

import numpy as np

from sim.engine.game import Breakdown, Columns, Game, Statistic, over_seats, per_game
from sim.engine.loop import engine
from sim.games.formula_c.building import build_state
from sim.games.formula_c.chance import CHANCE
from sim.games.formula_c.counters import COUNTERS
from sim.games.formula_c.events import note_event
from sim.games.formula_c.map import map_of
from sim.games.formula_c.moments import MOMENT_FIELDS, OPTION_FIELDS
from sim.games.formula_c.other_maps import other_map
from sim.games.formula_c.schema import FormulaCRules, check, remarks
from sim.games.formula_c.state import HEADINGS, SQUARES, Decision, Race, State, option_at, unpack
from sim.games.formula_c.turns import deal, play_game
from sim.games.formula_c.verb_handlers import VERB_HANDLER


def _attacks_won(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
    return over_seats(columns, "attacks_won", players), over_seats(columns, "attacks_made", players)


GAME = Game(
    key="formula-c",
    behaviour=1,
    built_in=Path(__file__).with_name("formula-c.toml"),
    schema=FormulaCRules,
    symbols=".#PS><^v",
    map_guide=(
        "The board from above. Beyond the map is wall.\n"
        "  .  road    #  wall    P  road in the pits    S  a start\n"
        "  > < ^ v  road just past the finish line, pointing the way of the race, from wall to wall"
    ),
    check=check,
    remarks=remarks,
    route=lambda rules: map_of(rules).route(rules.house.laps),
    state=State,
    race=Race,
    decisions=Decision,
    option_at=option_at,
    unpack=unpack,
    row_extras=(
        *("opening_upshifts", "attacks_made", "attacks_won"),
        *("extra_turns", "lost_turns", "pit_stops", "wall_squares"),
    ),
    build_state=build_state,
    engine=engine(State, deal, play_game),
    engine_with_hooks=engine(State, deal, play_game, with_hooks=True),
    verb_handler=VERB_HANDLER,
    moments=frozenset(MOMENT_FIELDS),
    moment_fields=MOMENT_FIELDS,
    option_fields=OPTION_FIELDS,
    spaces=lambda rules: map_of(rules).road,
    chance=CHANCE,
    note_event=note_event,
    catch_up="rules.trailer_dv=2",
    shorter="rules.laps=1",
    traffic_cells=SQUARES,
    cell_of=lambda poses: poses // len(HEADINGS),
    is_harmful=lambda card: card.kind in ("whammy", "pits"),
    counters=COUNTERS,
    measures=(Statistic("lost_turns", "Lost turns a game", per_game("lost_turns")),),
    counts=(
        Statistic("attacks_made", "Attacks a game", per_game("attacks_made")),
        Statistic("attacks_won", "Attacks that hit", _attacks_won, is_rate=True),
        Statistic("extra_turns", "Extra turns a game", per_game("extra_turns")),
        Statistic("pit_stops", "Pit stops a game", per_game("pit_stops")),
        Statistic("wall_squares", "Squares lost to walls a game", per_game("wall_squares")),
    ),
    usual_games=50_000,
    other_map=other_map,
    has_hands=True,
    start_word="start square",
    breakdowns=(
        Breakdown("opening_upshifts", "Number of opening Upshifts", lambda rules: range(rules.house.powerups + 1)),
    ),
)
