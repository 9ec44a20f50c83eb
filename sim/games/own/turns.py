"""Play a game: the set-up, then turns and moves until one of them ends it."""

from typing import Any

from sim.engine.referee import TURN_BEGINS
from sim.games.own.cells import (
    ACTIVE,
    ANSWER_COUNT,
    BEFORE_AT,
    CHOSEN,
    END,
    FIRST_PILE,
    IS_CHECKING,
    IS_FORCED,
    IS_LISTING_MOVES,
    IS_TOGETHER,
    LISTS_AT,
    MAX_TURNS,
    ME,
    MOST_MOVES,
    MOVES,
    MOVING,
    NEW_TURN,
    OUT,
    OVER,
    PLAYERS,
    ROLLED,
    ROOM,
    SEAT,
    SHUFFLES,
    SIDE_COUNT,
    SIDES_AT,
    STAGE,
    TEAMS,
    TOGETHER,
    TRAIL,
    TURN,
    Event,
    GameCells,
    note,
    tell,
)
from sim.games.own.chance import below
from sim.games.own.choosing import choose, offer, row_of
from sim.games.own.piles import FIRST, LENGTH
from sim.games.own.verbs import count_scores, end_turn, team_score
from sim.jit.translating.stored_values import STORED_CELLS, load_value
from sim.jit.translating.workspace import DEPTH, NEXT_LIST, Slip, blame, store


def _holds(s: Any, move: Any, given: tuple[Any, ...]) -> bool:
    lists = s._m[NEXT_LIST]
    holds = bool(move.when(s, *given))
    s._m[NEXT_LIST] = lists
    return holds


def _offer_all(s: Any, move: Any, given: tuple[Any, ...], count: int) -> int:
    if move.when is not None and move.when_takes == len(given) and not _holds(s, move, given):
        return count
    if len(given) == len(move.choices):
        return offer(s._m, count, move.name, given)
    for value in move.choices[len(given)](s, given):
        count = _offer_all(s, move, (*given, value), count)
    return count


def list_moves(m: GameCells) -> int:
    """Those of s.seat, and how many there are."""
    s, count = m.game.state(m.looking), 0
    m[ME] = m[SEAT]
    for move in m.game.moves:
        if not move.phases or s.phase in move.phases:
            count = _offer_all(s, move, (), count)
    return count


def _make(m: GameCells, row: int) -> None:
    for move in m.game.moves:
        if m[row] == move.code:
            note(m, Event.MOVED, row, m[SEAT])
            move.function(m.game.state(m), *load_value(m, row, move.name))
            return


def _is_together(m: GameCells, count: int) -> bool:
    together = sum(m[row_of(index)] in m.game.together for index in range(count))
    if 0 < together < count:
        raise Slip("Moves that all choose together are on offer beside moves that one seat makes. Give each a phase.")
    return together > 0


def _move_together(m: GameCells) -> None:
    """A redeal takes back the other seats' choices, so that they are made again."""
    first, asked, players = m[SEAT], 0, m[PLAYERS]
    m[IS_TOGETHER] = 1
    while (m[CHOSEN] | m[OUT]) != (1 << players) - 1:
        seat = m[SEAT] = (first + asked) % players
        asked += 1
        if not (m[CHOSEN] | m[OUT]) >> seat & 1:
            count, kept = list_moves(m), TOGETHER + seat * STORED_CELLS
            m[kept] = 0
            if count and _is_together(m, count):
                row = choose(m, seat, count)
                for cell in range(STORED_CELLS):
                    m[kept + cell] = m[row + cell]
            m[CHOSEN] |= 1 << seat
    moving, m[IS_TOGETHER] = m[CHOSEN], 0
    if not any(m[TOGETHER + seat * STORED_CELLS] for seat in range(players) if moving >> seat & 1):
        raise m.game.why_no_move(m)
    for step in range(players):
        seat = m[SEAT] = m[ME] = (first + step) % players
        if (moving & ~m[OUT]) >> seat & 1:
            _make(m, TOGETHER + seat * STORED_CELLS)
            if m[STAGE] != MOVING:
                raise Slip("A move that all make together cannot end the turn. Do that in def reveal(s).")
    m[SEAT] = m[ME] = first
    note(m, Event.REVEALING, 0)
    if m.game.reveal is None:
        end_turn(m.game.state(m))
    else:
        m.game.reveal(m.game.state(m))


