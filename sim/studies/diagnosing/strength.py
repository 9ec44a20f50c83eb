"""Rank a deck by strength, and flag the cards that stand apart. docs/reference/cards.md gives the method."""

import math
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.stats.draw_effects import DrawEffects
from sim.stats.estimates import ALPHA, UNKNOWN, Estimate, Ratio, around
from sim.studies.diagnosing.barring import bar_on, losses
from sim.studies.diagnosing.play_log import PlayLog
from sim.studies.running.study import Study

DRAWN, TAKEN, STRONG, WEAK = "drawn", "taken", "strong", "weak"
COLUMNS = "card effect low high flag how times barred barred_low barred_high usual is_ordinary".split()
COLUMNS += ["joint_low", "joint_high", "reach"]  # what a card is judged by
PAIR_COLUMNS = ["first", "second", "effect", "low", "high"]
# In margins, which are points unless the user says otherwise.
_MATTERS, _MUST_HAVE, _PAIR_MATTERS, _WIDE_GAP = 3, 5, 5, 5
_APART, _FEWEST_CARDS = 3, 4  # the first in standard deviations of the other cards
_STEEPER = 2  # times the next gap along, since the gaps of a series are alike
SELDOM, _OFTEN = 0.02, 2.5  # times that a player gets a card in a game
_MOST_SUSPECTS, _FEWEST_GAMES = 8, 200


@dataclass
class _Card:
    name: str
    how: str
    times: float  # that a player gets it in a game
    effect: Estimate = UNKNOWN
    joint: Estimate = UNKNOWN  # which holds for all the cards at once
    barred: Estimate = UNKNOWN
    usual: float = math.nan  # the effect of a middling card
    line: float = math.inf  # how far from that it must lie
    flag: str | None = None

    @property
    def direction(self) -> int:
        """Of a card that stands apart, beyond luck."""
        is_beyond_luck = not self.joint.low <= self.usual <= self.joint.high
        gap = self.effect.value - self.usual
        return int(np.sign(gap)) if abs(gap) > self.line and is_beyond_luck else 0

    def row(self) -> tuple[object, ...]:
        is_ordinary = not self.flag and max(self.joint.high - self.usual, self.usual - self.joint.low) <= self.line
        judged_by = self.joint.low, self.joint.high, self.line if math.isfinite(self.line) else math.nan
        figures = *self.effect, self.flag, self.how, self.times, *self.barred, self.usual
        return self.name, *figures, bool(is_ordinary), *judged_by


class Strength(NamedTuple):
    cards: pd.DataFrame
    pairs: pd.DataFrame


def is_seldom_taken(table: pd.DataFrame) -> pd.Series:
    return (table["how"] == TAKEN) & (table["times"] < SELDOM)


def _set_lines(cards: list[_Card], least: float) -> None:
    """`least` matters of one copy. A little less does of a card that a player draws many times a game."""
    for card in cards if len(cards) >= _FEWEST_CARDS else ():
        others = np.array([each.effect.value for each in cards if each is not card])
        middle = float(np.median(others))
        card.usual, deviation = middle if card.how == TAKEN else 0.0, 1.4826 * float(np.median(np.abs(others - middle)))
        card.line = max(_APART * deviation, least / (max(card.times / _OFTEN, 1) if card.how == DRAWN else 1))


def _past_a_gap(cards: list[_Card], direction: int, wide: float) -> list[_Card]:
    """Those at one end of the deck. The top of an even series, such as Move 1 to Move 6, does not stand apart."""
    ranked = sorted(cards, key=lambda card: -direction * card.effect.value)
    distances = [direction * (card.effect.value - card.usual) for card in ranked]
    for count in range(sum(1 for _ in takewhile(lambda card: card.direction == direction, ranked[:-1])), 0, -1):
        gap, next_gap = (distances[at - 1] - distances[min(at, len(ranked) - 1)] for at in (count, count + 1))
        is_steeper = gap - ranked[count - 1].effect.reach >= _STEEPER * next_gap
        if is_steeper and gap >= min(distances[count - 1] / 2, wide):
            return ranked[:count]
    return []


