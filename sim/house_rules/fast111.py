"""What a house rule for Fast 111's is written with."""

from sim.games.fast111 import verbs as _own
from sim.games.fast111.verbs import *  # noqa: F403
from sim.house_rules import verbs as _shared
from sim.house_rules.verbs import *  # noqa: F403

__all__ = [*_shared.__all__, *_own.__all__]
