"""Find a strategy from its text: name, name:key=value, habit+habit, file.py or a saved file.toml."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.common.errors import InputError, quoted, suggest
from sim.common.trust import trusting
from sim.engine.parts import required
from sim.games.registry import OWN, game_named
from sim.learning.weights import PLAYERS_FOLDER, read_weights
from sim.matches.plugin_files import plugin_file
from sim.matches.strategy import LEARNED, SAVED_FORMAT, Barred, Entrant, Strategy, is_built_in, key_in_combination
from sim.rules.text import parse_toml, read_text
from strategies.catalogue import GameSource, built_in, key_of, name_of, players_of, usual_strategy
from strategies.define import define, define_in_python
from strategies.learned import CHAMPION, champion, learned
from strategies.plugins import load_plugin

StrategySource = Strategy | str | Path | Callable[..., object]
_PLUS = re.compile(r"\+(?=\s*[A-Za-z])")  # between two habits, and not as in 1e+3


def _parse_values(text: str, whole: str) -> dict[str, float]:
    values: dict[str, float] = {}
    for setting in text.split(",") if text.strip() else ():
        key, _, number = (part.strip() for part in setting.partition("="))
        if key in values:
            raise InputError(f"{quoted(whole)} sets {key} twice.")
        try:
            values[key] = float(number)
        except ValueError:
            raise InputError(
                f"In {quoted(whole)}, {quoted(setting)} must be KEY=NUMBER, as in attacker:rate=0.3."
            ) from None
    return values


def _load_learned(game: str, path: Path, fingerprint: str | None) -> Strategy:
    weights = read_weights(path)
    if key_of(weights.rules) != game:
        raise InputError(f"{path} is a player of {weights.rules.game}, not of {game}.")
    if fingerprint not in (None, weights.fingerprint):
        raise InputError(f"{path} holds other weights than those that were saved.")
    if game == OWN:
        from strategies.own.learned import learned as of_own_game

        return of_own_game(weights)
    return learned(game, weights)


def _kept_with(run_folder: Path, game: str, fingerprint: str) -> Strategy:
    """A trial's weights lie with its study."""
    name = Path(PLAYERS_FOLDER, f"{fingerprint}.npz")
    files = [folder / name for folder in (run_folder, *run_folder.resolve().parents[1:2])]
    return _load_learned(game, next((file for file in files if file.exists()), files[0]), fingerprint)


def _load_saved(game: GameSource, path: Path) -> Strategy:
    data = parse_toml(read_text(path), path)
    kinds = {
        "format": int,
        "game": str,
        "strategy": str,
        "name": str,
        "parameters": dict,
        "weights": str,
        "fingerprint": str,
    }
    for key, value in data.items():
        if key not in kinds:
            raise InputError(f"{path}: {key} is not a key of a saved strategy. {suggest(key, kinds)}")
        if not isinstance(value, kinds[key]):
            raise InputError(f"{path}: {key} cannot be {quoted(value)}.")
    if data.get("format", 1) > SAVED_FORMAT:
        raise InputError(f"{path} has format {data['format']}, from a newer insidelane.")
    if "strategy" not in data or data["strategy"].lower().endswith(".toml"):
        raise InputError(f"{path}: strategy must name a built-in strategy or a .py file.")
    if data.get("game", key_of(game)) != key_of(game):
        raise InputError(f"{path} is a strategy for {data['game']}, not for {name_of(game)}.")
    try:
        if data["strategy"] == LEARNED:
            found = _load_learned(
                key_of(game), path.parent / data.get("weights", f"{path.stem}.npz"), data.get("fingerprint")
            ).using(**data.get("parameters", {}))
        else:
            source = data["strategy"].replace("\\", "/")
            if "fingerprint" in data and not is_built_in(source):  # The file gives only the end of the path.
                source = str(plugin_file(Entrant(path.stem, source, {}, data["fingerprint"]), path.parent).resolve())
            found = _find_code(game, source, path.parent).using(**data.get("parameters", {}))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return found.named(data.get("name") or path.stem)


def _combination(game: str, habits: list[Strategy]) -> Strategy:
    names, known = [habit.name for habit in habits], [habit.name for habit in players_of(game).habits]
    if len(set(names)) < len(names) or not all(habit.source in known for habit in habits):
        raise InputError(f"{'+'.join(names)}: only habits can be combined, each once. They are {', '.join(known)}.")
    parameters = {key_in_combination(habit, key): each for habit in habits for key, each in habit.parameters.items()}
    decisions = {game_named(game).decisions(decision) for habit in habits for decision in habit.decisions}
    make = define(
        game, usual_strategy(game), on=decisions, name="+".join(names), picks=False, prepare=None, **parameters
    )
    return replace(make(required(players_of(game).combined)), parts=tuple(habits))


