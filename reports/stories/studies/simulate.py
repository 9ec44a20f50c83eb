"""What one line-up's games showed."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from reports.charts.chart import Chart, chart, panel_of
from reports.stories.notes.next_steps import alarms, symptoms_of
from reports.stories.sections.agreement import Wording, by_name, in_order, seat_line, seats_shown, told
from reports.stories.sections.causes import (
    board_sections,
    early_hits_section,
    leaders_section,
    targets_section,
    typical_game,
)
from reports.stories.sections.robust import robust_sections, robust_sentences, styled_robust_sentences
from reports.stories.sections.scores import count_sections, pile_sections, score_sections
from reports.stories.sections.shared import (
    among,
    even_share,
    measures_shown,
    more_games,
    rates_shown,
    unfinished_sentences,
)
from reports.stories.sections.sides import (
    best_and_worst_side,
    role_sentences,
    side_sections,
    sides_par,
    styled_sides_section,
)
from reports.stories.sections.teams import teams_section
from reports.stories.story import Section, Story, watch
from reports.words import equal_share, lower_first, points, rounds_and_minutes, with_range
from sim.common.limits import PACE
from sim.common.words import counted, listed, number, percent
from sim.engine.schema import team_name
from sim.results.kinds import Run
from sim.stats.findings import LONG_MINUTES, NONE, SOME, StyleFinding, findings_of_games
from sim.stats.judging import UNRESOLVED, games_to_settle
from sim.studies.diagnosing.symptoms import best_and_worst, ends_of, groupings

_CHARTS = {"side_advantage": "side", "start_advantage": "starts", "turns": "length", "finished": "length"}
_CHARTS |= dict.fromkeys(["runaway_50", "first_half"], "leader")


def _strategy_sentences(result: Run) -> list[str]:
    table, pairs = result.strategies, result.differences
    if len(table) == 1:
        return []
    best = next(table.sort_values("win_rate", ascending=False, kind="stable").itertuples())
    rate = f"{with_range(best.win_rate, best.low, best.high)} of its games, against {equal_share(even_share(result))}"
    leads = pairs[pairs["better"] == best.name]
    if not leads["separated"].all():
        level = leads[~leads["separated"]]
        reach, margin = ((level["high"] - level["low"]) / 2).max(), result.margin / 100
        margin = max(margin, level["difference"].min())  # A wide gap is soon confirmed.
        return [
            f"No clear winner: {best.name} wins {rate}, "
            f"but these games cannot tell it from {listed(level['worse'], 'or')}.",
            *more_games([games_to_settle(result.game_count, reach, margin)] if reach > margin / 2 else []),
        ]
    lead = next(leads.itertuples())
    ahead = f"That is {number(100 * lead.difference)} points ahead of {lead.worse}"
    if result.setup.fixed_seats:
        doubt = "but seats were fixed, so it may be the seat and not the strategy"
        return [f"{best.name} wins most from its seat: {rate}. {ahead}, {doubt}."]
    return [f"{best.name} wins most: {rate}. {ahead}, which is more than luck."]


def _nouns(result: Run) -> dict[str, str]:
    """What may be fair or unfair, by its measure."""
    nouns = {f"{grouping}_advantage": f"{word}s" for grouping, (word, _) in groupings(result).items()}
    return nouns | {"side_advantage": "sides"} | ({} if result.teams is None else {"seat_advantage": "teams' seats"})


def _advantage_sentences(result: Run, order: Callable[[str], int]) -> dict[str, list[str]]:
    """By measure. What would settle those that are unresolved follows the last of them."""
    measures, margin = result.measures.set_index("name"), result.margin
    sentences, needed = {}, {}
    for name, noun in _nouns(result).items():
        if name not in measures.index or result.setup.rules.is_cooperative:
            continue
        gap, grouping = measures.loc[name], name.partition("_")[0]
        spread = best_and_worst_side(result) if grouping == "side" else best_and_worst(result, grouping)
        share = equal_share(sides_par(result) if grouping == "side" else even_share(result))
        by_verdict = {
            "fair": f"The {noun} are fair {among(result)}: each is within {points(margin)} of {share}.",
            "unfair": f"The {noun} are unfair {among(result)}: {spread}, against {share}.",
            UNRESOLVED: f"Whether the {noun} are fair to within {points(margin)} {among(result)} is "
            f"unresolved: {spread}.",
        }
        sentences[name] = [by_verdict[gap["verdict"]]]
        if gap["verdict"] == UNRESOLVED:
            needed[name] = games_to_settle(result.game_count, gap["joint_high"] - gap["value"], margin / 100)
    if needed:
        sentences[sorted(needed, key=order)[-1]] += more_games([*needed.values()], "that")
    return sentences


def _length_sentence(result: Run) -> str:
    longest, players = _measure(result, "turns_p90")["value"], result.setup.players
    usual, most = rounds_and_minutes(result.turns["mean"], players), counted(math.ceil(longest / players), "round")
    return f"A finished game {among(result)} takes {usual}; 9 in 10 are over within {most}."


def _runaway_sentences(result: Run) -> list[str]:
    return [
        f"The leader runs away {among(result)}: whoever leads at halfway wins {percent(each.value, 0)}."
        for each in findings_of_games(result.measures, result.strategies[:0], result.par)
        if each.name == "runaway_50" and each.shows
    ]


def _ending_sentences(result: Run) -> list[str]:
    """Of the finished games that no seat won alone."""
    shares = result.measures.set_index("name")["value"]
    if result.setup.rules.is_cooperative and "all_lost" in shares:
        if shares["draws"] == 1:  # It is played for the score alone.
            return []
        won = next(result.seats.itertuples())
        return [f"Of the games {among(result)}, {with_range(won.win_rate, won.low, won.high)} are won."]
    verbs = {"draws": "drawn", "shared_wins": "won jointly", "all_lost": "lost by everyone"}
    seen = {verb: shares[name] for name, verb in verbs.items() if shares.get(name, 0) > 0}
    endings = listed(f"{percent(share) if share > 0.001 else 'a few'} are {verb}" for verb, share in seen.items())
    if not endings:
        return []
    share = f", so an equal share of them is {percent(result.par)}" if result.setup.players > 1 else ""
    return [f"Of the finished games {among(result)}, {endings}{share}."]


def _alarm_order(result: Run) -> Callable[[str], int]:
    """A measure's place: the worst comes first, and those that give no alarm last."""
    names = [symptom.measure for symptom in alarms(result)]
    return lambda name: names.index(name) if name in names else len(names)


