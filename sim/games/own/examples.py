"""Play a designer's game a move at a time in plain Python: for its worked examples, and to set up a position."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from random import Random
from typing import Any

from sim.common.errors import suggest
from sim.games.own import turns
from sim.games.own.cells import DICE, MOVING, NEW_TURN, OVER, PLAYERS, SHUFFLES, STAGE, WINNERS, GameCells, GameOver
from sim.games.own.choosing import row_of
from sim.games.own.words import Option, option_at, option_in_words
from sim.jit.translating.workspace import Slip

_MOST_SHOWN = 12


def _play_on(m: GameCells, script: Callable[[int, int], int], steps: int) -> None:
    """So many steps, and then on to the next move."""
    m.script = script
    with suppress(GameOver):
        while steps > 0 or m[STAGE] == NEW_TURN:
            if steps <= 0 and m.game.start_turn is None:
                turns.begin_turn(m)
            else:
                turns.step(m)
            steps -= 1


def set_up(m: GameCells, luck: int) -> None:
    """Up to the first move. Any questions before that are answered at random."""
    chance = Random(luck)
    m[DICE], m[SHUFFLES] = chance.getrandbits(63), chance.getrandbits(63)
    _play_on(m, lambda seat, count: chance.randrange(count), 1)


def _fits(given: Any, value: Any) -> bool:
    if isinstance(given, tuple | list) and isinstance(value, tuple | list):
        return len(given) == len(value) and all(map(_fits, given, value))
    if isinstance(given, str) and value is not None:
        return given.casefold() == str(value).casefold()
    return bool(value == given)


def _on_offer(m: GameCells, count: int) -> list[Option]:
    return [option_at(m, row_of(index)) for index in range(count)]


def _in_words(options: Iterable[Option]) -> str:
    texts = [option_in_words(option) for option in options]
    return "; ".join(texts[:_MOST_SHOWN] + ["and more"] * (len(texts) > _MOST_SHOWN)) or "nothing"


def _moves(s: Any, name: str) -> list[Option]:
    m = s._m
    if m.is_read_only or not m.script:
        raise Slip("This serves only in an @example.")
    if name not in (names := [move.name for move in m.game.moves]):
        raise Slip(f"There is no move {name!r}. {suggest(str(name), names)}")
    if m[STAGE] != MOVING:
        _play_on(m, m.script, 0)
    return [] if m[STAGE] == OVER else _on_offer(m, turns.list_moves(m))


def can_move(s: Any, name: str, *choices: Any) -> bool:
    """In an example: whether s.seat may make that move, with choices that begin with these."""
    return any(option.name == name and _fits(choices, option.values[: len(choices)]) for option in _moves(s, name))


def make_move(s: Any, name: str, *choices: Any, dice: Iterable[int] = (), answers: Iterable[Any] = ()) -> None:
    """In an example: make a move, and go on to the next.

    `dice` are the numbers that come up, and `answers` those to its questions, or the other seats' choices in a move
    that all make together.
    """
    m, offered, rolls, waiting = s._m, _moves(s, name), deque(dice), deque(answers)
    fitting = [index for index, option in enumerate(offered) if option.name == name and _fits(choices, option.values)]
    if not fitting:
        raise Slip(f"That move is not on offer to seat {s.seat + 1}, which has: {_in_words(offered)}.")

    def answer(seat: int, count: int) -> int:
        if fitting:
            index = fitting[0]
            fitting.clear()
            return index
        options = _on_offer(m, count)
        for index, option in enumerate(options if waiting else ()):
            if any(_fits(waiting[0], each) for each in (option.values, *option.values[:1], option.name)):
                waiting.popleft()
                return index
        if count > 1:
            raise Slip(f"Seat {seat + 1} must now choose, so give that in answers=[...]. It has: {_in_words(options)}.")
        return 0

    def load_die(sides: int) -> int:
        if not rolls or not 1 <= rolls[0] <= sides:
            raise Slip(
                f"This rolls a die of {sides} sides, so give what comes up in dice=[...]. "
                "The next start_turn counts too."
            )
        return rolls.popleft()

    m.loaded_dice = load_die
    try:
        _play_on(m, answer, 1)
    finally:
        m.loaded_dice = None
    if rolls or waiting:
        raise Slip(f"The move has not used all that it was given: {[*rolls, *waiting]} is left.")


def is_over(s: Any) -> bool:
    """In an example: whether the game has ended."""
    return bool(s._m[STAGE] == OVER)


def winners(s: Any) -> list[int]:
    """In an example: the seats that have won."""
    return [seat for seat in range(s._m[PLAYERS]) if s._m[WINNERS] >> seat & 1]
