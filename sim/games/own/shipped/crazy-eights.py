"""Match the top card's suit or rank, or play an eight and name a suit. The first with no cards left wins.

Whoever cannot play draws a card, and passes if there is none. If all pass in a row, the game is drawn.
"""

from sim.game import SUITS, Each, Game, Number, Pile, Setting, Word, ask, end_turn, move, playing_cards, tie, win


class CrazyEights(Game):
    title = "Crazy Eights"
    players = Setting(4, low=2, high=7)
    hand_size = Setting(5, low=1, high=7)
    cards = playing_cards()
    stock = Pile(seen_by="nobody", full=True)
    played = Pile(seen_by="all")
    hand = Each(Pile(seen_by="owner"))
    suit = Word(*SUITS)
    passes = Number()

    def setup(s):
        s.stock.shuffle()
        s.stock.deal(s.hand_size, to=s.hand)
        s.suit = s.stock.draw(to=s.played).suit

    def fits(s, card):
        return card.suit == s.suit or card.rank in (8, s.played.top.rank)

    @move(card=hand, when=fits)
    def play(s, card):
        s.hand[s.seat].move(card, to=s.played)
        if not s.hand[s.seat]:
            win(s, s.seat)
        s.suit = ask(s, "name a suit", SUITS) if card.rank == 8 else card.suit
        s.passes = 0
        end_turn(s)

    @move(when=lambda s: not any(s.fits(card) for card in s.hand[s.seat]))
    def draw(s):
        if s.stock.draw(to=s.hand[s.seat]) is None:
            s.passes += 1
            if s.passes == s.players:
                tie(s)
            end_turn(s)
