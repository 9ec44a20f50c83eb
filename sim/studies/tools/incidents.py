"""Who plays harmful cards on whom, and where on the board things go wrong: what a report's pictures are made of."""

from typing import Any

import numpy as np
import pandas as pd

from sim.engine.parts import required
from sim.games.racing.events import Happened
from sim.matches.match import Setup
from sim.stats.estimates import Ratio

_MISHAPS = {
    "blocks": (Happened.BLOCKED,),
    "wall-hits": (Happened.HIT_WALL,),
    "attacks": (Happened.ATTACK_HIT, Happened.ATTACK_MISSED),
}
WANTED = (Happened.PLAYED, Happened.EXTRA_TURN, *(kind for kinds in _MISHAPS.values() for kind in kinds))


def _ordinary_turns(events: np.ndarray) -> np.ndarray:
    """Each event's turn, with extra turns left out of the count."""
    is_extra = events["event"] == Happened.EXTRA_TURN
    so_far, first = np.cumsum(is_extra), np.searchsorted(events["game"], events["game"])
    return events["turn"] - (so_far - so_far[first] + is_extra[first])


def _example(events: np.ndarray) -> dict[str, int] | None:
    """The game with the most of these, and the turn of its first."""
    if not len(events):
        return None
    game = int(np.bincount(events["game"]).argmax())
    return {"game": game, "turn": int(events["turn"][events["game"] == game][0])}


def _places(setup: Setup, events: np.ndarray) -> dict[str, Any]:
    places = {}
    for name, kinds in _MISHAPS.items():
        if len(own := events[np.isin(events["event"], kinds)]):
            cells = required(setup.game.board).cell_of(own["origin"])
            counts = np.bincount(cells)
            by_cell = {int(cell): int(counts[cell]) for cell in np.flatnonzero(counts)}
            places[name] = {"counts": by_cell, "example": _example(own[cells == counts.argmax()])}
    return places


def incidents(setup: Setup, events: np.ndarray, blocks: int) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The harmful cards that each seat takes in the first round, and what only charts need.

    `events` are the WANTED ones of the first `blocks`, in order.
    """
    players, games = setup.players, blocks * setup.block_size
    is_harmful = np.array([required(setup.game.cards).is_harmful(card) for card in setup.rules.cards.values()])
    is_hit = (events["event"] == Happened.PLAYED) & (events["target"] >= 0) & (events["target"] != events["seat"])
    is_hit[is_hit] = is_harmful[events["card"][is_hit]]
    hits, early = events[is_hit], events[is_hit & (_ordinary_turns(events) <= players)]
    taken = np.bincount(early["target"] * np.int64(blocks) + early["game"] // setup.block_size, None, players * blocks)
    by_seat, sizes = taken.reshape(players, blocks), np.full(blocks, setup.block_size)
    rows = [(seat, *Ratio(counts, sizes, blocks, False).estimate()) for seat, counts in enumerate(by_seat, 1)]
    pairs = np.bincount(hits["seat"] * players + hits["target"], None, players**2).reshape(players, players)
    drawing = {
        "targets": pairs / games,
        "hits_example": _example(early[early["target"] == by_seat.sum(axis=1).argmax()]) or _example(hits),
        "places": _places(setup, events),
    }
    return pd.DataFrame(rows, columns=["seat", "value", "low", "high"]), drawing