def _score_sentences(result: Run) -> list[str]:
    """Where the score is what is played for."""
    if not result.setup.rules.plays_for_score:
        return []
    if result.setup.rules.is_cooperative:
        return [f"The mean score {among(result)} is {number(result.scores['mean'].mean(), 2)}."]
    is_mixed = len(result.setup.names) > 1
    named = (
        zip(result.setup.names, result.strategies["score"], strict=True)
        if is_mixed
        else ((f"seat {row.seat}", row.mean) for row in result.scores.itertuples())
    )
    return [f"The mean score {among(result)} is {listed(f'{number(mean, 3)} for {name}' for name, mean in named)}."]


def _verdict(result: Run) -> list[str]:
    if result.unfinished == result.game_count:
        return []
    order = _alarm_order(result)
    sentences = _advantage_sentences(result, order)
    sentences |= {
        "endings": _ending_sentences(result) + _score_sentences(result) + role_sentences(result),
        "runaway_50": _runaway_sentences(result),
    }
    sentences |= {"turns": [_length_sentence(result)], "robust": robust_sentences(result)}
    sentences["finished"] = unfinished_sentences(result)
    in_order = sorted(sentences, key=order)
    return [*_strategy_sentences(result), *(sentence for name in in_order for sentence in sentences[name])]


