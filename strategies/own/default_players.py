"""Who plays a designer's game when nobody is named."""

from dataclasses import replace
from pathlib import Path

from sim.common.parameter import Parameter
from sim.games.own.schema import OwnRules
from sim.matches.strategy import Strategy
from strategies.game_players import GamePlayers
from strategies.own import simple
from strategies.own.champion import Teacher
from strategies.own.greedy import greedy
from strategies.own.learned import MISTAKES, learned

_TRAINING = {
    "effort": Parameter(1, 0.01, 1000, "how long it learns, in times the usual"),
    "seed": Parameter(0, 0, 10**9, "another gives another player"),
}


def _casual() -> None:
    """Plays as `champion` does, but is careless at some of its decisions."""


def _learning(name: str, mistakes: float, rules: OwnRules) -> Strategy:
    parameters = {"mistakes": replace(MISTAKES, default=mistakes), **_TRAINING}
    return replace(learned(), name=name, source=name, parameters=parameters, teach=Teacher(rules.one_race))


def players_for(rules: OwnRules) -> GamePlayers:
    champion, casual = _learning("champion", 0, rules), replace(_learning("casual", 0.3, rules), function=_casual)
    plain, own = (
        [greedy, simple.RANDOM] if rules.declared.has_score else [simple.RANDOM],
        simple.written_for(rules.declared),
    )
    return GamePlayers(
        built_in=[champion, casual, simple.SEARCH, simple.PERFECT, *plain, *own],
        styles=["champion", "casual"],
        entrants=[each.name for each in (champion, casual, *plain, *own)],
        usual=plain[0].name,
        expert="champion",
        template=Path(__file__).with_name("template.txt"),
    )
