"""Each player holds the cards from 1 to 13, and a further set is shuffled as the prizes.

Each turn a prize is turned up, and all bid one card for it at the same time. The highest bid scores the prize's value;
if the highest bids are level, nobody does. When the prizes run out, the best score wins.
"""

from sim.game import Cards, Count, Each, Game, Number, Pile, Setting, end_turn, example, finish, make_move, move, seats


class Goofspiel(Game):
    title = "Goofspiel"
    players = Setting(2, low=2, high=4)
    ranks = Setting(13, low=2, high=13, about="Cards in each hand, and prizes.")
    cards = Cards([{"name": str(value), "value": value} for value in range(1, 14)])
    deck = Pile(seen_by="nobody")
    prizes = Pile(seen_by="all")
    hand = Each(Pile(seen_by="all"))
    bids = Each(Pile(seen_by="all"))
    score = Each(Number())
    ties = Count("Prizes that nobody won")

    def setup(s):
        for card in s.cards:
            if card.value <= s.ranks:
                s.deck.add(card)
                for hand in s.hand:
                    hand.add(card)
        s.deck.shuffle()

    def start_turn(s):
        s.deck.draw(to=s.prizes)

    @move(card=hand, together=True)
    def bid(s, card):
        s.hand[s.seat].move(card, to=s.bids[s.seat])

    def reveal(s):
        highest = max(bids.top.value for bids in s.bids)
        bidders = [seat for seat in seats(s) if s.bids[seat].top.value == highest]
        if len(bidders) == 1:
            s.score[bidders[0]] += s.prizes.top.value
        else:
            s.ties += 1
        if not s.deck:
            finish(s)
        end_turn(s)

    @example
    def the_higher_bid_takes_the_prize(s):
        s.prizes = ["9"]
        make_move(s, "bid", "5", answers=["4"])
        assert s.score[0] == 9 and s.score[1] == 0

    @example
    def level_bids_take_nothing(s):
        make_move(s, "bid", "5", answers=["5"])
        assert sum(s.score) == 0
