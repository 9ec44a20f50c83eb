"""What a player learned."""

import pandas as pd

from reports.charts.chart import chart, panel_of
from reports.stories.assumptions import signature
from reports.stories.shared import JOINT_RANGE, RANGE, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story, watch
from reports.words import figure_and_range, with_range
from sim.common.words import command_line, counted, listed, percent
from sim.runs.result import Result
from sim.stats.judging import UNRESOLVED
from sim.studies.tools.symptoms import breaking_line

_HEADS = {
    "gain": "The learned player is better than expert",
    "loss": "The learned player is worse than expert",
    UNRESOLVED: "The learned player is no better than expert, as far as these games show",
}


def _stall_sentences(own_table: dict[str, int]) -> list[str]:
    if (stalled := own_table["unfinished"] / own_table["games"]) < 0.001:
        return []
    return [f"The other {percent(stalled)} of those games stall, and reach max_turns with no winner."]


def _verdict(result: Result) -> list[str]:
    facts, against, seats = result.facts, result.tables["against"], result.tables["seats"]
    first, *others = against.itertuples()
    sentences = [
        f"{_HEADS[facts['outcome']]}. After {counted(facts['trained_games'], 'game')} of training, it wins "
        f"{with_range(first.win_rate, first.low, first.high)} alone among experts on fresh seeds, "
        f"where an equal share is {percent(facts['par'])}."
    ]
    if first.low > breaking_line(facts["par"]):
        sentences.append("So large an edge may be a hole in the rules. Watch how it plays.")
    for outcome, words in (("gain", "better"), ("loss", "worse")):
        if names := [row.name for row in others if row.outcome == outcome]:
            sentences.append(f"Among {listed(names)} players it does {words} than expert does.")
    deeds = result.tables["behaviour"].get("text", ())
    sentences.append(
        "Counted by the game, among experts, it differs most in that it:"
        if len(deeds)
        else "Counted by the game, it does nothing far more or less often than expert. Its habits may still differ."
    )
    sentences += [f"- {text}" for text in deeds]
    rates = listed(percent(rate) for rate in seats["win_rate"])
    sentences.append(f"When every seat plays as it does, they win {rates}, from seat 1 on.")
    sentences += _stall_sentences(facts["own_table"])
    sentences += ["More games (-n) may help."] if facts["outcome"] != "gain" else []
    sentences += [f"Play it with: -s {command_line([facts['saved']])}"] if facts["saved"] else []
    return sentences + unfinished_sentences(result)


def tell(result: Result) -> Story:
    against, seats, habits, par = *(result.tables[name] for name in ("against", "seats", "habits")), result.facts["par"]
    rows = [
        (
            row.name,
            *figure_and_range(row.win_rate, row.low, row.high, "rate"),
            percent(row.expert_win_rate),
            *figure_and_range(row.gain, row.joint_low, row.joint_high, "rate", change=True),
        )
        for row in against.itertuples()
    ]
    shown = pd.DataFrame(rows, columns=["Alone among", "It wins", RANGE, "expert wins", "Gain", JOINT_RANGE])
    title, styles = "Win rate alone among each style", list(against["name"])
    learned, expert = (
        [100 * against[c].to_numpy(float) for c in columns]
        for columns in (("win_rate", "low", "high"), ["expert_win_rate"] * 3)
    )
    lines = [
        panel_of(name, "Games won, %", styles, *figures, par=100 * par)
        for name, figures in (("learned", learned), ("expert", expert))
    ]
    note = signature(result, who="a learned player, or expert, against each style")
    bars = chart("against", title, "many_runs.series", key="Among", panels={"": lines}, as_bars=True, note=note)
    games = [
        each
        for place, row in enumerate(result.tables["behaviour"].itertuples(), 1)
        for each in watch(result, f"habit-{place}", f"a game for “{row.deed}”", row.game, run=result.facts["shown_in"])
    ]
    shares = habits.assign(share=[percent(share) if share == share else "" for share in habits["share"]])
    shares = shares.pivot(index="habit", columns="name", values="share").loc[
        habits["habit"].unique(), result.setup.names
    ]
    names = [f"seat {seat}" for seat in seats["seat"]]
    return Story(
        f"{result.setup.rules.name}: training a player",
        _verdict(result),
        [
            Section(
                title,
                "",
                shown,
                [bars],
                leads=True,
                watch=games,
            ),
            Section("Its habits", "Beside expert's, at one table.", shares.rename_axis("Habit").reset_index()),
            Section(
                "Its own table",
                " ".join(["The learned player in every seat.", *_stall_sentences(result.facts["own_table"])]),
                rates_shown(seats, "Seat", names),
                in_terminal=False,
            ),
        ],
    )
