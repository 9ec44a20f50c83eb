"""What each seat knows of the other hands, because house rules have shown it cards.

A seat knows a least number of copies of each card. That is never more than it could work out from what it has seen.
"""

from sim.engine.referee import NOBODY
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.state import HAND, IN_PLAY, PILE, Race
from sim.jit.kernels import kernel, subroutine, variant_only


@kernel
def shows_cards(race: Race) -> bool:
    """Whether some rule in force may."""
    return hooks_of(race).first_shown != 0


@kernel
def shown_at(race: Race, viewer: int, seat: int, card: int) -> int:
    """The index in `counts` of the copies that a viewer knows to be in a seat's hand."""
    hooks = hooks_of(race)
    return hooks.first_shown + (viewer * race.players + seat) * hooks.kinds + card


@kernel
def sees_hand(race: Race, viewer: int, seat: int) -> bool:
    return viewer == seat or hooks_of(race).status.open_to[seat] >> viewer & 1 != 0


@kernel
def known_copies(race: Race, viewer: int, seat: int, card: int, held: int) -> int:
    """Of the copies that a seat has `held` in its hand. The viewer may be NOBODY."""
    if viewer == NOBODY:
        return 0
    if sees_hand(race, viewer, seat):
        return held
    return hooks_of(race).counts[shown_at(race, viewer, seat, card)] if shows_cards(race) else 0


@kernel
def note_shown(race: Race, viewer: int, seat: int, card: int, copies: int) -> None:
    counts, index = hooks_of(race).counts, shown_at(race, viewer, seat, card)
    counts[index] = max(counts[index], copies)


@subroutine
def _forget(race: Race, seat: int, card: int, witnesses: int) -> None:
    """To a seat that did not see which card left the hand, it may have been any of those that it knew."""
    hooks = hooks_of(race)
    for viewer in range(race.players):
        for kind in range(hooks.kinds):
            index = shown_at(race, viewer, seat, kind)
            if hooks.counts[index] > 0 and (kind == card or not witnesses >> viewer & 1):
                hooks.counts[index] -= 1


@variant_only
def note_card_used(race: Race, card: int) -> None:
    """It has left the deciding seat's hand, face up."""
    if shows_cards(race):
        _forget(race, race.me, card, -1)


@kernel
def note_card_moved(race: Race, card: int, source: int, goal: int) -> None:
    if shows_cards(race) and HAND <= source < IN_PLAY:
        witnesses = 0 if goal == PILE else -1
        if HAND <= goal < IN_PLAY:
            witnesses = 1 << goal - HAND | hooks_of(race).status.open_to[goal - HAND]
        _forget(race, source - HAND, card, witnesses)


@kernel
def keep_common_knowledge(race: Race, viewer: int) -> None:
    """As the hands are dealt afresh for a viewer: what the others knew beyond that is no longer true."""
    hooks = hooks_of(race)
    for seat in range(race.players if shows_cards(race) else 0):
        for other in range(race.players):
            for card in range(hooks.kinds):
                index = shown_at(race, other, seat, card)
                hooks.counts[index] = min(
                    hooks.counts[index], known_copies(race, viewer, seat, card, hooks.counts[index])
                )
