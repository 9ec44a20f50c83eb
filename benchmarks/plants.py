"""Whether a default checkup names faults that are planted in the shipped games, and stays quiet where there are none.

    python -m benchmarks.plants planted [NUMBERS]      # of the 40 plants, from 0
    python -m benchmarks.plants fair [FIRST END]       # of the 40 seeds, each of five games

Each takes about half an hour of one core. The sizes are those that `worth` last led to.
"""

import logging
import re
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import sim
import strategies
from sim.games.own.texts import SHIPPED
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.matches.strategy import Barred
from sim.stats.totals import totals_of
from sim.studies.diagnosing.barring import barred_match
from sim.studies.diagnosing.play_log import PlayLog

Edits = list[tuple[str, str]]
KINDS = {"deciding_card", "weak_card", "idle_card", "side_advantage", "always_move", "never_move", "seat_advantage"}
LEAST, MOST, _LONG_RUN = 0.05, 0.1, 20_000
# `size` is in tenths, of which the rest is rolled for.
_MEMBERS = """
    size = 0
    used = Each(Flag())

    def amount(s):
        return (s.size + roll(s, 10) - 1) // 10

    def setup(s):
        end_turn(s, next=roll(s, s.players) - 1)
        # the set-up
        s.as_shipped()
"""
_SIDES = '\n    side = Sides("red", "green", "blue")\n'


class Base(NamedTuple):
    """A shipped game in which a die says who begins, and no side has a power."""

    edits: Edits
    gain: str  # code that helps `seat` by `s.amount()`
    played: str = ""  # the line after which `card` has been played


_DUEL_POWERS = [(f'== "{side}"', f'== "{side}" and False') for side in ("ember", "tide", "gale")]
BASES = {
    "duel": Base(
        [
            *_DUEL_POWERS,
            ("head_start = Setting(1,", "head_start = Setting(0,"),
            ('"duel.xlsx"', repr(str(SHIPPED / "duel.xlsx"))),
        ],
        "s.life[seat] += SIGN * s.amount()",
        "        s.played += 1\n",
    ),
    "crazy-eights": Base(
        [("Setting(4, low=2, high=7)", "2" + _SIDES), ("playing_cards()", "playing_cards(ranks=range(2, 10))")],
        "s.stock.draw(s.amount(), to=s.hand[seat if SIGN < 0 else 1 - seat])",
        "        s.hand[s.seat].move(card, to=s.played)\n",
    ),
    "pig": Base([("Setting(2, low=1, high=8)", "2" + _SIDES)], "s.score[seat] += s.amount()"),
    "goofspiel": Base([("Setting(2, low=2, high=4)", "2" + _SIDES)], "s.score[seat] += s.amount()"),
    "ur": Base([("players = 2", "players = 2" + _SIDES), ("Setting(7,", "Setting(3,")], ""),
}
# Each card is like every other, and in the duel a second move does the same as the first.
_ALIKE = {
    "duel": [
        ("        damage = card.attack\n", "        damage = roll(s, 5)\n"),
        ("0 if card.pierces else ", ""),
        ("card.cost <= s", "2 <= s"),
        ("-= card.cost", "-= 2"),
        ("+= card.guard", "+= 0"),
        ("+= card.heal", "+= 0"),
        (
            "    def play(s, card):",
            "    def play(s, card):\n        s.use(card)\n\n"
            "    @move(card=hand, when=lambda s: 2 <= s.energy[s.seat])\n"
            "    def cast(s, card):\n        s.use(card)\n\n    def use(s, card):",
        ),
        (
            "    @move\n    def rest",
            "    @move(when=lambda s: s.energy[s.seat] < 2 or not s.hand[s.seat])\n    def rest",
        ),
    ],
    "crazy-eights": [("in (8, s.played.top.rank)", "== s.played.top.rank"), ("card.rank == 8", "card.rank == 0")],
}


def game_file(folder: Path, game: str, edits: Edits) -> Path:
    text = (SHIPPED / f"{game}.py").read_text("utf-8").replace("def setup(s)", "def as_shipped(s)")
    text = text.replace("\nclass ", "from sim.game import *\n\nclass ").partition("    @example")[0] + _MEMBERS
    for old, new in [*BASES[game].edits, *edits]:
        assert old in text, old
        text = text.replace(old, new)
    if "s.amount()" not in text:  # A function that nothing calls is refused.
        text = re.sub(r"    def amount\(s\):\n.*\n", "", text)
    file = folder / f"{game}.py"
    file.write_text(text if "def as_shipped" in text else text.replace("        s.as_shipped()\n", ""), "utf-8")
    return file


