"""Who plays in each study when nobody is named."""

from pathlib import Path

from strategies.fast111 import basic, casual, expert, habits, learner
from strategies.game_players import GamePlayers, Habit, strategies_in

# Stored tournaments rest on these, and with more there would be too many line-ups to find an equilibrium.
_ENTRANTS = "random greedy expert inside-lane outside-lane opponent-first self-first attacker blocker".split()
_LANES = "head for the {} of the next bend, counting a lane as {} of a step"
_HABITS = [
    Habit("inside-lane", {f"weight={w}": _LANES.format("inside", w) for w in (0.1, 0.25, 0.5, 1)}),
    Habit("outside-lane", {f"weight={w}": _LANES.format("outside", w) for w in (0.1, 0.25, 0.5)}),
    Habit(
        "opponent-first",
        {
            f"up_to={n}": "give your first card to an opponent if it is harmful"
            + (f" or moves {n} or fewer" if n else "")
            for n in range(5)
        },
    ),
    Habit("self-first", {"": "always use your first card on your own car"}),
    Habit(
        "attacker",
        {"rate=0.5": "aim half of your harmful cards at the leader", "rate=1": "aim every harmful card at the leader"},
    ),
    Habit(
        "blocker",
        {f"weight={w}": f"give up as much as {w} of a step to leave an opponent blocked" for w in (0.25, 0.5)}
        | {f"weight={w}": f"give up as many as {w} steps to leave an opponent blocked" for w in (2, 4)},
    ),
]
PLAYERS = GamePlayers(
    built_in=strategies_in(basic, casual, expert, habits),
    styles=["greedy", "casual", "attacker", "expert"],  # The third gangs up on the leader.
    entrants=_ENTRANTS,
    usual="greedy",
    expert="expert",
    habits=_HABITS,
    combined=habits.combined,
    learner=learner.LEARNER,
    template=Path(__file__).with_name("template.txt"),
)
