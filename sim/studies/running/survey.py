"""Habits, traffic and incidents, from playing a run's first games again with counting on.

Counting in every game would slow a long run for figures that a sample gives well enough.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from sim.engine.parts import Board, Cards
from sim.games.racing.events import Happened
from sim.matches.event_log import logged
from sim.matches.simulator import Simulator
from sim.results.kinds import Run
from sim.results.parts import Example, Places
from sim.stats.estimates import Ratio
from sim.stats.statistics import DECISIONS

_MOST_GAMES, _MOST_DECISIONS = 10_000, 1_000_000
_MISHAPS = {
    "blocks": (Happened.BLOCKED,),
    "wall-hits": (Happened.HIT_WALL,),
    "attacks": (Happened.ATTACK_HIT, Happened.ATTACK_MISSED),
}
_WANTED = (Happened.PLAYED, Happened.EXTRA_TURN, *(kind for kinds in _MISHAPS.values() for kind in kinds))


def _ordinary_turns(events: np.ndarray) -> np.ndarray:
    """Each event's turn, with extra turns left out of the count."""
    is_extra = events["event"] == Happened.EXTRA_TURN
    so_far, first = np.cumsum(is_extra), np.searchsorted(events["game"], events["game"])
    return events["turn"] - (so_far - so_far[first] + is_extra[first])


def _example(events: np.ndarray) -> Example:
    """The game with the most of these, and the turn of its first."""
    game = int(np.bincount(events["game"]).argmax())
    return {"game": game, "turn": int(events["turn"][events["game"] == game][0])}


def _counts_by_cell(counts: np.ndarray) -> dict[str, int]:
    return {str(cell): int(counts[cell]) for cell in np.flatnonzero(counts)}


def _mishaps(board: Board, events: np.ndarray) -> dict[str, Places]:
    places = {}
    for name, kinds in _MISHAPS.items():
        if len(own := events[np.isin(events["event"], kinds)]):
            cells = board.cell_of(own["origin"])
            counts = np.bincount(cells)
            places[name] = Places(counts=_counts_by_cell(counts), example=_example(own[cells == counts.argmax()]))
    return places


def _add_hits(run: Run, cards: Cards, events: np.ndarray, blocks: int) -> None:
    """Who plays harmful cards on whom, and on whom in the first round. `events` are those of the first `blocks`."""
    setup = run.setup
    players, games = setup.players, blocks * setup.block_size
    is_harmful = np.array([cards.is_harmful(card) for card in setup.rules.cards.values()])
    is_hit = (events["event"] == Happened.PLAYED) & (events["target"] >= 0) & (events["target"] != events["seat"])
    is_hit[is_hit] = is_harmful[events["card"][is_hit]]
    hits, early = events[is_hit], events[is_hit & (_ordinary_turns(events) <= players)]
    taken = np.bincount(early["target"] * np.int64(blocks) + early["game"] // setup.block_size, None, players * blocks)
    by_seat, sizes = taken.reshape(players, blocks), np.full(blocks, setup.block_size)
    rows = [(seat, *Ratio(counts, sizes, blocks, False).estimate()) for seat, counts in enumerate(by_seat, 1)]
    pairs = np.bincount(hits["seat"] * players + hits["target"], None, players**2).reshape(players, players)
    run.early_hits = pd.DataFrame(rows, columns=["seat", "value", "low", "high"])
    run.targets = (pairs / games).tolist()
    shown = early[early["target"] == by_seat.sum(axis=1).argmax()] if len(early) else hits
    run.hits_example = _example(shown) if len(shown) else None


def surveyed(
    simulator: Simulator, games: int, wanted: Iterable[int] = ()
) -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]:
    """The first games' columns with those of the counters, their `wanted` events, and the visits to each cell."""
    columns, events, traffic = [], [], np.zeros(1, np.int64)
    for piece in logged(simulator, range(games), wanted, surveying=True):
        piece.events["game"] += piece.games.start
        columns.append(piece.columns)
        events.append(piece.events.tobytes())  # NumPy would copy its records a field at a time.
        traffic = traffic + piece.traffic
    joined = {name: np.concatenate([each[name] for each in columns]) for name in columns[0]}
    return joined, np.frombuffer(b"".join(events), piece.events.dtype), traffic


def add_survey(run: Run, simulator: Simulator) -> None:
    """Of the parts that the game has."""
    setup, game, totals = simulator.setup, simulator.game, run.trial.totals
    if game.events is None:
        return
    affordable = _MOST_DECISIONS / max(totals.statistic(DECISIONS.name, is_rate=False).value, 1)
    blocks = min(totals.blocks, max(setup.blocks_for(int(min(_MOST_GAMES, affordable))), 10))
    columns, events, traffic = surveyed(simulator, blocks * setup.block_size, _WANTED)

    def by_block(side: str, counter: int, entrant: int) -> np.ndarray:
        seats = range(1, setup.players + 1)
        counts = [columns[f"{side}_{counter}_{seat}"] * (columns[f"strategy_{seat}"] == entrant) for seat in seats]
        return np.sum(counts, axis=0).reshape(blocks, -1).sum(axis=1)

    rows = []
    for counter, label in enumerate(game.events.counters):
        for entrant, name in enumerate(setup.names):
            rate = Ratio(by_block("seen", counter, entrant), by_block("chances", counter, entrant), blocks, True)
            rows.append((label, name, *rate.estimate()))
    run.surveyed_games = blocks * setup.block_size
    run.habits = pd.DataFrame(rows, columns=["habit", "name", "share", "low", "high"])
    if game.cards:
        _add_hits(run, game.cards, events, blocks)
    if game.board:
        run.places, run.traffic = _mishaps(game.board, events), _counts_by_cell(traffic)
