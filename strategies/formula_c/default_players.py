"""Who plays in each study when nobody is named."""

from pathlib import Path

from sim.matches.strategy import Strategy
from strategies.formula_c import basic, casual, expert, habits, learner
from strategies.formula_c.building_on import combined
from strategies.game_players import GamePlayers, Habit, Learner, Recipe

# Stored tournaments rest on these, and with more there would be too many line-ups to find an equilibrium.
_ENTRANTS = "random greedy expert pacifist attacker inside-lane outside-lane saboteur hoarder".split()
_STYLES = ["greedy", "casual", "saboteur", "expert"]  # The third gangs up on the leader.
_HABITS = [
    Habit("pacifist", {"": "pass up every attack"}),
    Habit(
        "attacker",
        {
            f"rate=1,give_up={n}": f"attack whenever it costs you {n} squares of your move or fewer"
            for n in (2, 4, 8, 16)
        }
        | {"rate=0.1": "take one chance in ten to attack, whatever it costs"},
    ),
    Habit(
        "inside-lane",
        {f"weight={w}": f"slide to the inside, paying up to {w} of a square for a lane" for w in (0.1, 0.5)},
    ),
    Habit(
        "outside-lane",
        {f"weight={w}": f"slide to the outside, paying up to {w} of a square for a lane" for w in (0.1, 0.5)},
    ),
    Habit(
        "saboteur",
        {"rate=0.5": "aim half of your harmful cards at the leader", "rate=1": "aim every harmful card at the leader"},
    ),
    Habit(
        "hoarder",
        {
            "keep=1": "hold one harmful card back for the last lap",
            "keep=10": "hold every harmful card back for the last lap",
        },
    ),
]
_RECIPE = Recipe(
    ((),) * 2 + (("expert",),) * 3 + (("greedy",),) * 2 + (("greedy", "expert", "saboteur"),),
    4,
    300_000,
    (0.0007, 0.0025),
    0.01,
    0.8,
    is_open=False,
)


_DEFINED = (each for module in (basic, casual, expert, habits) for each in vars(module).values())
PLAYERS = GamePlayers(
    built_in=list({each.name: each for each in _DEFINED if isinstance(each, Strategy)}.values()),
    styles=_STYLES,
    entrants=_ENTRANTS,
    usual="greedy",
    expert="expert",
    habits=_HABITS,
    combined=combined,
    learner=Learner(learner.think, learner.DECISIONS, learner.NEEDS_ITS_BOARD, _RECIPE),
    template=Path(__file__).with_name("template.txt"),
)
