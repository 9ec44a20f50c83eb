"""A game as a PettingZoo environment."""

from typing import Any

from sim.common.errors import InputError
from sim.rules.loading import RulesSource, load_rules


def pettingzoo_env(rules: RulesSource, render_mode: str | None = None, *, trust: bool = False) -> Any:
    """An agent-environment-cycle environment. It needs the extra: pip install '.[pettingzoo]'."""
    try:
        from sim.positions.environment import Environment
    except ModuleNotFoundError as error:
        raise InputError(
            f"{error.name} is not installed. Install insidelane with: pip install '.[pettingzoo]'"
        ) from None
    return Environment(load_rules(rules, trust=trust), render_mode)
