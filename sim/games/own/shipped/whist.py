"""One deal of whist, with partners sitting opposite. The team that takes more of the 13 tricks wins.

The last seat deals, and shows its last card, whose suit is trumps. The first seat leads. Each plays a card, of the suit
led if they have one. The highest trump takes the trick, or else the highest of the suit led, and its player leads next.
"""

from sim.game import (
    SUITS,
    Each,
    Game,
    Number,
    Pile,
    Seat,
    Word,
    always,
    can_move,
    end_turn,
    example,
    finish,
    make_move,
    move,
    playing_cards,
)


class Whist(Game):
    title = "Whist"
    players = 4
    teams = 2
    cards = playing_cards()
    deck = Pile(seen_by="nobody", full=True)
    hand = Each(Pile(seen_by="owner"))
    trick = Pile(seen_by="all")
    taken = Pile(seen_by="all")
    trumps = Word(*SUITS)
    leader = Seat()
    score = Each(Number())

    def setup(s):
        s.deck.shuffle()
        s.trumps = s.deck[0].suit  # The bottom card is dealt last.
        s.deck.show(s.deck[0])
        s.deck.deal(13, to=s.hand)
        s.leader = 0

    def follows(s, card):
        if not s.trick or card.suit == s.trick[0].suit:
            return True
        return not any(held.suit == s.trick[0].suit for held in s.hand[s.seat])

    def strength(s, card):
        return card.suit == s.trumps, card.suit == s.trick[0].suit, card.rank

    @move(card=hand, when=follows)
    def play(s, card):
        s.hand[s.seat].move(card, to=s.trick)
        if len(s.trick) < 4:
            end_turn(s)
            return
        best = max(range(4), key=lambda place: s.strength(s.trick[place]))
        s.leader = (s.leader + best) % 4
        s.score[s.leader] += 1
        s.trick.move_all(to=s.taken)
        if not s.hand[s.leader]:
            finish(s)
        end_turn(s, next=s.leader)

    @always
    def every_trick_is_scored(s):
        return 4 * sum(s.score) == len(s.taken)

    @example
    def a_low_trump_beats_an_ace(s):
        s.trumps = "spades"
        s.hand[0], s.hand[1] = ["Ace of hearts", "2 of clubs"], ["3 of hearts", "3 of spades"]
        s.hand[2], s.hand[3] = ["2 of spades", "4 of clubs"], ["King of hearts", "5 of clubs"]
        make_move(s, "play", "Ace of hearts")
        assert not can_move(s, "play", "3 of spades")
        for card in ["3 of hearts", "2 of spades", "King of hearts"]:
            make_move(s, "play", card)
        assert s.score[2] == 1 and s.seat == 2
