"""Open a run's folder again."""

import logging
import math
from pathlib import Path
from typing import Any

import pandas as pd

from sim.common.errors import InputError
from sim.common.files import read_json
from sim.common.words import command_line, listed
from sim.matches.match import Setup
from sim.results.kinds import KINDS, Run
from sim.results.result import FORMAT, INNER, RESULTS, THIS_RUN, R, Result, with_paths
from sim.results.summary import summarise
from sim.results.upgrading import upgrade
from sim.rules.differences import differences
from sim.runs.by_hand import KIND
from sim.runs.folder import RISK_SHARE, RunFolder
from sim.runs.trial import Trial
from sim.stats.estimates import ALPHA
from sim.version import __version__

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


def _read_stored(folder: Path) -> dict[str, Any]:
    """A folder's results, which are empty until its study has ended."""
    path = folder / RESULTS
    stored = read_json(path) if path.exists() else {"facts": {}, "tables": {}, "drawing": {}}
    if isinstance(version := stored.get("format"), int) and version > FORMAT:
        raise InputError(f"{path} has format {version}, from a newer insidelane than this {__version__}.")
    if not all(isinstance(stored.get(key), dict) for key in ("facts", "tables", "drawing")):
        raise InputError(f"{path} is damaged. Delete it, and repeat the run's command with --resume.")

    def as_opened(word: str) -> str:
        return str(folder / word.removeprefix(f"{THIS_RUN}/")) if word.startswith(THIS_RUN) else word

    return with_paths(stored, as_opened)


def _restored(kind: type[R], setup: Setup, stored: dict[str, Any]) -> R:
    result = kind(setup=setup, **{name: stored[name] for name in ("facts", "drawing")})  # whole, not field by field
    for name, table in stored["tables"].items():
        columns = {key: [math.nan if value is None else value for value in values] for key, values in table.items()}
        result.tables[name] = pd.DataFrame(columns)
    for name in INNER:
        inner = [_restored(kind, Setup.from_dict(each["setup"], RESULTS), each) for each in stored.get(name, ())]
        setattr(result, name, inner)
    return result


def _recounted(folder: RunFolder, stored: dict[str, Any]) -> Run:
    description, trial = folder.description(), open_trial(folder.path)
    if not trial.count_stored():
        raise InputError(f"{folder.path} holds no games yet. Repeat its command with --resume.")
    trial.totals.risk_share = description.get(RISK_SHARE, 1)
    styles = description["settings"].get("styles") or ()
    run = _restored(Run, trial.setup, stored)
    counted = summarise(trial, run.margin, ALPHA / max(len(styles), 1))
    run.trial = trial
    run.drawing |= counted.drawing
    for style in run.styles:
        style.trial = Trial(style.setup, RunFolder(folder.path / style.subfolder))
    run.facts |= counted.facts
    run.tables |= counted.tables
    if run.game_count < (planned := description.get("games", 0)):
        run.planned_games = planned
        log.warning("%s holds %s of its %s games; --resume plays the rest.", folder.path, run.game_count, planned)
    elif len(styles) > 1 and not run.styles:
        log.warning("%s was cut short before all its styles had played; --resume plays them.", folder.path)
    return run


def open_run(path: str | Path) -> Result:
    """The result that a folder holds. A `simulate` run is counted afresh from its rows, even if it was cut short."""
    folder = RunFolder(Path(path))
    description, stored = folder.description(), _read_stored(folder.path)
    kind = description["kind"]
    if kind == "simulate":
        result: Result = _recounted(folder, stored)
    elif kind == KIND:
        raise InputError(f"{path} holds a game that was played by hand. `insidelane replay` shows it.")
    elif kind not in (by_name := {each.kind: each for each in KINDS}):
        raise InputError(f"{path} comes from {kind}, which this insidelane {__version__} does not know.")
    elif (folder.path / RESULTS).exists():
        result = _restored(by_name[kind], stored_setup(folder), stored)
        upgrade(result, description.get("games", 1))
    else:
        raise InputError(f"{path} was cut short. Repeat its command with --resume to finish it.")
    result.place_in(folder.path)
    result.is_opened = True
    return result
