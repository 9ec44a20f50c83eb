"""A run holds seeds and no moves, so the released strategies and rules must play the same games for ever."""

import json
import os

import pytest

import sim
from strategies.lookup import find_all
from tests.support.release import RELEASE, digest_of

PINS = json.loads((RELEASE / "rows.json").read_text())
ON_THIS_SYSTEM = json.loads((RELEASE / "rows-on-windows.json").read_text()) if os.name == "nt" else {}


@pytest.mark.parametrize("pin", PINS, ids=lambda pin: " ".join([pin["rules"], *pin["strategies"], *pin["set"]]))
def test_the_rows_are_those_of_the_release(pin):
    source = RELEASE / pin["rules"] if pin["rules"].endswith(".toml") else pin["rules"]
    rules = sim.load_rules(source, pin["set"], warn=False)
    run = sim.simulate(rules, find_all(rules.game, pin["strategies"]), games=pin["games"], seed=20261225)
    assert digest_of(run.games) == ON_THIS_SYSTEM.get(pin["digest"], pin["digest"])
