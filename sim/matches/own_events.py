"""Play a designer's game with a compiled listener, and give its events as a table."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from sim.games.own.building import give_lists
from sim.games.own.cells import ROWS, Event
from sim.games.own.choosing import words_of
from sim.games.own.event_log import Log, Row, note_event
from sim.games.own.piles import Pile
from sim.games.own.words import Option, cards_among, option_at, option_in_words
from sim.jit.compiler import Compiled, compiled
from sim.jit.records import address_of, rows_of
from sim.jit.translating.values import Group, List, Value, registers
from sim.jit.translating.workspace import LIST_CELLS, word_code
from sim.matches.event_log import Chunk
from sim.matches.series import Race
from sim.matches.simulator import Simulator

EVENTS = [each.name.lower() for each in Event][: Event.SAID]
_CHUNK_ROWS = 100_000  # about 13 MB
_KEPT_LISTS = 32  # times the usual room


@functools.cache
def _listener() -> Compiled:
    return compiled(note_event, "the event log", is_strategy=True)


def _has_lists(shape: Value) -> bool:
    return isinstance(shape, List) or (isinstance(shape, Group) and any(map(_has_lists, shape.parts)))


class OwnEvents:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self.state = simulator, simulator.new_state()
        self._m, leaves = self.state.cells, self.state.built.leaves
        self.piles = [leaf for leaf in leaves if isinstance(leaf.field, Pile)]

    def logged(self, games: range, wanted: Iterable[int], race: Race | None = None) -> Iterator[Chunk]:
        """In chunks of whole games, so that memory stays flat. Each is overwritten by the next.

        Of a series it logs one `race`, or else the first.
        """
        state, log, count = self.state, Log(), 1
        state.referee.watcher, state.referee.log = _listener().address, address_of(log)
        log.rows = rows = rows_of(Row, _CHUNK_ROWS)
        log.wanted, log.keeps_lists = (
            sum(1 << kind for kind in set(wanted)),
            any(map(_has_lists, self._m.shapes.values())),
        )
        give_lists(state, LIST_CELLS * (_KEPT_LISTS if log.keeps_lists else 1))
        while games:
            log.count, state.seen.lists_at, chunk = 0, state.lists.ctypes.data, games[:count]
            columns = self._simulator.play(chunk.start, chunk.stop, state, race=race)
            if log.count <= len(rows):
                games = games[count:]
                yield Chunk(chunk, rows[: log.count], columns, np.zeros(0))
            elif len(chunk) == 1:
                log.rows = rows = rows_of(Row, log.count)
            full = max(log.count / len(rows), 4 * (state.seen.lists_at - state.lists.ctypes.data) / state.lists.nbytes)
            count = max(int(len(chunk) * min(0.8 / max(full, 1e-9), 8)), 1)

    def _different(self, numbers: np.ndarray) -> tuple[list[Option], np.ndarray]:
        """The options that some rows hold, each once, and the index of each row's."""
        for key, shape in self._m.shapes.items():
            numbers[numbers[:, 0] == word_code(key), 1 + len(registers(shape)) :] = 0
        widest = 1 + max(map(len, map(registers, self._m.shapes.values())))
        table = pd.DataFrame(numbers[:, :widest])
        back, options = table.groupby(list(table), sort=False).ngroup().to_numpy(), []
        for cells in table.drop_duplicates().to_numpy().tolist():
            for index, number in enumerate(cells):
                self._m[ROWS + index] = number
            options.append(option_at(self._m, ROWS))
        return options, back

    def cards_chosen(self, chunk: Chunk) -> set[str]:
        options = self._different(chunk.events["numbers"][chunk.events["event"] <= Event.ANSWERED])[0]
        return {repr(card) for option in options for card in cards_among(option.values)}

    def _options(self, numbers: np.ndarray) -> pd.DataFrame:
        options, back = self._different(numbers)
        rows = [
            (each.name, option_in_words(each), next((card._kind for card in cards_among(each.values)), -1))
            for each in options
        ]
        return pd.DataFrame(rows, columns=["move", "text", "card"]).take(back)

    def table(self, chunk: Chunk) -> pd.DataFrame:
        """Seats count from 1, as they do in a run's rows."""
        events, setup = chunk.events, self._simulator.setup
        kind, numbers = events["event"], events["numbers"]
        seated = np.column_stack([chunk.columns[f"strategy_{seat + 1}"] for seat in range(setup.players)])
        table: dict[str, Any] = {"game": events["game"] + chunk.games.start, "turn": events["turn"].copy()}
        table["seat"] = events["seat"] + 1
        table["strategy"] = pd.Categorical.from_codes(seated[events["game"], events["seat"]], setup.names)
        table["event"] = pd.Categorical.from_codes(kind, EVENTS)
        is_chosen, is_card = kind <= Event.ANSWERED, kind == Event.CARD
        options, cards = self._options(numbers[is_chosen]), np.where(is_card, numbers[:, 0], -1)
        cards[is_chosen] = options["card"]
        names = [words_of(key) for key in self._m.shapes]
        for name, dtype in (("move", pd.CategoricalDtype(dict.fromkeys(names))), ("text", "string")):
            table[name] = pd.Series(options[name].to_numpy(), np.flatnonzero(is_chosen), dtype).reindex(
                range(len(kind))
            )
        table["card"] = pd.Categorical.from_codes(cards, list(setup.rules.cards))
        table["roll"] = pd.arrays.IntegerArray(numbers[:, 0].copy(), kind != Event.ROLLED)
        piles = pd.Index([leaf.at for leaf in self.piles])
        sources = np.where(is_card, numbers[:, 1], np.where(kind == Event.SHUFFLED, numbers[:, 0], 0))
        for name, cells in (("from", sources), ("to", np.where(is_card, numbers[:, 2], 0))):
            table[name] = pd.Categorical.from_codes(piles.get_indexer(cells), [leaf.label for leaf in self.piles])
        return pd.DataFrame(table)
