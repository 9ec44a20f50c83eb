"""Rangers hold back a forest fire until the rain comes, which is when the deck runs out. All win or lose together.

A turn is four actions, each to walk along a path, to douse one flame where you stand, or to wait. Then cards are
turned, as many as the difficulty, and each adds a flame to the place that it names. A place that already has two flares
up instead, which adds a flame to each neighbour that has room. Too many flare-ups lose the game.
"""

from sim.game import (
    Cards,
    Count,
    Each,
    Game,
    Graph,
    Number,
    Pile,
    Setting,
    Space,
    all_lose,
    all_win,
    end_turn,
    example,
    make_move,
    move,
    say,
    strategy,
)

PATHS = {
    "lookout": ["pines", "meadow", "mill", "quarry"],
    "pines": ["ridge", "meadow"],
    "meadow": ["orchard"],
    "orchard": ["village"],
    "village": ["mill"],
    "mill": ["marsh"],
    "marsh": ["quarry"],
    "quarry": ["heath"],
    "heath": ["ridge"],
    "ridge": [],
}
ACTIONS, ABLAZE = 4, 2


class Wildfire(Game):
    title = "Wildfire"
    players = Setting(2, low=1, high=4)
    teams = 1
    difficulty = Setting(2, low=1, high=4, about="Cards turned after each turn.")
    limit = Setting(2, low=1, about="The number of flare-ups that loses the game.")
    first_fires = Setting(6, high=20, about="Cards turned in the set-up.")
    cards = Cards([{"name": place, "count": 4, "place": place} for place in PATHS])
    deck = Pile(seen_by="nobody", full=True)
    turned = Pile(seen_by="all")
    flames = Graph(PATHS, Number(low=0, high=ABLAZE))
    ranger = Each(Space(flames, "lookout"))
    actions = Number(ACTIONS)
    flare_ups = Number()
    doused = Count("Flames doused")

    def setup(s):
        s.deck.shuffle()
        for _ in range(s.first_fires):
            s.kindle(s.deck.draw(to=s.turned).place)

    def kindle(s, place):
        s.flames[place] = min(s.flames[place] + 1, ABLAZE)

    def spread(s, place):
        if s.flames[place] == ABLAZE:
            say(s, f"The {place} flares up")
            s.flare_ups += 1
            for neighbour in s.flames.neighbours(place):
                s.kindle(neighbour)
        s.kindle(place)

    def use_action(s):
        s.actions -= 1
        if s.actions > 0:
            return
        for _ in range(s.difficulty):
            s.spread(s.deck.draw(to=s.turned).place)
            if s.flare_ups == s.limit:
                all_lose(s)
            if not s.deck:
                all_win(s)
        s.actions = ACTIONS
        end_turn(s)

    @move(place=lambda s: s.flames.neighbours(s.ranger[s.seat]))
    def walk(s, place):
        s.ranger[s.seat] = place
        s.use_action()

    @move(when=lambda s: s.flames[s.ranger[s.seat]] > 0)
    def douse(s):
        s.flames[s.ranger[s.seat]] -= 1
        s.doused += 1
        s.use_action()

    @move
    def wait(s):
        s.use_action()

    def pull(s, start):
        """How near a place is to the worst of the fire."""
        return max(s.flames[place] ** 2 / (1 + s.flames.distance(start, place)) for place in s.flames.spaces)

    @strategy
    def firefighter(s, move):
        """Douses where it stands, and otherwise walks towards the biggest fire nearby."""
        if move.name == "walk":
            return s.pull(move.place)
        return 10 if move.name == "douse" else 0

    @example
    def a_flare_up_reaches_the_neighbours(s):
        s.flames.fill(0)
        s.flames["marsh"], s.actions = ABLAZE, 1
        s.deck = ["ridge", "pines", "marsh"]
        make_move(s, "wait")
        assert s.flare_ups == 1 and s.flames["mill"] == 1 and s.flames["quarry"] == 1
