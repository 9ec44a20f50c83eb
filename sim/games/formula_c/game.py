"""Formula C Minus as the runner and the studies see it."""

from pathlib import Path

import numpy as np

from sim.engine.game import Breakdown, Columns, Game, Statistic, over_seats, per_game
from sim.engine.loop import engine
from sim.engine.parts import Board, Cards, Events, HouseRules, Progress
from sim.games.formula_c.building import build_state
from sim.games.formula_c.chance import CHANCE
from sim.games.formula_c.counters import ATTACKING, COUNTERS, PITTING
from sim.games.formula_c.encoding import FormulaCEncoding
from sim.games.formula_c.events import note_event
from sim.games.formula_c.map import map_of
from sim.games.formula_c.moments import MOMENT_FIELDS, OPTION_FIELDS
from sim.games.formula_c.narrator import FormulaCNarrator
from sim.games.formula_c.other_maps import other_map
from sim.games.formula_c.planner.planning import compile_solver
from sim.games.formula_c.position_format import FormulaCFormat
from sim.games.formula_c.schema import FormulaCRules, check, remarks
from sim.games.formula_c.state import HEADINGS, SQUARES, Decision, State, unpack
from sim.games.formula_c.turns import deal, play_game
from sim.games.formula_c.verb_handlers import VERB_HANDLER
from sim.games.formula_c.views import FormulaCViews
from sim.games.formula_c.words import FormulaCWords
from sim.games.racing.columns import race_columns


def _attacks_won(columns: Columns, players: int) -> tuple[np.ndarray, np.ndarray]:
    return over_seats(columns, "attacks_won", players), over_seats(columns, "attacks_made", players)


GAME = Game(
    key="formula-c",
    built_in=Path(__file__).with_name("formula-c.toml"),
    schema=FormulaCRules,
    state=State,
    build_state=build_state,
    compile_planner=compile_solver,
    engine=engine(State, deal, play_game),
    decisions=Decision,
    unpack=unpack,
    chance=CHANCE,
    words=FormulaCWords,
    views=FormulaCViews,
    narrator=FormulaCNarrator,
    position_format=FormulaCFormat,
    encoding=FormulaCEncoding,
    usual_games=50_000,
    check=check,
    remarks=remarks,
    columns=race_columns(
        "opening_upshifts", "attacks_made", "attacks_won", "extra_turns", "lost_turns", "pit_stops", "wall_squares"
    ),
    measures=(Statistic("lost_turns", "Lost turns a game", per_game("lost_turns")),),
    counts=(
        Statistic("attacks_made", "Attacks a game", per_game("attacks_made")),
        Statistic("attacks_won", "Attacks that hit", _attacks_won, is_rate=True),
        Statistic("extra_turns", "Extra turns a game", per_game("extra_turns")),
        Statistic("pit_stops", "Pit stops a game", per_game("pit_stops")),
        Statistic("wall_squares", "Squares lost to walls a game", per_game("wall_squares")),
    ),
    breakdowns=(
        Breakdown("opening_upshifts", "Number of opening Upshifts", lambda rules: range(rules.house.powerups + 1)),
    ),
    progress=Progress(
        route=lambda rules: map_of(rules).route(rules.house.laps), catch_up="rules.trailer_dv=2", shorter="rules.laps=1"
    ),
    board=Board(
        symbols=".#PS><^v",
        guide=(
            "The board from above. Beyond the map is wall.\n"
            "  .  road    #  wall    P  road in the pits    S  a start\n"
            "  > < ^ v  road just past the finish line, pointing the way of the race, from wall to wall"
        ),
        start_word="start square",
        spaces=lambda rules: map_of(rules).road,
        cells=SQUARES,
        cell_of=lambda poses: poses // len(HEADINGS),
        other_map=other_map,
    ),
    cards=Cards(is_harmful=lambda card: card.kind in ("whammy", "pits"), has_hands=True),
    house_rules=HouseRules(engine(State, deal, play_game, with_hooks=True), VERB_HANDLER, MOMENT_FIELDS, OPTION_FIELDS),
    events=Events(note_event, COUNTERS, {ATTACKING: "attack", PITTING: "stay in the pits"}),
)
