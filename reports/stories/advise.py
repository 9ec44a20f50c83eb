"""The advice on a position."""

import pandas as pd

from reports.charts.chart import chart
from reports.stories.shared import JOINT_RANGE, RANGE, more_games, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, points, some_of, with_range
from sim.common.words import listed, percent
from sim.engine.narrator import in_a_line
from sim.runs.result import Result
from sim.stats.judging import TOO_SMALL, games_to_settle

_PICKED_APART = "The best was picked on other games, so that its rate is not flattered. A higher rate here may be luck."


def _who(result: Result) -> str:
    labels = result.setup.labels
    if len(set(labels)) == 1:
        return f"if {labels[0]} plays on in every seat"
    return "if play goes on with " + listed(f"{label} in seat {seat}" for seat, label in enumerate(labels, 1))


def _how_clear(result: Result) -> list[str]:
    options, margin = result.tables["options"], result.facts["margin"]
    others = options[1:]
    level = others[others["level_with_best"].astype(bool)]
    if level.empty:
        nearest = others.loc[others["difference"].idxmax()]
        gap = with_range(-nearest["difference"], -nearest["joint_high"], -nearest["joint_low"], "points")
        return [f"Every other option is clearly worse. The nearest, number {nearest.name + 1}, gives up {gap}."]
    named = (
        "the other options"
        if len(level) == len(others) > 1
        else f"option{'s' * (len(level) > 1)} {some_of(list(level.index + 1), 6)}"
    )
    if (level["outcome"] == TOO_SMALL).all():
        return [f"It hardly matters whether it takes that or {named}: they are within {points(margin)}."]
    unsettled = level[level["outcome"] != TOO_SMALL].iloc[0]
    reach = (unsettled["joint_high"] - unsettled["joint_low"]) / 2
    needed = games_to_settle(int(unsettled["rollouts"]), reach, 2 * margin / 100)
    return [f"These games cannot tell it from {named}.", *more_games([needed], "that")]


def _verdict(result: Result) -> list[str]:
    facts, options, seats = result.facts, result.tables["options"], result.tables["seats"]
    chances = listed(f"seat {row.seat} {percent(row.win_rate)}" for row in seats.itertuples())
    if options.empty:
        return [f"No decision is pending that can be advised on. The chances, {_who(result)}: {chances}."]
    best = options.iloc[0]
    is_clear = not options["level_with_best"][1:].any()
    rate = with_range(best["win_rate"], best["low"], best["high"])
    opening = (
        f"Seat {facts['seat']} does best if it" if is_clear else f"The best guess for seat {facts['seat']} is that it"
    )
    move = f"The whole move, as {result.setup.labels[facts['seat'] - 1]} would go on: {'; '.join(facts['best_move'])}."
    return [
        f"{opening} {best['text']}. It then wins {rate}, {_who(result)}.",
        *_how_clear(result),
        *[_PICKED_APART] * bool((options["win_rate"] > best["win_rate"]).any()),
        *[move] * (facts["best_move"] not in ([], [best["text"]])),
        f"The chances after that: {chances}.",
    ]


def tell(result: Result) -> Story:
    facts, options, seats, drawing = result.facts, result.tables["options"], result.tables["seats"], result.drawing
    rows = [
        (
            f"{place}. {row.text}",
            *figure_and_range(row.win_rate, row.low, row.high, "rate"),
            *(
                ("", "")
                if place == 1
                else figure_and_range(row.difference, row.joint_low, row.joint_high, "rate", change=True)
            ),
            "best" if place == 1 else "may be as good" if row.level_with_best else "worse",
        )
        for place, row in enumerate(options.itertuples(), 1)
    ]
    shown = pd.DataFrame(rows, columns=[f"Seat {facts['seat']}", "Win rate", RANGE, "From the best", JOINT_RANGE, ""])
    title = f"Seat {facts['seat']}'s options, numbered from the best" if rows else "The position"
    board = chart("position", title, "position.draw_position", rules=result.setup.rules, best=1, **drawing)
    so_far = f"This turn so far: {in_a_line(facts['so_far'])}. " * bool(facts["so_far"])
    method = "Each option is played out with the same luck, and all that the seat cannot see is dealt afresh each time."
    labels = [f"{row.seat} ({row.strategy})" for row in seats.itertuples()]
    sections = [
        Section(title, so_far + method * bool(rows), shown if rows else None, [board], leads=True),
        Section("Each seat's chance", "", rates_shown(seats, "Seat", labels), in_terminal=not rows),
    ]
    return Story(f"{result.setup.rules.name}: advice", _verdict(result) + unfinished_sentences(result)[:1], sections)
