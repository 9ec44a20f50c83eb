"""What a house rule for Fast 111's is written with."""

from sim.games.fast111.verbs import *  # noqa: F403
from sim.house_rules.verbs import *  # noqa: F403
