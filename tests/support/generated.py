"""Seeded boards and decks of every shape, far stranger than a designer's."""

import random

import sim
from sim.games.formula_c.schema import EFFECTS


def until_valid(game, draw, seed):
    rng = random.Random(seed)
    removed = {name: {"count": 0} for name in sim.load_rules(game).cards}
    while True:
        house, cards, drawn = draw(rng)
        try:
            return sim.load_rules(game, {"rules": house, "cards": removed | cards, "track.map": drawn}, warn=False)
        except sim.InputError:
            continue


def _fast111(rng):
    lanes, rows = rng.randint(1, 8), rng.randint(3, 45)
    long_share = rng.choice([0, 0.15, 0.5])
    grid = [rng.choices(".#B|", [1, 0.12, 0.06, long_share], k=lanes) for _ in range(rows)]
    grid[-1] = ["." if symbol == "|" else symbol for symbol in grid[-1]]
    for row in range(rows - 2, -1, -1):
        grid[row] = ["." if (s, below) == ("|", "#") else s for s, below in zip(grid[row], grid[row + 1], strict=True)]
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


def _formula_c_card(rng):
    kind = rng.choice(["powerup", "powerup", "one-shot", "whammy", "pits"])
    effects = rng.sample(EFFECTS[kind], rng.randint(1, 2))
    numbers = {"dv": [-1, 1, 2], "roll": [-2, 1], "max_roll": [2, 4], "attack": [-1, 2], "defense": [-1, 2]}
    numbers |= {"brake": [1, 3], "lose_turns": [1, 2]}
    effects = ["cancel"] if "cancel" in effects else effects
    return {"count": rng.randint(1, 5), "kind": kind} | {e: rng.choice(numbers.get(e, [True])) for e in effects}


def _formula_c(rng):
    width, height = rng.randint(5, 8), rng.randint(4, 7)
    grid = [rng.choices(".#PS", [1, 0.06, 0.1, 0.3], k=width) for _ in range(height)]
    column, island = rng.randrange(2, width - 2), rng.randrange(1, height - 1)
    grid[island][column] = "#"
    for row in range(island + 1, height):
        grid[row][column] = ">"
    for _ in range(rng.randrange(4)):  # a quarter turn clockwise
        turned = {">": "v", "v": "<", "<": "^"}
        grid = [[turned.get(symbol, symbol) for symbol in line] for line in zip(*grid[::-1], strict=True)]
    cards = {f"card {number}": _formula_c_card(rng) for number in range(rng.randint(4, 14))}
    house = {key: rng.random() < 0.3 for key in ("attacker_wins_ties", "attack_behind")}
    house |= {key: rng.random() < 0.8 for key in ("limits_grow", "attacks")}
    house |= {
        "players": rng.randint(1, 8),
        "max_turns": 200,
        "laps": rng.randint(1, 2),
        "die": rng.choice([2, 4, 6, 8]),
    }
    house |= {"base_dv": rng.randint(1, 3), "powerups": rng.randint(0, 3), "hand": rng.randint(0, 5)}
    house |= {"max_attack_turns": rng.choice(["none", 1]), "trailer_dv": rng.choice([0, 0, 1, -1])}
    return house, cards, "\n".join(map("".join, grid))


def generated_rules(game, seed):
    return until_valid(game, {"fast111": _fast111, "formula-c": _formula_c}[game], seed)
