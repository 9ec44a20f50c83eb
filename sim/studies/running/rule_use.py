"""How often each house rule came into play, and what the built-in players knew of it."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from sim.engine.schema import HouseRule
from sim.house_rules.catalogue import shipped_as
from sim.house_rules.hooks.state import LOOKING, When
from sim.house_rules.source.needs import SHOWING, VISITING, verbs_in
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.results.parts import RuleUse
from sim.studies.running.survey import surveyed

_GAMES, _MOST_MATCHES, _MOST_DECISIONS = 2000, 8, 500_000
SEEN, TOLD, BLIND = "seen in their options", "told its worth", "blind"
SENT, SHOWN = "told where to go", "shown cards"


def what_players_know(rule: HouseRule) -> str:
    declared = rule.declared
    if VISITING & (verbs := verbs_in(rule.source)):
        return SENT
    if declared.worth or declared.calls & {"worth_to", "offer", "agrees"}:
        return TOLD
    if SHOWING & verbs:
        return SHOWN
    only_narrows = any(LOOKING >> When[name] & 1 for name in declared.moments) or declared.decisions
    changes = declared.calls & {"move", "put_on", "swap", "skid", "send_off", "lose_turns", "take_out", "stop", "turn"}
    return SEEN if only_narrows and not changes else BLIND


def _turns_in_play(match: Match, games: int) -> dict[str, np.ndarray]:
    """By rule and game. Long games are counted in smaller numbers."""
    simulator, size = Simulator(match), match.setup.block_size
    decisions = simulator.play(0, size)["decisions"].mean()
    games = max(int(min(games, _MOST_DECISIONS / max(decisions, 1))), 1)
    columns = surveyed(simulator, match.setup.blocks_for(games) * size)[0]
    return {name: columns[f"acted_{index}"] for index, name in enumerate(match.setup.rules.in_force)}


def rule_use(matches: Mapping[Match, int]) -> list[RuleUse]:
    """From the first games of some of the matches that have each rule, evenly spread among them.

    `matches` gives the games that each has played.
    """
    having, counted, rows = defaultdict(list), dict[Match, dict[str, np.ndarray]](), list[RuleUse]()
    for match in matches:
        for name in match.setup.rules.in_force:
            having[name].append(match)
    for name, all_of in having.items():
        some = all_of[:: -(-len(all_of) // _MOST_MATCHES)]
        for match in some:
            if match not in counted:
                counted[match] = _turns_in_play(match, min(_GAMES // len(some), matches[match]))
        turns, rules = np.concatenate([counted[match][name] for match in some]), some[0].setup.rules
        rule = rules.in_force[name]
        use = RuleUse(
            name=name,
            about=rule.declared.about,
            games=len(turns),
            share_of_games=float(np.mean(turns > 0)),
            turns_a_game=turns.mean(),
            players=what_players_know(rule),
            has_symbols=bool(rule.declared.symbols),
            shipped=shipped_as(rules.game, rule.source) == name,
            parameters={key: each.about for key, each in rule.declared.parameters.items()},
            missing_symbols=[symbol for symbol in rule.declared.symbols if symbol not in rules.track.map],
        )
        rows.append(use)
    return rows
