"""The answer of `simulate`."""

from collections import defaultdict

import pandas as pd

from reports.answers.answer import MOST_LINES, Answer, Line, whom
from reports.stories.notes.next_steps import alarms, symptoms_of
from reports.stories.sections.effects import Shift
from reports.stories.sections.series import rotation_claim
from reports.stories.sections.shared import even_share, name_of, skilled_first
from reports.stories.story import Story
from reports.stories.studies.simulate import first_chart
from reports.words import amount, equal_share, lower_first, points, upper_first
from sim.common.words import counted, listed, number, percent
from sim.engine.series import MAX_RACES
from sim.results.kinds import Run
from sim.studies.diagnosing.problems import brief_of, title_of
from sim.studies.diagnosing.symptoms import Symptom

_FAIR = {"seat_advantage": "the seats", "side_advantage": "the sides", "start_advantage": "the starts"}
_MOST_ROWS = 5


def _winner(result: Run) -> tuple[str, list[Line]]:
    """Of a line-up of several strategies, or of some that play against each style."""
    if len(result.each_style) > 1:
        names = result.setup.names[:-1]
        lines = [
            Line(f"{name} wins", percent(each.strategies.set_index("name")["win_rate"][name]), f"against {each.style}")
            for name in names
            for each in skilled_first(result)
        ]
        rows = result.findings[result.findings["name"] == f"win_rate:{names[0]}"]
        claims = [
            f"{word} than an equal share against {whom(styles, result)}"
            for word, sign in (("more", 1), ("less", -1))
            if (styles := list(rows.loc[rows["shows"] == sign, "style"]))
        ]
        return f"{names[0]} wins {', and '.join(claims) or 'about an equal share, as far as these games show'}.", lines
    ranked, pairs = result.strategies.sort_values("win_rate", ascending=False, kind="stable"), result.differences
    best, lines = (
        ranked["name"].iloc[0],
        [Line(f"{row.name} wins", percent(row.win_rate)) for row in ranked.itertuples()],
    )
    if level := list(pairs.loc[(pairs["better"] == best) & ~pairs["separated"], "worse"]):
        return f"No clear winner: these games cannot tell {best} from {listed(level, 'or')}.", lines
    where = " from its seat" if result.setup.fixed_seats else ""
    return f"{best} wins most{where}, where {equal_share(even_share(result)).replace(' (', ' is ')[:-1]}.", lines


def _problems(result: Run) -> dict[str, list[Symptom]]:
    """By title, worst first, and of each the most skilled style first."""
    found = defaultdict(list)
    for each in skilled_first(result):
        for symptom in (symptom for symptom in symptoms_of(each) if symptom.shows):
            found[title_of(symptom)].append(symptom._replace(style=name_of(each)))
    order = list(dict.fromkeys(map(title_of, alarms(result))))
    return {title: found[title] for title in order}


def _fairness(result: Run) -> tuple[list[Line], list[str]]:
    """What is fair for every style, and what is left open."""
    verdicts = defaultdict(set)
    for each in result.each_style if not result.setup.rules.is_cooperative else ():
        for row in each.measures[each.measures["name"].isin(list(_FAIR))].itertuples():
            verdicts[_FAIR[row.name]].add(row.verdict)
    fair = listed(noun for noun, found in verdicts.items() if found == {"fair"})
    open_ = listed(noun for noun, found in verdicts.items() if "unfair" not in found and found != {"fair"})
    who = whom([*map(name_of, result.each_style)], result)
    lines = [Line(f"{upper_first(fair)} are fair", f"within {points(result.margin)}", who)] if fair else []
    return lines, [f"Too few games to tell whether {open_} are fair."] if open_ else []


def _plain_figures(result: Run) -> list[Line]:
    """Of one style."""
    rules, shares, who, lines = result.setup.rules, result.measures.set_index("name")["value"], name_of(result), []
    if rules.plays_for_score and "score" in shares:
        lines.append(Line("The mean score", number(shares["score"], 2), who))
    elif "won" in shares:
        lines.append(Line("Games won", percent(shares["won"]), who))
    elif shares.get("draws", 0) >= 0.005:
        lines.append(Line("Games drawn", percent(shares["draws"]), who))
    if turns := result.turns["mean"]:
        rounds, minutes = amount(turns / rules.players, "round", 0), amount(turns * result.pace / 60, "minute", 0)
        lines.append(Line(f"A game takes {rounds}", minutes, who))
    return lines


def _series_lines(result: Run) -> list[Line]:
    """Rotation is told of the style whose seats need it most."""
    rules, facts, lines = result.setup.rules, [each.series for each in skilled_first(result) if each.series], []
    if not facts:
        return []
    if needed := facts[0]["races_needed"]:
        races = counted(needed["races"], "race") if needed["races"] else f"over {MAX_RACES} races"
        who = f"{needed['player']} among {listed(needed['among'])}"
        lines.append(Line("To win 3 series in 4, the better player needs", races, who))
    if orders := [each for each in facts if len(each["seat_orders"]) == 2]:
        worst = max(orders, key=lambda each: each["seat_orders"][0]["value"])
        fixed, rotated = worst["seat_orders"]
        gaps = Shift("seat_advantage", "", "points", fixed["value"], rotated["value"]).figure(result.pace)
        lines.append(Line(rotation_claim(rules, fixed, rotated, result.margin)[0], gaps, worst["seats_by"]))
    settled = f"{percent(facts[0]['settled_early']['value'], 0)} of series"
    return [*lines, Line("The last race no longer matters", settled, facts[0]["seats_by"])]


def _table(result: Run) -> pd.DataFrame | None:
    rules, styles = result.setup.rules, skilled_first(result)[:_MOST_ROWS]
    if rules.is_cooperative and (len(styles) == 1 or not result.setup.game.own_text):
        return None
    columns = {"Style" if result.styles else "Win rate": [each.style or "by seat" for each in styles]}
    for seat in range(1 if rules.is_cooperative else rules.players):
        heading = "Won" if rules.is_cooperative else upper_first(rules.name_of(seat))
        columns[heading] = [percent(each.seats["win_rate"][seat], int(rules.players < 7)) for each in styles]
    return pd.DataFrame(columns)


def simulate(result: Run, story: Story) -> Answer:
    skilled, problems = skilled_first(result)[0], _problems(result)
    lines = [
        Line(title, brief_of(found[0]), whom([each.style for each in found], result))
        for title, found in problems.items()
    ]
    fair, notes = _fairness(result)
    plain, name = _plain_figures(skilled), result.setup.rules.name
    plain = [line for line in plain if line.figure not in {each.figure for each in lines}]
    if len(result.setup.names) > 1:
        headline, rates = _winner(result)
        lines = rates[:MOST_LINES] + lines
    elif problems:
        headline = f"The largest problem seen in {name}: {lower_first(next(iter(problems)))}."
    else:
        headline = f"These games show no problem in {name}."
    if series := _series_lines(result):
        lines = lines[:2] + series
    lines = [*lines, *fair][: max(MOST_LINES - 1, len(lines) if series else 0)] + plain
    return Answer(headline, lines[: MOST_LINES + 1], notes, _table(result), name_of(skilled), first_chart(result))
