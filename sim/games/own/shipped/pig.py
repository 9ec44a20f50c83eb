"""Roll one die as often as you dare, and then hold to bank the total. A 1 loses the turn's total."""

from sim.game import Count, Each, Game, Number, Parameter, Setting, end_turn, move, roll, strategy, win


class Pig(Game):
    title = "Pig"
    players = Setting(2, low=1, high=8)
    goal = 100
    pot = Number()
    score = Each(Number())
    busts = Count()

    @move(when=lambda s: s.pot > 0)
    def hold(s):
        s.score[s.seat] += s.pot
        s.pot = 0
        end_turn(s)

    @move
    def roll(s):
        face = roll(s, 6)
        s.pot = 0 if face == 1 else s.pot + face
        if face == 1:
            s.busts += 1
            end_turn(s)
        elif s.score[s.seat] + s.pot >= s.goal:
            s.score[s.seat] += s.pot
            win(s, s.seat)

    @strategy(limit=Parameter(20, 2, 60))
    def hold_at(s, move, params):
        """Holds once the pot reaches its limit."""
        return (move.name == "hold") == (s.pot >= params.limit)
