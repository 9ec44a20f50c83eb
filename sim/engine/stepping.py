"""Stop a game at any decision, and go on from there, with no help from its rules.

A position is a copy of the state as the turn began, and what has happened since. The stepper puts the copy back, and
then stands in for the players and feeds that turn's choices to the rules again. Where they run out it pauses the game,
or lets the strategies play on.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from sim.engine.loop import start_thinking
from sim.engine.players import Player
from sim.engine.referee import TURN_BEGINS, State, untold
from sim.jit.bits import call_strategy, call_watcher, either
from sim.jit.kernels import kernel
from sim.jit.records import BYTE, FLAG, INT, LONG, Array, address_of, buffer, copy_bytes, field, record, record_at

ANY = -1  # in `luck`: whatever comes up
NEVER = -1
AT_THE_DECISION = 0  # as `hand_over_at`: when the position's own choices have been fed back
MOST_CHOICES = 1 << 16  # in one turn


@record
class StepControl:
    stand_in: Player = field(Player)  # first, so that its address is also this record's
    state_at: int = field(LONG)
    spans: Array = buffer(LONG)  # the offset and size of each stretch of the state that a copy holds
    start: Array = buffer(BYTE, scratch=True)  # the copy to go on from
    reached: Array = buffer(BYTE, scratch=True)  # a copy made as the latest turn began
    listener: int = field(LONG)  # a watcher in Python to pass the events on to, or 0
    watcher: int = field(LONG)  # the address of `watch`, which the referee calls for each event

    # The script. A choice is an option's index, or if negative the luck with which hidden cards are dealt afresh.
    choices: Array = buffer(LONG, scratch=True)
    choice_count: int = field(INT)
    scripted_seats: int = field(INT)  # a bit for each seat that takes its choices from the script
    luck: Array = buffer(INT, scratch=True)  # the cards drawn and dice rolled, where a file gives them
    luck_count: int = field(INT)
    pausing_seats: int = field(INT)  # a bit for each seat whose unscripted decisions pause the game
    pause_at: int = field(INT)  # or else the number of the game's decision to pause at

    # Rollouts are handed over to the strategies, with fresh luck and all that `viewer` cannot see dealt afresh.
    hand_over_at: int = field(INT)  # NEVER, AT_THE_DECISION or after so many events
    own_choices: int = field(INT)  # of the position, as against the option that is being tried
    viewer: int = field(INT)
    fresh_luck: int = field(LONG)

    # How far it has come.
    choices_fed: int = field(INT)
    luck_fed: int = field(INT)
    events_passed: int = field(INT)
    turns_begun: int = field(INT)
    is_paused: bool = field(FLAG)
    made: Array = buffer(LONG, scratch=True)  # the choices of the latest turn
    made_count: int = field(INT)


@kernel
def _never(event: int) -> bool:
    return False


@kernel
def _as_it_came(state: State, event: int, number: int, other: int, wanted: int) -> int:
    return number


class Chance(NamedTuple):
    """A game's kernels for its luck. Only one whose position files can name a draw or a roll needs the last two."""

    redeal: Callable[..., None]  # (state, viewer, luck): all that the seat cannot see, and all luck to come
    is_scripted: Callable[[int], bool] = _never  # whether an event is one that `luck` may decide
    overrule: Callable[..., int] = _as_it_came  # (state, event, its two numbers, wanted) -> its first number now


@kernel
def _copy_spans(control: StepControl, copy_at: int, into_state: bool) -> None:
    for span in range(0, len(control.spans), 2):
        inside, size = control.state_at + control.spans[span], control.spans[span + 1]
        copy_bytes(either(into_state, inside, copy_at), either(into_state, copy_at, inside), size)
        copy_at += size


@kernel
def _note_choice(control: StepControl, choice: int) -> int:
    control.made[control.made_count] = choice
    control.made_count = min(control.made_count + 1, MOST_CHOICES - 1)
    return choice


class Entries(NamedTuple):
    rewind: Callable[[int, int, int], int]
    watch: Callable[[int, int, int], int]
    choose: Callable[[int, int, int], int]


def entries(state_type: Any, chance: Chance) -> Entries:
    """A game's entry points for the loop, the referee and the stand-in."""
    redeal, is_scripted, overrule = chance

    @kernel
    def hand_over(state: State, control: StepControl) -> None:
        referee = state.referee
        redeal(state, control.viewer, control.fresh_luck)
        for seat in range(referee.players):
            player = referee.by_lineup[referee.player_in[seat]]
            start_thinking(player, control.fresh_luck, seat)
            referee.player_at[seat] = address_of(player)
        referee.watcher = either(control.listener != 0, referee.watcher, 0)

    def rewind(state_address: int, control_address: int, luck: int) -> int:
        control = record_at(StepControl, control_address)
        _copy_spans(control, address_of(control.start), True)
        control.choices_fed = control.luck_fed = control.events_passed = control.turns_begun = 0
        control.is_paused, control.fresh_luck = False, luck
        record_at(state_type, state_address).referee.watcher = control.watcher
        return 0

    def watch(referee_address: int, control_address: int, told: int) -> int:
        control = record_at(StepControl, control_address)
        state = record_at(state_type, control.state_at)
        event, a, b, c = untold(told)
        if event == TURN_BEGINS:
            control.turns_begun, control.made_count = control.turns_begun + 1, 0
            if control.hand_over_at == NEVER:
                _copy_spans(control, address_of(control.reached), False)
            if control.hand_over_at == NEVER or control.turns_begun == 1:
                for seat in range(state.referee.players):
                    state.referee.player_at[seat] = control_address
        elif is_scripted(event) and control.luck_fed < control.luck_count:
            wanted, control.luck_fed = control.luck[control.luck_fed], control.luck_fed + 1
            if wanted != ANY:
                a = overrule(state, event, a, b, wanted)
        if control.listener:
            call_watcher(control.listener, event, a, b, c)
        control.events_passed += 1
        if control.events_passed == control.hand_over_at:
            hand_over(state, control)
        return 0

    def choose(view_address: int, control_address: int, count: int) -> int:
        control = record_at(StepControl, control_address)
        state = record_at(state_type, control.state_at)
        view, referee = state.seen, state.referee
        view.option_count = count
        while control.choices_fed < control.choice_count and control.choices[control.choices_fed] < 0:
            redeal(state, view.me, _note_choice(control, control.choices[control.choices_fed]))
            control.choices_fed += 1
        if control.hand_over_at == AT_THE_DECISION and control.choices_fed == control.own_choices:
            hand_over(state, control)
        if control.choices_fed < control.choice_count and control.scripted_seats >> view.me & 1:
            control.choices_fed += 1
            if control.choices[control.choices_fed - 1] >= count:  # The engine trusts the index.
                raise IndexError("a stored choice is not on offer")
            return _note_choice(control, control.choices[control.choices_fed - 1])
        if control.pausing_seats >> view.me & 1 or referee.outcome.decisions == control.pause_at:
            control.is_paused = True
            raise InterruptedError
        player = referee.by_lineup[referee.player_in[view.me]]
        return _note_choice(control, call_strategy(player.code[view.decision], view_address, address_of(player), count))

    return Entries(rewind, watch, choose)
