"""The racing games' settings that are worth a try against a problem that has no search of its own."""

from sim.engine.schema import Rules
from sim.games.registry import is_own
from sim.studies.running.commands import changes_anything

BY_REMEDY = ("first_half", "kingmaking", "draws", "always_move", "never_move")
_NO_BONUS = "Try it without the bonus for whoever is last"
REMEDIES = {  # each setting, and what it does
    "rules.trailer_bonus=0": _NO_BONUS,
    "rules.trailer_dv=0": _NO_BONUS,
    "rules.exact_finish=false": "Try it without the exact finish, at which the others catch up",
    "rules.opponent_play=false": "Try it with no plays on a rival's car",
    "rules.attacks=false": "Try it without attacks",
    "rules.max_attack_turns=1": "Try a limit on the extra turns that attacks win",
    "rules.attacker_wins_ties=true": "Try attacks that hit more often",
}
_AGAINST_RIVALS = "rules.opponent_play=false", "rules.attacks=false"
_IN_ORDER = {  # by measure and move, with the smallest change first
    ("first_half", ""): ("rules.trailer_bonus=0", "rules.trailer_dv=0", "rules.exact_finish=false", *_AGAINST_RIVALS),
    ("kingmaking", ""): _AGAINST_RIVALS,
    ("always_move", "attack"): ("rules.max_attack_turns=1",),
    ("never_move", "attack"): ("rules.attacker_wins_ties=true",),
}


def remedy_for(measure: str, move: str, rules: Rules) -> str:
    """The first that this game has and does not use already. A designer's setting of that name may mean anything."""
    settings = () if is_own(rules.game) else _IN_ORDER.get((measure, move), ())
    return next((each for each in settings if changes_anything(rules, [each])), "")
