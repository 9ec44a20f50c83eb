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

    def without(suspects: dict[str, dict[str, Any]], count: int, purpose: str) -> dict[str, Symptom]:
        """Those that the game cannot be played without are left out."""
        matches = {}
        for name, settings in suspects.items():
            with suppress(InputError), set_to(adapting, False):
                matches[name] = Match(load_rules(rules, settings, warn=False), [player], study.fresh_seed(purpose))
        with suppress(InputError), set_to(adapting, False):
            scores = study.score(list(matches.values()), count, read, "Looking for the cause")
            return {name: Symptom(**score) for name, score in zip(matches, scores, strict=True)}
        # A designer's code has failed in some game, and only one at a time can tell without which card.
        alone = (without({name: suspects[name]}, count, purpose) for name in matches if len(matches) > 1)
        return {name: found for each in alone for name, found in each.items()}

    is_quick = symptom.measure in _QUICKLY_SEEN
    suspects, few = _suspects(rules, symptom.measure), min(games, _FEW_GAMES) if is_quick else games // 4 + 1
    least = 0.5 if symptom.measure == "finished" else 0  # of its weight, when all games finish
    left = without(suspects, few, "suspects")
    cures = {name: suspects[name] for name in left if (left[name].weight or 0) - least < (symptom.weight - least) / 2}
    if len(cures) != 1:
        return ""
    after = without(cures, min(games, _CONFIRMING_GAMES) if is_quick else games, "cause")
    return next((f"{CAUSE}{name}: without it, {each.figure}." for name, each in after.items() if each.is_ruled_out), "")
