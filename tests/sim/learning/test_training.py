import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import reports
import sim
import strategies
from sim.games.registry import GAME_KEYS
from sim.house_rules.catalogue import shipped
from sim.jit.records import clear
from sim.learning import weights
from sim.matches.match import Match
from sim.matches.simulator import Simulator
from sim.positions.position import situation_of
from sim.positions.stepper import Stepper
from sim.studies.running import training
from tests.support.command import refusal, run, run_json
from tests.support.house_rules import together, written
from tests.support.positions import random_game

CUP_GAMES = {"fast111": 30_000, "formula-c": 5000}  # Either is about two hundred changes of the weights.
SHORT = {"fast111": {"rules.players": 2}, "formula-c": {"rules.players": 2, "rules.laps": 1}}


def short(game, **more):
    return sim.load_rules(game, SHORT[game] | more, warn=False)


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.one_in(2)
def test_the_same_seed_gives_the_same_player_on_any_threads_and_after_a_break(game, monkeypatch):
    monkeypatch.setattr(training, "_SECONDS_BETWEEN_SAVES", 0)
    seen = []

    def interrupt(progress):
        if progress.done > 300:
            raise KeyboardInterrupt

    def player(**options):
        return sim.train(short(game), styles="expert", **{"games": 640, "seed": 1, **options}).facts["fingerprint"]

    with pytest.raises(KeyboardInterrupt):
        player(out="r", progress=interrupt)
    assert (
        player(threads=1)
        == player(threads=3)
        == player(out="r", resume=True, games=None, progress=seen.append)
        != player(seed=2)
    )
    assert seen[0].done > 250


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.slow
def test_it_learns_a_rules_question_against_the_rules_own_advice(game):
    body = "if now.round == 2 and agrees(race, now.car, 'claims the cup', -1):\n    declare_winner(race, now.car)"
    result = sim.train(
        written(game, "on=When.TURN_BEGINS", body, **SHORT[game]),
        styles="expert",
        games=CUP_GAMES[game],
        seed=1,
        out="t",
    )
    assert result.tables["against"]["win_rate"][0] > 0.9 and result.facts["outcome"] == "gain"
    assert "There is a hole in the rules: the house rule mine." in reports.verdict(result)
    assert "takes up a house rule's offer" in reports.verdict(result)
    (cause,) = result.causes.itertuples()
    assert cause.retrained and cause.win_rate < 0.7 and cause.without_rate < 0.1
    page = reports.write_report(result).read_text("utf-8")
    assert 'href="#watch-habit-1"' in page and "claims the cup" in Path("t/replays/habit-1.html").read_text("utf-8")


@pytest.mark.parametrize("game", GAME_KEYS)
def test_it_trains_under_all_shipped_rules_at_once(game):
    result = sim.train(together(game, list(shipped(game)), **{"rules.players": 3}), styles="expert", games=300, seed=1)
    assert result.facts["trained_games"] == 300 and 0 < result.tables["against"]["held"][0]


def test_a_player_that_has_learned_nothing_is_called_no_better():
    """In Formula C Minus it begins about level with `expert`, and in Fast 111's with only its rule of thumb."""

    def verdict(rules, games, seed=1):
        return reports.verdict(sim.train(rules, styles="expert", games=games, seed=seed))

    # A card that champion has not met keeps it from going on from that player.
    new_card = sim.load_rules(short("formula-c"), {"cards": {"spare": {"count": 1, "kind": "one-shot", "dv": 1}}})
    assert verdict(new_card, 300, seed=2).startswith("The learned player is no better than expert")
    assert "of training on top of champion's" in verdict(short("formula-c"), 40)
    assert verdict("fast111", 2000).startswith("The learned player is worse than expert")


