"""Whist at random. It is too big to solve, so this plays it."""

from random import Random


def first_teams_tricks(chance: Random) -> int:
    """In one deal, by the team that does not deal."""
    deck = [(suit, rank) for suit in range(4) for rank in range(13)]
    chance.shuffle(deck)
    hands, trumps, leader, tricks = [deck[seat::4] for seat in range(4)], deck[-1][0], 0, 0
    for _ in range(13):
        led, played = None, []
        for seat in [*range(leader, 4), *range(leader)]:
            suit, rank = card = chance.choice([card for card in hands[seat] if card[0] == led] or hands[seat])
            hands[seat].remove(card)
            led = suit if led is None else led
            played.append((rank + 100 if suit == trumps else rank if suit == led else -1, seat))
        leader = max(played)[1]
        tricks += leader % 2 == 0
    return tricks
