"""The columns of a race's row. Old and new runs must join, so they never change: the winner stands for the results."""

from sim.engine.outcome import outcome_columns

_OF_STANDINGS = ("steps_left", "lead_changes", "leader", "last", "worst_deficit")


def race_columns(*extras: str) -> tuple[str, ...]:
    return (
        *outcome_columns("strategy"),
        "starts.start",
        *outcome_columns("winner turns decisions"),
        *(f"standings.{name}" for name in _OF_STANDINGS),
        *(f"extras.{name}" for name in extras),
    )
