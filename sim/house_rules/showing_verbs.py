"""The verbs that show cards in a hand, in both games. `to` is a seat, or TABLE for everyone."""

from sim.engine.referee import referee_of, tell
from sim.house_rules.hooks.counts import hooks_of
from sim.house_rules.hooks.shown import note_shown, shows_cards
from sim.house_rules.hooks.state import HAND, TABLE, Race, RuleEvent
from sim.house_rules.verb_checks import acts, may_act, the_car
from sim.house_rules.verbs import cards_in
from sim.jit.kernels import kernel, subroutine

__all__ = ["open_hand", "show_card", "show_hand"]


@kernel
def _viewers(race: Race, seat: int, to: int) -> int:
    """A bit for each, but for the hand's own seat."""
    may_act(race)
    if not shows_cards(race):
        raise ValueError("it shows cards by a verb that it does not import or call under the verb's own name")
    return ((1 << race.players) - 1 if to == TABLE else 1 << the_car(race, to)) & ~(1 << the_car(race, seat))


@kernel
def _show(race: Race, viewers: int, seat: int, card: int, copies: int) -> None:
    for viewer in range(race.players):
        if viewers >> viewer & 1:
            note_shown(race, viewer, seat, card, copies)


@subroutine
def show_card(race: Race, card: int, seat: int, to: int) -> bool:
    """One card of a seat's hand. Return whether it was there to show."""
    viewers = _viewers(race, seat, to)
    is_held = cards_in(race, HAND + int(seat), card) > 0
    if viewers and is_held:
        acts(race, True)
        _show(race, viewers, int(seat), int(card), 1)
        tell(referee_of(race), RuleEvent.SHOWED_CARD, int(seat), int(to), int(card))
    return is_held


@subroutine
def show_hand(race: Race, seat: int, to: int) -> None:
    """The cards that a seat holds now, and not those that it gets later."""
    viewers = _viewers(race, seat, to)
    if viewers:
        acts(race, True)
        for card in range(race.rules.kinds):
            _show(race, viewers, int(seat), card, cards_in(race, HAND + int(seat), card))
        tell(referee_of(race), RuleEvent.SHOWED_HAND, int(seat), int(to), 0)


@subroutine
def open_hand(race: Race, seat: int, to: int) -> None:
    """Whatever a seat holds, for the rest of the game."""
    viewers, status = _viewers(race, seat, to), hooks_of(race).status
    if viewers & ~status.open_to[int(seat)]:
        acts(race, True)
        status.open_to[int(seat)] |= viewers
        tell(referee_of(race), RuleEvent.SHOWED_HAND, int(seat), int(to), 1)
