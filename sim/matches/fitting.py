"""Whether a learned player can play some rules."""

import functools
import logging
from dataclasses import replace

from sim.common.errors import InputError
from sim.common.words import counted, listed
from sim.engine.schema import Rules
from sim.matches.revision import TIES_BY_LOT, revision_in_use
from sim.matches.strategy import Strategy
from sim.rules.differences import differences

log = logging.getLogger("insidelane")
_MOST_NAMED = 3
_warned: set[tuple[str, str]] = set()  # A study may try one player under hundreds of rules.


@functools.cache  # so that it is said once
def _warn_of_old_ties(label: str) -> None:
    log.warning(
        "This run was begun when %s took the first of equal options, which favours some seats, and it goes on that "
        "way. To judge the seats, begin again with a new --out.",
        label,
    )


def without_warning(strategy: Strategy) -> Strategy:
    """For a study that itself puts a learned player under other rules."""
    _warned.update((strategy.label, each.fingerprint) for each in strategy.weights)
    return strategy


def fitted(strategy: Strategy, rules: Rules) -> Strategy:
    """With only the weights for this number of players."""
    if not strategy.weights:
        return strategy
    by_players = {each.rules.players: each for each in strategy.weights}
    train = "`insidelane train` makes a player for any rules."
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
    changes = [line for line in differences(own, rules) if not line.startswith("rules.max_turns")]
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