def _rates_section(result: Run, key: str, heading: str, labels: list[str], text: str) -> Section:
    """`key` names the table, which may be one of the game's own."""
    table, title = result.tables[key], f"Win rate by {lower_first(heading)}"
    picture = chart(key, title, "one_run.win_rates", table=table, labels=labels, par=even_share(result))
    question = f"Does the {lower_first(heading)} matter?" if key != "strategies" else "Who wins?"
    return Section(question, text, rates_shown(table, heading, labels), [picture])


def _starts_section(result: Run, start: str, table: pd.DataFrame) -> Section:
    labels, rates = [f"start {n}" for n in table["start"]], table["win_rate"].tolist()
    guide = f"Compare each with {equal_share(even_share(result))}."
    title, text = f"Win rate from each {start}", f"The {start}s are dealt at random."
    picture = chart("starts", title, "board.draw_starts", rules=result.setup.rules, rates=rates, guide=guide)
    shown = rates_shown(table, start.capitalize(), labels)
    return Section(f"Does the {start} matter?", text, shown, [picture], watch=typical_game(result))


def _is_worst_seat_hit_most(result: Run) -> bool:
    is_unfair = any(each.shows and each.measure == "seat_advantage" for each in symptoms_of(result))
    if result.early_hits is None or not is_unfair:
        return False
    return result.early_hits["value"].argmax() == result.seats["win_rate"].argmin()


def _cause_sections(result: Run) -> list[Section]:
    """Those that explain an alarm are shown at once."""
    results = [each for each in result.each_style if each.unfinished < each.game_count]
    if result.setup.players == 1 or not results:
        return []
    measures = {each.style: each.measures for each in results}
    comeback = watch(results[0], "biggest-comeback", "the biggest comeback", "biggest-comeback")
    alarming = {symptom.measure for symptom in alarms(result)}
    hits_explain_it = "seat_advantage" in alarming and any(map(_is_worst_seat_hit_most, results))
    sections = [replace(each, leads=hits_explain_it) for each in early_hits_section(result)]
    if result.setup.game.progress:
        sections.insert(0, replace(leaders_section(measures, result.par, comeback), leads="runaway_50" in alarming))
    return sections


def _habits_section(result: Run) -> list[Section]:
    if result.habits is None:
        return []
    cells = result.habits.assign(share=result.habits["share"].map(percent))
    rows = [(habit, *rows["share"]) for habit, rows in cells.groupby("habit", sort=False)]
    text = f"How often each was seen in the first {counted(result.surveyed_games, 'game')}."
    return [Section("Habits", text, pd.DataFrame(rows, columns=["Habit", *result.setup.names]))]


def _win_sections(result: Run) -> list[Section]:
    setup, sections, is_mixed = result.setup, [], len(result.setup.names) > 1
    alarming, typical = {symptom.measure for symptom in alarms(result)}, typical_game(result)
    if is_mixed:
        rotated = "Every strategy sat in every seat equally often, on the same deals."
        seating = "Seats were fixed." if setup.fixed_seats else rotated
        strategies = _rates_section(result, "strategies", "Strategy", setup.names, seating)
        sections.append(replace(strategies, leads=True, watch=typical))
    seats = _rates_section(result, "seats", "Seat", [f"seat {n}" for n in result.seats["seat"]], "")
    seats = seats if result.teams is None else teams_section(result)
    sections.append(replace(seats, leads=not is_mixed or "seat_advantage" in alarming, watch=typical))
    sections += _cause_sections(result)
    if setup.game.board:
        starts = _starts_section(result, setup.game.board.start_word, result.starts)
        sections.append(replace(starts, leads="start_advantage" in alarming))
    sections += targets_section(result)
    if setup.game.own_text:
        return sections + side_sections(result, "side_advantage" in alarming)
    for breakdown in setup.game.breakdowns:
        labels = [str(value) for value in result.tables[breakdown.column][breakdown.column]]
        sections.append(_rates_section(result, breakdown.column, breakdown.label, labels, "The luck of the deal."))
    return sections


def first_chart(result: Run) -> str:
    """The name of the one that shows who wins, or else the largest problem. It is empty where the seats' does."""
    if len(result.setup.names) > 1:
        return "rivals" if result.styles[1:] else "strategies"
    if found := alarms(result):
        name = _CHARTS.get(found[0].measure, "")
        return "sides" if name == "side" and result.styles[1:] else name
    return "scores" if result.setup.rules.plays_for_score else ""


