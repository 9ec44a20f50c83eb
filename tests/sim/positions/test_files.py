"""Position files as people type them."""

import re
from pathlib import Path

import pytest

import reports
import sim
from sim.common.errors import InputError
from sim.games.registry import GAME_KEYS
from tests.support.command import refusal, run, run_json
from tests.support.positions import cart, random_game, texts, write

CARS = [{"row": 52, "lane": 3}, {"row": 50, "lane": 2}, {"row": 49, "off": True}]
HAND = ["stall", "nitro", "sabotage"]
CARTS = [cart(2, 2, hand=HAND, powerups=["upshift"]), cart(4, 12, hand_size=2, powerups=["ram-bar"])]


def test_the_options_are_those_of_the_rules():
    """Row 52 has barriers in lanes 1 and 4, so a step from row 51 reaches only lane 2, as car 1 has lane 3."""
    position = sim.load_position(write("fast111", CARS[:2], seat=2, so_far=["draws move-2"]))
    assert [option.data for option in position.options if option.data["car"] == 1] == [
        {"car": 1, "row": 52, "lane": 2, "steps_left": 4}
    ]
    assert {text for text in texts(position) if "car 1" in text} == {
        f"moves car 1 to row 54, lane {n}" for n in (1, 2, 3, 4)
    }


@pytest.mark.parametrize(
    "so_far",
    [
        ["draws a card", "draws flat", "sends car 1 off the track", "draws move-1"],
        ["draws flat", "car 1 goes off the track", "draws move-1"],
        ["Turn 7  Seat 2 draws Flat; car 1 goes off the track.", "DRAWS move 1"],
        "draws flat; car 1; draws move-1",
    ],
)
def test_ways_of_telling_a_turn(so_far):
    view = sim.load_position(write("fast111", CARS, seat=2, so_far=so_far)).view()
    assert ([car["off"] for car in view["cars"]], view["discards"]) == ([True, False, True], {"move-1": 1, "flat": 1})


@pytest.mark.parametrize("game", GAME_KEYS)
def test_a_replays_own_lines_tell_the_turn(game):
    replay = reports.replay(sim.simulate(game, "expert", games=1, seed=2), 0)
    tried = 0
    for number, step in enumerate(replay.steps):
        told = [each.text for each in replay.steps[:number] if each.turn == step.turn]
        if step.turn and told and step.decisions and game == "formula-c" and step.decisions[0]["decision"] == "steer":
            wanted = texts(replay.position(number))
        elif step.turn and told and step.decisions and step.decisions[0]["decision"] == "use card":
            wanted, told = texts(replay.position(number)), [*told, step.text.partition(";")[0]]
        else:
            continue
        if tried < 25:
            path = replay.position(number).save(f"{number}.toml")
            told += [step.text.partition(";")[0]] * step.text.startswith(f"Seat {step.seat} drives")
            path.write_text(re.sub(r"(?s)so_far = \[.*?\n\]", f"so_far = {told!r}", path.read_text()))
            assert texts(sim.load_position(path)) == wanted, told
            tried += 1
    assert tried > 5


def test_doing_nothing_may_be_left_out_and_cards_of_unknown_hands_may_be_named():
    so_far = [
        "plays stall on cart 2",
        "seat 2 cancels it with exalted-tassel",
        "rolls 3",
        "plays nitro",
        "turns to face down",
    ]
    for seed in range(10):
        view = sim.load_position(write("formula-c", CARTS, so_far=so_far), seed).view()
        mine, other = view["carts"]
        assert (mine["line"], mine["column"], view["dvs_left"], view["hand"]) == (5 - 1, 5, 2, ["sabotage"])
        assert (other["owes"], other["hand_size"]) == (0, 1)


def test_i_may_be_asked_to_cancel_in_the_turn_of_a_player_whose_hand_is_unknown():
    carts = [cart(2, 2, hand_size=1), cart(4, 12, hand=["exalted-tassel"])]
    for seed in range(10):
        position = sim.load_position(write("formula-c", carts, so_far=["plays oil-slick on cart 2"]), seed)
        assert (position.seat, texts(position)) == (1, ["lets it stand", "cancels it with exalted-tassel"])


def test_a_cart_on_the_grid_has_not_set_off_unless_the_file_says_so():
    """The grid's front column is 1 step from the line, and a lap is 64."""
    carts = [cart(14, 9), cart(15, 9, behind=0), cart(16, 9, laps=1)]
    view = sim.load_position(write("formula-c", carts)).view()
    assert [each["steps_left"] for each in view["carts"]] == [193, 129, 65]


def cars_with(**keys):
    return [CARS[0], CARS[1] | keys]


def carts_with(**keys):
    return [CARTS[0] | keys, CARTS[1]]


