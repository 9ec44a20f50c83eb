from pathlib import Path

import pytest

import reports
import sim
import strategies
from sim.studies.comparing import searching
from sim.studies.comparing.targets import Target, distance, parse_targets
from strategies.lookup import find_all
from tests.support.command import refusal, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.slow
def test_taking_out_fast_cards_lengthens_the_game_and_harmful_ones_shortens_it():
    data = run_json("cards fast111 -n 600 --seed 1")
    turns = {row["card"]: row for row in data["removed"] if row["name"] == "turns"}
    assert len(turns) == 13 and turns["move-6"]["low"] > 0 > turns["skid-2"]["high"] and "dealt" not in data


@pytest.mark.slow
def test_an_opening_card_is_valued_by_dealing_it_and_a_needed_card_is_left_in():
    others = [name for name in sim.load_rules("formula-c").cards if name not in ("upshift", "stall", "second-wind")]
    Path("my.toml").write_text(
        "extends = 'formula-c'\nrules.laps = 1\ncards.stall.lose_turns = 0\ncards.stall.spin = true\n"
        + "".join(f"cards.{n}.count = 0\n" for n in others)
    )
    data = run_json("cards my.toml -n 2000 --seed 1")
    assert data["dealt"][0]["name"] == "second-wind" and data["dealt"][0]["changed"]
    assert data["cannot_be_removed"] == ["upshift"] and "cannot be played without upshift" in data["verdict"]


def test_each_miss_is_divided_by_its_tolerance():
    targets = parse_targets(
        ["turns=40:2", "seat_advantage=0"], {"turns": "number", "seat_advantage": "points"}, margin=1
    )
    assert targets["seat_advantage"] == Target(0, 0.01)
    assert distance({"turns": 46, "seat_advantage": 0.04, "finished": 1}, targets) == pytest.approx(5)


@pytest.mark.slow
def test_balance_finds_the_rule_that_meets_a_target_and_writes_it():
    aim = run_json("simulate fast111 --set cards.move-6.count=12 --set rules.players=3 -n 5k --seed 9 --no-report")[
        "turns"
    ]["mean"]
    line = (
        "balance fast111 --set rules.players=3 --vary "
        f"cards.move-6.count=0:24:4 --target turns={aim}:0.5 -n 3k --seed 1"
    )
    data = run_json(f"{line} --save found.toml")
    assert data["winner"] == {"cards.move-6.count": 12} and "meets the target" in data["verdict"]
    found = sim.load_rules("found.toml")
    assert (found.players, found.cards["move-6"].count) == (3, 12) and len(
        Path("found.toml").read_text().splitlines()
    ) < 12


@pytest.mark.slow
def test_a_large_range_is_sampled_and_climbed(monkeypatch):
    monkeypatch.setattr(searching, "_EXHAUSTIVE", 5)
    monkeypatch.setattr(searching, "_SAMPLED", 3)
    data = run_json("balance fast111 --vary rules.head_start.1=0:30:1 --target turns=1 -n 300 --seed 1 --no-report")
    assert data["winner"]["rules.head_start.1"] >= 29 and len(data["searched"]) < 31


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vary rules.mirror=true,false --target turn=3", "Did you mean 'turns'"),
        ("--vary rules.mirror=true,false --target runaway_50=60", "0.6 or 60%"),
        ("--vary rules.mirror=true,false --target turns=40:0", "above 0"),
        ("--vary rules.miror=true,false --target turns=40", "Did you mean 'mirror'"),
    ],
)
def test_a_bad_search_is_refused(options, message):
    assert message in refusal(f"balance fast111 {options}")


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_every_example_plays_without_a_warning(path, caplog):
    rules = sim.load_rules(path)
    assert sim.simulate(rules, find_all(rules.game, "greedy"), games=100, seed=1).facts["unfinished"] == 0
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_the_staggered_start_more_than_halves_the_largest_gap():
    result = sim.compare(
        "fast111",
        [EXAMPLES / "staggered-start.toml"],
        find_all("fast111", "greedy"),
        greedy=strategies.find("fast111", "greedy"),
        expert=strategies.find("fast111", "random"),
        games=30_000,
        seed=77,
    )
    gap = result.tables["differences"].set_index("name").loc["seat_advantage"]
    assert gap["variant_high"] < gap["baseline_low"] / 2


@pytest.mark.parametrize(("vary", "target"), [("rules.foo=1,2", "turns=30"), ("rules.max_turns=50,60", "turnz=30")])
def test_a_misspelling_is_refused_before_anything_is_compiled(vary, target, monkeypatch):
    monkeypatch.setattr("sim.studies.comparing.lineups.compile_all", None)
    with pytest.raises(sim.InputError, match=r"foo|turnz"):
        sim.balance("fast111", vary=[vary], targets=[target])


def test_a_target_in_turns_is_answered_in_turns():
    result = sim.balance("fast111", "greedy", ["rules.head_start.1=0,9"], ["turns=20"], games=400, seed=1)
    row = result.differences.set_index("name").loc["turns"]
    assert f"{row['baseline']:.0f} → {row['variant']:.0f} turns" in reports.answer(result)
