"""Who plays in each study when nobody is named."""

from sim.matches.naming import Habit, Recipe

# Stored tournaments rest on these, and with more there would be too many line-ups to find an equilibrium.
ENTRANTS = "random greedy expert inside-lane outside-lane opponent-first self-first attacker blocker".split()
STYLES = ["greedy", "casual", "attacker", "expert"]  # The third gangs up on the leader.
HABITS = [
    Habit(
        "inside-lane",
        {
            f"weight={w}": f"head for the inside of the next bend, counting a lane as {w} of a step"
            for w in (0.1, 0.25, 0.5, 1)
        },
    ),
    Habit(
        "outside-lane",
        {
            f"weight={w}": f"head for the outside of the next bend, counting a lane as {w} of a step"
            for w in (0.1, 0.25, 0.5)
        },
    ),
    Habit(
        "opponent-first",
        {
            f"up_to={n}": "give your first card to an opponent if it is harmful" + f" or moves {n} or fewer" * bool(n)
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
RECIPE = Recipe(((),) * 4 + (("expert",),) * 3 + (("greedy",),), 16, 2_000_000, (0.003, 0.003), 0.3, 0.7, is_open=True)
