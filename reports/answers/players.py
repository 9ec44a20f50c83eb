"""The answers of the studies about how to play: `habits`, `tournament`, `tune`, `train` and `advise`."""

import pandas as pd

from reports.answers.answer import MOST_LINES, Answer, Line
from reports.stories.notes.next_steps import Step
from reports.stories.story import Story
from reports.stories.studies.advise import remark_on, who_plays_on
from reports.stories.studies.habits import best_advice
from reports.words import upper_first
from sim.common.words import command_line, counted, listed, number, percent
from sim.results.kinds import Advice, Habits, Tournament, Training, Tuning
from sim.stats.judging import UNRESOLVED
from sim.studies.diagnosing.holes import HOLE, WEAK_EXPERT


def first_sentence(story: Story) -> str:
    """Where the verdict already opens with its answer."""
    return story.verdict[0].partition(". ")[0].removesuffix(".") + "."


def habits(result: Habits, story: Story) -> Answer:
    counts = list(dict.fromkeys(result.habits["players"]))
    players = min(counts, key=lambda count: abs(count - result.setup.players))
    table, found, quiet = result.habits[result.habits["players"] == players], [], []
    for name, rows in table.groupby("name", sort=False):
        verb, shown = best_advice(rows)
        if not verb:
            quiet.append(name)
            continue
        gain, styles = shown["gain"].median(), list(shown["against"])
        who = "every style" if len(styles) == len(rows) > 1 else ", ".join(styles)
        claim = upper_first(shown["advice"].iloc[0]) if verb == "Do" else f"Do not {shown['advice'].iloc[0]}"
        reach = f" ± {number(100 * (shown['high'] - shown['gain']).median())}" if result.stops_early else ""
        figure = number(100 * gain, signed=True, suffix=f"{reach} points")
        found.append((abs(gain) * len(styles), Line(claim, figure, who)))
    lines = [line for _, line in sorted(found, key=lambda each: -each[0])]
    notes = [f"No clear difference: {', '.join(map(str, quiet))}."] if quiet else []
    notes += ["Each figure is what the habit adds to greedy's win rate, against the styles named."] if lines else []
    headline = f"A crib sheet for {players} players:" if lines else "No habit clearly pays or costs."
    return Answer(headline, lines[:MOST_LINES], notes, chart=f"habits-{players}")


def tournament(result: Tournament, story: Story) -> Answer:
    ranking, field = result.ranking, f"against {listed(result.against) or 'the field'}"
    top, lines = next(ranking.itertuples()), []
    for row in ranking[:MOST_LINES].itertuples():
        level = f", level with {listed(row.not_separated_from)}" if 0 < len(row.not_separated_from) < 3 else ""
        lines.append(Line(f"{row.place}. {row.name}{level}", percent(row.win_rate), field))
    if len(top.not_separated_from) == len(ranking) - 1:
        headline = "These games cannot tell the strategies apart."
    else:
        headline = f"{top.name} {'may be' if top.not_separated_from else 'is'} the best of {len(ranking)} strategies."
    return Answer(headline, lines, [f"An equal share is {percent(result.par)}."])


def _play_it(result: Tuning | Training) -> Step | None:
    return (f"Play it with `-s {command_line([result.saved])}`", "") if result.saved else None


def tune(result: Tuning, story: Story) -> Answer:
    old, new = result.confirmation.itertuples()
    headline = {
        "gain": f"Tuning makes {result.strategy} stronger.",
        "loss": f"Tuning made {result.strategy} weaker, so keep it as it was.",
        UNRESOLVED: f"Tuning shows no clear gain for {result.strategy}.",
    }[result.outcome]
    lines = [Line("It wins", f"{percent(old.win_rate)} → {percent(new.win_rate)}", f"against {listed(result.against)}")]
    rows = [(row.name, f"{row.given:g}", f"{row.tuned:g}") for row in result.parameters.itertuples()]
    table = pd.DataFrame(rows, columns=["Parameter", "As given", "Tuned"])
    notes = [f"A better {listed(result.at_edge)} may lie beyond the values tried."] if result.at_edge else []
    step = _play_it(result) if result.outcome == "gain" else ("Give the search more `--trial-games`", "")
    return Answer(headline, lines, notes, table if len(rows) <= 8 else None, next_step=step)


def train(result: Training, story: Story) -> Answer:
    trained = f"After {counted(result.trained_games, 'game')} of training"
    if result.setup.rules.is_cooperative:
        return Answer(story.verdict[0], next_step=_play_it(result))
    lines = [Line("Alone, it wins", percent(row.win_rate), f"among {row.name}") for row in result.against.itertuples()]
    notes = [f"An equal share is {percent(result.par)}."]
    if result.setup.game.own_text:
        return Answer(f"{trained}:", lines[:MOST_LINES], notes, next_step=_play_it(result))
    than = {"gain": "better than", "loss": "worse than", UNRESOLVED: "not clearly better than"}[result.outcome]
    edge = {HOLE: " It has found a hole in the rules.", WEAK_EXPERT: " That is expert's weakness, and no hole."}
    notes += [f"It differs most in that it {text}." for text in list(result.behaviour.get("text", ()))[:1]]
    headline = f"{trained}, the player is {than} expert.{edge.get(result.edge or '', '')}"
    return Answer(headline, lines[:MOST_LINES], notes, next_step=_play_it(result))


def advise(result: Advice, story: Story) -> Answer:
    options = result.options
    if options.empty:
        chances = [
            Line(f"Seat {row.seat} wins", percent(row.win_rate), row.strategy) for row in result.seats.itertuples()
        ]
        return Answer(first_sentence(story), chances)
    lines = [
        Line(f"{row.Index + 1}. {row.text}", percent(row.win_rate), remark_on(row))
        for row in options[:MOST_LINES].itertuples()
    ]
    whole = result.best_move not in ([], [options["text"][0]])
    notes = [f"The whole move: {'; '.join(result.best_move)}."] if whole else []
    notes += [f"Each figure is seat {result.seat}'s chance to win, {who_plays_on(result)}."]
    notes[-1] += f" It has {counted(len(options), 'option')} in all." if len(options) > MOST_LINES else ""
    return Answer(first_sentence(story), lines, notes)
