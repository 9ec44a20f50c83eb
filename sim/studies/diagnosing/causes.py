"""Find the one card or house rule that a problem goes away without."""

from contextlib import suppress
from typing import Any

from sim.common.context import set_to
from sim.common.errors import InputError
from sim.matches.fitting import adapting
from sim.matches.match import Match
from sim.matches.strategy import Strategy
from sim.results.summary import summarise
from sim.rules.loading import load_rules
from sim.runs.trial import Trial
from sim.studies.diagnosing.symptoms import Symptom, of_games
from sim.studies.running.study import Study

# A few games tell these, so every card can be tried. The others try only the house rules.
_QUICKLY_SEEN = "finished", "lost_turns", "turns", "draws"
TRACED = *_QUICKLY_SEEN, "seat_advantage", "runaway_50", "first_half"
_FEW_GAMES, _CONFIRMING_GAMES, _MOST_CARDS = 150, 2000, 40
CAUSE = "The cause is "


def _suspects(rules: Any, measure: str) -> dict[str, dict[str, Any]]:
    """Each in words, with the settings that take it away."""
    found: dict[str, dict[str, Any]] = {
        f"the house rule {name}": {f"house_rules.{name}": False} for name in rules.in_force
    }
    cards = [name for name, card in rules.cards.items() if card.count and name not in rules.brought("cards")]
    if measure in _QUICKLY_SEEN and len(cards) <= _MOST_CARDS:
        found |= {f"the card {name}": {"cards": {name: {"count": 0}}} for name in cards}
    return found


def cause_of(study: Study, rules: Any, player: Strategy, symptom: Symptom, pace: float, games: int) -> str:
    """A sentence, or nothing unless just one suspect removes over half of the problem, and fresh games rule it out."""

    def read(trial: Trial) -> dict[str, Any]:
        found = (each for each in of_games(summarise(trial, study.margin), pace) if each.measure == symptom.measure)
        return next(found, symptom)._asdict()

    def without(settings: dict[str, Any], count: int, purpose: str) -> Symptom:
        with suppress(InputError), set_to(adapting, False):  # The game may not be playable without it.
            match = Match(load_rules(rules, settings, warn=False), [player], study.fresh_seed(purpose))
            return Symptom(**study.score([match], count, read, "Looking for the cause")[0])
        return symptom

    is_quick = symptom.measure in _QUICKLY_SEEN
    suspects, few = _suspects(rules, symptom.measure), min(games, _FEW_GAMES) if is_quick else games // 4 + 1
    left = {name: without(settings, few, "suspects").weight for name, settings in suspects.items()}
    least = 0.5 if symptom.measure == "finished" else 0  # of its weight, when all games finish
    cures = [name for name, weight in left.items() if (weight or 0) - least < (symptom.weight - least) / 2]
    if len(cures) != 1:
        return ""
    after = without(suspects[cures[0]], min(games, _CONFIRMING_GAMES) if is_quick else games, "cause")
    return f"{CAUSE}{cures[0]}: without it, {after.figure}." if after.is_ruled_out else ""
