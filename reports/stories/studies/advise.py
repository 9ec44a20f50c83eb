"""The advice on a position."""

from typing import Protocol

import pandas as pd

from reports.charts.chart import Chart, chart
from reports.stories.sections.shared import JOINT_RANGE, RANGE, doing, more_games, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, points, some_of, with_range
from sim.common.words import listed, percent
from sim.games.racing.narrator import in_a_line
from sim.positions.endings import LOSS, WIN
from sim.results.kinds import Advice
from sim.stats.judging import TOO_SMALL, games_to_settle

_MOST_DRAWN = 8
_PICKED_APART = "The best was picked on other games, so that its rate is not flattered. A higher rate here may be luck."


class OptionRow(Protocol):
    Index: int  # its place, from 0
    certain: str | None
    level_with_best: bool
    joint_high: float


def remark_on(row: OptionRow) -> str:
    if row.certain in (WIN, LOSS):
        return f"best, a certain {row.certain}" if row.Index == 0 else f"a certain {row.certain}"
    if row.Index == 0:
        return "best"
    if row.level_with_best:
        return "may be as good"
    return "worse" if row.joint_high < 0 else "not certain"


def _numbered(options: pd.DataFrame) -> str:
    return f"{'options' if len(options) > 1 else 'option'} {some_of(list(options.index + 1), 6)}"


def who_plays_on(result: Advice) -> str:
    labels = result.setup.labels
    if len(set(labels)) == 1:
        return f"if {labels[0]} plays on in every seat"
    return "if play goes on with " + listed(f"{label} in seat {seat}" for seat, label in enumerate(labels, 1))


def _certain_losses(options: pd.DataFrame) -> list[str]:
    losses = options[options["certain"] == LOSS]
    return [] if losses.empty else [f"It is certain to lose in this turn with {_numbered(losses)}."]


def _how_clear(result: Advice) -> list[str]:
    options, margin = result.options, result.margin
    others = options[1:][options["certain"][1:] != LOSS]
    if others.empty:
        return []
    level = others[others["level_with_best"].astype(bool)]
    if level.empty:
        nearest = others.loc[others["difference"].idxmax()]
        gap = with_range(-nearest["difference"], -nearest["joint_high"], -nearest["joint_low"], "points")
        return [f"Every other option is clearly worse. The nearest, number {nearest.name + 1}, gives up {gap}."]
    named = "the other options" if len(level) == len(options) - 1 > 1 else _numbered(level)
    rate = options["win_rate"][0]
    if result.breaks_ties and rate in (0, 1) and (level["win_rate"] == rate).all():
        outcome, preferred = ("all", "a sooner win") if rate else ("none", "a later loss")
        return [f"It won {outcome} of these games, as with {named}. Among such equals, {preferred} comes first."]
    if (level["outcome"] == TOO_SMALL).all():
        return [f"It hardly matters whether it takes that or {named}: they are within {points(margin)}."]
    unsettled = level[level["outcome"] != TOO_SMALL].iloc[0]
    reach = (unsettled["joint_high"] - unsettled["joint_low"]) / 2
    needed = games_to_settle(int(unsettled["rollouts"]), reach, 2 * margin / 100)
    return [f"These games cannot tell it from {named}.", *more_games([needed], "that")]


def _certain_win(result: Advice) -> list[str]:
    options = result.options
    best, others = options["text"][0], options[1:][options["certain"][1:] == WIN]
    sentences = [f"Seat {result.seat} is certain to win in this turn if it {doing(result, best)}."]
    if result.best_move not in ([], [best]):
        sentences.append(f"The whole move that wins: {'; '.join(result.best_move)}.")
    if not others.empty:
        sentences.append(f"It can also make sure of the win with {_numbered(others)}.")
    return sentences + _certain_losses(options)


def _verdict(result: Advice) -> list[str]:
    options, seats = result.options, result.seats
    chances = listed(f"seat {row.seat} {percent(row.win_rate)}" for row in seats.itertuples())
    if options.empty:
        return [f"No decision is pending that can be advised on. The chances, {who_plays_on(result)}: {chances}."]
    best = options.iloc[0]
    if best["certain"] == WIN:
        return _certain_win(result)
    if best["certain"] == LOSS:
        return [
            f"Seat {result.seat} is certain to lose in this turn, whichever option it takes.",
            f"The chances if it {doing(result, best['text'])}: {chances}.",
        ]
    is_clear = not options["level_with_best"][1:].any()
    rate = with_range(best["win_rate"], best["low"], best["high"])
    opening = f"Seat {result.seat} does best if it" if is_clear else f"The best guess for seat {result.seat} is that it"
    move = f"The whole move, as {result.setup.labels[result.seat - 1]} would go on: {'; '.join(result.best_move)}."
    sentences = [f"{opening} {doing(result, best['text'])}. It then wins {rate}, {who_plays_on(result)}."]
    sentences += _how_clear(result) + _certain_losses(options)
    if (options["win_rate"] > best["win_rate"]).any():
        sentences.append(_PICKED_APART)
    if result.best_move not in ([], [best["text"]]):
        sentences.append(move)
    return [*sentences, f"The chances after that: {chances}."]


def _options_chart(result: Advice) -> list[Chart]:
    """For a game that has no board to draw them on."""
    if (best := result.options[:_MOST_DRAWN]).empty:
        return []
    labels = [f"{place}. {text}" for place, text in enumerate(best["text"], 1)]
    title = f"Seat {result.seat}'s chance to win after each of its best options"
    return [chart("options", title, "one_run.win_rates", table=best, labels=labels, par=result.par)]


def tell(result: Advice) -> Story:
    seats, rows = result.seats, []
    for place, row in enumerate(result.options.itertuples(), 1):
        rate = figure_and_range(row.win_rate, row.low, row.high, "rate")
        behind = figure_and_range(row.difference, row.joint_low, row.joint_high, "rate", change=True)
        rows.append((f"{place}. {row.text}", *rate, *(behind if place > 1 else ("", "")), remark_on(row)))
    shown = pd.DataFrame(rows, columns=[f"Seat {result.seat}", "Win rate", RANGE, "From the best", JOINT_RANGE, ""])
    title = f"Seat {result.seat}'s options, numbered from the best" if rows else "The position"
    drawn = {name: value for name, value in result.drawing.items() if name != "command"}
    board = chart("position", title, "position.draw_position", rules=result.setup.rules, best=1, **drawn)
    so_far = f"This turn so far: {in_a_line(result.so_far)}. " if result.so_far else ""
    method = "Each option is played out with the same luck, and all that the seat cannot see is dealt afresh each time."
    labels = [f"{row.seat} ({row.strategy})" for row in seats.itertuples()]
    text, charts = so_far + method if rows else so_far, [board] if result.setup.game.board else _options_chart(result)
    options = Section(title, text, shown if rows else None, charts, leads=True)
    sections = [options, Section("Each seat's chance", "", rates_shown(seats, "Seat", labels), in_terminal=not rows)]
    return Story(f"{result.setup.rules.name}: advice", _verdict(result) + unfinished_sentences(result)[:1], sections)
