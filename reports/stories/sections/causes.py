"""Pictures that say why: who leads, who is hit, and where things go wrong."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reports.charts.chart import Chart, chart, panel_of
from reports.games.registry import board_of
from reports.stories.notes.assumptions import signature
from reports.stories.story import Section, Watch, watch
from sim.common.words import counted, number, percent
from sim.engine.parts import required
from sim.engine.progress import MARKS
from sim.games.registry import game_named
from sim.results.kinds import Run

_STAGES = ["the start", "a quarter", "halfway", "three quarters"]
_MAPS = {
    "blocks": ("Where {piece}s are blocked", "is blocked by another {piece}"),
    "wall-hits": ("Where {piece}s hit the wall", "runs into a wall"),
    "attacks": ("Where attacks are made", "attacks"),
}


def _piece(result: Run) -> str:
    """As the game's rulebook calls it."""
    return "cart" if result.setup.rules.game == "formula-c" else "car"


def _sample(results: Sequence[Run]) -> str:
    fewest, most = (pick(each.surveyed_games for each in results) for pick in (min, max))
    games = f"{fewest:,} to {counted(most, 'game')}" if fewest < most else counted(most, "game")
    return f"the first {games} of each" if len(results) > 1 else f"the first {games}"


def leaders_section(measures: Mapping[str, pd.DataFrame], par: float, games: list[Watch], note: str = "") -> Section:
    """`measures` are by style. A lone one shows whoever is last too."""
    lines, rows = [], []
    kinds = {"runaway": "the leader"} if len(measures) > 1 else {"runaway": "the leader", "comeback": "whoever is last"}
    for style, table in measures.items():
        for kind, who in kinds.items():
            marks = table.set_index("name").loc[[f"{kind}_{mark}" for mark in MARKS]]
            figures = 100 * pd.DataFrame({column: [par, *marks[column]] for column in ("value", "low", "high")})
            name = style if len(measures) > 1 else who
            lines.append(panel_of(name, "Goes on to win, %", _STAGES, figures, par=100 * par))
            rows.append((name, *(percent(value) for value in marks["value"])))
    title = "The leader's chance as the race goes on"
    picture = chart("leader", title, "many_runs.series", key="", panels={"": lines}, spans={"": (0, 100)}, note=note)
    text = "How often whoever leads at each stage goes on to win. A line that climbs early means an early decision."
    table = pd.DataFrame(rows, columns=["Goes on to win from", *(stage.capitalize() for stage in _STAGES[1:])])
    return Section("Is it decided early?", text, table, [picture], in_terminal=False, watch=games)


def typical_game(result: Run) -> list[Watch]:
    return watch(result, "typical", "a typical game") if result.unfinished < result.game_count else []


def _hits_game(result: Run) -> list[Watch]:
    if not (example := result.hits_example):
        return []
    text = "a game in which one seat is hit early and often"
    return watch(result, "hits", text, example["game"], turn=example["turn"])


def early_hits_section(result: Run) -> list[Section]:
    results = [each for each in result.each_style if each.hits_example]
    if not results:
        return []
    lines, rows = [], []
    for each in results:
        hits, name = required(each.early_hits), each.style or " and ".join(each.setup.names)
        lines.append(panel_of(name, "Cards taken, a game", hits["seat"], hits[["value", "low", "high"]]))
        rows.append({"Players": name} | {f"Seat {row.seat}": number(row.value, 2) for row in hits.itertuples()})
    title, note = "Harmful cards taken in the first round", signature(result, _sample(results))
    picture = chart("early-hits", title, "many_runs.series", key="Seat", panels={"": lines}, as_bars=True, note=note)
    text = f"Cards that set a {_piece(result)} back, played on it by others before every seat has had a turn."
    return [Section("Who is hit early?", text, pd.DataFrame(rows), [picture], False, watch=_hits_game(results[0]))]


def targets_section(result: Run) -> list[Section]:
    if not result.hits_example:
        return []
    seats = range(1, result.setup.players + 1)
    cards = pd.DataFrame(result.targets, seats, seats).mask(np.eye(len(seats), dtype=bool))
    picture = chart(
        "targets",
        "Who targets whom",
        "grids.heat_maps",
        tables={"Harmful cards a game": cards.rename_axis(index="Played by seat", columns="on seat")},
        noise=[4 * (cards.max().max() / result.surveyed_games) ** 0.5],
        note=signature(result, _sample([result])),
    )
    return [Section("Who targets whom?", "", charts=[picture], watch=_hits_game(result))]


def board_sections(result: Run) -> list[Section]:
    """The traffic, and a map for each kind of mishap that the games had."""
    if not result.setup.game.board:
        return []
    rules, games, piece = result.setup.rules, result.surveyed_games, _piece(result)
    note = signature(result, _sample([result])) if games else ""

    def map_of(name: str, title: str, deed: str, counts: Mapping[str, int], route: bool = False) -> list[Chart]:
        rates = {cell: 100 * count / games for cell, count in counts.items()}
        guide = f"A dot's size is how often a {piece} {deed} there in 100 games."
        return [chart(name, title, "board.draw_board", rules=rules, counts=rates, route=route, guide=guide, note=note)]

    deed = "drives" if game_named(rules.game).words.move_decisions else "ends its turn"
    traffic = map_of("track", "The track and its traffic", deed, result.traffic, route=True)
    sections = [Section("The track", board_of(rules).note, charts=traffic, watch=typical_game(result))]
    for name, places in result.places.items():
        (title, deed), example = (text.format(piece=piece) for text in _MAPS[name]), places["example"]
        cell = int(max(places["counts"], key=places["counts"].__getitem__))
        why = (
            f"The dashed square is where a {piece} most often {deed}. This game has the most of that, "
            f"first in turn {example['turn']}, so it is no typical one."
        )
        game = watch(result, name, "the worst case of it", example["game"], turn=example["turn"], why=why, cell=cell)
        sections.append(Section(title, charts=map_of(name, title, deed, places["counts"]), watch=game))
    return sections
