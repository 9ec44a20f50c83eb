"""The strongest player at hand for some rules."""

from sim.engine.schema import Rules
from sim.matches.fitting import has_learned
from sim.matches.strategy import Strategy
from strategies.catalogue import players_of
from strategies.learned import CHAMPION
from strategies.lookup import find


def fitting_champion(rules: Rules) -> Strategy | None:
    """The champion that comes with a racing game, if it has learned these rules."""
    if players_of(rules).learner is None:
        return None
    champion = find(rules, CHAMPION)
    return champion if has_learned(champion, rules) else None


def strongest(rules: Rules, with_champion: bool = True) -> Strategy:
    champion, players = fitting_champion(rules) if with_champion else None, players_of(rules)
    return champion or find(rules, players.expert or players.usual)
