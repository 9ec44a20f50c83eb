"""Stop a game at any decision, and go on from there, with no help from its rules.

A position is a copy of the state as the turn began, and what has happened since. The director puts the copy back, and
then stands in for the players and feeds that turn's choices to the rules again. Where they run out it pauses the game,
or lets the strategies play on.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from sim.engine.loop import start_thinking
from sim.engine.players import Player
from sim.engine.referee import TURN_BEGINS, untold
from sim.engine.steward.cells import open_dice
from sim.engine.steward.moments import use_power
from sim.engine.steward_state import PILE, Power, RuleEvent
from sim.jit.bits import call_strategy, call_watcher, either
from sim.jit.kernels import kernel
from sim.jit.records import BYTE, FLAG, INT, LONG, Array, address_of, buffer, copy_bytes, field, record, record_at

ANY = -1  # in `luck`: whatever comes up
NEVER = -1
AT_THE_DECISION = 0  # as `hand_over_at`: when the position's own choices have been fed back
MOST_CHOICES = 1 << 16  # in one turn


@record
class Director:
    stand_in: Player = field(Player)  # first, so that its code finds the director
    state_at: int = field(LONG)
    spans: Array = buffer(LONG)  # the offset and size of each stretch of the state that a copy holds
    start: Array = buffer(BYTE, scratch=True)  # the copy to go on from
    reached: Array = buffer(BYTE, scratch=True)  # a copy made as the latest turn began
    listener: int = field(LONG)  # a watcher in Python to pass the events on to, or 0
    watcher: int = field(LONG)  # the director's own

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
    events_heard: int = field(INT)
    turns_begun: int = field(INT)
    is_paused: bool = field(FLAG)
    made: Array = buffer(LONG, scratch=True)  # the choices of the latest turn
    made_count: int = field(INT)


class Chance(NamedTuple):
    """A game's kernels for its draws and rolls."""

    is_scripted: Callable[[int], bool]  # whether an event is one that `luck` may decide
    overrule: Callable[[Any, int, int, int], int]  # (state, event, its number, wanted) -> its number now
    deal_afresh: Callable[[Any, int, int], None]  # (state, viewer, luck)


@kernel
def _copy_spans(director: Director, copy_at: int, into_state: bool) -> None:
    for span in range(0, len(director.spans), 2):
        inside, size = director.state_at + director.spans[span], director.spans[span + 1]
        copy_bytes(either(into_state, inside, copy_at), either(into_state, copy_at, inside), size)
        copy_at += size


@kernel
def _note_choice(director: Director, choice: int) -> int:
    director.made[director.made_count] = choice
    director.made_count = min(director.made_count + 1, MOST_CHOICES - 1)
    return choice


class Entries(NamedTuple):
    rewind: Callable[[int, int, int], int]
    watch: Callable[[int, int, int], int]
    choose: Callable[[int, int, int], int]


def entries(state_type: Any, chance: Chance) -> Entries:
    """A game's entry points for the loop, the referee and the stand-in."""
    is_scripted, overrule, deal_cards_afresh = chance

    @kernel
    def deal_afresh(state: Any, viewer: int, luck: int) -> None:
        deal_cards_afresh(state, viewer, luck)
        open_dice(state.referee.steward, luck)

    @kernel
    def overrule_rule(state: Any, event: int, sides: int, wanted: int) -> int:
        """A rule's own roll or draw, if its die has the wanted number or the pile the wanted card."""
        notes = state.referee.steward.notes
        if (
            wanted <= sides
            if event == RuleEvent.ROLLED
            else use_power(state.race, Power.COUNT_CARDS, PILE, wanted, 0) > 0
        ):
            notes.luck = wanted
        return notes.luck

    @kernel
    def hand_over(state: Any, director: Director) -> None:
        referee = state.referee
        deal_afresh(state, director.viewer, director.fresh_luck)
        for seat in range(referee.players):
            player = referee.by_lineup[referee.player_in[seat]]
            start_thinking(player, director.fresh_luck, seat)
            referee.player_at[seat] = address_of(player)
        referee.watcher = either(director.listener != 0, referee.watcher, 0)

    def rewind(state_address: int, director_address: int, luck: int) -> int:
        director = record_at(Director, director_address)
        _copy_spans(director, address_of(director.start), True)
        director.choices_fed = director.luck_fed = director.events_heard = director.turns_begun = 0
        director.is_paused, director.fresh_luck = False, luck
        record_at(state_type, state_address).referee.watcher = director.watcher
        return 0

    def watch(referee_address: int, director_address: int, told: int) -> int:
        director = record_at(Director, director_address)
        state = record_at(state_type, director.state_at)
        event, a, b, c = untold(told)
        is_rules_luck = event == RuleEvent.ROLLED or event == RuleEvent.DREW
        if event == TURN_BEGINS:
            director.turns_begun, director.made_count = director.turns_begun + 1, 0
            if director.hand_over_at == NEVER:
                _copy_spans(director, address_of(director.reached), False)
            if director.hand_over_at == NEVER or director.turns_begun == 1:
                for seat in range(state.referee.players):
                    state.referee.player_at[seat] = director_address
        elif (is_scripted(event) or is_rules_luck) and director.luck_fed < director.luck_count:
            wanted, director.luck_fed = director.luck[director.luck_fed], director.luck_fed + 1
            if wanted != ANY:
                a = overrule_rule(state, event, b, wanted) if is_rules_luck else overrule(state, event, a, wanted)
        if director.listener:
            call_watcher(director.listener, event, a, b, c)
        director.events_heard += 1
        if director.events_heard == director.hand_over_at:
            hand_over(state, director)
        return 0

    def choose(race_address: int, director_address: int, count: int) -> int:
        director = record_at(Director, director_address)
        state = record_at(state_type, director.state_at)
        race, referee = state.race, state.referee
        race.option_count = count
        while director.choices_fed < director.choice_count and director.choices[director.choices_fed] < 0:
            deal_afresh(state, race.me, _note_choice(director, director.choices[director.choices_fed]))
            director.choices_fed += 1
        if director.hand_over_at == AT_THE_DECISION and director.choices_fed == director.own_choices:
            hand_over(state, director)
        if director.choices_fed < director.choice_count and director.scripted_seats >> race.me & 1:
            director.choices_fed += 1
            if director.choices[director.choices_fed - 1] >= count:  # The engine trusts the index.
                raise IndexError("a stored choice is not on offer")
            return _note_choice(director, director.choices[director.choices_fed - 1])
        if director.pausing_seats >> race.me & 1 or referee.outcome.decisions == director.pause_at:
            director.is_paused = True
            raise InterruptedError
        player = referee.by_lineup[referee.player_in[race.me]]
        return _note_choice(
            director, call_strategy(player.code[race.decision], race_address, address_of(player), count)
        )

    return Entries(rewind, watch, choose)