class Plant(NamedTuple):
    measure: str
    game: str
    subject: str  # a card, a side or a move
    size: int

    def edits(self) -> Edits:
        base = BASES[self.game]
        gain = base.gain.replace("SIGN", "-1" if self.measure == "weak_card" else "1")
        if (self.measure, self.game) == ("weak_card", "duel"):  # Or nobody would play it.
            held = f"        while {self.subject!r} in s.hand[s.seat]:\n            seat = s.seat\n"
            held += f"            s.hand[seat].move({self.subject!r}, to=s.discard)\n            {gain}\n"
            return [("        s.guard[s.seat] = 0\n", f"        s.guard[s.seat] = 0\n{held}")]
        if self.measure.endswith("_card"):
            return [
                (
                    base.played,
                    f"{base.played}        if card == {self.subject!r}:\n"
                    f"            seat = s.seat\n            {gain}\n",
                )
            ]
        if self.measure == "always_move":
            move = f"    @move(when=lambda s: not s.used[s.seat] and s.turn <= 2)\n    def {self.subject}(s):\n"
            return [
                (
                    "    def amount",
                    f"{move}        seat, s.used[s.seat] = s.seat, True\n        {gain}\n\n    def amount",
                )
            ]
        favoured = "seat == 0" if self.measure == "seat_advantage" else f"s.side[seat] == {self.subject!r}"
        return [
            (
                "        s.as_shipped()\n",
                f"        s.as_shipped()\n        for seat in seats(s):\n"
                f"            if {favoured}:\n                {gain}\n",
            )
        ]

    def is_named(self, checkup: Any) -> bool:
        found = checkup.problems[checkup.problems["measure"] == self.measure]
        if self.measure == "side_advantage":
            return any(f"players, {self.subject} wins" in text for text in found["text"])
        if self.measure == "seat_advantage":
            return any("players, seat 1 wins" in text for text in found["text"])
        return self.subject in set(found["subject"])


def worth(plant: Plant, rules: Any, games: int = _LONG_RUN) -> float:
    """In win rate, among champions: a side or a seat against the others' mean, and a card or a move by barring it."""
    player = strategies.find(rules, "champion")

    def totals(match: Match) -> Any:
        return totals_of(match.setup, Simulator(match).play(0, games))

    alike = Match(rules, [player], 1000)
    if plant.measure == "seat_advantage":
        return (usual := totals(alike)).win_rates("seat")[0].value - usual.par
    if plant.measure == "side_advantage":
        rates = dict(zip(rules.declared.sides, (rate.value for rate in totals(alike).win_rates("side")), strict=True))
        return rates.pop(plant.subject) - sum(rates.values()) / len(rates)
    barred = Barred("", (plant.subject,)) if plant.measure == "always_move" else Barred(plant.subject)
    lost = totals(alike).par - totals(barred_match(rules, player, barred, 1000)).first_rate.value
    if plant.measure == "always_move":
        return lost
    log = PlayLog(alike, 2000)
    times = (log.cards("drawn").cards == list(rules.cards).index(plant.subject)).sum() / log.results.size
    return (-lost if plant.measure == "weak_card" else lost) / times


_CARDS = {
    "duel": ["Spark", "Comet", "Mist", "Flick"],
    "crazy-eights": ["2 of clubs", "5 of hearts", "8 of spades", "9 of clubs"],
}
_TABLE = {
    "deciding_card": {"duel": [12, 13, 11, 16], "crazy-eights": [14, 15, 17, 18]},
    "weak_card": {"duel": [11, 12, 13, 14], "crazy-eights": [14, 15, 17, 18]},
    "side_advantage": {"duel": [3, 4, 4], "pig": [55, 70], "goofspiel": [16, 16], "crazy-eights": [10]},
    "always_move": {"duel": [4, 5, 6], "pig": [85, 100, 115], "crazy-eights": [28, 32]},
    "seat_advantage": {"duel": [5, 6], "pig": [80, 100], "goofspiel": [22, 30], "crazy-eights": [28, 32]},
}
_SIDES_OF = dict.fromkeys(BASES, ("red", "green", "blue")) | {"duel": ("ember", "tide", "gale")}
_SUBJECTS = {
    "side_advantage": _SIDES_OF,
    "always_move": dict.fromkeys(BASES, ("prepare",) * 3),
    "seat_advantage": dict.fromkeys(BASES, ("",) * 2),
}
PLANTS = [
    Plant(measure, game, subject, size)
    for measure, games in _TABLE.items()
    for game, sizes in games.items()
    for subject, size in zip(_SUBJECTS.get(measure, _CARDS)[game], sizes, strict=False)
]


def planted(*numbers: int) -> None:
    for number, plant in [(number, PLANTS[number]) for number in numbers or range(len(PLANTS))]:
        with tempfile.TemporaryDirectory() as folder:
            alike = _ALIKE[plant.game] if plant.measure.endswith("_card") else []
            file, size = game_file(Path(folder), plant.game, [*alike, *plant.edits()]), plant.size
            for _ in range(4):
                rules = sim.load_rules(file, {"rules.size": size})
                if LEAST <= (points := worth(plant, rules)) <= MOST:
                    break
                size = round(size * min(max((LEAST + MOST) / 2 / max(points, 1e-3), 0.4), 2))
            found = "named" if plant.is_named(sim.checkup(rules, seed=number)) else "MISSED"
        print(
            f"| {number} | {plant.measure} | {plant.game} | {plant.subject} | {size} | {points:.1%} | {found} |",
            flush=True,
        )


def fair(first: int = 0, end: int = 40) -> None:
    for game in BASES:
        with tempfile.TemporaryDirectory() as folder:
            rules = sim.load_rules(game_file(Path(folder), game, _ALIKE.get(game, [])))
            found = [sim.checkup(rules, seed=seed).problems for seed in range(first, end)]
        alarms = [list(each["text"][each["measure"].isin(KINDS)]) for each in found]
        print(f"| {game} | {sum(map(bool, alarms))} in {len(alarms)} | {[*filter(None, alarms)]} |", flush=True)


if __name__ == "__main__":
    logging.getLogger("insidelane").setLevel(logging.ERROR)
    {"planted": planted, "fair": fair}[sys.argv[1]](*map(int, sys.argv[2:]))
