"""Open a run's folder again."""

import logging
from pathlib import Path

from sim.common.errors import InputError
from sim.common.files import read_json
from sim.matches.match import Setup
from sim.runs.folder import RunFolder
from sim.runs.result import RESULTS, Result, Run, plain, tables_from
from sim.runs.trial import Trial
from sim.runs.upgrading import upgrade
from sim.stats.judging import DEFAULT_MARGIN
from sim.stats.summary import summarise

log = logging.getLogger("insidelane")


def _setup_of(folder: RunFolder) -> Setup:
    path = folder.path / "run.json"
    try:
        return Setup.from_dict(folder.description(), str(path))
    except (KeyError, TypeError):
        raise InputError(f"{path} is damaged.") from None


def open_trial(path: str | Path) -> Trial:
    """A `simulate` run's rows, not yet counted."""
    folder = RunFolder(Path(path))
    if (kind := folder.description()["kind"]) != "simulate":
        raise InputError(f"{path} holds a {kind}. Its games are in the run folders under {folder.path / 'trials'}.")
    return Trial(_setup_of(folder), folder)


def open_run(path: str | Path) -> Result:
    """The result that a folder holds. A `simulate` run is counted afresh from its rows, even if it was cut short."""
    folder = RunFolder(Path(path))
    description, results = folder.description(), folder.path / RESULTS
    stored = read_json(results) if results.exists() else {"facts": {}, "tables": {}, "drawing": {}}
    if description["kind"] != "simulate":
        if not results.exists():
            raise InputError(f"{path} was cut short. Repeat its command with --resume to finish it.")
        setup = _setup_of(folder)
        result = Result(
            description["kind"], setup, stored["facts"], tables_from(stored), folder.path, stored["drawing"]
        )
        return upgrade(result, description.get("games", 1))
    trial = open_trial(path)
    if not trial.count_stored():
        raise InputError(f"{path} holds no games yet. Repeat its command with --resume.")
    facts, tables = summarise(trial.setup, trial.totals, stored["facts"].get("margin", DEFAULT_MARGIN))
    if facts["games"] < description.get("games", 0):
        facts["planned_games"] = description["games"]
        log.warning("%s holds %s of its %s games; --resume plays the rest.", path, facts["games"], description["games"])
    drawing = plain({**stored["drawing"], "lengths": trial.totals.lengths})
    facts, tables = plain({**stored["facts"], **facts}), {**tables_from(stored), **tables}
    return Run("simulate", trial.setup, facts, tables, folder.path, drawing, trial=trial)
