"""What a house rule for Formula C Minus is written with."""

from sim.games.formula_c import verbs as _own
from sim.games.formula_c.verbs import *  # noqa: F403
from sim.house_rules import result_verbs as _results
from sim.house_rules import showing_verbs as _showing
from sim.house_rules import verbs as _shared
from sim.house_rules.result_verbs import *  # noqa: F403
from sim.house_rules.showing_verbs import *  # noqa: F403
from sim.house_rules.verbs import *  # noqa: F403

__all__ = [*_shared.__all__, *_results.__all__, *_showing.__all__, *_own.__all__]
