"""What a game's moves call: dice, turns, questions and endings. Each takes the game first."""

from collections.abc import Callable, Iterable
from typing import Any

from sim.games.own.cards import Card, card_of, cell_of, kind_of
from sim.games.own.cells import (
    ACTIVE,
    DICE,
    DIRECTION,
    DRAWN,
    ME,
    MOST_NUMBER,
    NEW_TURN,
    OUT,
    OVER,
    PLAYERS,
    POINTS,
    ROLLED,
    SCORES,
    SEAT,
    SKIPS,
    STAGE,
    TEAMS,
    WATCHER,
    WENT_OUT,
    WINNERS,
    Event,
    GameCells,
    GameOver,
    note,
    require_playing,
    require_seat,
)
from sim.games.own.chance import below
from sim.games.own.choosing import answer_to, distinct
from sim.games.own.piles import PileOfCards
from sim.jit.bits import count_bits
from sim.jit.translating.workspace import Slip, as_seat, keep_text, load

_YES_OR_NO = True, False


def roll(s: Any, sides: int = 6) -> int:
    """One die: from 1 to `sides`."""
    m = s._m
    if sides < 1 or sides != int(sides):
        raise Slip(f"A die cannot have {sides} sides.")
    number = m.loaded_dice(sides) if m.loaded_dice else 1 + below(m, DICE, int(sides))
    m[ROLLED] += number
    note(m, Event.ROLLED, number, int(sides))
    return number


def pick(s: Any, items: Iterable[Any]) -> Any:
    """One of them at random, as the face of a special die."""
    listed = list(items)
    if not listed:
        raise Slip("There is nothing to pick from. Ask first whether there is.")
    return listed[roll(s, len(listed)) - 1 if s._m.loaded_dice else below(s._m, DICE, len(listed))]


def say(s: Any, text: str) -> None:
    """Add to the replay. The text may have {braces}, and costs nothing while nobody watches."""
    require_playing(s._m)
    if s._m[WATCHER]:
        keep_text(s._m, text)
        note(s._m, Event.SAID, 0)


def is_out(s: Any, seat: int) -> bool:
    return s._m[OUT] >> require_seat(s._m, seat) & 1 != 0


def _after(m: GameCells, seat: int) -> int:
    while True:
        seat += m[DIRECTION]
        seat = 0 if seat == m[PLAYERS] else m[PLAYERS] - 1 if seat < 0 else seat
        if not m[OUT] >> seat & 1:
            return as_seat(seat)


def _seat_or_own(m: GameCells, seat: int | None) -> int:
    return m[ME if m.is_looking else SEAT] if seat is None else require_seat(m, seat)


def next_seat(s: Any, seat: int | None = None) -> int:
    """After this one or s.seat, in the order of play, of those that are still in."""
    return _after(s._m, _seat_or_own(s._m, seat))


def seats(s: Any) -> list[int]:
    """Those that are still in, from seat 0 up."""
    return [as_seat(seat) for seat in range(s._m[PLAYERS]) if not s._m[OUT] >> seat & 1]


def others(s: Any, seat: int | None = None) -> list[int]:
    """All that are still in but this one or s.seat, in the order of play from there."""
    m = s._m
    first = _seat_or_own(m, seat)
    around = ((first + step * m[DIRECTION]) % m[PLAYERS] for step in range(1, m[PLAYERS]))
    return [as_seat(other) for other in around if not m[OUT] >> other & 1]


def team(s: Any, seat: int | None = None) -> list[int]:
    """This seat or s.seat, with its partners."""
    members = s._m[TEAMS + (_seat_or_own(s._m, seat))]
    return [as_seat(other) for other in range(s._m[PLAYERS]) if members >> other & 1]


def end_turn(s: Any, next: int | None = None) -> None:
    """s.seat is the next seat at once. `next` names it, as for the winner of a trick or an extra turn."""
    m = s._m
    require_playing(m)
    seat = _after(m, m[ACTIVE]) if next is None else require_seat(m, next)
    while m[SKIPS + seat] or m[OUT] >> seat & 1:
        m[SKIPS + seat] = max(m[SKIPS + seat] - 1, 0)
        seat = _after(m, seat)
    m[SEAT] = m[ACTIVE] = seat
    m[STAGE] = NEW_TURN


def pass_to(s: Any, seat: int) -> None:
    """The next move is that seat's, within the same turn."""
    require_playing(s._m)
    if is_out(s, seat):
        raise Slip(f"Seat {seat + 1} is out of the game, and cannot move.")
    s._m[SEAT] = seat


def skip(s: Any, seat: int) -> None:
    """That seat misses its next turn."""
    require_playing(s._m)
    s._m[SKIPS + require_seat(s._m, seat)] += 1


def reverse(s: Any) -> None:
    """Play goes round the other way."""
    require_playing(s._m)
    s._m[DIRECTION] = -s._m[DIRECTION]


def ask(
    s: Any,
    question: str,
    options: Iterable[Any] = _YES_OR_NO,
    *,
    seat: int | None = None,
    optional: bool = False,
    secret: bool = False,
) -> Any:
    """The option that s.seat, or another seat, takes; with no options, True or False.

    It is None if there is nothing to take, or if the seat declines an `optional` question.
    """
    m = s._m
    require_playing(m)
    asked = m[SEAT] if seat is None else require_seat(m, seat)
    if isinstance(options, PileOfCards):
        options.show(to=asked)
    return answer_to(m, question, distinct(options), asked, optional, secret)


