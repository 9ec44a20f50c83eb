"""Put options before a seat, and get its choice."""

from collections.abc import Iterable, Iterator
from typing import Any

from sim.engine.referee import CHOSE
from sim.games.own.barring import without_barred
from sim.games.own.cards import Card
from sim.games.own.cells import (
    ANSWER_COUNT,
    ANSWERS,
    BARRED_SEAT,
    DECISIONS,
    ME,
    MOST_ANSWERS,
    MOST_OPTIONS,
    ONE_DECISION,
    OPTION_COUNT,
    PLAYER_AT,
    ROWS,
    SEAT,
    Event,
    GameCells,
    note,
    tell,
)
from sim.games.own.chance import add_to_trail
from sim.jit.translating.stored_values import STORED_CELLS, load_value, store_value
from sim.jit.translating.workspace import Slip, address, call, load, word_code

# Before its words, to keep it apart from the names of moves.
QUESTION, SECRET_QUESTION = "? ", "? ? "


def words_of(key: str) -> str:
    return key.removeprefix(QUESTION).removeprefix(QUESTION)


def _number_of(option: Any) -> int | None:
    if option is None:
        return -(1 << 62)
    if isinstance(option, Card):
        return option._kind
    return word_code(option) if isinstance(option, str) else int(option) if isinstance(option, int) else None


def distinct(options: Iterable[Any]) -> Iterator[Any]:
    """Two copies of a card are one option, as they would otherwise count twice for a random player."""
    small, large, highest = 0, [], -(1 << 63)
    for option in options:
        number = _number_of(option)
        if number is not None:
            if 0 <= number < 63:
                if small >> number & 1:
                    continue
                small |= 1 << number
            else:
                if number <= highest and number in large:
                    continue
                highest = max(highest, number)
                large.append(number)
        yield option


def row_of(index: int) -> int:
    return ROWS + index * STORED_CELLS


def offer(m: GameCells, count: int, key: str, option: Any) -> int:
    """Add an option to the first `count`."""
    if count == MOST_OPTIONS:
        raise Slip(
            f"{words_of(key)!r} makes more than {MOST_OPTIONS:,} options at once, which is the limit. "
            "Split the choice into steps, with ask()."
        )
    store_value(m, row_of(count), key, option)
    return count + 1


def choose(m: GameCells, seat: int, count: int) -> int:
    """The cell of the option that the seat takes. One that it is forced to take is no decision."""
    if m.script:
        return row_of(m.script(seat, count))
    if m[BARRED_SEAT] == seat + 1:
        count = without_barred(m, count)
    if count == 1:
        return ROWS
    m[ME], m[OPTION_COUNT] = seat, count
    m[DECISIONS] += ONE_DECISION
    player = m[PLAYER_AT + seat]
    index = call(m, load(player), address(m, 0), player, count)
    if m[ANSWER_COUNT] >= MOST_ANSWERS:
        raise Slip(f"This one move has asked {MOST_ANSWERS:,} questions. See that its loop can end.")
    m[ANSWERS + m[ANSWER_COUNT]] = index
    m[ANSWER_COUNT] += 1
    add_to_trail(m, index)
    tell(m, CHOSE, index)
    return row_of(index)


def answer_to(m: GameCells, question: str, options: Iterable[Any], seat: int, optional: bool, secret: bool) -> Any:
    if not isinstance(question, str):
        raise Slip(
            "After s, ask() takes a plain text with no {braces}. Tell the rest with say(), or keep it in the state."
        )
    listed, key, count = list(options), (SECRET_QUESTION if secret else QUESTION) + question, 0
    if not listed:
        return None
    for option in listed:
        count = offer(m, count, key, option)
    if optional:
        count = offer(m, count, key, None)
    row = choose(m, seat, count)
    note(m, Event.ANSWERED, row, seat)
    m[ME] = m[SEAT]
    return load_value(m, row, key)
