"""Which strategy is best, and whether any is safe."""

from itertools import permutations

import pandas as pd

from reports.charts.chart import chart
from reports.stories.shared import RANGE, rates_shown, unfinished_sentences
from reports.stories.story import Section, Story
from reports.words import figure_and_range, listed, percent, with_range
from sim.runs.result import Result


def _circle(among: pd.DataFrame) -> tuple[str, ...] | None:
    beats = set(zip(among.loc[among["beats"], "name"], among.loc[among["beats"], "among"], strict=True))
    beats -= {(b, a) for a, b in beats}
    names = sorted({name for name, _ in beats})
    return next(((a, b, c) for a, b, c in permutations(names, 3) if {(a, b), (b, c), (c, a)} <= beats), None)


def _equilibrium_sentences(result: Result) -> list[str]:
    facts = result.facts
    if "equilibrium" not in result.tables:
        return [
            f"The ranking rests on a balanced sample of the {facts['possible_lineups']:,} line-ups, "
            "so no equilibrium is given."
        ]
    mix, best = (
        result.tables["equilibrium"].query("share > 0").sort_values("share", ascending=False),
        facts["best_deviation"],
    )
    gain = with_range(best["gain"], best["low"], best["high"], change=True)
    switch = f"the best switch, to {best['name']}, changes a player's win rate by {gain}"
    if len(mix) > 1:
        shares = listed(f"{row.name} {percent(row.share, 0)}" for row in mix.itertuples())
        return [
            "No one strategy was found to dominate. "
            f"Players who choose well settle on a mix of {shares}; from there {switch}."
        ]
    name = mix["name"].iloc[0]
    if best["high"] < 0:
        return [f"{name} dominates: at a table where all play it, {switch}."]
    return [f"A table of {name} is the nearest to stable: {switch}."]


def _verdict(result: Result) -> list[str]:
    top = next(result.tables["ranking"].itertuples())
    rate = (
        f"{with_range(top.win_rate, top.low, top.high)} against the whole field, "
        f"where par is {percent(result.facts['par'])}"
    )
    level = f", but these games cannot tell it from {listed(top.not_separated_from, 'or')}" * bool(
        top.not_separated_from
    )
    sentences = [f"{top.name} ranks first: it wins {rate}{level}.", *_equilibrium_sentences(result)]
    if circle := _circle(result.tables["one_among"]):
        sentences.append(
            "Some beat each other in a circle: {0} beats a table of {1}, {1} one of {2}, and {2} one of {0}.".format(
                *circle
            )
        )
    return sentences + unfinished_sentences(result)


def tell(result: Result) -> Story:
    ranking, par = result.tables["ranking"], result.facts["par"]
    names, places = list(ranking["name"]), dict(zip(ranking["name"], ranking["place"], strict=True))
    shown = rates_shown(ranking, "Strategy", [f"{place}. {name}" for name, place in places.items()])
    shown["Not separated from"] = [
        ", ".join(str(places[name]) for name in level) for level in ranking["not_separated_from"]
    ]
    bars = chart(
        "ranking",
        "The ranking",
        "one_run.win_rates",
        table=ranking,
        labels=names,
        par=par,
        title="Win rate against the whole field",
    )
    among = result.tables["one_among"]
    cells = 100 * among.pivot(index="name", columns="among", values="win_rate").loc[names, names]
    heading = f"Its win rate in per cent: purple is above par ({percent(par)}), orange below"
    tables = {heading: cells.rename_axis(index="One player of", columns="at a table of")}
    heat = chart(
        "one-among",
        "One among others",
        "many_runs.heat_maps",
        title="One player among others",
        tables=tables,
        noise=[100 * (among["high"] - among["low"]).median()],
        par=100 * par,
    )
    sections = [
        Section(
            "The ranking", f"From {result.facts['lineups']:,} line-ups, each with its seats rotated.", shown, [bars]
        ),
        Section(
            "Who beats whom?",
            "Each cell is one line-up, so it is less precise than the ranking.",
            charts=[heat],
            in_terminal=False,
        ),
    ]
    if "equilibrium" in result.tables:
        mix = result.tables["equilibrium"].sort_values(["share", "gain"], ascending=False)
        rows = [
            (row.name, percent(row.share, 0), *figure_and_range(row.gain, row.low, row.high, "rate", True))
            for row in mix.itertuples()
        ]
        text = (
            "The mix that nobody gains by leaving. "
            "The gains were measured on fresh seeds, and their ranges hold all at once."
        )
        table = pd.DataFrame(rows, columns=["Strategy", "Share of the mix", "Gain by switching", RANGE])
        sections.append(Section("The equilibrium", text, table, in_terminal=False))
    return Story(f"{result.setup.rules.name}: a tournament", _verdict(result), sections)