def _move(m: GameCells) -> None:
    count, m[IS_FORCED] = 1 if m[IS_FORCED] else list_moves(m), 0
    m[MOVES] += 1
    if m[MOVES] > MOST_MOVES:
        raise m.game.why_endless(m, count)
    if m.game.together and (count == 0 or _is_together(m, count)):
        _move_together(m)
    elif count == 0:
        raise m.game.why_no_move(m)
    else:
        m[IS_LISTING_MOVES] = 1
        row = choose(m, m[SEAT], count)
        m[IS_LISTING_MOVES] = 0
        _make(m, row)


def _set_up(m: GameCells) -> None:
    for index in range(1, m[SIDE_COUNT]):
        one, other = m[SIDES_AT] + index, m[SIDES_AT] + below(m, SHUFFLES, index + 1)
        m[one], m[other] = m[other], m[one]
    if m.game.setup is not None:
        m.game.setup(m.game.state(m))
    m[ACTIVE], m[STAGE] = m[SEAT], NEW_TURN


def begin_turn(m: GameCells) -> None:
    m[TURN], m[MOVES], m[STAGE] = m[TURN] + 1, 0, MOVING


def _keep(m: GameCells, first: int, end: int) -> None:
    before = m[BEFORE_AT] - 8 * ME
    for cell in range(first, end):
        store(before + 8 * cell, m[cell])


def step(m: GameCells) -> None:
    """The set-up, the start of a turn or one move. A position is taken before each, so none leaves anything behind."""
    m[ME], m[NEXT_LIST], m[ANSWER_COUNT], m[CHOSEN] = m[SEAT], m[LISTS_AT], 0, 0
    m[TRAIL] = m[ROLLED] = m[IS_LISTING_MOVES] = m[IS_TOGETHER] = 0
    if m.game.start_turn is None and m[STAGE] == NEW_TURN:
        begin_turn(m)
    if m[BEFORE_AT]:
        _keep(m, ME, m[FIRST_PILE])
        for pile in range(m[FIRST_PILE], m[END], FIRST + m[ROOM]):
            _keep(m, pile, pile + FIRST + m[pile + LENGTH])
    tell(m, TURN_BEGINS, 0)
    if m[STAGE] == MOVING:
        _move(m)
    elif m[STAGE] != NEW_TURN:
        _set_up(m)
    else:
        begin_turn(m)
        if m.game.start_turn is not None:
            m.game.start_turn(m.game.state(m))
    if m[OUT] >> m[SEAT] & 1:
        if m[STAGE] == NEW_TURN or m[OUT] >> m[ACTIVE] & 1:
            end_turn(m.game.state(m))
        m[SEAT] = m[ACTIVE]
    if m[IS_CHECKING]:
        for always in m.game.always:
            holds = always(m.game.state(m.reading))
            if holds is not None and not holds:
                raise blame(always, "This must always be so, and after this move it is not.")


def play(m: GameCells, steps: int, unused: int) -> int:
    """To the end or to max_turns; or, unless it is 0, so many steps."""
    m[DEPTH] = 0
    while m[STAGE] != OVER and (m[STAGE] != NEW_TURN or m[TURN] < m[MAX_TURNS]):
        step(m)
        steps -= 1
        if steps == 0:
            break
    return 0


def lead(m: GameCells, seat: int, offset: int) -> int:
    """Of the seat's team over its best rival, in the score; plus `offset`, as no entry point gives less than 0."""
    if m.game.score is None:
        return offset
    count_scores(m)
    rivals = (team_score(m, other) for other in range(m[PLAYERS]) if not (m[TEAMS + seat] | m[OUT]) >> other & 1)
    return offset + team_score(m, seat) - max(rivals, default=0)