class _Ranking:
    def __init__(self, study: Study, log: PlayLog, alpha: float) -> None:
        self.study, self.log, self.alpha = study, log, alpha
        self.rules: Any = log.match.setup.rules
        self.names = list(self.rules.cards)
        # A win has a standard deviation of about 50 points, which gives a score its points too.
        self.margin = study.margin * (float(log.results.std()) / 50 if self.rules.plays_for_score else 0.01)
        self.is_taken = [bool(bar_on(self.rules, name).choices) for name in self.names]

    def _bar(self, cards: list[_Card], games: int) -> list[tuple[Ratio, Ratio]]:
        bars = [bar_on(self.rules, card.name) for card in cards]
        pairs = losses(self.study, self.rules, self.log.match.lineup[0], bars, max(games, _FEWEST_GAMES))
        for card, (free, barred) in zip(cards, pairs, strict=True):
            card.barred = free.minus(barred)
        return pairs

    def drawn(self, effects: DrawEffects) -> list[_Card]:
        kinds, cards = (
            [kind for kind, is_taken in enumerate(self.is_taken) if effects.is_by_luck[kind] and not is_taken],
            [],
        )
        for kind, (effect, error) in zip(kinds, effects.of(kinds) if kinds else (), strict=True):
            usual, joint = (around(effect, error, risk, self.log.games) for risk in (ALPHA, self.alpha / len(kinds)))
            cards.append(_Card(self.names[kind], DRAWN, effects.times[kind], usual, joint))
        _set_lines(cards, _MATTERS * self.margin)
        suspects = [card for direction in (1, -1) for card in _past_a_gap(cards, direction, _WIDE_GAP * self.margin)]
        suspects = sorted(suspects, key=lambda card: -abs(card.effect.value))[:_MOST_SUSPECTS]
        for card, (free, barred) in zip(suspects, self._bar(suspects, self.log.games), strict=True):
            # A game that takes cards from its deck by hand, and not with draw(), leaves a bar nothing to do.
            is_void = np.allclose(free.amounts * barred.trials, barred.amounts * free.trials)
            nearest = card.barred.low if card.direction > 0 else card.barred.high
            others = [each for each in cards if each is not card]
            instead = np.average([each.effect.value for each in others], weights=[each.times for each in others])
            if is_void or (nearest / card.times + instead - card.usual) * card.direction > 0:
                card.flag = STRONG if card.direction > 0 else WEAK
            card.barred = UNKNOWN if is_void else card.barred
        return cards

    def taken(self) -> list[_Card]:
        """Those who buy a card differ from those who do not, so only a bar can tell what it is worth."""
        times = np.bincount(self.log.cards(TAKEN).cards, minlength=len(self.names)) / self.log.results.size
        kinds = (kind for kind, name in enumerate(self.names) if self.is_taken[kind] and self.rules.cards[name].count)
        cards = [_Card(self.names[kind], TAKEN, times[kind]) for kind in kinds]
        used = [card for card in cards if card.times >= SELDOM]
        for card, (free, barred) in zip(used, self._bar(used, 4 * self.log.games // max(len(used), 4)), strict=True):
            card.effect, card.joint = card.barred, free.minus(barred, self.alpha / len(used))
        for card in (card for card in cards if card.times < SELDOM):
            # A bar could change only the games in which it is taken.
            most = (card.times + 3 / self.log.results.size) * float(np.ptp(self.log.results) or 1)
            card.effect = card.joint = Estimate(0.0, -most, most)
            card.flag = WEAK if 2 * len(used) > len(cards) else None
        _set_lines(cards, _MUST_HAVE * self.margin)
        for card in used:
            card.flag = STRONG if card.direction > 0 else None
        return cards

    def pairs(self, effects: DrawEffects, cards: list[_Card]) -> pd.DataFrame:
        """Two strong cards seem to help each other a little, if only because a chance cannot go below 0."""
        alone, rows = {card.name: abs(card.effect.value) for card in cards}, []
        for *kinds, extra in effects.pairs(self.alpha):
            first, second = (self.names[kind] for kind in kinds)
            if {first, second} <= set(alone) and extra.low > 0:
                apart = alone[first], alone[second]
                if extra.value > max(_PAIR_MATTERS * self.margin, min(apart), max(apart) / 2):
                    rows.append((first, second, *extra))
        return pd.DataFrame(sorted(rows, key=lambda row: -row[2]), columns=PAIR_COLUMNS)


def strength_of(study: Study, log: PlayLog, alpha: float) -> Strength:
    """Strongest first. A card that never comes to a player is left out."""
    ranking = _Ranking(study, log, alpha / 2)
    effects = DrawEffects(log.cards(DRAWN), log.results, len(ranking.names))
    drawn = ranking.drawn(effects)
    cards = sorted([*drawn, *ranking.taken()], key=lambda card: (-card.effect.value, -card.times))
    return Strength(pd.DataFrame([card.row() for card in cards], columns=COLUMNS), ranking.pairs(effects, drawn))
