"""What a player learned."""

import pandas as pd

from reports.charts.chart import chart, panel_of
from reports.stories.notes.assumptions import signature
from reports.stories.sections.shared import JOINT_RANGE, RANGE, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story, watch
from reports.words import figure_and_range, with_range
from sim.common.words import command_line, counted, listed, percent
from sim.results.kinds import Training
from sim.results.parts import GameCounts
from sim.stats.judging import UNRESOLVED
from sim.studies.diagnosing.holes import Edge, breaking_line, in_words

_HEADS = {
    "gain": "The learned player is better than expert",
    "loss": "The learned player is worse than expert",
    UNRESOLVED: "The learned player is no better than expert, as far as these games show",
}


def _stall_sentences(own_table: GameCounts) -> list[str]:
    if (stalled := own_table["unfinished"] / own_table["games"]) < 0.001:
        return []
    return [f"The other {percent(stalled)} of those games stall, and reach max_turns with no winner."]


def _verdict(result: Training) -> list[str]:
    against, seats = result.against, result.seats
    first, *others = against.itertuples()
    start = " on top of champion's" if result.began_as_champion else ""
    sentences = [
        f"{_HEADS[result.outcome]}. After {counted(result.trained_games, 'game')} of training{start}, it wins "
        f"{with_range(first.win_rate, first.low, first.high)} alone among experts on fresh seeds, "
        f"where an equal share is {percent(result.par)}."
    ]
    if result.edge and result.causes is not None:
        sentences += filter(None, [in_words(Edge(result.edge, result.causes))])
    elif first.low > breaking_line(result.par):
        sentences.append("This run did not test whether so large an edge comes from a hole or from a weak expert.")
    for outcome, words in (("gain", "better"), ("loss", "worse")):
        if names := [row.name for row in others if row.outcome == outcome]:
            sentences.append(f"Among {listed(names)} players it does {words} than expert does.")
    if deeds := [f"- {text}" for text in result.behaviour.get("text", ())]:
        sentences += ["Counted by the game, among experts, it differs most in that it:", *deeds]
    else:
        alike = "Counted by the game, it does nothing far more or less often than expert. Its habits may still differ."
        sentences.append(alike)
    rates = listed(percent(rate) for rate in seats["win_rate"])
    sentences.append(f"When every seat plays as it does, they win {rates}, from seat 1 on.")
    sentences += _stall_sentences(result.own_table)
    sentences += ["More games (-n) may help."] if result.outcome != "gain" else []
    sentences += [f"Play it with: -s {command_line([result.saved])}"] if result.saved else []
    return sentences + unfinished_sentences(result)


def tell(result: Training) -> Story:
    against, seats, habits, par = result.against, result.seats, result.habits, result.par
    rows = []
    for row in against.itertuples():
        rate = figure_and_range(row.win_rate, row.low, row.high, "rate")
        gain = figure_and_range(row.gain, row.joint_low, row.joint_high, "rate", change=True)
        rows.append((row.name, *rate, percent(row.expert_win_rate), *gain))
    shown = pd.DataFrame(rows, columns=["Alone among", "It wins", RANGE, "expert wins", "Gain", JOINT_RANGE])
    title, styles = "Win rate alone among each style", list(against["name"])
    figures = {"learned": against[["win_rate", "low", "high"]], "expert": against[["expert_win_rate"] * 3]}
    lines = [panel_of(who, "Games won, %", styles, 100 * rates, par=100 * par) for who, rates in figures.items()]
    note = signature(result, who="a learned player, or expert, against each style")
    bars = chart("against", title, "many_runs.series", key="Among", panels={"": lines}, as_bars=True, note=note)
    games = []
    for place, row in enumerate(result.behaviour.itertuples(), 1):
        games += watch(result, f"habit-{place}", f"a game for “{row.deed}”", row.game, run=result.shown_in)
    shares = habits.assign(share=[percent(share) if share == share else "" for share in habits["share"]])
    shares = shares.pivot(index="habit", columns="name", values="share")
    shares = shares.loc[habits["habit"].unique(), result.setup.names]
    names = [f"seat {seat}" for seat in seats["seat"]]
    own_table = " ".join(["The learned player in every seat.", *_stall_sentences(result.own_table)])
    sections = [
        Section(title, "", shown, [bars], leads=True, watch=games),
        Section("Its habits", "Beside expert's, at one table.", shares.rename_axis("Habit").reset_index()),
        Section("Its own table", own_table, rates_shown(seats, "Seat", names), in_terminal=False),
    ]
    return Story(f"{result.setup.rules.name}: training a player", _verdict(result), sections)
