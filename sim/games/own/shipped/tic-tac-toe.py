"""Take turns to mark a square. Three in a row win, and a full board is a draw."""

from sim.game import Game, Grid, Seat, end_turn, example, make_move, move, tie, win, winners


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

    @example
    def a_diagonal_wins(s):
        for space in [(0, 0), (1, 0), (1, 1), (2, 0), (2, 2)]:
            make_move(s, "mark", space)
        assert winners(s) == [0]
