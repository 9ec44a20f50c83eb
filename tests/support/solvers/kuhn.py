"""Kuhn poker: the value of a policy, and what a best reply to it gains.

A policy maps (seat, card, history) to the probability of each move, as in
`(0, "King", ("check", "bet")): {"call": 1.0, "fold": 0.0}`. Seats count from 0, and a move left out is never made.
"""

from collections import Counter
from itertools import permutations

History = tuple[str, ...]
Policy = dict[tuple[int, str, History], dict[str, float]]

CARDS = "Jack", "Queen", "King"
MOVES: dict[History, tuple[str, str]] = {
    (): ("check", "bet"),
    ("check",): ("check", "bet"),
    ("bet",): ("call", "fold"),
    ("check", "bet"): ("call", "fold"),
}
PERFECT_VALUE = -1 / 18


def _payoff(deal: tuple[str, ...], history: History) -> int:
    """To the first seat."""
    if history[-1] == "fold":
        return 1 if len(history) == 2 else -1
    stake = 2 if history[-1] == "call" else 1
    return stake if CARDS.index(deal[0]) > CARDS.index(deal[1]) else -stake


def _worth(policy: Policy, reach: dict[tuple[str, ...], float], history: History, replier: int | None) -> float:
    """To the first seat, over these deals, each with its chance of coming this far."""
    if history not in MOVES:
        return sum(chance * _payoff(deal, history) for deal, chance in reach.items())
    seat, worths = len(history) % 2, []
    for move in MOVES[history]:
        onward = {
            deal: chance if seat == replier else chance * policy[seat, deal[seat], history].get(move, 0)
            for deal, chance in reach.items()
        }
        worths.append(_worth(policy, onward, (*history, move), replier))
    if seat != replier:
        return sum(worths)
    return max(worths) if seat == 0 else min(worths)


def value(policy: Policy, replier: int | None = None) -> float:
    """The first seat's chips a hand. The seat `replier` leaves the policy for its best reply."""
    hands = [{deal: 1 / 6 for deal in permutations(CARDS, 2) if deal[replier or 0] == card} for card in CARDS]
    return sum(_worth(policy, deals, (), replier) for deals in hands)


def best_reply_gain(policy: Policy) -> float:
    """The chips a hand that a best reply wins from the policy, seats alternating. It is 0 only for perfect play."""
    return (value(policy, replier=0) - value(policy, replier=1)) / 2


def _policy(puts_in: dict[History, tuple[float, float, float]]) -> Policy:
    """From the chance of betting or calling with each card."""
    policy = {}
    for history, chances in puts_in.items():
        bold, meek = ("call", "fold") if "bet" in history else ("bet", "check")
        for card, chance in zip(CARDS, chances, strict=True):
            policy[len(history) % 2, card, history] = {bold: chance, meek: 1 - chance}
    return policy


def at_random() -> Policy:
    return _policy(dict.fromkeys(MOVES, (0.5, 0.5, 0.5)))


def perfect(bluff: float = 0.0) -> Policy:
    """The equilibrium in which the first seat bets a Jack with this chance, from 0 to 1/3."""
    first = {(): (bluff, 0, 3 * bluff), ("check", "bet"): (0, bluff + 1 / 3, 1)}
    return _policy({**first, ("check",): (1 / 3, 0, 1), ("bet",): (0, 1 / 3, 1)})


def as_played(events) -> Policy:
    """From `sim.events` of many games."""
    hands = events[events.event == "card"].pivot(index="game", columns="to", values="card").astype(str).to_numpy()
    made, histories = Counter(), {}
    for game, seat, move in events.loc[events.event == "moved", ["game", "seat", "move"]].to_numpy():
        history = histories.get(game, ())
        made[seat - 1, hands[game][seat - 1], history, move] += 1
        histories[game] = (*history, move)
    policy = {}
    for key, moves in at_random().items():
        counts = {move: made[*key, move] + 1e-9 for move in moves}
        policy[key] = {move: count / sum(counts.values()) for move, count in counts.items()}
    return policy
