"""Each check of a checkup: its line, the figure that came off worst against it, and the outcome."""

from typing import Any, NamedTuple

import pandas as pd

from reports.stories.story import Section
from reports.words import amount, figure_and_range, some_of
from sim.common.words import MISSING, counted, number
from sim.stats.judging import UNRESOLVED
from sim.studies.diagnosing.checks import BAD_BELOW, HEALTHY, PROBLEM
from sim.studies.diagnosing.problems import counts_text


class Check(NamedTuple):
    topic: str
    axis: str  # what its figure is
    line: str  # what a problem is, with {} for the figure of the line


_GAP = "Largest gap from an equal share"
_WORTH, _MADE = "Worth to a player", "Made when there is a choice"
CHECKS = {
    "seat_advantage": Check("The seats", _GAP, "a seat is over {} from an equal share"),
    "start_advantage": Check("The starts", _GAP, "a start is over {} from an equal share"),
    "side_advantage": Check("The sides", _GAP, "a side is over {} from an equal share"),
    "finished": Check("Games end", "Games that end", "under {} of games end"),
    "turns": Check("Length", "Length of a game", "a game takes over {}"),
    "lost_turns": Check("Waiting", "Turns sat out", "over {} of turns are sat out"),
    "draws": Check("Draws", "Games drawn", "over {} of games are drawn"),
    "runaway_50": Check("The leader's hold", "Wins by the leader at halfway", "the leader at halfway wins over {}"),
    "first_half": Check("The first half", "Wins by the leader at halfway", "the leader at halfway wins under {}"),
    "skill": Check("Skill", "Skill, from 0 to 1", "skill is under {}, on a scale of 0 to 1"),
    "kingmaking": Check("Kingmaking", "Games decided by a loser", "a loser picks the winner in over {} of games"),
    "exploit": Check("Holes in the rules", "Wins among experts", "a learned player wins over {}, by one rule or card"),
    "idle_card": Check("Idle cards", "Used when it is drawn", "every style uses a card under {} of the times drawn"),
    "deciding_card": Check("Strong cards", _WORTH, "a card is worth over {}, and stands apart from the deck"),
    "weak_card": Check("Weak cards", _WORTH, "a card is worth under {}, and stands apart from the deck"),
    "always_move": Check("Moves always right", _MADE, "a move is made over {} of the times, and is never wrong"),
    "never_move": Check("Moves never right", _MADE, "a move is made under {} of the times, and is never needed"),
}
_SELDOM_TAKEN = Check("Weak cards", "Times that a player takes it in a game", "a player takes a card under {} a game")
_OUTCOMES = {PROBLEM: "A problem", UNRESOLVED: "Cannot tell", HEALTHY: "Healthy"}


def check_of(row: Any) -> Check:
    """Of a row of the table of checks."""
    return _SELDOM_TAKEN if row.unit == "times" else CHECKS[row.measure]


def figure_of(row: Any) -> tuple[str, str]:
    """With its range, where it has one."""
    if row.unit == "minutes":
        return amount(row.value, "minute", 0), f"{number(row.low)} to {number(row.high)}"
    if row.unit == "times":
        return f"{number(row.value, 2)} times a game", MISSING
    if row.unit == "rate" and row.value in (0, 1):  # Its range would give it decimals that say nothing.
        return f"{100 * row.value:g}%", figure_and_range(row.value, row.low, row.high, row.unit)[1]
    return figure_and_range(row.value, row.low, row.high, row.unit)


def line_text(row: Any) -> str:
    """What counts as a problem, for that row's players or card."""

    def shown(line: float) -> str:
        if row.unit in ("minutes", "times", "number"):
            return f"{line:.3g} {row.unit}".removesuffix(" number").replace("-", "−")
        size = number(100 * line).removesuffix(".0")
        return f"{size}%" if row.unit == "rate" else "1 point" if size == "1" else f"{size} points"

    return check_of(row).line.format(shown(row.line)) + (
        f" but over {shown(row.far_line)}" if pd.notna(row.far_line) else ""
    )


def worst_first(rows: pd.DataFrame) -> pd.DataFrame:
    """Of one measure: the problems, then those left open, each by how far towards or past the line it lies."""
    past = (rows["value"] - rows["line"]) * (-1 if rows["measure"].iloc[0] in BAD_BELOW else 1)
    order = rows["outcome"].map(list(_OUTCOMES).index)
    return rows.assign(order=order, past=-past).sort_values(["order", "past"], kind="stable")


def who_played(row: Any) -> str:
    return f"{row.style}, {counted(row.players, 'player')}"


def _outcome(rows: pd.DataFrame, problems: pd.DataFrame) -> str:
    """Of many cards or moves some will always lie near the line, so no more is said than that none is past it."""
    if len(problems):
        return _OUTCOMES[PROBLEM]
    if (rows["outcome"] == HEALTHY).all():
        return _OUTCOMES[HEALTHY]
    if rows["subject"].any():
        return "None found"
    open_ = rows[rows["outcome"] == UNRESOLVED].groupby("style", sort=False)["players"]
    styles = [f"{style} with {counts_text(counts)}" for style, counts in open_]
    is_all = (rows["outcome"] == UNRESOLVED).all()
    return _OUTCOMES[UNRESOLVED] + ("" if is_all else f" for {some_of(styles, 2, 'other style')}")


def health_section(title: str, checks: pd.DataFrame, problems: pd.DataFrame, leads: bool) -> Section:
    """The healthy checks come first, as the problems have sections of their own."""
    rows = []
    for measure in CHECKS:
        own = checks[checks["measure"] == measure].dropna(subset=["value", "line"])
        if own.empty:
            continue
        found = problems[problems["measure"] == measure]
        worst = next(worst_first(own[own["subject"].isin(found["subject"])] if len(found) else own).itertuples())
        figure, span = figure_of(worst)
        figure += f" ({span})" if span != MISSING else ""
        whose = (f"{worst.subject}: " if worst.subject else "") + who_played(worst)
        rows.append((CHECKS[measure].topic, _outcome(own, found), line_text(worst), figure, whose))
    rows.sort(key=lambda row: (row[1] != _OUTCOMES[HEALTHY], row[1] == _OUTCOMES[PROBLEM]))
    table = pd.DataFrame(rows, columns=["Check", "Outcome", "It is a problem if", "Worst figure (range)", "Of"])
    text = (
        "A check is healthy if the whole range that decides is on the right side of its line, for every style and "
        "number of players that it was made for. Where a line moves, the one given is that of the worst figure."
    )
    return Section(title, text, table, in_terminal=False, leads=leads)
