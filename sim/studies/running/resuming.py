"""Check that a study is being resumed as it was begun, and say which option differs."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.common.errors import InputError, setting
from sim.matches.match import PYTHON, Setup
from sim.matches.strategy import Entrant
from sim.rules.differences import differences
from sim.runs.replaying import CORRECTED

_LISTS = {"styles": "styles", "against": "strategies of --against", "players": "numbers of players"}


def _setting_was(key: str, value: Any) -> str:
    if key in ("variants", "targets"):
        return f"the {key} differ from those in its run.json"
    if key == "position":
        return "the position was another"
    if key in _LISTS:
        return f"the {_LISTS[key]} were {', '.join(map(str, value)) if value else 'none'}"
    if isinstance(value, dict):
        value = " and ".join(f"{name}={','.join(map(setting, values))}" for name, values in value.items())
    elif value is None or isinstance(value, bool):
        value = "given" if value else "not given"
    return f"--{key.replace('_', '-')} was {value}"


def _changes(stored: dict[str, Any], wanted: dict[str, Any]) -> list[str]:
    if stored["kind"] != wanted["kind"]:
        return [f"the command was {stored['kind']}"]
    if stored["rules"]["game"] != wanted["rules"]["game"]:
        return [f"the game was {stored['rules']['game']}"]
    old, new = Setup.from_dict(stored, "run.json"), Setup.from_dict(wanted, "the rules")
    changes = [f"the rules differ ({line})" for line in differences(old.rules, new.rules)]
    if old.labels != new.labels:
        changes.append(f"the strategies were {', '.join(old.labels)} and are now {', '.join(new.labels)}")
    else:
        changes += [f"the strategy {label} has been edited" for label in old.edited_since(new)]
    if old.seed != new.seed:
        changes.append(f"the seed was {old.seed}")
    if old.fixed_seats != new.fixed_seats:
        changes.append(f"--fixed-seats was {'on' if old.fixed_seats else 'off'}")
    settings = json.loads(json.dumps(wanted["settings"]))
    before = stored["settings"]
    return changes + [_setting_was(key, before.get(key)) for key in settings if before.get(key) != settings[key]]


def check_same_run(stored: dict[str, Any], wanted: dict[str, Any], path: Path) -> None:
    if stored["rules"]["game"] == wanted["rules"]["game"] and stored.get("behaviour", 1) != wanted["behaviour"]:
        raise InputError(
            f"Cannot resume {path}: {CORRECTED}, so new games would not match the stored ones. "
            "`insidelane report` still opens it. To play, give a new --out."
        )
    if changes := _changes(stored, wanted):
        raise InputError(f"Cannot resume {path}: {'; '.join(changes)}. Repeat the run as it was, or give a new --out.")


def check_same_strategies(stored: dict[str, Any], setup: Setup, path: Path) -> None:
    """Of one trial, whose strategies need not be those of the study's own run.json."""
    entrants = tuple(Entrant(**entrant) for entrant in stored["strategies"])
    if edited := replace(setup, entrants=entrants, python=stored.get("python", PYTHON)).edited_since(setup):
        raise InputError(
            f"Cannot resume {path.parents[1]}: the strategy {edited[0]} has been edited. "
            "Repeat the run as it was, or give a new --out."
        )
