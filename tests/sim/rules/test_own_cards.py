"""The settings and cards of a designer's game, and the rules files that change them."""

import logging
from pathlib import Path

import openpyxl
import pytest

import sim
from sim.jit.backend import machine_code
from sim.rules.writing import extends_text
from tests.support.command import refusal, run_json
from tests.support.own_games import SHEET, write_game, write_skirmish

MIXED = "Card,Qty,Cost,Odds,Rare,Class,Victory points\nSpark,3,1,0.5,x,spell,\nMoat,2,-2,2,,Wall,4\n"
CARDS = {
    "Spark": {"count": 3, "cost": 1, "odds": 0.5, "rare": True, "class_": "spell", "victory_points": 0},
    "Moat": {"count": 2, "cost": -2, "odds": 2.0, "rare": False, "class_": "Wall", "victory_points": 4},
}


def cards_of(rules):
    return rules.as_dict()["cards"]


def with_sheet(text, given='"cards.csv"', line="pass", settings=()):
    Path("cards.csv").write_text(text, "utf-8")
    body = f"players = 1\ncards = Cards({given})\nscore = Number()\n@move\ndef go(s):\n    {line}\n    all_win(s)"
    return sim.load_rules(write_game(body), settings)


def test_each_column_holds_the_narrowest_kind_that_fits():
    assert repr(cards_of(with_sheet(MIXED))) == repr(CARDS)


def test_the_code_reads_each_kind_of_column():
    line = 's.score = sum(round(c.odds * 10) * c.count + 100 * c.rare + 1000 * (c.class_ == "wall") for c in s.cards)'
    rules = with_sheet(MIXED, line=line)
    assert sim.new_game(rules, 1).scores == (15 + 100 + 40 + 1000,)
    changed = sim.load_rules(rules, ["cards.spark.odds=1.5", "cards.MOAT.rare=yes", "cards.spark.class_=WALL"])
    assert sim.new_game(changed, 1).scores == (45 + 100 + 1000 + 40 + 100 + 1000,)


def test_a_sheet_of_a_workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Deck")
    for row in (["Name", "Copies", "Odds", "Rare"], ["Spark", 3, 0.5, True], ["Moat", 2.0, 2, False]):
        sheet.append(row)
    book.save("cards.xlsx")
    assert cards_of(with_sheet("", '"cards.xlsx", sheet="Deck"')) == {
        name: {key: card[key] for key in ("count", "odds", "rare")} for name, card in CARDS.items()
    }


@pytest.mark.parametrize(
    ("text", "more", "counts"),
    [
        ("Karte;Anzahl;Wert\nAnt;3;1,5\nBee;1;2\n", 'name="Karte", count="Anzahl"', [3, 1]),
        ("name,wert\nAnt,1.5E+00\nBee,2\n", "", [1, 1]),
        ("My game\n\nname,number,wert\nAnt,7,1.5\n\nBee,8,2\n", "count=1", [1, 1]),
    ],
)
def test_other_headings(text, more, counts):
    cards = cards_of(with_sheet(text, f'"cards.csv", {more}'))
    assert [(card["count"], card["wert"]) for card in cards.values()] == list(zip(counts, [1.5, 2], strict=True))


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("Karte,Wert\nAnt,1\n", "pass", 'name="Karte"'),
        ("name,Anzahl\nAnt,3\n", "pass", 'count="Anzahl"'),
        ("name,count\n", "pass", "no cards"),
        ("name,count,cost\nAnt,many,1\n", "pass", r"(?s)cards.csv.*Ant.*'many'"),
        ("name,cost\nAnt,1\nAnt,2\n", "pass", "Ant"),
        ("name,cost,cost\nAnt,1,2\n", 's.score = s.cards["Ant"].cost', "two columns called 'cost'"),
        ("name,price\nAnt,1\n", 's.score = s.cards["Ant"].cost', "no column 'cost'"),
        ("name,cost\nBee,1\n", 's.score = s.cards["Ant"].cost', "no card 'Ant'"),
        ("name,cost\nAnt,1\nBee,2?\n", 's.score = s.cards["Ant"].cost + 1', r"cost has '2\?' for Bee"),
        ("name,kind\nAnt,bug\n", 's.score = s.cards["Ant"].kind == "bird"', "No card has the kind 'bird'"),
    ],
)
def test_what_a_sheet_lacks_is_refused_by_name(text, line, message):
    with pytest.raises(sim.InputError, match=message):
        sim.new_game(with_sheet(text, line=line))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("cards.sprak.power=2", "Did you mean 'Spark'"),
        ("cards.spark.powre=2", "no column of the cards. Did you mean 'power'"),
        ("cards.spark.power=1.5", "whole number"),
        ("cards.spark.count=-1", "from 0 to 2,000"),
        ("rules.hand_sise=2", "Did you mean 'hand_size'"),
        ("rules.hand_size=4", "from 1 to 3"),
        ("rules.players=5", "from 2 to 4"),
        ("rules.sides=fire+eis", "cannot be 'eis'"),
        ("source=print(1)", "source cannot be given"),
    ],
)
def test_a_bad_setting_is_refused(setting, message):
    assert message in " ".join(refusal(f"check {write_skirmish()} --set {setting}").split())


def test_a_rules_file_gives_another_deck_and_sections_by_players():
    Path("game").mkdir()
    write_skirmish("game/skirmish.py")
    Path("other.csv").write_text("name,count,power,colour\nShield,9,0,grey\nStar,7,9,gold\n")
    Path("other.toml").write_text(
        'extends = "game/skirmish.py"\ndeck = "other.csv"\n[rules]\nhead_start = 2\n'
        "[players.3.rules]\nhand_size = 3\n[players.3.cards]\nStar = {count = 11}\n"
    )
    two, three = (sim.load_rules("other.toml", {"rules.players": count}) for count in (2, 3))
    assert cards_of(two) == {
        "Shield": {"count": 9, "power": 0, "colour": "grey"},
        "Star": {"count": 7, "power": 9, "colour": "gold"},
    }
    assert (two.house.hand_size, three.house.hand_size, three.house.head_start) == (2, 3, 2)
    assert three.cards["Star"].count == 11 and sim.load_rules(three, {"rules.players": 2}) == two
    Path("alone.toml").write_text(extends_text(two, "A copy."))
    assert [sim.load_rules("alone.toml", {"rules.players": count}) for count in (2, 3)] == [two, three]


@pytest.mark.slow
def test_a_change_of_numbers_compiles_nothing(caplog):
    line = f"simulate {write_skirmish()} -s strong -s greedy -n 60 --seed 1 --no-report"
    before, engines = run_json(line), len(machine_code._engines)
    write_skirmish(sheet=SHEET.replace("Bolt,4,3", "Bolt,9,30") + "Nova,1,2\n")
    with caplog.at_level(logging.INFO, "insidelane"):
        caplog.clear()
        after = run_json(f"{line} --set rules.players=3 --set rules.hand_size=3 --set cards.spark.power=20")
    assert len(machine_code._engines) == engines and "Compiling" not in caplog.text
    assert after["scores"][0]["mean"] > 2 * before["scores"][0]["mean"]
