"""What the referee of either game keeps: who drives, who leads, and how the game came out."""

from sim.limits import MAX_PARAMETERS, MAX_PLAYERS, MAX_STARTS
from sim.native.bits import call_chooser, call_watcher, either, rarely
from sim.native.compiler import kernel, subroutine
from sim.native.records import BYTE, DOUBLE, FLAG, INT, LONG, Array, address_of, field, record, record_at, table
from sim.streams import STARTS, Stream, open_stream, swap_in

NOBODY = -1
FAR = 1 << 30
MAX_DECISIONS = 12
MAX_HABITS = 6
MEMORY_CELLS = 16
MARKS = (25, 50, 75)  # per cent of the route
CHOSE, ROUND_ENDED, DEALT = -1, -2, -3  # events of both games; each game numbers its own from 0


@record
class Params:
    """What a strategy has to itself. Its own view names the values (see choosers.py)."""

    values: Array = field(DOUBLE, MAX_PARAMETERS)
    chance: float = field(DOUBLE)  # from 0 to 1, new at each decision
    luck: int = field(LONG)  # the same number as 64 bits
    memory: Array = field(DOUBLE, MEMORY_CELLS)
    table: Array = table(DOUBLE)


@record
class Driver:
    choosers: Array = field(LONG, MAX_DECISIONS)  # decision -> address of compiled code
    stream: Stream = field(Stream)
    entrant: int = field(INT)  # which of the line-up's distinct strategies
    opening_card: int = field(INT)  # a kind of card fixed into the opening deal, or NOBODY
    params: Params = field(Params)


@record
class Outcome:
    """A game's row. Seats and starts count from 1 here, and 0 is nobody."""

    strategy: Array = field(INT, MAX_PLAYERS)
    start: Array = field(INT, MAX_PLAYERS)
    winner: int = field(INT)
    turns: int = field(INT)
    decisions: int = field(INT)
    steps_left: Array = field(INT, MAX_PLAYERS)
    lead_changes: int = field(INT)
    leader: Array = field(INT, len(MARKS))
    last: Array = field(INT, len(MARKS))
    worst_deficit: int = field(INT)


@record
class Standings:
    route: int = field(INT)
    nearest: int = field(INT)  # the fewest steps left that any car has had
    marks_passed: int = field(INT)
    next_mark: int = field(INT)  # in steps left
    leader: int = field(INT)  # from 1; 0 until someone has led
    deficit: Array = field(INT, MAX_PLAYERS)


@record
class Habits:
    seen: Array = field(INT, MAX_HABITS, MAX_PLAYERS)
    chances: Array = field(INT, MAX_HABITS, MAX_PLAYERS)


@record
class Referee:
    players: int = field(INT)
    sitter: Array = field(BYTE, MAX_PLAYERS)  # seat -> driver
    driver_at: Array = field(LONG, MAX_PLAYERS)  # seat -> that driver's address
    outcome: Outcome = field(Outcome)
    standings: Standings = field(Standings)
    watcher: int = field(LONG)  # a Python function to tell of each event, or 0
    surveying: bool = field(FLAG)  # whether to count habits and traffic
    habits: Habits = field(Habits)
    traffic: Array = table(LONG, scratch=True)
    start_stream: Stream = field(Stream)
    start_order: Array = field(BYTE, MAX_STARTS)
    drivers: Array = field(Driver, MAX_PLAYERS)


@kernel
def tell(referee: Referee, event: int, a: int, b: int, c: int) -> None:
    if rarely(referee.watcher != 0):
        call_watcher(referee.watcher, event, a, b, c)


@kernel
def ask(referee: Referee, race: Array, decision: int, count: int) -> int:
    """The option that the seat `race.me` takes among the first `count` of `race.options`."""
    if count == 1:
        return race.options[0]
    race.decision = decision
    referee.outcome.decisions += 1
    driver = record_at(Driver, referee.driver_at[race.me])
    index = call_chooser(driver.choosers[decision], address_of(race), address_of(driver), count)
    tell(referee, CHOSE, index, 0, 0)
    return race.options[index]


@kernel
def count_habit(referee: Referee, habit: int, seat: int, seen: bool) -> None:
    referee.habits.chances[habit][seat] += 1
    referee.habits.seen[habit][seat] += seen


@kernel
def deal_starts(referee: Referee, luck: int, starts: int) -> None:
    """Leave each seat's start in `start_order`."""
    open_stream(referee.start_stream, luck, STARTS)
    for start in range(starts):
        referee.start_order[start] = start
    for seat in range(referee.players):
        swap_in(referee.start_stream, referee.start_order, seat, seat, starts)
        referee.outcome.start[seat] = referee.start_order[seat] + 1


@kernel
def start_standings(standings: Standings, route: int) -> None:
    standings.route, standings.nearest = route, FAR
    standings.next_mark = route * (100 - MARKS[0]) // 100


@kernel
def _alone_at(steps_left: Array, players: int, sign: int) -> tuple[int, int]:
    """The seat, from 1, with the fewest (sign 1) or most (sign -1) steps left, or 0 for a tie; and those steps."""
    seat, best = 1, sign * steps_left[0]
    for other in range(1, players):
        steps = sign * steps_left[other]
        seat = either(steps < best, other + 1, either(steps == best, 0, seat))
        best = min(best, steps)
    return seat, sign * best


@subroutine
def _pass_marks(referee: Referee, steps_left: Array) -> None:
    standings = referee.standings
    while standings.nearest <= standings.next_mark:
        mark = standings.marks_passed
        referee.outcome.leader[mark] = _alone_at(steps_left, referee.players, 1)[0]
        referee.outcome.last[mark] = _alone_at(steps_left, referee.players, -1)[0]
        standings.marks_passed += 1
        standings.next_mark = standings.route * (100 - MARKS[mark + 1]) // 100 if mark + 1 < len(MARKS) else -FAR


@kernel
def check_marks(referee: Referee, steps_left: Array) -> None:
    """Note who leads and who is last when the first car passes each mark."""
    if rarely(referee.standings.nearest <= referee.standings.next_mark):
        _pass_marks(referee, steps_left)


@kernel
def end_round(referee: Referee, steps_left: Array) -> None:
    """Leads and deficits are judged here, where every seat has had as many goes."""
    standings = referee.standings
    leader, fewest = _alone_at(steps_left, referee.players, 1)
    referee.outcome.lead_changes += (leader != 0) & (standings.leader != 0) & (leader != standings.leader)
    standings.leader = either(leader != 0, leader, standings.leader)
    for seat in range(referee.players):
        standings.deficit[seat] = max(standings.deficit[seat], steps_left[seat] - fewest)
    tell(referee, ROUND_ENDED, 0, 0, 0)


@kernel
def end_game(referee: Referee, steps_left: Array, winner: int, turns: int) -> None:
    outcome = referee.outcome
    outcome.winner, outcome.turns = winner + 1, turns
    if winner != NOBODY:
        outcome.worst_deficit = referee.standings.deficit[winner]
    for seat in range(referee.players):
        outcome.steps_left[seat] = steps_left[seat]
