"""Sections such as [players.3.rules]."""

from pathlib import Path

import pytest

import sim
from sim import InputError, load_rules
from sim.rules.writing import extends_text, rules_text
from tests.support.command import run

TEXT = """extends = "fast111"
[rules]
trailer_bonus = 1
head_start = { 2 = 1 }
[players.3.rules]
trailer_bonus = 2
head_start = { 2 = 0, 3 = 4 }
[players.3.cards]
flat = { count = 0 }
turbo = { count = 1, effect = "ahead", spaces = 9 }
"""


def loaded(settings=(), text=TEXT):
    Path("my.toml").write_text(text)
    return load_rules("my.toml", settings)


def test_a_section_holds_for_its_own_number_of_players_alone():
    four, three = loaded(), loaded(["rules.players=3"])
    assert (four.house.trailer_bonus, four.house.head_start, "flat" in four.cards, "turbo" in four.cards) == (
        1,
        {"2": 1},
        True,
        False,
    )
    assert (three.house.trailer_bonus, three.house.head_start, "flat" in three.cards, "turbo" in three.cards) == (
        2,
        {"3": 4},
        False,
        True,
    )


def test_loaded_rules_keep_their_sections_when_the_number_changes():
    assert load_rules(loaded(), ["rules.players=3"]) == loaded(["rules.players=3"])
    assert load_rules(loaded(["rules.players=3"]), ["rules.players=4"]) == loaded()


def test_a_later_setting_overrules_a_section_and_can_reach_into_one():
    assert loaded(["rules.players=3", "rules.trailer_bonus=5"]).house.trailer_bonus == 5
    assert loaded(["players.4.cards.flat.count=7"]).cards["flat"].count == 7
    assert "turbo" not in load_rules(loaded(["rules.players=3"]), ["cards.turbo.count=0"]).cards


@pytest.mark.parametrize("write", [extends_text, rules_text])
@pytest.mark.parametrize("players", [2, 3])
def test_they_are_written_and_read_back(write, players):
    Path("again.toml").write_text(write(loaded(), "A heading"))
    assert load_rules("again.toml", {"rules.players": players}) == loaded({"rules.players": players})


def test_a_sweep_and_check_follow_them():
    loaded()
    assert "With 3 players alone: rules.trailer_bonus: 1 → 2" in run("check my.toml --no-report").stdout
    run("sweep my.toml -s random --vary rules.players=3,4 -n 20 --no-report --out r")
    played = [sim.open_run(folder).setup.rules for folder in Path("r/trials").iterdir()]
    assert {rules.players: rules.house.trailer_bonus for rules in played} == {3: 2, 4: 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[players.three.rules]\nmirror = true", "players.three is no section"),
        ("[players.3]\nmirror = true", "may hold only rules, cards and house_rules, not 'mirror'"),
        ("[players.3.rules]\nplayers = 2", "cannot set the number of players"),
        ("[players.3.rules]\nmiror = true", "my.toml, for 3 players: rules.miror is not a known key"),
        ("players = 3", "Did you mean 'rules.players'"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        loaded(text=f"extends = 'fast111'\n{text}")
