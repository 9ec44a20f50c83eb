"""Build a deck that buys the finest fleet. The cards are in harbour.csv, and all are on sale in the market.

Each player starts with seven Pennies and three Dinghies, and holds five cards. A turn has one action, to play a crew
card, and then one buy, paid for with the money in hand. A crew card gives the coins, draws, actions and buys in its
row, and then does what its text says. What you buy or gain goes to your discards, which are shuffled when your deck
runs out. At the end of the turn, discard your hand and all that you played, and draw five.

The game ends with the turn in which the Galleons, or any four kinds, sell out. The most points win.
"""

from sim.game import (
    Cards,
    Count,
    Each,
    Game,
    Number,
    Pile,
    Setting,
    Word,
    ask,
    effect,
    end_turn,
    example,
    finish,
    make_move,
    move,
    others,
    resolve,
    roll,
    seats,
    strategy,
)


class Harbour(Game):
    title = "Harbour"
    players = Setting(2, low=2, high=4)
    hand_size = Setting(5, low=3, high=8)
    sold_out = Setting(4, low=1, high=10, about="The game ends when so many kinds have sold out.")
    cards = Cards("harbour.csv")
    market = Pile(seen_by="all", full=True)
    scrap = Pile(seen_by="all")
    table = Pile(seen_by="all")
    deck = Each(Pile(seen_by="nobody"))
    hand = Each(Pile(seen_by="owner"))
    discard = Each(Pile(seen_by="all"))
    phase = Word("act", "buy")
    actions = Number(1)
    buys = Number(1)
    coins = Number()
    stopped = Count("Attacks stopped")

    def setup(s):
        for seat in seats(s):
            for card in ["Penny"] * 7 + ["Dinghy"] * 3:
                s.market.move(card, to=s.deck[seat])
            s.deck[seat].shuffle()
            s.draw(seat, s.hand_size)

    def owned(s, seat):
        in_play = list(s.table) if seat == s.active else []
        return [*s.deck[seat], *s.hand[seat], *s.discard[seat], *in_play]

    def score(s, seat):
        return sum(card.points + resolve(s, card, seat, on="scoring") for card in s.owned(seat))

    # The turn

    @move(card=hand, phase="act", when=lambda s, card: s.actions > 0 and card.type == "crew")
    def play(s, card):
        s.actions -= 1
        s.hand[s.seat].move(card, to=s.table)
        s.carry_out(card)

    @move(phase="act")
    def go_to_market(s):
        for card in s.held(s.seat, "money"):
            s.hand[s.seat].move(card, to=s.table)
            s.coins += card.coins
        s.phase = "buy"

    @move(card=lambda s: s.on_sale(s.coins), phase="buy", when=lambda s: s.buys > 0)
    def buy(s, card):
        s.buys -= 1
        s.coins -= card.cost
        s.market.move(card, to=s.discard[s.seat])

    @move(phase="buy")
    def clear_up(s):
        s.table.move_all(to=s.discard[s.seat])
        s.hand[s.seat].move_all(to=s.discard[s.seat])
        if "Galleon" not in s.market or sum(card not in s.market for card in s.cards) >= s.sold_out:
            finish(s)
        s.draw(s.seat, s.hand_size)
        s.phase, s.actions, s.buys, s.coins = "act", 1, 1, 0
        end_turn(s)

    # What the cards have in common

    def carry_out(s, card):
        s.coins += card.coins
        s.actions += card.actions
        s.buys += card.buys
        s.draw(s.seat, card.draw)
        resolve(s, card)

    def draw(s, seat, count):
        s.deck[seat].draw(count, to=s.hand[seat], refill=s.discard[seat])

    def held(s, seat, kind):
        return [card for card in s.hand[seat] if card.type == kind]

    def on_sale(s, most):
        return [card for card in s.cards if card.cost <= most and card in s.market]

    def gain(s, options, to):
        card = ask(s, "gain", options)
        if card is not None:
            s.market.move(card, to=to)

    def may_scrap(s, options):
        card = ask(s, "scrap", options, optional=True)
        if card is not None:
            s.hand[s.seat].move(card, to=s.scrap)
        return card

    def must_discard(s, seat, options):
        card = ask(s, "discard", options, seat=seat)
        if card is not None:
            s.hand[seat].move(card, to=s.discard[seat])

    def victims(s):
        """The rivals that an attack reaches, once each has had the chance to stop it."""
        reached = []
        for seat in others(s):
            if "Sea Wall" in s.hand[seat] and ask(s, "stop the attack?", seat=seat):
                s.hand[seat].move("Sea Wall", to=s.discard[seat])
                resolve(s, "Sea Wall", seat, on="attack")
                s.stopped += 1
            else:
                reached.append(seat)
        return reached

    # Coins and cards

    @effect
    def beachcomber(s):
        card = ask(s, "take back", [card for card in s.discard[s.seat] if card.cost <= 3])
        if card is not None:
            s.discard[s.seat].move(card, to=s.hand[s.seat])

    @effect
    def topman(s):
        s.deck[s.seat].show(to=s.seat, top=1)
        if s.deck[s.seat] and ask(s, "discard the top card?"):
            s.deck[s.seat].draw(to=s.discard[s.seat])
        s.draw(s.seat, 1)

    @effect
    def dice_den(s):
        s.coins += (roll(s, 6) + 1) // 2

    @effect
    def deckhand(s):
        if len(s.table) == 1:
            s.coins += 1

    @effect
    def fishwife(s):
        s.coins += len(s.held(s.seat, "ship"))

    @effect
    def pilot(s):
        card = ask(s, "put on your deck", s.discard[s.seat], optional=True)
        if card is not None:
            s.discard[s.seat].move(card, to=s.deck[s.seat])

    @effect
    def net_mender(s):
        idle = s.held(s.seat, "ship") + s.held(s.seat, "junk")
        for card in idle:
            s.hand[s.seat].move(card, to=s.discard[s.seat])
        s.draw(s.seat, len(idle) + 1)

    @effect
    def packet_boat(s):
        for seat in others(s):
            s.draw(seat, 1)

    @effect
    def bosun(s):
        card = ask(s, "play twice", [card for card in s.held(s.seat, "crew") if card != "Bosun"])
        if card is not None:
            s.hand[s.seat].move(card, to=s.table)
            s.carry_out(card)
            s.carry_out(card)

    @effect
    def oyster_boat(s):
        if not s.held(s.seat, "money"):
            s.draw(s.seat, 1)

    @effect
    def chandler(s):
        s.coins += len(s.table) // 2

    @effect
    def trade_wind(s):
        s.must_discard(s.seat, s.hand[s.seat])

    @effect
    def harbourmaster(s):
        if ask(s, "take two", ["coins", "actions"]) == "coins":
            s.coins += 2
        else:
            s.actions += 2

    # Scrapping and gaining

    @effect
    def scraper(s):
        if s.may_scrap(s.hand[s.seat]) is not None:
            s.may_scrap(s.hand[s.seat])

    @effect
    def pawnbroker(s):
        card = s.may_scrap(s.hand[s.seat])
        if card is not None:
            s.coins += card.cost // 2

    @effect
    def ropemaker(s):
        s.gain(s.on_sale(3), s.discard[s.seat])

    @effect
    def shipwright(s):
        old = s.may_scrap(s.hand[s.seat])
        if old is not None:
            s.gain([card for card in s.on_sale(old.cost + 3) if card.type == "ship"], s.discard[s.seat])

    @effect
    def assayer(s):
        old = s.may_scrap(s.held(s.seat, "money"))
        if old is not None:
            s.gain([card for card in s.on_sale(old.cost + 3) if card.type == "money"], s.hand[s.seat])

    @effect
    def rum_runner(s):
        if "Shilling" in s.market:
            s.market.move("Shilling", to=s.deck[s.seat])

    @effect
    def mudlark(s):
        card = ask(s, "gain", s.scrap)
        if card is not None:
            s.scrap.move(card, to=s.discard[s.seat])

    # Attacks

    @effect(on="attack")
    def sea_wall(s, card, seat):
        s.draw(seat, 2)

    @effect
    def toll_keeper(s):
        for seat in s.victims():
            if len(s.hand[seat]) >= 5:
                s.must_discard(seat, s.hand[seat])

    @effect
    def fog_bank(s):
        for seat in s.victims():
            card = ask(s, "put on your deck", s.held(seat, "ship"), seat=seat)
            if card is not None:
                s.hand[seat].move(card, to=s.deck[seat])

    @effect
    def wrecker(s):
        for seat in s.victims():
            if "Barnacle" in s.market:
                s.market.move("Barnacle", to=s.discard[seat])

    @effect
    def press_gang(s):
        for seat in s.victims():
            s.must_discard(seat, s.held(seat, "crew"))

    @effect
    def freebooter(s):
        for seat in s.victims():
            if s.deck[seat].draw(to=s.discard[seat], refill=s.discard[seat]) == "Shilling":
                s.discard[seat].draw(to=s.discard[s.seat])

    # Scoring

    @effect(on="scoring")
    def fishing_fleet(s, card, seat):
        return sum(owned.type == "ship" for owned in s.owned(seat)) // 3

    @effect(on="scoring")
    def flagship(s, card, seat):
        return len({owned for owned in s.owned(seat) if owned.type == "crew"}) // 3

    @strategy
    def money(s, move):
        """Buys a Galleon if it can, or a Schooner near the end, and otherwise a Guinea or a Shilling."""
        if move.name != "buy":
            return 0
        if move.card == "Schooner" and s.market.count("Galleon") <= 4:
            return 7
        return move.card.cost if move.card in ("Galleon", "Guinea", "Shilling") else -1

    @example
    def a_sea_wall_stops_only_one_of_two_attacks(s):
        s.hand[0], s.hand[1], s.deck[1] = ["Bosun", "Wrecker"], ["Sea Wall"], ["Penny", "Penny"]
        make_move(s, "play", "Bosun", answers=[True])
        assert s.coins == 4 and s.discard[1].count("Barnacle") == 1 and len(s.hand[1]) == 2