def tell(result: Run) -> Story:
    setup, typical = result.setup, typical_game(result)
    sections = [] if setup.rules.is_cooperative else _win_sections(result)  # There are no rivals to win against.
    if result.unfinished < result.game_count:
        counts = result.lengths
        title = "Game length, of finished games" if result.unfinished else "Game length"
        lengths = chart("length", title, "one_run.lengths", counts=counts, players=setup.players, pace=PACE)
        sections.append(Section("How long does it take?", "Finished games only.", charts=[lengths], watch=typical))
    measures = measures_shown(result.measures if setup.game.own_text else pd.concat([result.measures, result.counts]))
    about = "The range of an advantage allows for the number of things judged. Turns are all players' together."
    sections += score_sections(result) + count_sections(result) + pile_sections(result)
    sections += robust_sections(result) + board_sections(result) + _habits_section(result)
    sections.append(
        Section("Every measure", about, measures, in_terminal=setup.players == 1 and not setup.game.own_text)
    )
    return Story(setup.rules.name, _verdict(result), sections)


def _measure(result: Run, name: str) -> pd.Series:
    return result.measures.set_index("name").loc[name]


def _win_rate(result: Run, strategy: str) -> str:
    return percent(result.strategies.set_index("name")["win_rate"][strategy])


def _common_share(result: Run) -> float | None:
    """None where draws or games that stall give the styles different ones."""
    shares = {even_share(each) for each in result.styles}
    return shares.pop() if len(shares) == 1 else None


def _share_for_all(result: Run) -> str:
    return equal_share(share) if (share := _common_share(result)) else "an equal share"


def _wording(result: Run, head: StyleFinding) -> Wording:
    styles, name, start = by_name(result), head.name, groupings(result).get("start", ("",))[0]
    if name.startswith("win_rate:"):
        who = name.partition(":")[2]
        return Wording(
            f"Whether {who} beats {_share_for_all(result)}",
            lambda sign: f"the win rate of {who} is {'above' if sign > 0 else 'below'} an equal share",
            lambda style: _win_rate(styles[style], who),
        )
    seats = _nouns(result)["seat_advantage"]
    question, claim = {
        "seat_advantage": (f"Whether the {seats} are fair", f"the {seats} are unfair"),
        "start_advantage": (f"Whether the {start}s are fair", f"the {start}s are unfair"),
        "side_advantage": ("Whether the sides are fair", "the sides are unfair"),
        "runaway_50": ("Whether the leader runs away", "the leader at halfway runs away"),
        "turns": ("Whether the game is long", f"a game takes over {LONG_MINUTES} minutes, at {PACE} seconds a turn,"),
        "finished": ("Whether games stall", "games stall"),
    }[name]

    def detail(style: str) -> str:
        if name == "side_advantage":
            return best_and_worst_side(styles[style], ", ")
        if name.endswith("_advantage"):
            ends = ends_of(styles[style], name.partition("_")[0])
            return ", ".join(f"{percent(rate)} {'for' if 'team' in at else 'from'} {at}" for at, rate in ends)
        value = _measure(styles[style], name)["value"]
        forms = {"runaway_50": f"wins {percent(value, 0)}", "turns": rounds_and_minutes(value, result.setup.players)}
        return forms.get(name, f"{percent(1 - value)} unfinished")

    return Wording(question, lambda _: claim, detail)


