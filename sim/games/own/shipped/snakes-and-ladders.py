"""Roll one die and go that far, then up any ladder or down any snake that you land on. The first to square 100 wins.

All start off the board, on 0. A roll that would pass 100 is lost, and a 6 gives no extra turn.
"""

from sim.game import Count, Each, Game, Number, Setting, end_turn, example, make_move, move, roll, win, winners

LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


class SnakesAndLadders(Game):
    title = "Snakes and Ladders"
    players = Setting(2, low=1, high=8)
    square = Each(Number(low=0, high=100))
    ladders = Count("Ladders climbed")
    snakes = Count("Snakes met")

    @move
    def throw(s):
        square = s.square[s.seat] + roll(s, 6)
        if square in LADDERS:
            square = LADDERS[square]
            s.ladders += 1
        elif square in SNAKES:
            square = SNAKES[square]
            s.snakes += 1
        if square <= 100:
            s.square[s.seat] = square
        if square == 100:
            win(s, s.seat)
        end_turn(s)

    @example
    def the_last_square_takes_an_exact_roll(s):
        s.square[0], s.square[1] = 97, 97
        make_move(s, "throw", dice=[4])
        make_move(s, "throw", dice=[3])
        assert s.square[0] == 97 and winners(s) == [1]
