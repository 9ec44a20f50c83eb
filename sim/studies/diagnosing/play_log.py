"""Some games of one player in every seat, played with a log: what came to each seat, and what it chose."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from sim.common.cpus import in_shares
from sim.engine.game import Columns
from sim.engine.parts import required
from sim.games.racing.events import Happened
from sim.matches.event_log import logged
from sim.matches.match import Match
from sim.matches.own_events import OwnEvents
from sim.matches.simulator import Simulator
from sim.stats.draw_effects import Draws
from sim.stats.estimates import Ratio
from sim.stats.outcomes import outcomes_of
from sim.studies.diagnosing.own_log import OwnLog

_MOST_CELLS = 5_000_000  # games, by seats, by kinds of card


@dataclass
class _Parts:
    """An entry for each chunk of the log."""

    results: list[np.ndarray] = field(default_factory=list)
    drawn: list[Draws] = field(default_factory=list)
    taken: list[Draws] = field(default_factory=list)
    offers: list[dict[str, tuple[np.ndarray, np.ndarray]]] = field(default_factory=list)
    leaders: list[np.ndarray] = field(default_factory=list)


def _wins(columns: Columns, players: int) -> np.ndarray:
    outcomes, wins = outcomes_of(columns, players), np.zeros((len(columns["game"]), players))
    wins[outcomes.games_won, outcomes.winners] = 1
    return wins


def _of_a_race(simulator: Simulator, games: range) -> _Parts:
    parts, players, cards = _Parts(), simulator.setup.players, simulator.setup.rules.cards.values()
    # The opening POWERUPs are dealt from among themselves.
    is_powerup = np.array([getattr(card, "kind", "") == "powerup" for card in cards])
    for chunk in logged(simulator, games, (Happened.DEALT, Happened.DREW), surveying=True):
        events, columns = chunk.events, chunk.columns
        seats, card = (events["game"] + chunk.games.start) * players + events["seat"], events["card"].astype(int)
        parts.results.append(_wins(columns, players))
        sources = ((events["event"] == Happened.DEALT) & is_powerup[card]).astype(int)
        parts.drawn.append(Draws(seats, sources, card).compact())

        def total(name: str, columns: Columns = columns) -> np.ndarray:
            return np.sum([columns[f"{name}_{seat + 1}"] for seat in range(players)], axis=0)

        moves = required(simulator.game.events).moves.items()
        parts.offers.append({name: (total(f"seen_{at}"), total(f"chances_{at}")) for at, name in moves})
    return parts


def _of_an_own_game(simulator: Simulator, games: range) -> _Parts:
    parts, rules, events = _Parts(), simulator.setup.rules, OwnEvents(simulator)
    log, seats = OwnLog(events, rules), range(1, rules.players + 1)
    for chunk in events.logged(games, log.wanted):
        if rules.plays_for_score:
            scores = np.column_stack([chunk.columns[f"score_{seat}"] for seat in seats])
            parts.results.append(events.state.seen.score_sign * scores.astype(float))
        else:
            parts.results.append(_wins(chunk.columns, rules.players))
            parts.leaders.append(log.leaders(chunk))
        if rules.cards:
            drawn, taken = log.cards(chunk)
            parts.drawn.append(drawn.compact())
            parts.taken.append(taken.compact())
        parts.offers.append(log.offers(chunk))
    return parts


class PlayLog:
    def __init__(self, match: Match, games: int) -> None:
        if match.setup.rules.series:  # A card or a move acts within one race.
            match = Match(match.setup.rules.one_race, match.lineup, match.setup.seed)
        simulator, setup = Simulator(match), match.setup
        self.match, self.games = match, min(games, _MOST_CELLS // (setup.players * max(len(setup.rules.cards), 1)))
        read = _of_an_own_game if setup.game.own_text else _of_a_race
        self._parts = in_shares(partial(read, simulator), range(self.games))
        self.results = np.concatenate(self._all("results"))  # [game, seat]: its win or, if that is the aim, its score

    def _all(self, name: str) -> list[Any]:
        return [each for parts in self._parts for each in getattr(parts, name)]

    def cards(self, how: str) -> Draws:
        """Those that were "drawn", or "taken"."""
        return Draws(*map(np.concatenate, zip(*self._all(how), Draws(*np.zeros((3, 0), np.uint8)), strict=True)))

    @property
    def moves(self) -> dict[str, Ratio]:
        """How often each was made, of the times that it was on offer beside another."""
        offers, rates = self._all("offers"), {}
        for name in offers[0]:
            made, offered = map(np.concatenate, zip(*(each[name] for each in offers), strict=True))
            rates[name] = Ratio(made, offered, self.games, True)
        return rates

    @property
    def leaders_wins(self) -> Ratio | None:
        """Of whoever leads in the score at halfway, in games that somebody wins."""
        if not self._all("leaders"):
            return None
        leads = np.concatenate(self._all("leaders")) & self.results.any(axis=1, keepdims=True)
        return Ratio((leads * self.results).sum(axis=1), leads.sum(axis=1), self.games, True) if leads.any() else None
