import json
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import reports
import sim
from sim.games.registry import GAME_KEYS
from sim.matches import event_log
from tests.support.command import refusal, run


def by_game_and_seat(result, events, value=None, seat="seat"):
    counts = events.assign(one=1).groupby(["game", seat])[value or "one"].sum().unstack()
    return counts.reindex(index=result.games["game"], columns=range(1, 5)).fillna(0).to_numpy(int).tolist()


def column(result, name):
    return result.games[[f"{name}_{seat}" for seat in range(1, 5)]].to_numpy().tolist()


def test_formula_cs_events_add_up_to_its_rows():
    result = sim.simulate("formula-c", ["expert", "casual"], games=60, seed=1)
    events = sim.events(result)
    of = lambda *kinds: events[events["event"].isin(kinds)]  # noqa: E731
    for name, kinds in {
        "attacks_made": ["attack_hit", "attack_missed"],
        "attacks_won": ["attack_hit"],
        "lost_turns": ["lost_turn"],
        "extra_turns": ["extra_turn"],
        "pit_stops": ["pit_stop"],
    }.items():
        assert by_game_and_seat(result, of(*kinds)) == column(result, name)
    assert by_game_and_seat(result, of("hit_wall"), "squares") == column(result, "wall_squares")
    won = result.games[["winner", "turns", "winner_strategy"]].to_numpy().tolist()
    assert of("won")[["seat", "turn", "strategy"]].to_numpy().tolist() == won
    assert (
        set(of("attack_hit", "attack_missed")[["attack_die", "defense_die"]].stack())
        == set(of("rolled")["roll"])
        == {1, 2, 3, 4, 5, 6}
    )
    moved = of("moved")
    assert (
        (moved["to_line"] - moved["from_line"]).abs() + (moved["to_column"] - moved["from_column"]).abs()
        == moved["squares"]
    ).all()
    assert len(of("blocked")) and of("blocked")["target"].notna().all()


def test_fast111s_events_add_up_to_its_rows():
    result = sim.simulate("fast111", ["expert", "random"], games=200, seed=1)
    events = sim.events(result)
    assert by_game_and_seat(result, events[events["event"] == "went_off"], seat="target") == column(result, "times_off")
    over = events[events["to"] == "over the line"]
    assert over[["seat", "target"]].to_numpy().tolist() == result.games[["moved_over_by", "winner"]].to_numpy().tolist()
    assert (events["event"] == "blocked").any()


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_replays_steps_have_the_events_that_their_words_tell(game):
    result = sim.simulate(game, "expert", games=5, seed=2)
    steps, table = reports.replay(result, 3).steps, sim.events(result, [3])
    assert [event["event"] for step in steps for event in step.events] == list(table["event"])
    for step in steps:
        assert re.findall(r"draws ([\w-]+)", step.text) == [
            each["card"] for each in step.events if each["event"] == "drew"
        ]
        assert re.findall(r"rolls (\d)", step.text) == [str(each["roll"]) for each in step.events if "roll" in each]
        assert all(asked["seat"] == step.seat or asked["decision"] == "cancel" for asked in step.decisions)


def test_a_replay_shows_hands_and_steps_left_as_they_are_at_each_step():
    steps = reports.replay(sim.simulate("formula-c", "greedy", games=1, seed=2), 0).steps
    hands, moves = [Counter() for _ in range(4)], 0
    for step in steps:
        for event in step.events:
            change = {"dealt": 1, "drew": 1, "placed": -1, "played": -1, "discarded": -1, "cancelled": -1}.get(
                event["event"], 0
            )
            hands[event["seat"] - 1][event.get("card")] += change
        if step.turn:
            assert [Counter(car["hand"]) for car in step.cars] == [+hand for hand in hands]
        if step.events and step.events[-1]["event"] == "moved":
            assert step.cars[step.seat - 1]["steps_left"] == step.events[-1]["steps_left"]
            moves += 1
    assert moves > 20


@pytest.mark.parametrize(
    ("game", "name"), [("fast111", "expert"), ("fast111", "inside-lane+blocker"), ("formula-c", "expert")]
)
@pytest.mark.one_in(3)
def test_the_option_taken_has_the_highest_score(game, name):
    run(f"simulate {game} -s {name} -n 2 --seed 1 --out run --no-report")
    lines = [json.loads(line) for line in run("replay run --game 0 --scores --json").stdout.splitlines()]
    scored = [asked for step in lines[1:] for asked in step["decisions"] if asked["scores"]]
    assert len(scored) > 30 and all(asked["scores"][asked["chosen"]] == max(asked["scores"]) for asked in scored)
    assert any(min(asked["scores"]) < max(asked["scores"]) for asked in scored)
    assert re.search(r"\* +[−\d.,]+  \w", run("replay run --game 0 --scores").stdout)


def test_pieces_some_games_and_some_kinds(monkeypatch):
    result = sim.simulate("fast111", "greedy", games=300, seed=1)
    whole = sim.events(result)
    monkeypatch.setattr(event_log, "_CHUNK_ROWS", 2000)
    pieces = list(sim.events(result, pieces=True))
    assert max(map(len, pieces)) <= 2000 and pd.concat(pieces, ignore_index=True).equals(whole)
    for asked, wanted in (
        ({"games": 7}, "game < 7"),
        ({"games": [250, 3, 4]}, "game in [3, 4, 250]"),
        ({"only": "won"}, "event == 'won'"),
    ):
        assert sim.events(result, **asked).equals(whole.query(wanted).reset_index(drop=True))
    for asked, message in (({"games": [300]}, "0 to 299"), ({"only": "plays"}, "Did you mean 'played'")):
        with pytest.raises(sim.InputError, match=message):
            sim.events(result, **asked)


def test_games_that_no_longer_come_out_the_same_are_refused():
    result = sim.simulate("fast111", "greedy", games=50, seed=1)
    with pytest.raises(sim.InsidelaneError, match="does not replay as it was stored"):
        sim.events(result, strategies=["random"])


def test_files_of_events():
    Path("my.toml").write_text('extends = "fast111"\n[cards]\n"=é" = { count = 9, effect = "off" }')
    run("simulate my.toml -s greedy -n 40 --seed 1 --out run --no-report")
    run("replay run --events all.parquet")
    run("replay run --events some.csv -n 3")
    assert pd.read_parquet("all.parquet").astype(str).equals(sim.events("run").astype(str))
    sheet = pd.read_csv("some.csv", encoding="utf-8-sig")
    assert len(sheet) == len(sim.events("run", 3)) and "'=é" in set(sheet["card"])
    assert ".parquet or .csv" in refusal("replay run --events events.txt")
    assert "--events" in refusal("replay run -n 5")


def test_games_may_be_picked_by_a_mask():
    run = sim.simulate("fast111", "greedy", games=200, seed=1)
    long = run.games["turns"] > 42
    assert list(sim.events(run, games=long)["game"].unique()) == list(run.games["game"][long]) != []


def test_the_winner_has_an_event_for_every_lap():
    run = sim.simulate("formula-c", "greedy", games=20, seed=1)
    laps = sim.events(run, only="lap").groupby(["game", "seat"]).size()
    assert [laps[row.game, row.winner] for row in run.games.itertuples()] == [3] * 20
