"""The sentences and tables that every kind of story uses."""

import pandas as pd

from reports.words import counted, figure_and_range, percent
from sim.rules.differences import differences, provenance
from sim.rules.loading import built_in_rules
from sim.runs.result import Result

RANGE = "95% range"


def rates_shown(table: pd.DataFrame, heading: str, labels: list[str]) -> pd.DataFrame:
    cells = [figure_and_range(row.win_rate, row.low, row.high, "rate") for row in table.itertuples()]
    rows = [(label, *pair) for label, pair in zip(labels, cells, strict=True)]
    return pd.DataFrame(rows, columns=[heading, "Win rate", RANGE])


def measures_shown(table: pd.DataFrame) -> pd.DataFrame:
    rows = [(row.label, *figure_and_range(row.value, row.low, row.high, row.unit)) for row in table.itertuples()]
    return pd.DataFrame(rows, columns=["Measure", "Value", RANGE])


def unfinished_sentences(result: Result) -> list[str]:
    games, unfinished = result.facts["games"], result.facts["unfinished"]
    if not unfinished:
        return []
    share = "under 0.01%" if unfinished < games / 10_000 else percent(unfinished / games, 2)
    even = percent((1 - unfinished / games) / result.setup.players)
    return [
        f"{unfinished:,} of {counted(games, 'game')} ({share}) reached max_turns unfinished: "
        "they count as won by nobody, and the balance measures leave them out.",
        *[f"That lowers every win rate: an even share of the wins is {even}."] * (games / 100 < unfinished < games),
    ]


def subtitle(result: Result) -> str:
    facts = result.facts
    games = counted(facts["games"], "game")
    if "planned_games" in facts:
        games += f" of {facts['planned_games']:,} planned"
    players = "" if "rules.players" in facts.get("keys", ()) else f", {counted(result.setup.players, 'player')}"
    return f"{games}, {facts['unfinished']:,} unfinished{players}, seed {result.seed}"


def assumptions(result: Result) -> list[str]:
    rules = result.setup.rules
    changes = differences(built_in_rules(rules.game), rules)
    entrants = {entrant.label: entrant for entrant in result.setup.entrants}.values()
    return [
        provenance(rules),
        f"Changed from the built-in rules: {'; '.join(changes)}." if changes else "No house rule is in force.",
        *(
            f"{entrant.label}: {entrant.about or 'No description.'}"
            + (
                f" ({', '.join(f'{key} = {value:.4g}' for key, value in entrant.values.items())})"
                if entrant.values
                else ""
            )
            for entrant in entrants
        ),
        "Each 95% range covers the luck of the deal and nothing else: "
        "another board, another deck or human players may give other results.",
    ]
