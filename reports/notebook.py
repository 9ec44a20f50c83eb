"""Results, rules, strategies, positions and replays as a notebook shows them."""

import base64
import functools
import time
from collections.abc import Callable, Sequence

import pandas as pd

from reports.answers.answering import answer_of
from reports.charts.chart import Chart, chart
from reports.charts.style import png
from reports.files.page import render
from reports.files.replay_forms import replay_page
from reports.games.scenes import lines_of, so_far_of
from reports.replaying import Replay
from reports.stories.notes.assumptions import rests_on, subtitle
from reports.stories.telling import story_of
from sim.common.words import counted, listed
from sim.engine.schema import Rules
from sim.games.registry import game_named
from sim.matches.strategy import Strategy
from sim.positions.position import Position, situation_of
from sim.positions.scene import scene_of
from sim.positions.stepper import Stepper
from sim.results.result import Result
from sim.rules.differences import differences, provenance
from sim.rules.loading import original_of
from sim.studies.running.options import Progress

_MOST_TABLES, _SECONDS_BETWEEN_UPDATES = 2, 0.2


def _card(
    title: str, lines: Sequence[str], tables: Sequence[pd.DataFrame], picture: Chart | None = None, note: str = ""
) -> str:
    image = picture and base64.b64encode(png(picture.draw())).decode()
    return render("notebook.html", title=title, lines=lines, tables=tables, image=image, note=note)


@functools.singledispatch
def html_of(shown: object) -> str:
    raise NotImplementedError


@html_of.register
def _(result: Result) -> str:
    story = story_of(result)
    answer = answer_of(result, story)
    tables = [each.table for each in story.sections if each.in_terminal and each.table is not None][:_MOST_TABLES]
    picture = next((each for section in story.sections for each in section.charts if each.name == answer.chart), None)
    return _card(f"{story.title}: {subtitle(result)}", answer.sentences(), tables, picture, rests_on(result))


@html_of.register
def _(rules: Rules) -> str:
    changes = differences(original_of(rules), rules) or ["These are the built-in rules."]
    if rules.cards:
        changes.append(f"The deck: {', '.join(f'{name} ×{card.count}' for name, card in rules.cards.items())}.")
    board = chart("board", rules.name, "board.draw_board", rules=rules) if game_named(rules.game).board else None
    return _card(f"{rules.name}, for {counted(rules.players, 'player')}", changes, (), board, provenance(rules))


@html_of.register
def _(strategy: Strategy) -> str:
    rows = [(name, f"{strategy.values[name]:g}", each.about) for name, each in strategy.parameters.items()]
    tables = [pd.DataFrame(rows, columns=["Parameter", "Value", ""])] if rows else []
    return _card(f"{strategy.label}, a strategy for {strategy.game}", [strategy.about], tables)


@html_of.register
def _(position: Position) -> str:
    rules = position.rules
    scene = scene_of(Stepper(rules), situation_of(position))
    title = f"{rules.name}, turn {position.turn}"
    lines, board = lines_of(rules, scene), None
    if scene.cars:
        lines = so_far_of(scene)
        lines += [f"Seat {scene.seat + 1} holds {listed(hand)}."] if (hand := scene.view.get("hand")) else []
        board = chart("position", title, "position.draw_position", rules=rules, first=0, **scene.drawing())
    options = pd.DataFrame({"Index": range(len(scene.deeds)), f"Seat {scene.seat + 1}": scene.deeds})
    note = "Words and pictures count seats from 1, and Python from 0."
    title += ": the game is over" if position.is_over else ""
    return _card(title, lines, [options] if scene.deeds else [], board, note)


@html_of.register
def _(replay: Replay) -> str:
    return render("notebook.html", title=replay.title, page=replay_page(replay))


def progress_bar() -> Callable[[Progress], None]:
    """It appears with a study's first games, and is gone when they are done."""
    from IPython.display import HTML, display

    handle, shown_at = None, 0.0

    def show(progress: Progress) -> None:
        nonlocal handle, shown_at
        is_done = progress.done >= progress.total
        if is_done or time.monotonic() - shown_at > _SECONDS_BETWEEN_UPDATES:
            bar = HTML("" if is_done else render("notebook.html", progress=progress))
            handle, shown_at = handle or display(HTML(""), display_id=True), time.monotonic()
            handle.update(bar)

    return show
