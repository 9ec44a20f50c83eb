"""The compiled loop over games: seat the players, deal, play, and write the row."""

from collections.abc import Callable
from typing import Any

from sim.common.limits import MAX_PLAYERS
from sim.engine.players import Player, part_of
from sim.engine.referee import Referee
from sim.engine.streams import SEATING, STRATEGY, Stream, block_luck, open_stream, swap_in
from sim.jit.bits import call_strategy, rarely
from sim.jit.kernels import kernel, subroutine
from sim.jit.records import (
    BYTE,
    FLAG,
    INT,
    LONG,
    Array,
    address_of,
    buffer,
    clear,
    copy,
    copy_bytes,
    field,
    int_at,
    record,
    record_at,
    variant_at,
)


@record
class Schedule:
    seed: int = field(LONG)
    game: int = field(LONG)  # the one being played, for error messages
    end: int = field(LONG)
    seatings: Array = buffer(BYTE)  # [seating * players + seat] -> place in `order`
    shuffled: bool = field(FLAG)  # whether each block draws its own order of players
    play_on: bool = field(FLAG, constant=True)  # keep the position in the state in place of a deal
    rewind: int = field(LONG)  # with that, code that puts the position back before each game, or 0
    # For a later race of a series, by row and seat. Otherwise they are empty.
    places: Array = buffer(BYTE)  # in the line-up, which overrule the seatings
    starts: Array = buffer(BYTE)  # which are copied to `starts_at` before each deal
    starts_at: int = field(LONG)
    specialised: int = field(LONG, constant=True)  # the address of code that plays the same games faster, or 0
    order: Array = field(BYTE, MAX_PLAYERS)
    stream: Stream = field(Stream)
    columns: Array = buffer(LONG)  # where in the state each column's value lies
    rows: Array = buffer(INT, scratch=True)  # [column * games + game]


@kernel
def start_thinking(player: Player, luck: int, seat: int) -> None:
    open_stream(player.stream, luck, STRATEGY + seat)
    clear(player.params.memory)
    for part in range(player.part_count):
        clear(part_of(player, part).params.memory)


@subroutine
def _seat_as_given(schedule: Schedule, players: int, seating: int, row: int) -> None:
    for seat in range(players):
        schedule.order[schedule.seatings[seating * players + seat]] = schedule.places[row * players + seat]
    if len(schedule.starts) > 0:
        copy_bytes(schedule.starts_at, address_of(schedule.starts) + row * players, players)


@kernel
def _seat_players(referee: Referee, schedule: Schedule, luck: int, seating: int, row: int) -> None:
    players, referee.bar.seat = referee.players, 0
    for place in range(players):
        schedule.order[place] = place
    if schedule.shuffled:
        open_stream(schedule.stream, luck, SEATING)
        for place in range(players):
            swap_in(schedule.stream, schedule.order, place, place, players)
    if rarely(len(schedule.places) > 0):
        _seat_as_given(schedule, players, seating, row)
    for seat in range(players):
        referee.player_in[seat] = schedule.order[schedule.seatings[seating * players + seat]]
        player = referee.by_lineup[referee.player_in[seat]]
        referee.player_at[seat] = address_of(player)
        start_thinking(player, luck, seat)
        referee.outcome.strategy[seat] = player.entrant
        if rarely(player.bar.seat != 0):
            copy(referee.bar, player.bar)
            referee.bar.seat = seat + 1


def engine(
    state_type: Any, deal: Callable[..., None], play: Callable[..., None], with_hooks: bool = False
) -> Callable[[int, int], int]:
    """A game's entry point, which plays the scheduled games in one state."""
    state_at = variant_at if with_hooks else record_at

    def play_games(state_address: int, schedule_address: int) -> int:
        state, schedule = state_at(state_type, state_address), record_at(Schedule, schedule_address)
        if schedule.specialised:
            return call_strategy(schedule.specialised, state_address, schedule_address, 0)
        referee = state.referee
        seatings = len(schedule.seatings) // referee.players
        games = schedule.end - schedule.game
        block, seating = divmod(schedule.game, seatings)
        for row in range(games):
            if not schedule.play_on:
                luck = block_luck(schedule.seed, block)
                clear(referee.outcome)
                if referee.surveying:
                    clear(referee.counters)
                _seat_players(referee, schedule, luck, seating, row)
                deal(state, luck)
            elif schedule.rewind:
                call_strategy(schedule.rewind, state_address, referee.log, block_luck(schedule.seed, schedule.game))
            referee.row = row
            play(state)
            for column in range(len(schedule.columns)):
                schedule.rows[column * games + row] = int_at(state_address + schedule.columns[column])
            schedule.game += 1
            seating += 1
            if seating == seatings:
                block, seating = block + 1, 0
        return 0

    return play_games
