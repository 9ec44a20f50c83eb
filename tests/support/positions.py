import random
from pathlib import Path

import sim
from sim.rules.writing import toml_value


def write(rules, cars, name="position.toml", **keys):
    """A position file. `rules` is a game's name, or settings with the game under `extends`."""
    game = rules if isinstance(rules, str) else rules["extends"]
    if not isinstance(rules, str):
        Path("rules.toml").write_text("".join(f"{key} = {toml_value(value)}\n" for key, value in rules.items()))
    keys = {"rules": rules if isinstance(rules, str) else "rules.toml", "seat": 1, **keys}
    lines = [f"{key} = {toml_value(value)}" for key, value in keys.items()]
    for car in cars:
        lines += ["[[cars]]" if game == "fast111" else "[[carts]]", *(f"{k} = {toml_value(v)}" for k, v in car.items())]
    Path(name).write_text("\n".join(lines))
    return name


def cart(line, column, facing="right", **keys):
    return {"line": line, "column": column, "facing": facing, **({} if "hand_size" in keys else {"hand": []}), **keys}


def random_game(rules, seed):
    """Each of its positions, to the end."""
    rng, positions = random.Random(seed), [sim.new_game(rules, seed)]
    while not positions[-1].is_over:
        positions.append(positions[-1].play(rng.choice(positions[-1].options)))
    return positions


def texts(position):
    return [option.text for option in position.options]
