"""Which strategy is best, and whether any is safe."""

from itertools import permutations

import pandas as pd

from reports.charts.chart import chart
from reports.stories.notes.assumptions import signature
from reports.stories.sections.shared import JOINT_RANGE, more_games, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import equal_share, figure_and_range, with_range
from sim.common.words import listed, percent
from sim.results.kinds import Tournament
from sim.results.parts import Deviation
from sim.stats.judging import games_to_settle

_VAGUE = 0.1  # A win rate that is known no better than this, either way, is no finding.


def _circle(among: pd.DataFrame) -> tuple[str, ...] | None:
    beats = set(zip(among.loc[among["beats"], "name"], among.loc[among["beats"], "among"], strict=True))
    beats -= {(b, a) for a, b in beats}
    names = sorted({name for name, _ in beats})
    return next(((a, b, c) for a, b, c in permutations(names, 3) if {(a, b), (b, c), (c, a)} <= beats), None)


def _equilibrium_sentence(table: pd.DataFrame, best: Deviation) -> str:
    mix, switches = table.query("share > 0").sort_values("share", ascending=False), table.query("share < 1")
    gain = with_range(best["gain"], best["low"], best["high"], change=True)
    switch = f"the best switch, to {best['name']}, changes a player's win rate by {gain}"
    if len(mix) == 1 and (switches["high"] < 0).all():
        return f"A table where all play {mix['name'].iloc[0]} is stable, as whoever switches loses: {switch}."
    if (switches["high"] - switches["low"]).max() > 2 * _VAGUE:
        return "There were too few games to find a stable way for the table to play."
    shares = listed(f"{row.name} {percent(row.share, 0)}" for row in mix.itertuples())
    nearest = f"a mix of {shares}" if len(mix) > 1 else f"a table where all play {mix['name'].iloc[0]}"
    return f"No table was shown to be stable. The nearest found is {nearest}; from there {switch}."


def _field(result: Tournament) -> str:
    return f"{listed(result.against)} players" if result.against else "the whole field"


def _verdict(result: Tournament) -> list[str]:
    ranking = result.ranking
    top, par = next(ranking.itertuples()), equal_share(result.par)
    if (ranking["not_separated_from"].map(len) == len(ranking) - 1).all():
        reach = ((ranking["high"] - ranking["low"]) / 2).max()
        ends = f"each wins from {percent(ranking['win_rate'].min())} to {percent(top.win_rate)}, beside {par}"
        why = "there are too few" if reach > _VAGUE else ends
        sentences = [f"These games cannot tell the strategies apart: {why}."]
        if 100 * reach > result.margin and result.complete:
            sentences += more_games([games_to_settle(result.games_each, reach, result.margin / 100)])
    else:
        rate = f"{with_range(top.win_rate, top.low, top.high)} against {_field(result)}, beside {par}"
        level = f", but these games cannot tell it from {listed(top.not_separated_from, 'or')}"
        sentences = [f"{top.name} ranks first: it wins {rate}{level if top.not_separated_from else ''}."]
        if result.best_deviation:
            sentences.append(_equilibrium_sentence(result.equilibrium, result.best_deviation))
    if result.one_among is not None and (circle := _circle(result.one_among)):
        wording = "Some beat each other in a circle: {0} beats a table of {1}, {1} one of {2}, and {2} one of {0}."
        sentences.append(wording.format(*circle))
    if not result.complete:
        ranges = "cover" if result.covers_lineups else "are too narrow, as they leave out"
        sample = f"The ranking rests on a balanced sample of the {result.possible_lineups:,} line-ups"
        sentences.append(f"{sample}, so no equilibrium is given. Its ranges {ranges} the choice of line-ups.")
    return sentences + unfinished_sentences(result)


def tell(result: Tournament) -> Story:
    ranking, par = result.ranking, result.par
    names, places = list(ranking["name"]), dict(zip(ranking["name"], ranking["place"], strict=True))
    shown = rates_shown(ranking, "Strategy", [f"{place}. {name}" for name, place in places.items()])
    levels = ranking["not_separated_from"]
    shown["Not separated from"] = [", ".join(str(places[name]) for name in level) for level in levels]
    note = signature(result, who=f"these strategies against {_field(result)}" if result.against else "these strategies")
    heading = f"Win rate against {_field(result)}"
    bars = chart("ranking", heading, "one_run.win_rates", table=ranking, labels=names, par=par, note=note)
    title = f"{result.setup.rules.name}: a tournament"
    text = f"From {result.lineups:,} line-ups, each with its seats rotated."
    sections = [Section("The ranking", text, shown, [bars], leads=True)]
    if (among := result.one_among) is None:
        return Story(title, _verdict(result), sections)
    among = among.assign(unsure=among["low"].le(par) & among["high"].ge(par) & (among["name"] != among["among"]))
    cells = among.pivot(index="name", columns="among", values="win_rate").loc[names, names]
    unsure = among.pivot(index="name", columns="among", values="unsure").loc[names, names]
    heat = chart(
        "one-among",
        "Who beats whom",
        "grids.heat_maps",
        tables={"Its win rate in per cent": 100 * cells.rename_axis(index="One player of", columns="at a table of")},
        noise=[100 * (among["high"] - among["low"]).median()],
        par=100 * par,
        unsure=unsure,
        guide=f"Purple is above {equal_share(par)} and orange below. A ? marks a figure too near it to tell.",
        note=note,
    )
    text = "Each cell is one line-up, so it is less precise than the ranking."
    sections.append(Section("Who beats whom?", text, charts=[heat], leads=True))
    if result.equilibrium is not None:
        mix = result.equilibrium.sort_values(["share", "gain"], ascending=False)
        rows = [
            (row.name, percent(row.share, 0), *figure_and_range(row.gain, row.low, row.high, "rate", True))
            for row in mix.itertuples()
        ]
        text = (
            "The nearest found to a mix that nobody gains by leaving. "
            "The gains were measured on fresh seeds, and their ranges hold all at once."
        )
        table = pd.DataFrame(rows, columns=["Strategy", "Share of the mix", "Gain by switching", JOINT_RANGE])
        sections.append(Section("The equilibrium", text, table, in_terminal=False))
    return Story(title, _verdict(result), sections)
