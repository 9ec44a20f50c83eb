"""Poker with three cards. Each player stakes a chip and is dealt one card, and then may check, or bet one chip more.

A bet must be called or folded to. After a call or two checks, the higher card takes the pot. The score is the chips
won or lost.
"""

from sim.game import Cards, Each, Game, Number, Pile, always, end_turn, example, finish, make_move, move, next_seat


class KuhnPoker(Game):
    title = "Kuhn poker"
    players = 2
    plays_for = "score"
    cards = Cards([{"name": "Jack", "rank": 1}, {"name": "Queen", "rank": 2}, {"name": "King", "rank": 3}])
    deck = Pile(seen_by="nobody", full=True)
    hand = Each(Pile(seen_by="owner"))
    stake = Each(Number(1, low=1, high=2))
    score = Each(Number(0, low=-2, high=2))

    def setup(s):
        s.deck.shuffle()
        s.deck.deal(1, to=s.hand)

    def faces_bet(s):
        return s.stake[next_seat(s)] > s.stake[s.seat]

    def pay(s, winner):
        loser = next_seat(s, winner)
        s.score[winner], s.score[loser] = s.stake[loser], -s.stake[loser]
        finish(s)

    def show_down(s):
        for hand in s.hand:
            hand.show()
        s.pay(0 if s.hand[0].top.rank > s.hand[1].top.rank else 1)

    @move(when=lambda s: not s.faces_bet())
    def check(s):
        if s.seat == 1:
            s.show_down()
        end_turn(s)

    @move(when=lambda s: not s.faces_bet())
    def bet(s):
        s.stake[s.seat] += 1
        end_turn(s)

    @move(when=faces_bet)
    def call(s):
        s.stake[s.seat] += 1
        s.show_down()

    @move(when=faces_bet)
    def fold(s):
        s.pay(next_seat(s))

    @always
    def one_wins_what_the_other_loses(s):
        return sum(s.score) == 0

    @example
    def a_bluff_can_beat_a_better_card(s):
        s.hand[0], s.hand[1] = ["Jack"], ["Queen"]
        make_move(s, "bet")
        make_move(s, "fold")
        assert s.score[0] == 1
