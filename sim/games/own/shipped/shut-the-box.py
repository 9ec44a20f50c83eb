"""A game for one. Roll two dice, and shut any open tiles whose numbers add up to the total.

You win by shutting every tile, and lose as soon as a total cannot be made. Both dice are rolled to the end.
"""

from itertools import combinations

from sim.game import (
    Flag,
    Game,
    Number,
    Row,
    Setting,
    all_lose,
    all_win,
    can_move,
    end_turn,
    example,
    is_over,
    make_move,
    move,
    roll,
    winners,
)

# The sets of tiles that make each total. None has more than four, since the lowest five add up to 15.
SMALL_SETS = [numbers for size in range(1, 5) for numbers in combinations(range(1, 13), size)]
SETS = {total: [numbers for numbers in SMALL_SETS if sum(numbers) == total] for total in range(2, 13)}


class ShutTheBox(Game):
    title = "Shut the Box"
    players = 1
    tiles = Setting(9, low=2, high=12, about="The highest tile.")
    is_shut = Row(tiles + 1, Flag())  # by the tile's number, so 0 is not used
    total = Number(low=0, high=12)

    def is_open(s, tile):
        return tile <= s.tiles and not s.is_shut[tile]

    def sets(s):
        return [numbers for numbers in SETS[s.total] if all(s.is_open(tile) for tile in numbers)]

    def start_turn(s):
        s.total = roll(s, 6) + roll(s, 6)
        if not s.sets():
            all_lose(s)

    @move(numbers=sets)
    def shut(s, numbers):
        for tile in numbers:
            s.is_shut[tile] = True
        if s.is_shut.count(True) == s.tiles:
            all_win(s)
        end_turn(s)

    @example
    def a_total_that_cannot_be_made_loses(s):
        s.total = 3
        assert can_move(s, "shut", [3]) and not can_move(s, "shut", [1])
        make_move(s, "shut", [1, 2], dice=[1, 1])
        assert is_over(s) and winners(s) == []
