"""What a house rule for Formula C Minus is written with."""

from sim.games.formula_c.verbs import *  # noqa: F403
from sim.house_rules.verbs import *  # noqa: F403
