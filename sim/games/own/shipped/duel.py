"""Two mages share the deck in duel.xlsx. Bring your rival's life to 0, or have more when the deck runs out.

Each turn you gain energy, play any cards that you can pay for, and rest, which refills your hand. Energy can be saved,
up to a limit. A card's attack takes life, its heal gives life, and its guard soaks up attacks until your next turn,
except those that pierce. The second player starts with a little energy and guard, to make up for going second.

Each mage has a power. Ember adds 1 to attacks of 4 or more, Gale to attacks of 1, and Tide to heals of 2 or more.
"""

from sim.game import (
    Cards,
    Count,
    Each,
    Game,
    Number,
    Pile,
    Setting,
    Sides,
    always,
    can_move,
    end_turn,
    example,
    finish,
    make_move,
    move,
    next_seat,
    win,
)


class Duel(Game):
    title = "Duel"
    players = 2
    start_life = Setting(18, low=1)
    income = Setting(3, low=1, about="Energy gained each turn.")
    most_energy = Setting(8, low=1, about="The most energy that can be saved.")
    head_start = Setting(1, about="Energy and guard that the second player starts with.")
    hand_size = Setting(4, low=1, high=8)
    cards = Cards("duel.xlsx")
    side = Sides("ember", "tide", "gale")
    deck = Pile(seen_by="nobody", full=True)
    discard = Pile(seen_by="all")
    hand = Each(Pile(seen_by="owner"))
    life = Each(Number(start_life))
    energy = Each(Number(low=0))
    guard = Each(Number(low=0))
    played = Count("Cards played")
    blocked = Count("Damage blocked")

    def setup(s):
        s.deck.shuffle()
        s.deck.deal(s.hand_size, to=s.hand)
        s.energy[1] = s.guard[1] = s.head_start

    def start_turn(s):
        s.energy[s.seat] = min(s.energy[s.seat] + s.income, s.most_energy)
        s.guard[s.seat] = 0

    def score(s, seat):
        return s.life[seat]

    def strike(s, rival, card):
        damage = card.attack
        if s.side[s.seat] == "ember" and card.attack >= 4:
            damage += 1
        if s.side[s.seat] == "gale" and card.attack == 1:
            damage += 1
        blocked = 0 if card.pierces else min(damage, s.guard[rival])
        s.guard[rival] -= blocked
        s.life[rival] -= damage - blocked
        s.blocked += blocked

    @move(card=hand, when=lambda s, card: card.cost <= s.energy[s.seat])
    def play(s, card):
        s.hand[s.seat].move(card, to=s.discard)
        s.played += 1
        s.energy[s.seat] -= card.cost
        s.guard[s.seat] += card.guard
        s.life[s.seat] += card.heal
        if s.side[s.seat] == "tide" and card.heal >= 2:
            s.life[s.seat] += 1
        s.strike(next_seat(s), card)
        if s.life[next_seat(s)] <= 0:
            win(s, s.seat)

    @move
    def rest(s):
        s.deck.draw(s.hand_size - len(s.hand[s.seat]), to=s.hand[s.seat])
        if not s.deck:
            finish(s)
        end_turn(s)

    @always
    def no_hand_is_too_big(s):
        return all(len(hand) <= s.hand_size for hand in s.hand)

    @example
    def a_guard_stops_only_what_does_not_pierce(s):
        s.hand[0], s.energy[0], s.guard[1] = ["Spark", "Ice Lance", "Comet"], 5, 5
        assert not can_move(s, "play", "Comet")
        make_move(s, "play", "Spark")
        assert s.life[1] == s.start_life and s.guard[1] == 3
        make_move(s, "play", "Ice Lance")
        assert s.life[1] == s.start_life - 3
