"""Who plays in each study when nobody is named."""

from pathlib import Path

from strategies.formula_c import basic, casual, driver, expert, habits, learner
from strategies.game_players import GamePlayers, Habit, strategies_in

# Stored tournaments rest on these, and with more there would be too many line-ups to find an equilibrium.
_ENTRANTS = "random greedy expert pacifist attacker inside-lane outside-lane saboteur hoarder".split()
_LANES = "slide to the {}, paying up to {} of a square for a lane"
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
    Habit("inside-lane", {f"weight={w}": _LANES.format("inside", w) for w in (0.1, 0.5)}),
    Habit("outside-lane", {f"weight={w}": _LANES.format("outside", w) for w in (0.1, 0.5)}),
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
PLAYERS = GamePlayers(
    built_in=strategies_in(basic, casual, expert, habits),
    styles=["greedy", "casual", "saboteur", "expert"],  # The third gangs up on the leader.
    entrants=_ENTRANTS,
    usual="greedy",
    expert="expert",
    habits=_HABITS,
    combined=habits.combined,
    learner=driver.LEARNER,
    older_learners=[learner.LEARNER],
    template=Path(__file__).with_name("template.txt"),
)