def test_a_saved_player_is_kept_with_its_runs_and_checked_against_the_rules():
    data = run_json("train fast111 --set rules.players=2 -n 1k --style greedy --seed 1 --save p.toml --out t")
    assert run_json("report t") == data
    two = "fast111 --set rules.players=2 -s p.toml -s greedy -n 100 --seed 1 --no-report"
    assert "other rules" not in run(f"simulate {two} --out r").stderr
    assert (
        "p learned under other rules (rules.exact_finish" in run(f"simulate {two} --set rules.exact_finish=true").stderr
    )
    assert "among 2 players, and not 4" in refusal("simulate fast111 -s p.toml")
    assert "another board" in refusal(f"simulate {two} --set rules.mirror=true")
    assert "for fast111, not for formula-c" in refusal("simulate formula-c -s p.toml")
    assert json.loads(Path("r/run.json").read_text())["strategies"][0]["weights"] == data["fingerprint"]
    Path("p.npz").write_bytes(Path("p.npz").read_bytes()[:-200])
    assert "p.npz is damaged" in refusal(f"simulate {two}")
    kept = weights.read_weights(next(Path("r/players").glob("*.npz")))
    for features in (weights.FIRST_FEATURES - 1, weights.FEATURES, weights.FEATURES + 1):
        Path("p.npz").write_bytes(replace(kept, features=features).content)
        assert "another version of insidelane. Train it again" in refusal(f"simulate {two}")
    shutil.copy(next((Path(strategies.__file__).parent / "champions").glob("fast111-2*")), "p.npz")
    assert "other weights" in refusal(f"simulate {two}")
    assert "wins on turn" in run("replay r").stdout


@pytest.mark.parametrize("game", GAME_KEYS)
def test_champion_plays_two_to_four_and_sends_others_to_train(game):
    for players in (2, 3, 4):
        rules = sim.load_rules(game, {"rules.players": players})
        rates = sim.simulate(rules, ["champion", "greedy"], games=600, seed=1).tables["strategies"]
        assert rates["low"][0] > 1 / players
    assert "insidelane train" in refusal("simulate formula-c --set rules.players=5 -s champion")


@pytest.mark.parametrize(
    ("game", "games", "among_experts", "among_greedy"),
    [("fast111", 60_000, 0.265, 0.38), ("formula-c", 1200, 0.72, 0.55)],
)
@pytest.mark.slow
def test_champion_reaches_its_floors(game, games, among_experts, among_greedy):
    rates = [
        sim.simulate(game, ["champion", field], games=games, seed=7).tables["strategies"]["win_rate"][0]
        for field in ("expert", "greedy")
    ]
    assert rates[0] > among_experts and rates[1] > among_greedy


@pytest.mark.parametrize("game", GAME_KEYS)
def test_champion_sees_nothing_hidden(game):
    """Two deals of the hidden cards would look different if the pile or another hand showed in its features."""

    rules = sim.load_rules(game)
    stepper = Stepper(rules, Simulator(Match(rules, [strategies.find(game, "champion")], 1)))

    def activations(position):
        stepper.go_on(situation_of(position).snapshot)
        # Its own luck settles which of two equal attacks it starts from, so both deals get the same.
        clear(stepper.state.referee.by_lineup[position.seat].stream)
        stepper.strategy_choice()
        net = stepper.state.networks[position.seat]
        return bytes(net.position) + bytes(net.units)

    positions = [
        each
        for each in random_game(sim.load_rules(game, ["rules.max_turns=30"]), 1)[:-1]
        if each.view()["decision"] not in ("steer", "brake")
    ]
    assert len({activations(each) for each in positions}) > 20
    assert all(activations(each.redeal(3)) == activations(each.redeal(4)) for each in positions)


@pytest.mark.slow
def test_checkup_lists_a_way_of_playing_that_breaks_the_game_and_only_that():
    body = "if now.round == 2 and agrees(race, now.car, 'claims the cup', -1):\n    declare_winner(race, now.car)"
    rules = written("fast111", "on=When.TURN_BEGINS", body, **SHORT["fast111"])
    result = sim.checkup(
        rules, {"without": short("fast111")}, styles="greedy", learn=CUP_GAMES["fast111"], games=800, seed=1
    )
    problems = result.tables["problems"]
    assert problems["measure"][0] == "exploit" and "takes up a house rule's offer" in problems["text"][0]
    assert result.facts["variants"][0]["fates"][0] == "cured"


def test_compare_trains_a_player_for_each_set_of_rules_from_two_seeds():
    data = run_json(
        "compare fast111 --set rules.players=2 --change rules.exact_finish=true --learn-games 2k -n 1k "
        "--seed 1 --out r --no-report"
    )
    (turns,) = (row for row in data["training_seeds"] if row["name"] == "turns")
    assert turns["difference"] != turns["difference_again"] and min(turns["difference"], turns["difference_again"]) > 0
    assert len(list(Path("r/players").glob("*.npz"))) == 4 and "from the second seed" in data["verdict"]
