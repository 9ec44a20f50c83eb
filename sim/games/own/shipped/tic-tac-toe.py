"""Take turns to mark a square. Three in a row win, and a full board is a draw."""

from sim.game import Game, Grid, Seat, end_turn, move, tie, win


class TicTacToe(Game):
    title = "Tic-tac-toe"
    players = 2
    board = Grid(3, 3, Seat())

    @move(space=board, when=lambda s, space: s.board[space] is None)
    def mark(s, space):
        s.board[space] = s.seat
        if s.board.in_a_row(space) == 3:
            win(s, s.seat)
        if s.turn == 9:
            tie(s)
        end_turn(s)
