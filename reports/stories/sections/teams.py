"""How teams fared, and whether it matters where partners sit."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import pandas as pd

from reports.charts.chart import chart
from reports.stories.sections.shared import even_share, rates_shown
from reports.stories.story import Section
from sim.common.words import listed, percent
from sim.results.kinds import Run
from sim.stats.seatings import FAIRER


def teams_section(result: Run) -> Section:
    table = result.teams
    assert table is not None
    labels = [f"{row.team} ({row.sit})" if row.sit else row.team for row in table.itertuples()]
    picture = chart(
        "seats", "Win rate by team", "one_run.win_rates", table=table, labels=labels, par=even_share(result)
    )
    text = "A team is named by its seats. A win by either partner counts for both."
    return Section("Does it matter where a team sits?", text, rates_shown(table, "Team", labels), [picture])


def _lopsided(tables: dict[str, pd.DataFrame], styles: Sequence[str], first: int, second: int) -> str:
    """What the best-seated team wins."""
    rates = ((style, tables[style]["best_rate"]) for style in styles)
    return listed(f"{style} ({percent(each[first])} against {percent(each[second])})" for style, each in rates)


def _pair_sentences(tables: dict[str, pd.DataFrame], first: int, second: int) -> Iterator[str]:
    seatings = next(iter(tables.values()))
    names = [f"partners {seatings['sit'][each]} ({seatings['teams'][each]})" for each in (first, second)]
    unclear = list(tables)
    for (fairer, other), (name, other_name) in (((first, second), names), ((second, first), names[::-1])):
        if styles := [style for style, table in tables.items() if seatings["teams"][other] in table[FAIRER][fairer]]:
            unclear = [style for style in unclear if style not in styles]
            yield (
                f"The game is fairer with {name} than with {other_name}. "
                f"The best-seated team wins less for {_lopsided(tables, styles, fairer, other)}."
            )
    if unclear:
        yield (
            f"These games do not show whether it is fairer with {names[0]} or with {names[1]}. "
            f"What the best-seated team wins: {_lopsided(tables, unclear, first, second)}."
        )


def seating_sentences(tables: dict[str, pd.DataFrame | None]) -> list[str]:
    """By style. Of three seatings or more, the fairest is set against each of the others."""
    known = {style: table for style, table in tables.items() if table is not None}
    if not known:
        return []
    first = next(iter(known.values()))
    pairs = [pair for pair in combinations(first.index, 2) if first["best_rate"].idxmin() in pair]
    sentences = [sentence for pair in pairs for sentence in _pair_sentences(known, *pair)]
    ways = dict(zip(first["teams"], first["sit"], strict=True))
    for row in (row for table in known.values() for row in table.itertuples()):
        if row.sit in (ways[other] for other in getattr(row, FAIRER)):
            return [*sentences, f"So it is who plays when that counts, and not just that partners sit {row.sit}."]
    return sentences
