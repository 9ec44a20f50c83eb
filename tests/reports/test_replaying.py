import json
import os
import re
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image

import reports
import sim
from reports.games.race_page import routes
from reports.games.registry import board_of
from reports.replaying import record
from sim.games.registry import GAME_KEYS
from sim.matches.match import Match
from strategies.lookup import find_all
from tests.support.command import refusal, run

pytestmark = pytest.mark.usefixtures("unrendered_charts")

PLAYTHROUGHS = Path(__file__).parents[1] / "data" / "playthroughs"


@pytest.mark.parametrize(
    ("game", "players", "settings"),
    [("fast111", ["random"], []), ("formula-c", ["greedy", "attacker", "random", "saboteur"], ["rules.laps=2"])],
)
def test_stored_playthroughs(game, players, settings):
    """After a change that is meant, rewrite them with UPDATE_PLAYTHROUGHS=1 and read the diff."""
    text = "\n".join(record(Match(sim.load_rules(game, settings), find_all(game, players), 3), 0).lines()) + "\n"
    if os.environ.get("UPDATE_PLAYTHROUGHS"):
        (PLAYTHROUGHS / f"{game}.txt").write_text(text, "utf-8")
    assert text == (PLAYTHROUGHS / f"{game}.txt").read_text("utf-8")


@pytest.mark.parametrize("game", GAME_KEYS)
@pytest.mark.one_in(2)
def test_sampled_games_end_as_their_rows_say(game):
    games = sim.simulate(game, find_all(game, ["expert", "attacker", "greedy"]), games=2500, seed=1, out="r").games
    for row in games.sample(12, random_state=1).itertuples():
        steps = reports.replay("r", game=row.game).steps
        assert steps[-1].text == f"Seat {row.winner} ({row.winner_strategy}) wins on turn {row.turns}."
        assert sum(len(step.decisions) for step in steps) == row.decisions
        assert steps[-1].cars[row.winner - 1]["steps_left"] == 0


def test_picks():
    result = sim.simulate(
        sim.load_rules("fast111", ["rules.max_turns=42"]), find_all("fast111", "greedy"), games=9000, seed=1, out="r"
    )
    games, finished = result.games, result.games.query("winner > 0")
    picked = {
        pick: games.loc[reports.replay("r", pick=pick).row["game"]]
        for pick in ("typical", "closest", "biggest-comeback", "longest", "unfinished")
    }
    assert (
        picked["typical"]["turns"] == finished["turns"].median()
        and picked["longest"]["turns"] == 42
        and picked["longest"]["winner"]
    )
    assert picked["biggest-comeback"]["game"] == finished["worst_deficit"].idxmax()
    assert sorted(picked["closest"].filter(like="progress_"))[-2] == pytest.approx(37 / 38)  # one step short, of 38
    assert picked["unfinished"]["game"] == games.query("winner == 0")["game"].min()


def test_the_terminal_json_lines_and_the_gif_tell_the_same_game():
    run("simulate fast111 -s greedy -n 20 --seed 1 --out r --no-report")
    narrated = run("replay r --game 7").stdout.splitlines()[1:]
    run("replay r --game 7 --gif g.gif --jsonl g.jsonl")
    head, *steps = map(json.loads, Path("g.jsonl").read_text().splitlines())
    assert run("replay r --game 7 --json").stdout == Path("g.jsonl").read_text()
    assert head["game"] == 7 and all(line.endswith(step["text"]) for line, step in zip(narrated, steps, strict=True))
    with Image.open("g.gif") as gif:
        assert gif.n_frames == len(steps)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--game 20", "no game 20"),
        ("--game -1", "no game -1"),
        ("--pick unfinished", "no unfinished game"),
        ("--pick longst", "Did you mean 'longest'"),
        ("--game 1 --pick longest", "not both"),
        ("--html r/run.json", "must end in .html"),
    ],
)
def test_bad_requests(options, message):
    run("simulate fast111 -s greedy -n 20 --seed 1 --out r --no-report")
    assert message in refusal(f"replay r {options}")


def test_a_replay_fails_if_the_plug_in_was_edited_and_the_report_still_builds():
    run("new strategy fast111 my.py")
    run("simulate fast111 -s my.py -n 20 --seed 1 --out r --no-report")
    Path("my.py").write_text(Path("my.py").read_text().replace("return score", "return -score"))
    failed = run("replay r --trust", code=1)
    assert (
        "does not replay as it was stored" in failed.stderr
        and "strategy my has changed" in failed.stderr
        and not failed.stdout
    )
    assert "left out of the report" in run("report r").stderr and "#watch" not in Path("r/report.html").read_text()


def replays(game, lineup, games, **settings):
    match = Match(sim.load_rules(game, settings), find_all(game, lineup), 7)
    return [record(match, number) for number in range(games)]


def test_no_two_cars_are_drawn_on_one_spot_and_each_stands_at_the_row_that_is_named():
    board, shared_rows = board_of(sim.load_rules("fast111")), 0
    numbered = {int(text): x for x, _, text in board.captions if text.isdigit() and x > 1}
    for step in (step for replay in replays("fast111", ["expert", "greedy"], 30) for step in replay.steps):
        places = board.places_of(step.cars)
        assert len(set(places.values())) == 4
        off = [car["row"] for car in step.cars if car["off"]]
        shared_rows += len(off) > len(set(off))
        for seat, car in enumerate(step.cars):
            assert not car["steps_left"] or places[seat][0] == numbered.get(car["row"], places[seat][0])
    assert shared_rows


def test_a_route_has_as_many_steps_as_its_card_and_passes_no_car():
    board, checked = board_of(sim.load_rules("fast111")), 0
    for replay in replays("fast111", ["greedy"], 10):
        for step, lines in zip(replay.steps, routes(replay.steps, board), strict=True):
            if step.shown.startswith("move-") and lines and "over the line" not in step.text:
                spots = [spot for _, line in lines for spot in line]
                assert len(spots) == 1 + int(step.shown[5:])
                assert set(spots) & set(board.places_of(step.cars).values()) == {spots[-1]}
                checked += 1
    assert checked > 200


@pytest.mark.slow
def test_a_turn_is_told_in_order_and_of_the_right_seat():
    games = replays("formula-c", ["greedy"], 40)
    steps = [step for replay in games for step in replay.steps]
    after_cancels = [
        (step.seat, rest) for step in steps for rest in re.findall(r"cancels it with [^;]+; (.*)", step.text)
    ]
    assert after_cancels and all(rest.startswith(f"seat {seat} ") for seat, rest in after_cancels)
    laps = 0
    for before, step in pairwise(steps):
        if "completes lap" in step.text and "slides" not in before.text:
            assert re.match(r"Seat \d drives [^;]+; completes lap", step.text)
            laps += 1
        if "drives" not in step.text or not step.turn:
            continue
        # A DV and a steer take a cart only so far, so a lap's worth of steps means a stale count.
        assert abs(step.cars[step.seat - 1]["steps_left"] - before.cars[step.seat - 1]["steps_left"]) < 40
    assert laps > 50
