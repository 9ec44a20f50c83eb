"""What a house rule for Formula C Minus is written with."""

from sim.games.formula_c import verbs as _own
from sim.games.formula_c.verbs import *  # noqa: F403
from sim.house_rules import verbs as _shared
from sim.house_rules.verbs import *  # noqa: F403

__all__ = [*_shared.__all__, *_own.__all__]
