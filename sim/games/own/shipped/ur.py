"""The Royal Game of Ur, by Irving Finkel's rules. The first to bring every piece home wins.

Throw four two-sided dice, for 0 to 4, and move one piece that far along a track of 14 squares. You must move if you
can, may not land on your own piece, and need an exact throw to go home. Squares 5 to 12 are shared: to land on a rival
there sends it back to the start. The rosettes on 4, 8 and 14 give another turn, and a piece on 8 is safe.
"""

from sim.game import (
    Count,
    Each,
    Game,
    Number,
    Row,
    Setting,
    always,
    can_move,
    end_turn,
    example,
    make_move,
    move,
    next_seat,
    roll,
    win,
)

START, SAFE, HOME = 0, 8, 15
SHARED = range(5, 13)
ROSETTES = (4, 8, 14)


class Ur(Game):
    title = "The Royal Game of Ur"
    players = 2
    pieces = Setting(7, low=1, high=7, about="Pieces for each player.")
    track = Each(Row(HOME + 1, Number(low=0, high=pieces)))  # how many pieces are on each square
    throw = Number(low=0, high=4)
    captures = Count()

    def setup(s):
        s.track[0][START] = s.track[1][START] = s.pieces

    def start_turn(s):
        s.throw = sum(roll(s, 2) - 1 for _ in range(4))

    def score(s, seat):
        return sum(square * pieces for square, pieces in enumerate(s.track[seat]))

    def can_advance(s, square):
        mine, theirs, end = s.track[s.seat], s.track[next_seat(s)], square + s.throw
        if s.throw == 0 or mine[square] == 0 or end > HOME:
            return False
        return end == HOME or not (mine[end] or (end == SAFE and theirs[end]))

    @move(square=range(HOME), when=can_advance)
    def advance(s, square):
        mine, theirs, end = s.track[s.seat], s.track[next_seat(s)], square + s.throw
        mine[square] -= 1
        mine[end] += 1
        if end in SHARED and theirs[end]:
            theirs[end] = 0
            theirs[START] += 1
            s.captures += 1
        if mine[HOME] == s.pieces:
            win(s, s.seat)
        s.throw = 0
        end_turn(s, next=s.seat if end in ROSETTES else next_seat(s))

    @move(when=lambda s: not any(s.can_advance(square) for square in range(HOME)))
    def wait(s):
        s.throw = 0
        end_turn(s)

    @always
    def no_piece_is_lost(s):
        return all(sum(track) == s.pieces for track in s.track)

    @example
    def a_rival_is_captured_but_not_on_the_rosette(s):
        s.track[0][START], s.track[0][5], s.track[0][6] = 5, 1, 1
        s.track[1][START], s.track[1][7], s.track[1][8] = 5, 1, 1
        s.throw = 2
        assert not can_move(s, "advance", 6)
        make_move(s, "advance", 5, dice=[1, 1, 1, 2])
        assert s.track[1][7] == 0 and s.track[1][START] == 6
