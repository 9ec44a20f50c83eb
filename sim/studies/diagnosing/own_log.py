"""From the events of a designer's game: who draws and takes which cards, which moves are chosen, and who leads."""

import functools
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from sim.engine.bar import MOST_BARRED_CHOICES
from sim.games.own.cells import Event
from sim.games.own.event_log import MOST_MOVES_TOLD
from sim.games.own.fields import Leaf
from sim.games.own.kernels import NO_LEAD
from sim.games.own.schema import OwnRules
from sim.jit.translating.workspace import word_code
from sim.matches.event_log import Chunk
from sim.matches.match import Match
from sim.matches.own_events import OwnEvents
from sim.matches.simulator import Simulator
from sim.stats.draw_effects import Draws
from strategies.lookup import find_all

_PILOT_GAMES, _PASSED_ON = 200, 0.3  # the second, of the cards that leave a pile
CARD_EVENTS = Event.MOVED, Event.ANSWERED, Event.CARD


class _Moved(NamedTuple):
    """An entry for each time that a card changed its pile. Piles go by their order in the state, from 1."""

    game: np.ndarray
    turn: np.ndarray
    seat: np.ndarray  # whose move it was
    card: np.ndarray
    source: np.ndarray
    target: np.ndarray
    # The choice that came last before it.
    chooser: np.ndarray
    choice: np.ndarray  # its place in `Built.choices` if it named this card, and otherwise -1


class Piles:
    def __init__(self, log: OwnEvents) -> None:
        leaves: list[Leaf] = log.piles
        fields = list(dict.fromkeys(leaf.path[0] for leaf in leaves))
        self._cells = np.array([0, *(leaf.at for leaf in leaves)])
        self.owner = np.array([-1, *(leaf.owner for leaf in leaves)])
        self.field = np.array([0, *(1 + fields.index(leaf.path[0]) for leaf in leaves)])
        self.is_face_down = np.array([False, *(leaf.field.seen_by == "nobody" for leaf in leaves)])
        self.choices: dict[str, int] = log.state.built.choices

    def moved(self, events: np.ndarray) -> _Moved:
        is_choice, rows = events["event"] <= Event.ANSWERED, np.flatnonzero(events["event"] == Event.CARD)
        last = np.maximum.accumulate(np.where(is_choice, np.arange(len(events)), 0))[rows]
        numbers, game = events["numbers"], events["game"][rows]
        card, codes, choice = numbers[rows, 0], numbers[last, 0], np.full(len(rows), -1)
        for index, (key, cell) in enumerate(self.choices.items()):
            if cell:
                choice[(codes == word_code(key)) & (numbers[last, cell] == card)] = index
        choice[~is_choice[last] | (events["game"][last] != game)] = -1
        source, target = (np.searchsorted(self._cells, numbers[rows, column]) for column in (1, 2))
        return _Moved(
            game, events["turn"][rows], events["seat"][rows], card, source, target, events["seat"][last], choice
        )


class Ways(NamedTuple):
    """How cards come to the players of a game."""

    choices: tuple[str, ...]  # the moves and questions by which a player takes the card that it names
    is_drawn: np.ndarray  # by card: whether it mostly comes by chance
    deals: np.ndarray  # [source, target]: whether a card that goes that way is drawn


