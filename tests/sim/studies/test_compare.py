import math
from pathlib import Path

import pytest

import reports
import sim
import strategies
from benchmarks.baseline import play_in_c
from sim.games.registry import GAME_KEYS, game_named
from sim.rules.loading import rules_from_dict
from tests.support.baseline import needs_gcc
from tests.support.command import refusal, run_json

pytestmark = pytest.mark.usefixtures("unrendered_charts")

CHANCE = strategies.find("fast111", "random")


def compare(variant, **options):
    """Random players throughout, as the quickest."""
    result = sim.compare("fast111", [variant], [CHANCE], greedy=CHANCE, expert=CHANCE.named("another"), **options)
    return result.tables["differences"].set_index("name")


@pytest.mark.parametrize("game", GAME_KEYS)
def test_rules_compared_with_themselves_differ_by_exactly_zero(game):
    Path("same.toml").write_text(f"extends = '{game}'")
    data = run_json(f"compare {game} same.toml -s expert -s greedy -n 300 --seed 1")
    (variant,) = data["variants"]
    assert variant["name"] == "same" and len(variant["measures"]) == 18 and "changes nothing" in data["verdict"]
    assert {(m["difference"], m["low"], m["high"], m["variant"] - m["baseline"]) for m in variant["measures"]} == {
        (0, 0, 0, 0)
    }


@pytest.mark.slow
def test_a_change_of_games_but_not_of_odds_is_seldom_called_a_difference():
    data = sim.load_rules("fast111").as_dict()
    reordered = rules_from_dict({**data, "cards": dict(reversed(data["cards"].items()))}, "reordered")
    tables = [compare(reordered, games=1000, seed=seed, threads=1) for seed in range(300)]
    assert all(table["difference"]["turns"] != 0 for table in tables[:5])
    assert sum(table["changed"].any() for table in tables) <= 15


@needs_gcc
def test_exact_finish_lengthens_the_game_as_in_c_and_pairing_narrows_the_interval():
    rules = sim.load_rules("fast111"), sim.load_rules("fast111", ["rules.exact_finish=true"])
    before, after = (play_in_c(each, 300_000, seed) for seed, each in enumerate(rules))
    spread = math.hypot(before["turns_sd"], after["turns_sd"])
    turns = compare(rules[1], games=40_000, seed=1).loc["turns"]
    assert turns["difference"] == pytest.approx(after["turns_mean"] - before["turns_mean"], abs=0.12)
    assert turns["high"] - turns["difference"] < 0.8 * 1.96 * spread / math.sqrt(40_000)


@pytest.mark.slow
def test_changes_make_one_variant_beside_the_files_and_set_applies_to_all():
    Path("push.toml").write_text("extends = 'fast111'\nrules.skid = 'push'")
    line = (
        "compare fast111 push.toml --change rules.mirror=true --change cards.flat.count=0 --set rules.players=3 -n 90"
    )
    assert [variant["changes"] for variant in run_json(line)["variants"]] == [
        ['rules.skid: "carry" → "push"'],
        ["rules.mirror: false → true", "cards.flat: removed"],
    ]


def test_another_number_of_players_can_be_compared():
    measures = run_json("compare fast111 --change rules.players=2 -s attacker -s greedy -n 2000 --seed 1")["variants"][
        0
    ]["measures"]
    assert next(m for m in measures if m["name"] == "turns")["high"] < -10


@pytest.mark.slow
def test_retune_gives_each_set_of_rules_its_own_expert():
    data = run_json("compare fast111 --change rules.opponent_play=false --retune -n 100 --seed 1 --no-report")
    assert (
        data["variants"][0]["expert"] != strategies.find("fast111", "expert").values
        and "tuned afresh" in data["verdict"]
    )


def test_there_must_be_a_variant_of_the_same_game():
    assert "nothing to compare" in refusal("compare fast111")
    assert "is for formula-c" in refusal("compare fast111 formula-c")


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.slow
def test_other_boards_are_valid_saved_alike_and_follow_from_the_seed(game):
    lines = (f"simulate {game} -s expert -s random -n 60 --robust 4 --seed 1 --out {out}" for out in "ab")
    data, _ = map(run_json, lines)
    assert '"expert wins most" holds on 4 of 4' in data["verdict"]
    boards, built_in = ([sim.load_rules(path) for path in sorted(Path("a/boards").iterdir())], sim.load_rules(game))
    assert boards == [sim.load_rules(path) for path in sorted(Path("b/boards").iterdir())]
    assert len({rules.track.map for rules in (built_in, *boards)}) == 5 and all(
        rules.cards != built_in.cards for rules in boards
    )
    assert all(
        0.7 <= game_named(game).progress.route(rules) / game_named(game).progress.route(built_in) <= 1.3
        for rules in boards
    )


@pytest.mark.slow
def test_a_comparison_on_other_boards_keeps_the_variants_change_and_shows_reversals():
    data = run_json("compare fast111 --change cards.move-6.count=0 -n 1500 --robust 3 --seed 1 --out r")
    assert '"Mean length in turns goes up" holds on 3 of 3' in data["verdict"]
    base, variant = sim.load_rules("r/boards/02.toml"), sim.load_rules("r/boards/02-variant-1.toml")
    assert base.track == variant.track and base.cards == variant.cards | {"move-6": base.cards["move-6"]}
    result = sim.open_run("r")
    result.tables["robust"].loc[result.tables["robust"]["board"] == 2, "outcome"] = "reverses"
    assert "holds on 2 of 3, reverses on board 2" in reports.verdict(result)