@pytest.mark.parametrize(
    ("cars", "keys", "line", "message"),
    [
        (
            cars_with(row=52, lane=3),
            {},
            "lane = 3",
            "car 2: lane is 3, but car 1 is on that space. Row 52 has room in lane 2,",
        ),
        (cars_with(row=52, lane=1), {}, "lane = 1", "no space in row 52"),
        (cars_with(row=56), {}, "row = 56", "rows 1 to 55"),
        (cars_with(lain=1), {}, "lain", "Did you mean 'lane'"),
        (cars_with(so_far=[]), {}, "so_far", "belongs above the first"),
        ([CARS[0], {"row": 3}], {}, "[[cars]]", "lane is missing"),
        (CARS, {"seat": 4}, "seat", "seats are 1 to 3"),
        (CARS, {"format": 2}, "format", "newer insidelane"),
        (CARS, {"discards": {"flat": 3}}, "discards", "3 copies of flat in all, and the deck has 2"),
        (CARS, {"discards": {"flatt": 1}}, "discards", "Did you mean 'flat'"),
        (CARS, {"discards": {"flat": 2}, "so_far": ["draws flat"]}, "so_far", "no such card left"),
        (CARS[:2], {"so_far": ["car 1"]}, "so_far", "must come a draw"),
        (
            CARS[:2],
            {"so_far": ["draws move-1", "moves car 2 to row 9, lane 1"]},
            "so_far",
            '"moves car 2 to row 51, lane 3"',
        ),
        (CARS[:2], {"so_far": ["draws flat", "my car", "draws flat", "draws move-1"]}, "so_far", "turn is over"),
        (
            carts_with(line=4, column=12),
            {},
            "column = 12",
            "cart 1 is there. The nearest room in it is in column 10, 11, 13 or 14",
        ),
        (carts_with(line=5, column=8), {}, "column = 8", "no road"),
        (carts_with(laps=3), {}, "laps", "below the race's 3"),
        (carts_with(facing="north"), {}, "facing", "up, right, down, left"),
        (carts_with(hand=["stall"] * 4), {}, "hand", "the limit after 0 completed laps is 3"),
        (carts_with(hand=["second-wind"] * 2), {}, "hand", "the deck has 1"),
        (carts_with(powerups=["nitro"]), {}, "powerups", "cannot hold nitro, only upshift"),
        (carts_with(hand_size=1), {}, "[[carts]]", "either hand or"),
        (CARTS, {"so_far": ["rolls 7"]}, "so_far", "the die shows 1 to 6"),
        (CARTS, {"so_far": ["plays shove"]}, "so_far", '"plays stall on cart 2"'),
        (carts_with(hand=[]), {"so_far": ["rolls 2"]}, "so_far", "must come a draw"),
    ],
)
def test_an_impossible_position_is_refused_with_its_line_and_what_is_possible(cars, keys, line, message):
    said = refusal(f"check {write('fast111' if 'row' in cars[0] else 'formula-c', cars, **keys)}")
    assert message in said
    assert Path("position.toml").read_text().splitlines()[int(re.search(r"line (\d+):", said)[1]) - 1].startswith(line)


def test_too_many_cars():
    assert "5 players" in refusal(f"advise {write('fast111', [{'row': row, 'lane': 1} for row in range(1, 6)])}")


@pytest.mark.parametrize("game", GAME_KEYS)
def test_the_starter_is_checked_and_drawn(game):
    run(f"new position {game} my.toml")
    found = run_json("check my.toml")
    assert found["options"] == texts(sim.load_position("my.toml")) and Path(found["picture"]).stat().st_size
    assert found["options"][-1] in run("check my.toml --no-report").stdout
    example = re.search(r"#   (so_far = .*)", Path("my.toml").read_text())[1]
    Path("my.toml").write_text(re.sub(r"(?m)^so_far = .*", example, Path("my.toml").read_text()))
    assert len(run_json("check my.toml --no-report")["so_far"]) > len(found["so_far"])


def test_check_shows_no_luck_that_is_yet_to_come():
    found = run_json(f"check {write('fast111', CARS[:2])} --no-report")
    assert (found["options"], found["so_far"], found["discards"]) == ([], [], {})


def test_a_replay_saves_a_position_with_its_house_rules():
    run("simulate fast111 -s greedy -n 5 --seed 1 --set rules.mirror=true --out run --no-report")
    run("replay run --game 3 --turn 9 --position turn.toml")
    asked = next(step for step in reports.replay("run", 3).steps if step.turn == 9).decisions[0]
    position = sim.load_position("turn.toml")
    assert position.rules.house.mirror and position.turn == 9
    assert all(text.endswith(short) for text, short in zip(texts(position), asked["options"], strict=True))
    assert "no step 999" in refusal("replay run --step 999 --position other.toml")
    assert "--position" in refusal("replay run --turn 3")


def test_a_mistyped_steer_gets_the_steers_on_offer_and_no_others():
    with pytest.raises(sim.InputError) as caught:
        sim.load_position(
            write(
                "formula-c",
                [cart(15, 11, powerups=["upshift"]), cart(3, 3)],
                so_far=[*["draws shove"] * 2, "draws stall", "rolls 2", "turns left"],
            )
        )
    assert (
        "turn is over" not in str(caught.value)
        and "column 13" in str(caught.value)
        and "column 15" not in str(caught.value)
    )


def test_a_game_that_is_over_gets_no_advice():
    with pytest.raises(sim.InputError, match="seat 2 has won"):
        sim.advise(write("fast111", [{"row": 3, "lane": 1}, {"row": 55, "lane": 1}], so_far=["draws leader-2"]))


def test_the_end_of_an_unfinished_game_loads_unless_saving_it_is_refused():
    """A file has no words for the dice of an attack."""
    rules, refused = sim.load_rules("formula-c", {"rules.max_turns": 9}, warn=False), 0
    for seed in range(12):
        end, path = random_game(rules, seed)[-1], Path(f"{seed}.toml")
        try:
            end.save(path)
        except InputError as error:
            assert re.match(r"A position file cannot hold '(hits|misses), \d+ against \d+'", str(error))
            assert not list(Path().glob(f"{seed}[.-]*"))
            refused += 1
        else:
            assert sim.load_position(path).view() == end.view()
    assert 0 < refused < 12