@functools.lru_cache(maxsize=16)
def ways_of(rules: OwnRules) -> Ways:
    """Found by watching random play, which tries everything."""
    log = OwnEvents(Simulator(Match(rules, find_all(rules, "random"), 0)))
    piles, parts, made = Piles(log), [], Counter[int]()
    for chunk in log.logged(range(_PILOT_GAMES), CARD_EVENTS):
        parts.append(piles.moved(chunk.events))
        made.update(chunk.events["numbers"][chunk.events["event"] <= Event.ANSWERED, 0].tolist())
    moved = _Moved(*map(np.concatenate, zip(*parts, strict=True)))
    source, target = piles.owner[moved.source], piles.owner[moved.target]
    # A hand that goes round the table, as in a draft, is nobody's own.
    is_passed = (piles.field[moved.source] == piles.field[moved.target]) & (source != target)
    passed, left = (np.bincount(piles.field[moved.source], each, len(piles.field)) for each in (is_passed, None))
    keeper = np.where((passed > _PASSED_ON * left)[piles.field], -1, piles.owner)
    source, target = keeper[moved.source], keeper[moved.target]
    is_taken = (
        (moved.choice >= 0) & (source != moved.chooser) & np.where(target < 0, source < 0, target == moved.chooser)
    )
    takes = np.bincount(moved.choice[is_taken], minlength=len(piles.choices))
    keys = [(key, count) for key, count in zip(piles.choices, takes, strict=True) if 2 * count > made[word_code(key)]]
    choices = tuple(key for key, _ in sorted(keys, key=lambda each: -each[1]))[:MOST_BARRED_CHOICES]
    # From a common deck to a player; or else from a player's own deck; or else turned up for whoever is to move.
    common, own = (np.flatnonzero(piles.is_face_down & test) for test in (piles.owner < 0, piles.owner >= 0))
    routes = [(common, keeper >= 0)]
    routes += [] if choices else [(own, ~piles.is_face_down), (common, ~piles.is_face_down & (piles.field > 0))]
    for sources, targets in routes:
        deals = np.zeros((len(keeper),) * 2, bool)
        deals[sources] = targets
        if (is_dealt := deals[moved.source, moved.target]).any():
            break
    drawn, taken = (np.bincount(moved.card[each], minlength=len(rules.cards)) for each in (is_dealt, is_taken))
    return Ways(choices, drawn > 2 * taken * bool(choices), deals)


class OwnLog:
    """It is given the chunks of a log, in order."""

    def __init__(self, log: OwnEvents, rules: Any) -> None:
        self._piles, self._players = Piles(log), rules.players
        self._ways = ways_of(rules) if rules.cards else None
        self.wanted = [Event.OFFERED, *(CARD_EVENTS if rules.cards else ())]
        self.wanted += [Event.ROUND_BEGAN] if rules.declared.has_score and not rules.is_cooperative else []
        keys = list(self._piles.choices)[:MOST_MOVES_TOLD]
        self.moves = {move.name: keys.index(move.name) for move in log.state.built.layout.moves if move.name in keys}

    def cards(self, chunk: Chunk) -> tuple[Draws, Draws]:
        """Those that were drawn, and those that were taken."""
        assert self._ways is not None
        piles, moved = self._piles, self._piles.moved(chunk.events)
        first, owner = (moved.game + chunk.games.start) * self._players, piles.owner[moved.target]
        is_drawn = self._ways.deals[moved.source, moved.target]
        is_taken = np.isin(moved.choice, [list(piles.choices).index(key) for key in self._ways.choices])
        sources = 2 * piles.field[moved.source] + (moved.turn == 0)
        drawn = first + np.where(owner < 0, moved.seat, owner), sources, moved.card
        taken = first + moved.chooser, sources, moved.card
        return Draws(*(each[is_drawn] for each in drawn)), Draws(*(each[is_taken] for each in taken))

    def offers(self, chunk: Chunk) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each move, by game: how often it was made with another on offer, and how often it might have been."""
        rows = chunk.events[chunk.events["event"] == Event.OFFERED]
        offered, made = rows["numbers"][:, 0], rows["numbers"][:, 1]
        is_a_choice = offered & (offered - 1) != 0

        def by_game(test: np.ndarray) -> np.ndarray:
            return np.bincount(rows["game"][test & is_a_choice], minlength=len(chunk.games))

        return {name: (by_game(made == bit), by_game(offered >> bit & 1 == 1)) for name, bit in self.moves.items()}

    def leaders(self, chunk: Chunk) -> np.ndarray:
        """[game, seat]: whether it was ahead in the score as the round in the middle of the game began."""
        rows = chunk.events[chunk.events["event"] == Event.ROUND_BEGAN]
        rows = rows[rows["turn"] <= chunk.columns["turns"][rows["game"]] // 2 + 1]
        rows = rows[np.diff(rows["game"], append=-1) != 0]
        leads = np.full((len(chunk.games), self._players), NO_LEAD)
        leads[rows["game"]] = rows["numbers"][:, : self._players]
        return leads > 0