def subsets(items: Iterable[Any], fewest: int, most: int | None = None) -> list[tuple[Any, ...]]:
    """The different ways to take `fewest` of them, or from `fewest` to `most`. Each is sorted."""
    pool, found, places, index = sorted(items), [], [0][:0], 0
    size = fewest if most is None else most
    if fewest <= 0:
        found.append(tuple([pool[place] for place in places]))
    while places or (index < len(pool) and size > 0):
        if index < len(pool) and len(places) < size:
            places.append(index)
            index += 1
            if len(places) >= fewest:
                found.append(tuple([pool[place] for place in places]))
        else:
            last = places.pop()
            index = last + 1
            while index < len(pool) and pool[index] == pool[last]:
                index += 1
    return found


def resolve(s: Any, card: Card, *more: Any, on: str = "") -> Any:
    """Run the card's function, if it has one, and give what that gives, or else 0. It may take the card, and `more`."""
    m, kind = s._m, kind_of(s._m, card)
    if on not in m.game.effects:
        raise Slip(f"No card has an @effect{f'(on={on!r})' if on else ''}, so there is nothing to resolve.")
    column, functions = m.game.effects[on]
    chosen = load(cell_of(m, kind, column))
    given = s, card_of(m, kind), *more
    for number, function, takes in functions:
        if chosen == number:
            return function(*given[:takes])
    return 0


def score_of(m: GameCells, seat: int) -> int:
    points = m.game.score(m.game.state(m.reading), as_seat(seat))
    if points is None or points != int(points) or abs(points) > MOST_NUMBER:
        raise Slip(f"A score must be a whole number, and that of seat {seat + 1} is {points}. Divide with //.")
    return int(points)


def team_score(m: GameCells, seat: int) -> int:
    """The sum over its team, signed so that more is better."""
    total = sum(m[SCORES + other] for other in range(m[PLAYERS]) if m[TEAMS + seat] >> other & 1)
    return -total if m.game.lowest_wins else total


def count_scores(m: GameCells) -> None:
    if m.game.score is not None:
        for seat in range(m[PLAYERS]):
            m[SCORES + seat] = score_of(m, seat)


def _end(m: GameCells, winners: int, drawn: int) -> None:
    require_playing(m)
    count_scores(m)
    for seat in range(m[PLAYERS]):
        points = 0 if m.game.score is None else team_score(m, seat)
        m[POINTS + seat] = m[WENT_OUT + seat] - (1 << 60) if m[OUT] >> seat & 1 and not winners >> seat & 1 else points
    m[WINNERS], m[DRAWN], m[STAGE] = winners, drawn, OVER
    raise GameOver


def _with_teams(m: GameCells, given: int | Iterable[int] | None) -> int:
    if given is None:
        raise Slip("This needs a seat, and has None.")
    if isinstance(given, int):
        return m[TEAMS + require_seat(m, given)]
    members = 0
    for seat in given:
        members |= m[TEAMS + require_seat(m, seat)]
    return members


def win(s: Any, seat: int | Iterable[int]) -> None:
    """The game ends here. A seat or a list of seats has won, with their teams."""
    _end(s._m, _with_teams(s._m, seat), 0)


def tie(s: Any, seats: Iterable[int] | None = None) -> None:
    """The game ends here in a draw: among these seats, or all that are still in."""
    _end(s._m, 0, ~s._m[OUT] if seats is None else _with_teams(s._m, seats))


def all_win(s: Any) -> None:
    _end(s._m, (1 << s._m[PLAYERS]) - 1, 0)


def all_lose(s: Any) -> None:
    _end(s._m, 0, 0)


def finish(s: Any, *, tie_break: Callable[[int], Any] | None = None, shared: bool = False) -> None:
    """The game ends here, and the best score of those still in wins. Level seats draw, or with `shared` all win.

    Of level seats, those for whom `tie_break(seat)` is highest stay level.
    """
    m = s._m
    if m[TEAMS] == (1 << m[PLAYERS]) - 1 and not m.game.plays_for_score:
        raise Slip(
            "With no rivals there is no best score to win. End with all_win(s) or all_lose(s) or, if only the score "
            'matters, add plays_for = "score" to the class.'
        )
    if m.game.score is None:
        raise Slip("finish() needs a score. Declare score = Each(Number()), or write def score(s, seat).")
    count_scores(m)
    best = max(team_score(m, seat) for seat in seats(s))
    level = [seat for seat in seats(s) if team_score(m, seat) == best]
    if tie_break is not None:
        highest = max(tie_break(seat) for seat in level)
        level = [seat for seat in level if tie_break(seat) == highest]
    members = _with_teams(m, level)
    is_won = (shared or members == m[TEAMS + level[0]]) and m[TEAMS] != (1 << m[PLAYERS]) - 1
    _end(m, members if is_won else 0, 0 if is_won else members)


def eliminate(s: Any, seat: int | Iterable[int]) -> None:
    """A seat, or several at once, is out and takes no more turns. The last seat or team that is still in wins."""
    m, leaving = s._m, 0
    require_playing(m)
    order = 1 + count_bits(m[OUT])
    if seat is None:
        raise Slip("This needs a seat, and has None.")
    for each in [seat] if isinstance(seat, int) else list(seat):
        if not is_out(s, each):
            m[WENT_OUT + each], leaving = order, leaving | 1 << each
    m[OUT] |= leaving
    left, everyone = seats(s), (1 << m[PLAYERS]) - 1
    if not left:
        _end(m, 0, 0 if m[TEAMS] == everyone else leaving)
    if _with_teams(m, left) == m[TEAMS + left[0]] != everyone:
        _end(m, m[TEAMS + left[0]], 0)
