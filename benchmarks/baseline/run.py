#!/usr/bin/env python3
"""Play random games with the C baseline and print one JSON object.

usage: run.py RULES.toml GAMES SEED [key=value ...]

key=value overrides [rules]. The track, deck and rules go to the C program on its
standard input. BASELINE_CFLAGS adds compiler flags (for example the sanitizers).
"""

import hashlib
import json
import math
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

# The loops are a few rounds long, so vectorising them only costs; fixed addresses free registers.
CFLAGS = ["-std=c11", "-O3", "-march=native", "-fno-tree-loop-vectorize", "-fno-pie", "-no-pie", "-Wall", "-Wextra"]

# Defaults, in the order in which the C programs read them.
FAST111_RULES = {
    "players": 4,
    "max_turns": 2000,
    "exact_finish": False,
    "skid": "carry",
    "rejoin_ends_turn": False,
    "opponent_play": True,
    "trailer_bonus": 0,
    "mirror": False,
}
FORMULA_C_RULES = {
    "players": 4,
    "max_turns": 5000,
    "laps": 3,
    "die": 6,
    "base_dv": 1,
    "powerups": 3,
    "hand": 3,
    "limits_grow": True,
    "attacks": True,
    "attacker_wins_ties": False,
    "attack_behind": False,
    "max_attack_turns": -1,
    "trailer_dv": 0,
}

EFFECTS = ["ahead", "back", "skid", "off", "blue", "leader"]
MODIFIERS = ["dv", "roll", "attack", "defense", "brake", "steer_first", "steer_twice", "max_roll"]
KINDS = {
    "powerup": MODIFIERS,
    "one-shot": [*MODIFIERS, "reroll", "extra_turn", "cancel"],
    "whammy": ["lose_turns", "destroy", "spin"],
    "pits": [*MODIFIERS, "mandatory"],
}
CARD_FIELDS = [*MODIFIERS, "mandatory", "reroll", "extra_turn", "cancel", "lose_turns", "destroy", "spin"]


def require(condition, message):
    if not condition:
        sys.exit(f"run.py: {message}")


def with_defaults(defaults, given):
    for key, value in given.items():
        require(key in defaults, f"unknown rule {key}")
        require(type(value) is type(defaults[key]), f"bad value for {key}: {value!r}")
    return defaults | given


def read_map(spec, symbols):
    lines = ["".join(line.split()) for line in spec["track"]["map"].splitlines() if line.strip()]
    require(len({len(line) for line in lines}) == 1, "the map must be a rectangle")
    require(set("".join(lines)) <= set(symbols), f"map symbols must be among {symbols}")
    return lines


def encode_fast111(spec, given):
    rules = with_defaults(FAST111_RULES, given)
    require(rules["skid"] in ("carry", "push"), "skid must be carry or push")
    rules["skid"] = rules["skid"] == "push"
    numbers = [*rules.values(), len(spec["cards"])]
    for name, card in spec["cards"].items():
        require(card["effect"] in EFFECTS, f"{name}: unknown effect")
        require("spaces" in card or card["effect"] in ("off", "blue"), f"{name}: needs spaces")
        numbers += [card["count"], EFFECTS.index(card["effect"]), card.get("spaces", 1)]
    return numbers, read_map(spec, ".BS#|")


def encode_formula_c(spec, given):
    given = {k: v for k, v in given.items() if (k, v) != ("max_attack_turns", "none")}
    numbers = [*with_defaults(FORMULA_C_RULES, given).values(), len(spec["cards"])]
    for name, card in spec["cards"].items():
        require(card["kind"] in KINDS, f"{name}: unknown kind")
        require(set(card) <= {"count", "kind", *KINDS[card["kind"]]}, f"{name}: effect not for this kind")
        require(card.get("max_roll", 1) >= 1, f"{name}: max_roll must be 1 or more")
        numbers += [card["count"], list(KINDS).index(card["kind"])]
        numbers += [card.get(field, 0) for field in CARD_FIELDS]
    return numbers, read_map(spec, ".#PS><^v")


GAMES = {"fast111": ("fast111.c", encode_fast111), "formula-c": ("formula_c.c", encode_formula_c)}


def encode(path, games, seed, overrides):
    """Return the name of the C source and the text of its input."""
    spec = tomllib.loads(Path(path).read_text(encoding="utf-8"))
    require(spec.get("game") in GAMES, "unknown game")
    given = dict(spec.get("rules", {}))
    for override in overrides:
        key, _, text = override.partition("=")
        try:
            given[key] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            given[key] = text
    source, encoder = GAMES[spec["game"]]
    numbers, lines = encoder(spec, given)
    numbers = [seed % 2**64, games, *numbers, len(lines), len(lines[0])]
    return source, "\n".join([" ".join(str(int(n)) for n in numbers), *lines, ""])


def build(name):
    source = Path(__file__).resolve().with_name(name)
    flags = CFLAGS + os.environ.get("BASELINE_CFLAGS", "").split()
    digest = hashlib.sha256(source.read_bytes() + repr(flags).encode()).hexdigest()[:16]
    folder = Path(tempfile.gettempdir()) / f"insidelane-baseline-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    program = folder / f"{source.stem}-{digest}"
    if not program.exists():
        partial = program.with_suffix(f".{os.getpid()}")
        subprocess.run(["gcc", *flags, "-o", partial, source], check=True)
        partial.replace(program)
    return program


def summarise(raw):
    games, seconds = raw["games"], raw["cpu_seconds"]
    finished = sum(raw["seat_wins"])
    total, squares = raw["turns_sum"], raw["turns_squares"]
    sd = None
    if finished > 1:
        sd = math.sqrt((finished * squares - total * total) / (finished * (finished - 1)))
    return {
        "games": games,
        "unfinished": games - finished,
        "turns_mean": total / finished if finished else None,
        "turns_sd": sd,
        "seat_wins": raw["seat_wins"],
        "start_wins": raw["start_wins"],
        "decisions": raw["decisions"] / games,
        "cpu_seconds": seconds,
        "games_per_second": games / seconds if seconds else None,
    }


def main(args):
    require(len(args) >= 3 and args[1].isdigit() and args[2].lstrip("-").isdigit(), __doc__)
    source, text = encode(args[0], int(args[1]), int(args[2]), args[3:])
    done = subprocess.run([build(source)], input=text, stdout=subprocess.PIPE, text=True)
    require(done.returncode == 0, f"{source} failed with status {done.returncode}")
    print(json.dumps(summarise(json.loads(done.stdout))))


if __name__ == "__main__":
    main(sys.argv[1:])