def _find_combination(game: str, text: str) -> Strategy:
    """Each habit's values follow its own name, as in inside-lane:weight=1+blocker."""
    parts = [part.partition(":")[::2] for part in _PLUS.split(text)]
    combination = _find_code(game, "+".join(name for name, _ in parts), Path())
    values = {
        key if key in combination.parameters else key_in_combination(habit, key): value
        for habit, (_, settings) in zip(combination.parts, parts, strict=True)
        for key, value in _parse_values(settings, text).items()
    }
    return combination.using(**values).named(re.sub(r"\s", "", text) if values else combination.name)


def _find_code(game: GameSource, name: str, folder: Path) -> Strategy:
    if name.lower().endswith(".py"):
        return load_plugin(key_of(game), folder / os.path.expanduser(name))
    if "+" in name:
        return _combination(key_of(game), [_find_code(game, part.strip(), folder) for part in name.split("+")])
    known, spelling = built_in(game), name.lower().replace("_", "-")
    if spelling == CHAMPION and spelling not in known:
        return champion(key_of(game))
    if spelling not in known:
        saved = name.removesuffix(".npz") + ".toml"
        hint = f"Did you mean {quoted(saved)}?" if os.path.isfile(folder / saved) else suggest(name, [*known, CHAMPION])
        raise InputError(f"Unknown strategy {quoted(name)} for {name_of(game)}. {hint}")
    return known[spelling]


def find(game: GameSource, text: StrategySource, *, trust: bool = False) -> Strategy:
    """The strategy that `-s` would take this text for. A function is a strategy in plain Python.

    `trust` agrees to run the .py file that a saved strategy names.
    """
    if isinstance(text, Strategy):
        return text
    if callable(text):
        return define_in_python(key_of(game), text, usual_strategy(game))
    if not isinstance(text, str | Path):
        raise InputError(f"{quoted(text)} is neither a Strategy nor the name of one.")
    # A path may have colons of its own.
    file = re.fullmatch(r"(?is)(.*\.(?:py|toml))(?::(.*))?", str(text).strip())
    if not file and _PLUS.search(str(text)):
        return _find_combination(key_of(game), str(text))
    name, settings = (file[1], file[2] or "") if file else str(text).strip().partition(":")[::2]
    is_saved, name = name.lower().endswith(".toml"), os.path.expanduser(name.strip())
    with trusting(trust if is_saved else True):  # The user has named it, and with it the files that it imports.
        found = _load_saved(game, Path(name)) if is_saved else _find_code(game, name, Path())
    return found.using(**_parse_values(settings, str(text)))


def find_all(game: GameSource, given: StrategySource | Iterable[StrategySource] | None) -> list[Strategy]:
    """One or several, or none."""
    if given is None:
        return []
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [find(game, each) for each in several]


def of_run(run: Any, *, trust: bool = False) -> list[Strategy]:
    """The strategies of a stored run, one a seat, as their files are now. `trust` agrees to run those."""
    found: dict[str, Strategy] = {}
    game, folder = run.setup.rules, getattr(run.folder, "path", run.folder)  # of a trial, or of a result
    for entrant in run.setup.entrants:
        if not entrant.source:
            raise InputError(
                f"The strategy {entrant.label} was not loaded from a file, so only Python can pass it in: "
                "give strategies=[...], one a seat."
            )
        if entrant.label not in found:
            if entrant.weights:
                strategy = _kept_with(folder, key_of(game), entrant.weights).using(**entrant.values)
                if strategy.install:  # A variant may have been played by the baseline's champion, as was meant.
                    strategy = replace(strategy, weights=(replace(strategy.weights[0], rules=game),))
            else:
                source = entrant.source if is_built_in(entrant.source) else str(plugin_file(entrant, folder))
                with trusting(trust):
                    strategy = _find_code(game, source, Path()).using(**entrant.values)
            found[entrant.label] = replace(
                strategy,
                title=entrant.label,
                opening_card=entrant.opening_card,
                barred=Barred.from_json(entrant.barred),
            )
    return [found[label] for label in run.setup.labels]
