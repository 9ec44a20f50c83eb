"""The problems that show only in a skilled player's games: of the cards, the moves, the first half and the ending."""

from collections.abc import Iterator
from typing import Any

from sim.common.words import percent
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.studies.diagnosing import symptoms
from sim.studies.diagnosing.barring import in_points
from sim.studies.diagnosing.kingmaking import kingmaking
from sim.studies.diagnosing.moves import of_moves
from sim.studies.diagnosing.play_log import PlayLog
from sim.studies.diagnosing.strength import DRAWN, SELDOM, STRONG, WEAK, strength_of
from sim.studies.diagnosing.symptoms import Reading, Symptom
from sim.studies.running.study import Study

MOST_KINGMAKING = 0.05
_ENDINGS_TRIED = 1000


def card_figure(rules: Any, row: Any) -> str:
    """Of a row of the table of strengths."""
    if row.how == DRAWN:
        than = f"{'more' if row.effect > row.usual else 'less'} than a middling card"
        return f"each one that a player draws is worth {in_points(rules, row.effect - row.usual)} {than}"
    if row.flag == WEAK:
        return f"a player takes it in {percent(row.times)} of games"
    return f"a player who may not take it loses {in_points(rules, row.effect)}"


def _card_reading(rules: Any, row: Any, flag: str) -> Reading:
    """A card that players choose is weak by how seldom they do."""
    if flag == WEAK and row.how != DRAWN:
        return Reading(row.times, row.times, row.times, SELDOM, "times")
    unit, line = "number" if rules.plays_for_score else "points", row.reach if flag == STRONG else -row.reach
    return Reading(row.effect, row.joint_low, row.joint_high, row.usual + line, unit)


def of_cards(study: Study, log: PlayLog, alpha: float) -> Iterator[Symptom]:
    setup = log.match.setup
    unit = 2 * (float(log.results.std()) or 1) if setup.rules.plays_for_score else 1
    for row in strength_of(study, log, alpha).cards.itertuples():
        # The share of games whose winner it changes.
        spoilt = min(setup.players * abs(row.effect - row.usual) / unit * (row.times if row.how == DRAWN else 0.5), 1)
        for measure, flag, weight in (("deciding_card", STRONG, spoilt), ("weak_card", WEAK, 0.06)):
            where, shows = (measure, row.card, setup.names[0], setup.players), row.flag == flag
            is_clear = row.is_ordinary or (row.flag in (STRONG, WEAK) and not shows)
            figure, lead = card_figure(setup.rules, row), row.effect - row.usual
            brief = f"{'+' if lead > 0 else '−'}{in_points(setup.rules, lead)}"
            found = Symptom(*where, shows, is_clear, row.effect, weight, figure, usual=row.usual, brief=brief)
            yield found._replace(reading=_card_reading(setup.rules, row, flag))


def of_first_half(log: PlayLog, alpha: float) -> Iterator[Symptom]:
    if (wins := log.leaders_wins) is not None and log.results.any():
        par = float(log.results[log.results.any(axis=1)].mean())
        yield symptoms.of_first_half(
            log.match.setup, wins.estimate(alpha), par, "whoever has the best score at halfway"
        )


def of_ending(rules: Any, player: Strategy, seed: int, games: int, alpha: float) -> Iterator[Symptom]:
    """It takes three sides."""
    if rules.contestants > 2 and not rules.plays_for_score and not player.is_python:
        share, low, high = kingmaking(Match(rules, [player], seed), min(games, _ENDINGS_TRIED)).estimate(alpha)
        figure = (
            f"in {percent(share, 0)} of games, a player who cannot win makes the last choice, and it decides who does"
        )
        where, reading = ("kingmaking", "", player.label, rules.players), Reading(share, low, high, MOST_KINGMAKING)
        yield Symptom(*where, low > MOST_KINGMAKING, high <= MOST_KINGMAKING, share, share, figure, reading=reading)


def of_play(study: Study, log: PlayLog, alpha: float, with_cards: bool = True) -> list[Symptom]:
    """All that one log shows. What a written player does says nothing of which move is right."""
    found = [*of_first_half(log, alpha / 4)]
    found += of_cards(study, log, alpha / 2) if with_cards and log.match.setup.rules.cards else ()
    return found + list(of_moves(study, log, alpha / 4) if log.match.lineup[0].weights else ())
