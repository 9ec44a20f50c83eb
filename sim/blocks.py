"""The compiled loop over games: seat the drivers, deal, play, and write the row."""

from collections.abc import Callable
from typing import Any

from sim.limits import MAX_PLAYERS
from sim.native.compiler import kernel
from sim.native.records import BYTE, FLAG, INT, LONG, Array, address_of, clear, field, int_at, record, record_at, table
from sim.referee import Referee
from sim.streams import SEATING, STRATEGY, Stream, block_luck, open_stream, swap_in


@record
class Schedule:
    seed: int = field(LONG)
    game: int = field(LONG)  # the one being played, for error messages
    end: int = field(LONG)
    seatings: Array = table(BYTE)  # [seating * players + seat] -> place in `order`
    shuffled: bool = field(FLAG)  # whether each block draws its own order of drivers
    play_on: bool = field(FLAG)  # keep the position on the table in place of a deal
    order: Array = field(BYTE, MAX_PLAYERS)
    stream: Stream = field(Stream)
    columns: Array = table(LONG)  # where in the table each column's value lies
    rows: Array = table(INT, scratch=True)  # [column * games + game]


@kernel
def _seat_drivers(referee: Referee, schedule: Schedule, luck: int, seating: int) -> None:
    players = referee.players
    for place in range(players):
        schedule.order[place] = place
    if schedule.shuffled:
        open_stream(schedule.stream, luck, SEATING)
        for place in range(players):
            swap_in(schedule.stream, schedule.order, place, place, players)
    for seat in range(players):
        referee.sitter[seat] = schedule.order[schedule.seatings[seating * players + seat]]
        driver = referee.drivers[referee.sitter[seat]]
        referee.driver_at[seat] = address_of(driver)
        open_stream(driver.stream, luck, STRATEGY + seat)
        clear(driver.params.memory)
        referee.outcome.strategy[seat] = driver.entrant


def engine(table_type: Any, deal: Callable[[Any, int], None], play: Callable[[Any], None]) -> Callable[[int, int], int]:
    """A game's entry point, which plays the scheduled games at one table."""

    def play_games(table_address: int, schedule_address: int) -> int:
        at_table, schedule = record_at(table_type, table_address), record_at(Schedule, schedule_address)
        referee = at_table.referee
        seatings = len(schedule.seatings) // referee.players
        games = schedule.end - schedule.game
        block, seating = divmod(schedule.game, seatings)
        for row in range(games):
            if not schedule.play_on:
                luck = block_luck(schedule.seed, block)
                clear(referee.outcome)
                clear(referee.standings)
                if referee.surveying:
                    clear(referee.habits)
                _seat_drivers(referee, schedule, luck, seating)
                deal(at_table, luck)
            play(at_table)
            for column in range(len(schedule.columns)):
                schedule.rows[column * games + row] = int_at(table_address + schedule.columns[column])
            schedule.game += 1
            seating += 1
            if seating == seatings:
                block, seating = block + 1, 0
        return 0

    return play_games
