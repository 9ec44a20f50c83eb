"""Find one game among a run's rows, without holding them all."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sim.common.errors import InputError, quoted, suggest
from sim.engine.outcome import SeatResult
from sim.engine.schema import Rules
from sim.runs.trial import Trial
from sim.stats.outcomes import has_one_winner, outcomes_of

PICKS = ("typical", "closest", "biggest-comeback", "longest", "unfinished")
Rows = dict[str, np.ndarray]


def _typical(trial: Trial) -> Callable[[Rows], tuple[np.ndarray, ...]]:
    if not trial.totals.blocks:
        trial.count_stored()
    usual = {"turns": float(np.searchsorted(np.cumsum(trial.totals.lengths), trial.totals.lengths.sum() / 2))}
    if trial.setup.game.progress:
        for column, name in (("lead_changes", "lead_changes"), ("worst_deficit", "drama")):
            usual[column] = trial.totals.statistic(name, is_rate=False).value
    return lambda rows: tuple(-abs(rows[column] - value) for column, value in usual.items())


def _closeness(rows: Rows) -> tuple[np.ndarray, ...]:
    progress = np.sort([values for name, values in rows.items() if name.startswith("progress_")], axis=0)
    return progress[max(len(progress) - 2, 0)], rows["lead_changes"]


def _closeness_in_points(rules: Rules, rows: Rows) -> tuple[np.ndarray, ...]:
    """Of a series that is won."""
    teams = {rules.team_of(seat) for seat in range(rules.players)}
    points = np.sort([sum(rows[f"points_{seat + 1}"] for seat in team) for team in teams], axis=0)
    is_won = np.any([rows[f"result_{team[0] + 1}"] == SeatResult.WON for team in teams], axis=0)
    return is_won, points[-2] - points[-1]


def pick_game(trial: Trial, which: str) -> int:
    """The first of the games that rank highest."""
    if which not in PICKS:
        raise InputError(f"Unknown pick {quoted(which)}. {suggest(which, PICKS)}")
    is_series = trial.setup.rules.series is not None
    if which == "biggest-comeback" and is_series:
        raise InputError("A series has no biggest comeback to pick. Pick typical, closest or longest.")
    if which in ("closest", "biggest-comeback") and not (trial.setup.game.progress or is_series):
        raise InputError(f"This game does not say who leads, so it has no {which} game. Pick typical or longest.")
    if not any(True for _ in trial.parts(columns=["game"])):
        raise InputError("This run holds no games yet.")
    merits: dict[str, Callable[[Rows], tuple[np.ndarray, ...]]] = {
        "closest": partial(_closeness_in_points, trial.setup.rules) if is_series else _closeness,
        "biggest-comeback": lambda rows: (rows["worst_deficit"],),
        "longest": lambda rows: (rows["turns"],),
        "unfinished": lambda rows: (),
    }
    merit = merits.get(which) or _typical(trial)
    players, has_progress = trial.setup.players, trial.setup.game.progress is not None
    columns = ["game", "winner", "turns", *(["lead_changes", "worst_deficit"] if has_progress else [])]
    columns += [f"result_{seat + 1}" for seat in range(players) if not has_one_winner(trial.setup.game)]
    columns += [f"{'points' if is_series else 'progress'}_{seat + 1}" for seat in range(players) if which == "closest"]
    found = []
    for part in trial.parts(columns=columns):
        rows = {name: part[name].to_numpy() for name in columns}
        left, keys = np.flatnonzero(outcomes_of(rows, players).finished != (which == "unfinished")), merit(rows)
        if len(left):
            for key in keys:
                left = left[key[left] == key[left].max()]
            found.append((*(key[left[0]] for key in keys), -rows["game"][left[0]]))
    if not found:
        raise InputError(
            "This run has no unfinished game." if which == "unfinished" else "No game finished. Try --pick unfinished."
        )
    return int(-max(found)[-1])


def stored_row(trial: Trial, game: int) -> dict[str, Any]:
    for part in trial.parts(holding=game):
        index = game - part["game"][0].as_py()
        if 0 <= index < len(part):
            return part.slice(index, 1).to_pylist()[0]
    raise InputError(f"This run has no game {game}. Games are numbered from 0.")
