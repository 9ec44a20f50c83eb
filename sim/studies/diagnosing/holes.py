"""Whether a learned player's large edge among experts comes from a hole in the rules, or only from a weak `expert`.

A way of playing is a hole if two things hold. Taking it out of the rules removes most of the edge, even for a player
trained afresh. And it still pays among learned players, who have met it in their own games and had time to answer it.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from sim.common.errors import InputError
from sim.common.words import listed, percent
from sim.engine.schema import Rules
from sim.matches.fitting import without_warning
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.rules.loading import load_rules
from sim.stats.estimates import Estimate
from sim.stats.judging import UNRESOLVED
from sim.studies.running.study import Study
from sim.studies.running.training import train_in

SMALL, HOLE, WEAK_EXPERT = "small", "hole", "weak expert"  # what an edge is, unless it is unresolved
REMAINS, ANSWERED = "remains", "answered"  # why a suspect is no hole
BREAKING_SKILL = 0.2
_MOST_SUSPECTS = 4
_CARD_DEEDS = "plays ", "places ", "cancels a card with "
COLUMNS = "suspect change outcome retrained win_rate low high without_rate without_low without_high".split()


class Edge(NamedTuple):
    verdict: str
    causes: pd.DataFrame  # a row for each suspect that was taken away, and last the hole if there is one


def breaking_line(par: float) -> float:
    """The win rate among experts above which its cause is looked for."""
    return par + BREAKING_SKILL * (1 - par)


def half_the_edge(rate: float, par: float) -> float:
    """By the odds, as ratings go. By the rate itself, no hole could show where `expert` is weak as well."""
    odds = math.sqrt(rate / max(1 - rate, 1e-9) * par / (1 - par))
    return odds / (1 + odds)


def _changes(rules: Rules, deeds: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """Each suspect in words, with the setting that takes it away."""
    for name in rules.in_force:
        yield f"the house rule {name}", f"house_rules.{name}=false"
    for deed in deeds["deed"][deeds["a_game"] > deeds["others_a_game"]]:
        if deed in ("attacks", "takes an extra turn") and getattr(rules.house, "attacks", False):
            if getattr(rules.house, "max_attack_turns", None) not in (0, 1):
                yield "chained attacks", "rules.max_attack_turns=1"
            yield "attacks", "rules.attacks=false"
        elif deed.startswith(_CARD_DEEDS):
            yield from ((f"the card {card}", f"cards.{card}.count=0") for card in rules.cards if card in deed.split())


def suspects(rules: Rules, deeds: pd.DataFrame) -> list[tuple[str, str, Rules]]:
    """The house rules, and what the player does far more than `expert`, each with the rules that lack it."""
    found = []
    for suspect, change in dict(_changes(rules, deeds)).items():
        try:
            found.append((suspect, change, load_rules(rules, [change], warn=False)))
        except InputError:  # The game cannot be played without it.
            continue
    return found


def judge_edge(
    study: Study, own: Match, rate: Estimate, par: float, deeds: pd.DataFrame, training: int, games: int, alpha: float
) -> Edge:
    """`own` is the player alone among experts, where it won at `rate`. It was trained for `training` games."""
    if rate.low <= breaking_line(par):
        return Edge(SMALL if rate.high <= breaking_line(par) else UNRESOLVED, pd.DataFrame(columns=COLUMNS))
    rules, player, expert = own.setup.rules, own.lineup[0], own.lineup[-1]
    line, needed = half_the_edge(rate.low, par), (1 - BREAKING_SKILL) * par
    found, rows = suspects(rules, deeds)[: _MOST_SUSPECTS + len(rules.in_force)], []

    def alone(under: Rules, one: Strategy, others: Strategy) -> Estimate:
        match = Match(under, [without_warning(one), others], study.fresh_seed("causes"))
        (trial,) = study.play([match], match.setup.blocks_for(games), "Looking for the cause", None)
        return trial.totals.first_rate.estimate(alpha / 2 / len(found))

    for suspect, change, closed in found:
        left, without = alone(closed, player, expert), (math.nan,) * 3
        # A player that keeps its edge has settled the matter. One that loses it may only have lost its habit.
        if is_retrained := left.low <= line:
            other = train_in(study, closed, training).named("learned without it")
            left = alone(closed, other, expert)
        outcome = REMAINS if left.low > line else UNRESOLVED
        if is_retrained and left.high <= line:
            without = _, low, high = alone(rules, other, player)
            outcome = HOLE if high < needed else ANSWERED if low >= needed else UNRESOLVED
        rows.append((suspect, change, outcome, is_retrained, *left, *without))
        if outcome == HOLE:
            break
    causes = pd.DataFrame(rows, columns=COLUMNS)
    return Edge(next((each for each in (HOLE, UNRESOLVED) if each in set(causes["outcome"])), WEAK_EXPERT), causes)


def in_words(edge: Edge) -> str:
    """Nothing, of an edge that was too small to look into."""
    rows = list(edge.causes.itertuples())
    if edge.verdict == HOLE:
        hole = rows[-1]
        return (
            f"There is a hole in the rules: {hole.suspect}. With {hole.change}, a player trained afresh wins "
            f"{percent(hole.win_rate, 0)} among experts. Under the rules as they are, that player wins "
            f"{percent(hole.without_rate, 0)} among those who have learned with it."
        )
    tried = listed(f"{percent(row.win_rate, 0)} without {row.suspect}" for row in rows)
    sentences = [f"A learned player wins {tried}."] if rows else []
    sentences += [
        f"Among learned players, the one that learned without {row.suspect} still wins {percent(row.without_rate, 0)}."
        for row in rows
        if row.outcome == ANSWERED
    ]
    if edge.verdict == WEAK_EXPERT:
        sentences = sentences or ["Nothing that it does far more often can be taken out of the rules."]
        return " ".join(["No hole was found: as far as these games show, expert is weak here.", *sentences])
    return " ".join(["These games cannot tell a hole from a weak expert.", *sentences]) if rows else ""
