"""Open a run's folder again."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim.common.errors import InputError
from sim.common.words import command_line, listed
from sim.matches.match import Match, Setup
from sim.rules.differences import differences
from sim.runs.by_hand import KIND
from sim.runs.folder import RunFolder
from sim.runs.result import RESULTS, Result, Run, inner_results, plain, read_stored, tables_from
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA
from sim.stats.judging import DEFAULT_MARGIN
from sim.stats.summary import summarise
from sim.studies.upgrading import upgrade
from strategies.lookup import StrategySource, find_all, of_run

log = logging.getLogger("insidelane")

_MOST_LISTED = 40


def stored_setup(folder: RunFolder) -> Setup:
    path = folder.path / "run.json"
    try:
        return Setup.from_dict(folder.description(), str(path))
    except (KeyError, TypeError):
        raise InputError(f"{path} is damaged.") from None


def _listing(folder: RunFolder) -> str:
    """The runs within a study, whose names alone say nothing."""
    base, paths = stored_setup(folder).rules, sorted(each.parent for each in folder.path.glob("trials/*/run.json"))
    lines = []
    for path in paths:
        setup = stored_setup(RunFolder(path))
        rules = "; ".join(differences(base, setup.rules)) or "the rules as given"
        lines.append((rules != "the rules as given", rules[:70], listed(setup.names), command_line([path])))
    shown = "".join(f"\n  {path}   {who}, under {rules}" for _, rules, who, path in sorted(lines)[:_MOST_LISTED])
    return f"{folder.path / 'trials'}. Give one of them:{shown}" + ("\n  and more" if len(lines) > _MOST_LISTED else "")


def open_trial(path: str | Path) -> Trial:
    """A `simulate` run's rows, not yet counted."""
    folder = RunFolder(Path(path))
    if (kind := folder.description()["kind"]) in ("advise", "review", KIND):
        raise InputError(f"{path} comes from {kind}, which keeps no rows of games.")
    if kind != "simulate":
        raise InputError(f"{path} holds a {kind} study. Its games are in the run folders under {_listing(folder)}")
    return Trial(stored_setup(folder), folder)


def _recounted(folder: RunFolder, description: dict[str, Any], stored: dict[str, Any]) -> Run:
    trial = open_trial(folder.path)
    if not trial.count_stored():
        raise InputError(f"{folder.path} holds no games yet. Repeat its command with --resume.")
    styles = description["settings"].get("styles") or ()
    margin = stored["facts"].get("margin", DEFAULT_MARGIN)
    facts, tables = summarise(trial.setup, trial.totals, margin, ALPHA / max(len(styles), 1))
    if facts["games"] < description.get("games", 0):
        facts["planned_games"] = planned = description["games"]
        log.warning("%s holds %s of its %s games; --resume plays the rest.", folder.path, facts["games"], planned)
    elif len(styles) > 1 and "styles" not in stored:
        log.warning("%s was cut short before all its styles had played; --resume plays them.", folder.path)
    drawing = plain({**stored["drawing"], "lengths": trial.totals.lengths})
    facts, tables = plain({**stored["facts"], **facts}), {**tables_from(stored), **tables}
    return Run("simulate", trial.setup, facts, tables, None, drawing, trial=trial, **inner_results("simulate", stored))


def open_run(path: str | Path) -> Result:
    """The result that a folder holds. A `simulate` run is counted afresh from its rows, even if it was cut short."""
    folder = RunFolder(Path(path))
    description, results = folder.description(), folder.path / RESULTS
    stored = read_stored(folder.path)
    kind = description["kind"]
    if kind == "simulate":
        result: Result = _recounted(folder, description, stored)
    elif kind == KIND:
        raise InputError(f"{path} holds a game that was played by hand. `insidelane replay` shows it.")
    elif results.exists():
        inner = inner_results(kind, stored)
        result = Result(
            kind, stored_setup(folder), stored["facts"], tables_from(stored), None, stored["drawing"], **inner
        )
        upgrade(result, description.get("games", 1))
    else:
        raise InputError(f"{path} was cut short. Repeat its command with --resume to finish it.")
    result.place_in(folder.path)
    result.is_opened = True
    return result


def match_of(run: Run | str | Path, strategies: Sequence[StrategySource] = ()) -> tuple[Trial, Match]:
    """A run's rows, and what plays its games again."""
    if isinstance(run, Result) and not isinstance(run, Run):
        raise InputError(
            f"Games are played again from the result of simulate, or a folder under trials/, not of {run.kind}."
        )
    trial = run.trial if isinstance(run, Run) else open_trial(run)
    setup = trial.setup
    lineup = find_all(setup.rules.game, strategies) or (run.lineup if isinstance(run, Run) else ()) or of_run(trial)
    return trial, Match(setup.rules, lineup, setup.seed, setup.fixed_seats, setup.revision)
