"""A position's draws and rolls, with those of house rules added to the game's own."""

from sim.engine.stepping import Chance
from sim.house_rules.hooks.counts import open_dice
from sim.house_rules.hooks.handlers import copies_in_pile
from sim.house_rules.hooks.state import HookedState, RuleEvent
from sim.jit.kernels import kernel


@kernel
def _is_a_rules_luck(event: int) -> bool:
    return event == RuleEvent.ROLLED or event == RuleEvent.DREW


def with_rules_luck(own: Chance) -> Chance:
    redeal_own, is_own_scripted, overrule_own = own

    @kernel
    def redeal(state: HookedState, viewer: int, luck: int) -> None:
        redeal_own(state, viewer, luck)
        open_dice(state.hooks, luck)

    @kernel
    def is_scripted(event: int) -> bool:
        return is_own_scripted(event) or _is_a_rules_luck(event)

    @kernel
    def overrule(state: HookedState, event: int, number: int, sides: int, wanted: int) -> int:
        """A rule's roll or draw is changed if its die has the wanted number, or the pile the wanted card."""
        if not _is_a_rules_luck(event):
            return overrule_own(state, event, number, sides, wanted)
        if wanted <= sides if event == RuleEvent.ROLLED else copies_in_pile(state, wanted) > 0:
            state.hooks.status.luck = wanted
        return state.hooks.status.luck

    return Chance(redeal, is_scripted, overrule)