def _quiet_sentences(result: Run) -> list[str]:
    """What no style shows."""
    findings, sentences, needed = result.findings, [], []
    nouns = _nouns(result)
    for name, rows in findings[findings["holds_for"] == NONE].dropna().groupby("name", sort=False):
        noun, share = nouns.get(name), "an equal share" if name == "side_advantage" else _share_for_all(result)
        if name.startswith("win_rate:"):
            rates = listed(f"{row.style} ({percent(row.value)})" for row in rows.itertuples())
            sentences.append(f"These games cannot tell {name.partition(':')[2]} from an equal share against {rates}.")
        elif noun and 100 * rows["high"].max() <= result.margin:
            sentences.append(f"The {noun} are fair for every style: each is within {points(result.margin)} of {share}.")
        elif noun:
            gap = number(100 * rows["high"].max())
            sentences.append(f"No style clearly shows unfair {noun}: none is more than {gap} points from {share}.")
            for row in rows.itertuples():
                games = by_name(result)[row.style].game_count
                needed.append(games_to_settle(games, row.high - row.value, result.margin / 100))
    return sentences + more_games(needed, f"that to {points(result.margin)}", every_style=True)


def _rivals_chart(result: Run) -> list[Chart]:
    """Of the strategies that play against each style."""
    lines, share = [], _common_share(result)
    for name in result.setup.names[:-1]:
        rates = pd.DataFrame(each.strategies.set_index("name").loc[name] for each in result.styles)
        figures = 100 * rates[["win_rate", "low", "high"]]
        lines.append(panel_of(name, "Games won, %", by_name(result), figures, par=share and 100 * share))
    title = f"Win rate of {listed(result.setup.names[:-1])} against each style"
    return (
        [chart("rivals", title, "many_runs.series", key="Against", panels={"": lines}, as_bars=True)] if lines else []
    )


def _styles_section(result: Run) -> Section:
    styles = by_name(result)
    table = seats_shown("Style", {name: each.seats for name, each in styles.items()})
    if teams := result.setup.rules.teams[1:] and result.setup.rules.teams:
        table = table[["Style"]].join(
            pd.DataFrame({f"Team {team_name(team)}": table[f"Seat {team[0] + 1}"] for team in teams})
        )
    for label in result.setup.names[:-1]:
        table[f"{label} wins"] = [_win_rate(each, label) for each in styles.values()]
    if result.setup.rules.is_cooperative:
        won = {"Won": table["Seat 1"]} if result.setup.game.own_text else {}
        table = table.drop(columns=table.filter(regex="^Seat ").columns).assign(**won)
    elif result.setup.game.progress:
        table["Halfway leader wins"] = [percent(_measure(each, "runaway_50")["value"]) for each in styles.values()]
    turns = [each.turns["mean"] or math.nan for each in styles.values()]
    table["Rounds"] = [number(each / result.setup.players) for each in turns]
    table["Minutes"] = [number(each * PACE / 60, 0) for each in turns]
    table["Games"] = [f"{each.game_count:,}" for each in styles.values()]
    lines = [seat_line(name, each.seats, _common_share(result)) for name, each in styles.items()]
    title = "Win rate by seat, for each style"
    picture = chart("styles", title, "many_runs.series", key="Seat", panels={"": lines})
    charts = [] if result.setup.rules.is_cooperative else [picture]
    charts += _rivals_chart(result)
    return Section("The styles side by side", "", table, charts, leads=True, watch=typical_game(result))


def tell_styles(result: Run) -> tuple[list[str], list[Section]]:
    groups, place = in_order(result.findings), _alarm_order(result)

    def order(head: pd.Series) -> tuple[bool, bool, int]:
        return head["holds_for"] == SOME, not head["name"].startswith("win_rate:"), place(head["name"])

    groups.sort(key=lambda rows: order(rows.iloc[0]))
    verdict = [*told(groups, partial(_wording, result), str, len(groups)), *_quiet_sentences(result)]
    means = {name: each.turns["mean"] for name, each in by_name(result).items() if each.turns["mean"]}
    lengths = "; ".join(f"{rounds_and_minutes(mean, result.setup.players)} for {name}" for name, mean in means.items())
    verdict.append(f"A finished game takes {lengths}.")
    verdict += [sentence for each in result.styles for sentence in _ending_sentences(each)]
    verdict += [sentence for each in result.styles for sentence in _score_sentences(each)]
    verdict += role_sentences(result.styles[0])
    return verdict + styled_robust_sentences(result), [
        _styles_section(result),
        *styled_sides_section(result),
        *_cause_sections(result),
    ]
