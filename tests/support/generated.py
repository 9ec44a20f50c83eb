"""Seeded boards and decks of every shape, far stranger than a designer's."""

import random

import sim


def until_valid(game, draw, seed):
    rng = random.Random(seed)
    removed = {name: {"count": 0} for name in sim.load_rules(game).cards}
    while True:
        house, cards, drawn = draw(rng)
        try:
            return sim.load_rules(
                game, {"rules": house, "cards": removed | cards, "track.map": drawn}, warn=False
            )
        except sim.InputError:
            continue


def _fast111(rng):
    lanes, rows = rng.randint(1, 8), rng.randint(3, 45)
    long_share = rng.choice([0, 0.15, 0.5])
    grid = [rng.choices(".#B|", [1, 0.12, 0.06, long_share], k=lanes) for _ in range(rows)]
    grid[-1] = ["." if symbol == "|" else symbol for symbol in grid[-1]]
    for row in range(rows - 2, -1, -1):
        grid[row] = [
            "." if (s, below) == ("|", "#") else s for s, below in zip(grid[row], grid[row + 1], strict=True)
        ]
    players = rng.randint(2, 8)
    for _ in range(players + 2):
        grid[rng.randrange(max(0, rows - 2 - 10 // lanes), rows)][rng.randrange(lanes)] = "S"
    cards = {
        f"go {n}": {"count": rng.randint(2, 9), "effect": "ahead", "spaces": n}
        for n in {1, *rng.sample(range(2, 14), 3)}
    }
    for effect in rng.sample(["back", "back", "skid", "skid", "off", "blue", "leader"], rng.randint(2, 7)):
        spaces = {} if effect in ("off", "blue") else {"spaces": rng.randint(1, 4)}
        cards[f"{effect} {len(cards)}"] = {"count": rng.randint(1, 3), "effect": effect, **spaces}
    house = {key: rng.random() < 0.3 for key in ("exact_finish", "rejoin_ends_turn", "mirror")}
    house |= {"players": players, "max_turns": 300, "opponent_play": rng.random() < 0.8}
    house |= {"skid": rng.choice(["carry", "push"]), "trailer_bonus": rng.choice([0, 0, 2])}
    return house, cards, "\n".join(map("".join, grid))


def generated_rules(game, seed):
    return until_valid(game, {"fast111": _fast111}[game], seed)
