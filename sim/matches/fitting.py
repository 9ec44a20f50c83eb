"""Whether a learned player can play some rules."""

import functools
import logging
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace

from sim.common.errors import InputError
from sim.common.words import counted, listed
from sim.engine.schema import Rules
from sim.games.registry import is_own
from sim.matches.revision import TIES_BY_LOT, revision_in_use
from sim.matches.strategy import Strategy
from sim.rules.differences import differences

log = logging.getLogger("insidelane")
# For a player that learns as it takes its seat. The first is told a title, and the games done and in all.
learning_progress = ContextVar[Callable[[str, int, int], None]]("learning_progress", default=lambda *_: None)
adapting = ContextVar("adapting", default=True)  # whether it learns a variant, or plays that as it plays the baseline
_MOST_NAMED = 3
_warned: set[tuple[str, str]] = set()  # A study may try one player under hundreds of rules.


@functools.cache  # so that it is said once
def _warn_of_old_ties(label: str) -> None:
    log.warning(
        "This run was begun when %s took the first of equal options, which favours some seats, and it goes on that "
        "way. To judge the seats, begin again with a new --out.",
        label,
    )


def _changes(learned: Rules, rules: Rules) -> list[str]:
    """A limit on the turns only cuts games short, and asks for no other play."""
    return [line for line in differences(learned, rules.one_race) if not line.startswith("rules.max_turns")]


def has_learned(strategy: Strategy, rules: Rules) -> bool:
    """Whether it has weights for these very rules, the number of players among them."""
    return any(each.rules.players == rules.players and not _changes(each.rules, rules) for each in strategy.weights)


def without_warning(strategy: Strategy) -> Strategy:
    """For a study that itself puts a learned player under other rules."""
    _warned.update((strategy.label, each.fingerprint) for each in strategy.weights)
    return strategy


def fitted(strategy: Strategy, rules: Rules) -> Strategy:
    """With only the weights for this number of players."""
    rules = rules.one_race
    if strategy.teach:
        is_taught = strategy.weights and strategy.weights[0].rules == rules
        return strategy if is_taught else replace(strategy, weights=(strategy.teach(rules, strategy),))
    if not strategy.weights:
        return strategy
    by_players = {each.rules.players: each for each in strategy.weights}
    train = "`insidelane train` makes a player for any rules."
    if is_own(rules.game):  # Its features have names and no places, so it can try any rules.
        by_players = {rules.players: strategy.weights[0]}
    if rules.players not in by_players:
        counts = f"{listed(by_players, 'or')} players" if len(by_players) > 1 else counted(min(by_players), "player")
        raise InputError(f"{strategy.label} has learned to play among {counts}, and not {rules.players}. {train}")
    own = by_players[rules.players].rules
    is_mirrored = getattr(own.house, "mirror", False) != getattr(rules.house, "mirror", False)
    if strategy.needs_its_board and (own.bare_map != rules.bare_map or is_mirrored):
        raise InputError(
            f"{strategy.label} has learned the spaces of another board, so it cannot play this one. {train}"
        )
    strategy = replace(strategy, weights=(by_players[rules.players],))
    changes = _changes(own, rules)
    if changes and (key := (strategy.label, strategy.weights[0].fingerprint)) not in _warned:
        _warned.add(key)
        log.warning(
            "%s learned under other rules (%s), so it may play these badly. `insidelane train` makes one for them.",
            strategy.label,
            "; ".join(changes[:_MOST_NAMED]) + ("; and more" if len(changes) > _MOST_NAMED else ""),
        )
    if revision_in_use() < TIES_BY_LOT:
        _warn_of_old_ties(strategy.label)
    return strategy
