"""How one player's games differ from another's, found by counting all their events."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sim.common.words import number
from sim.games.racing.events import UNSET, Happened
from sim.matches.event_log import logged
from sim.matches.match import Match
from sim.matches.simulator import Simulator

# What a player does, with {} for the card. A play in Fast 111's also says whose car it was for.
_DEEDS = {
    Happened.ATTACK_HIT: "attacks",
    Happened.ATTACK_MISSED: "attacks",
    Happened.EXTRA_TURN: "takes an extra turn",
    Happened.PLAYED: "plays {}",
    Happened.DISCARDED: "discards {}",
    Happened.PLACED: "places {}",
    Happened.CANCELLED: "cancels a card with {}",
    Happened.PIT_STOP: "makes a pit stop",
    Happened.HIT_WALL: "hits a wall",
    Happened.BLOCKED: "is blocked",
    Happened.REJOINED: "restarts",
    Happened.NO_USE: "has no use for {}",
    Happened.ANSWERED: "takes up a house rule's offer",
    Happened.HOUSE_RULE: "sets off a house rule",
}
COLUMNS = ["deed", "a_game", "others_a_game", "without_moving", "others_without_moving", "game", "text"]
_STANDARD_ERRORS, _LEAST_RATIO, _LEAST_GAP, _MOST, _MOST_ALIKE = 4.5, 1.2, 0.1, 5, 2


def _deeds(match: Match, games: int) -> Iterator[pd.DataFrame]:
    """Of the first strategy: a row for each game and deed."""
    setup, cards = match.setup, list(match.setup.rules.cards)
    for piece in logged(Simulator(match), range(games), [*_DEEDS, Happened.MOVED]):
        rows = pd.DataFrame.from_records(piece.events, exclude=["numbers"])  # An array fits no column.
        seated = np.column_stack([piece.columns[f"strategy_{seat + 1}"] for seat in range(setup.players)])
        rows = rows[np.argmax(seated == 0, axis=1)[rows["game"]] == rows["seat"]]
        has_moved = (rows["event"] == Happened.MOVED) & (rows["origin"] != rows["destination"])
        rows = rows.assign(
            game=rows["game"] + piece.games.start,
            still=~has_moved.groupby([rows["game"], rows["turn"]]).transform("any") & setup.game.has_hands,
            side=np.where((rows["target"] == UNSET) | setup.game.has_hands, 0, 1 + (rows["target"] != rows["seat"])),
        )
        rows = rows[(rows["event"] != Happened.MOVED) & (rows["answer"] != -1) & (rows["turn"] > 0)]
        counts = rows.groupby(["game", "event", "card", "side"])["still"].agg(["size", "sum"]).reset_index()
        words = [
            _DEEDS[event].format(cards[max(card, 0)])
            + (" on" if side > 0 and event == Happened.PLAYED else "")
            + ("", " its own car", " an opponent")[side]
            for event, card, side in counts[["event", "card", "side"]].itertuples(index=False)
        ]
        yield counts.assign(deed=words)[["game", "deed", "size", "sum"]]


def _by_game(match: Match, games: int) -> tuple[pd.DataFrame, pd.Series]:
    """How often it did each deed in each game, and the share of each that came in a turn with no movement."""
    rows = pd.concat(_deeds(match, games))
    totals = rows.groupby("deed")[["size", "sum"]].sum()
    counts = rows.groupby(["game", "deed"])["size"].sum().unstack(fill_value=0).reindex(range(games), fill_value=0)
    return counts, totals["sum"] / totals["size"]


def _in_words(row: dict[str, Any], other: str) -> str:
    means = row["a_game"], row["others_a_game"]
    own, others = (number(mean, 0 if mean >= 10 else 1 if mean >= 1 else 2) for mean in means)
    is_still = bool(row["without_moving"] > 0.5 > row["others_without_moving"])
    return f"{row['deed']} {own} times a game{', mostly without moving' if is_still else ''} ({other}: {others})"


def largest_differences(own: Match, games: int) -> pd.DataFrame:
    """Between the match's first strategy and its last in that place, the largest first. `game` is one that shows it."""
    field = own.lineup[-1]
    # Under another name, it takes every seat.
    other = Match(own.setup.rules, [field.named(f"one {field.label}"), field], own.setup.seed)
    (counts, still), (others, others_still) = _by_game(own, games), _by_game(other, games)
    counts, others = counts.align(others, fill_value=0)
    rows = []
    for deed in counts:
        mean, usual = counts[deed].mean(), others[deed].mean()
        gap, error = abs(mean - usual), np.sqrt((counts[deed].var() + others[deed].var()) / games)
        if gap > max(_STANDARD_ERRORS * error, _LEAST_GAP) and max(mean, usual) > _LEAST_RATIO * min(mean, usual):
            typical = (counts[deed] - (np.ceil(mean) if mean > usual else np.floor(mean))).abs().idxmin()
            figures = deed, mean, usual, still.get(deed, 0), others_still.get(deed, 0), typical
            row = dict(zip(COLUMNS, figures, strict=False))
            rows.append((gap / np.sqrt(mean + usual), row | {"text": _in_words(row, field.label)}))
    table = pd.DataFrame([row for _, row in sorted(rows, key=lambda pair: -pair[0])], columns=COLUMNS)
    if not rows:
        return table
    return table.groupby([deed.split()[0] for deed in table["deed"]]).head(_MOST_ALIKE)[:_MOST].reset_index(drop=True)
