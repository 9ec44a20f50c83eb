"""Small games of a designer's own, written as the body of their class."""

import textwrap
from pathlib import Path

import sim
from sim import game

# Most of what the manual describes, in one game that many tests share and so compile only once.
SKIRMISH = '''
    """Play a card at a rival, who may block it."""

    players = Setting(2, low=2, high=4)
    hand_size = Setting(2, low=1, high=3)
    head_start = Setting(0, high=9)
    cards = Cards("cards.csv")
    side = Sides("fire", "ice", "storm")
    deck = Pile(seen_by="nobody", full=True)
    discard = Pile(seen_by="all")
    hand = Each(Pile(seen_by="owner"))
    score = Each(Number())
    blocks = Count()

    def setup(s):
        s.deck.shuffle()
        s.deck.deal(s.hand_size, to=s.hand)
        s.score[1] = s.head_start

    @move(card=hand)
    def play(s, card):
        s.hand[s.seat].move(card, to=s.discard)
        rival = next_seat(s)
        if card != "Shield" and ask(s, "block?", seat=rival):
            s.blocks += 1
        else:
            s.score[s.seat] += card.power + roll(s, 2)
        s.deck.draw(to=s.hand[s.seat])
        if s.turn == 4:
            finish(s)
        end_turn(s)

    @strategy(weight=Parameter(1, -2, 2))
    def strong(s, move, params):
        """Plays for power."""
        return params.weight * move.card.power if move.name == "play" else 0
'''
SHEET = "name,count,power\nSpark,6,1\nBolt,4,3\nShield,4,0\nComet,2,6\n"


def write_game(body, file="mine.py", above=""):
    names = ", ".join(game.__all__)
    text = f"from sim.game import {names}\n{above}\nclass Mine(Game):\n"
    Path(file).write_text(text + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ") + "\n", "utf-8")
    return file


def write_skirmish(file="skirmish.py", sheet=SHEET):
    Path(file).with_name("cards.csv").write_text(sheet, "utf-8")
    return write_game(SKIRMISH, file)


def rules_of(body, **settings):
    return sim.load_rules(write_game(body), {f"rules.{name}": value for name, value in settings.items()})


def after(position, *texts):
    """The position once the options with those texts have been taken."""
    for text in texts:
        (option,) = [each for each in position.options if each.text == text]
        position = position.play(option)
    return position


def offered(position):
    return [each.text for each in position.options]


def typed_position(rules, text, seed=0):
    Path("now.toml").write_text(f'rules = "{rules}"\n{textwrap.dedent(text)}', "utf-8")
    return sim.load_position("now.toml", seed)
