"""Programs written against version 0.1.0 keep working."""

import importlib
import json
import tomllib
from operator import attrgetter

import pytest
import typer

import cli
import reports
import sim
import strategies
from strategies.lookup import find_all
from tests.support.command import run, run_json
from tests.support.release import FOLDERS, RELEASE, key_paths

PUBLIC = tomllib.loads((RELEASE / "public.toml").read_text())


def found(name):
    package, _, path = name.partition(":")
    module = importlib.import_module(package)
    assert path.partition(".")[0] in module.__all__
    return attrgetter(path)(module)


def test_what_the_manual_showed_is_there():
    assert all(callable(found(name)) for name in PUBLIC["calls"])


def test_constants_and_errors():
    assert {name: found(name) for name in PUBLIC["values"]} == PUBLIC["values"]
    for name, parent in PUBLIC["errors"].items():
        assert parent in [ancestor.__name__ for ancestor in found(name).__mro__]


def test_options_and_attributes():
    heard, greedy = [], strategies.find("fast111", "greedy")
    options = dict.fromkeys(PUBLIC["options"]) | {"games": 10, "margin": 1, "progress": heard.append}
    result = sim.simulate("fast111", [greedy], **options)
    replay = reports.replay(result)
    objects = {"run": result, "rules": result.setup.rules, "strategy": greedy, "progress": heard[0]}
    objects |= {"replay": replay, "step": replay.steps[0]}
    for name, attributes in PUBLIC["attributes"].items():
        assert len(attrgetter(*attributes)(objects[name])) == len(attributes)


@pytest.mark.parametrize("game", PUBLIC["race"])
def test_what_a_strategy_may_read(game):
    def paths(layout, parent=""):
        for field in layout.fields:
            yield parent + field.name
            yield from () if isinstance(field.item, str) else paths(field.item, f"{parent}{field.name}.")

    race = sim.simulate(game, find_all(game, "greedy"), games=1).setup.game.view
    assert set(PUBLIC["race"][game]) - set(paths(race.layout)) == set()


@pytest.mark.parametrize(("name", "flags"), PUBLIC["flags"].items())
def test_flags(name, flags):
    root = typer.main.get_command(cli.app)
    assert set(flags) - {flag for each in (root.commands[name] if name else root).params for flag in each.opts} == set()


@pytest.mark.parametrize(("name", "keys"), PUBLIC["json"].items())
@pytest.mark.one_in(2)
def test_json_keys(name, keys):
    if name.startswith("replay "):
        run(f"{FOLDERS[name.split()[1]]} --out run --no-report")
        printed = [json.loads(line) for line in run("replay run --game 0 --json").stdout.splitlines()]
    else:
        printed = run_json(f"{FOLDERS.get(name, name)} --no-report")
    assert set(keys) - key_paths(printed) == set()
