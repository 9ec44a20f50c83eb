"""Files as people really save and type them."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import strategies
from sim import InputError, Rules, load_rules
from sim.games.registry import GAME_KEYS
from tests.support.command import refusal, run, run_json

DECK = "card,count,kind,dv,spin\nVitesse é,12,powerup,1,\nOil,3,whammy,,true\n"
BOARD = "P,.,.,.,.\n.,#,#,#,.\nS,S,>,.,.\nS,S,>,.,.\n"


def load(deck=DECK, board=BOARD, encoding="utf-8", board_file="board.csv"):
    Path("cards.csv").write_bytes(deck.encode(encoding))
    Path(board_file).write_bytes(board.encode(encoding))
    Path("my.toml").write_bytes(
        f'extends = "formula-c"\nname = "é"\ndeck = "cards.csv"\n[track]\nfile = "{board_file}"\n'.encode(encoding)
    )
    return load_rules("my.toml")


def test_the_clean_files():
    assert load().as_dict()["cards"] == {
        "Vitesse é": {"count": 12, "kind": "powerup", "dv": 1},
        "Oil": {"count": 3, "kind": "whammy", "spin": True},
    }
    assert load().track.lines == ["P....", ".###.", "SS>..", "SS>.."]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    assert load(encoding=encoding) == load()


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "stray spaces": lambda text: text.replace(",", " , "),
    "quotes": each_line(lambda line: ",".join(f'"{cell}"' for cell in line.split(","))),
    "empty rows": lambda text: "\n,,,,\n" + text.replace("\n", "\n,,,,\n\n"),
    "empty columns": each_line(lambda line: f",{line.replace(',', ',,', 1)},,"),
    "a title": lambda text: "My box (1981 edition),,,,\n" + text,
    "notes": each_line(lambda line: line + (",Notes" if line.startswith("card") else ',"worn, taped"')),
    "small letters": lambda text: text.replace("S", "s").replace("P", "p"),
    "capitals": lambda text: (
        text.replace("card,count,kind", "Card,COUNT,Kind").replace("powerup", "PowerUp").replace("true", "TRUE")
    ),
    "decimals": lambda text: text.replace("12", "12.0"),
    "decimal commas": lambda text: text.replace(",", ";").replace("12", "12,0"),
    "yes and no": lambda text: text.replace("true", "yes").replace("1,\n", "1,no\n"),
    "x": lambda text: text.replace("true", "x"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_sheets_read_the_same_however_they_were_saved(form):
    assert load(SAVED_AS[form](DECK), SAVED_AS[form](BOARD)) == load()


@pytest.mark.parametrize(
    "typed", ["P....\n.###.\nSS>..\nSS>..", "Our board\n\n   p … .\r\n\t. # # # .\n  s s > . .\n  S\tS > . .\n\n"]
)
def test_a_board_in_a_text_file(typed):
    assert load(board=typed, board_file="board.txt") == load()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"deck": DECK + "oil,1,whammy,,x\n"}, "cards.csv, line 4: the card 'oil' is also on line 3"),
        ({"deck": DECK.replace(",3,", ",,")}, "cards.csv, line 3: the count of 'Oil' is empty"),
        ({"deck": DECK.replace("spin", "spins")}, "cards.csv, line 1: the column 'spins' is nearly 'spin'"),
        ({"deck": DECK.replace("spin", "DV")}, "two columns called 'DV'"),
        ({"deck": DECK.replace("12", "1.000")}, "cards.csv, line 2: cards.Vitesse é.count must be a whole number"),
        ({"deck": DECK.replace("true", "maybe")}, "cards.csv, line 3: cards.Oil.spin must be true or false"),
        ({"deck": DECK + ",2,whammy,,x\n"}, "line 4: the card has no name"),
        ({"deck": DECK + "a,b,2,whammy,,x\n"}, "line 4: there are more cells"),
        ({"deck": DECK.replace("12", "11")}, "^cards.csv: rules.powerups is 3 for each of 4 players"),
        ({"board": BOARD.replace("S,S", ".,S")}, "^board.csv: rules.players is 4, but the map has only 2"),
        ({"deck": "just words"}, "no header row"),
        ({"deck": "PK\x03\x04"}, "cannot be read as a workbook"),
        ({"board": BOARD.replace("#,#,#", "#,,#")}, "board.csv, line 2, column 3: an empty cell"),
        ({"board": BOARD.replace("#,#,#", "#,q,#")}, "board.csv, line 2, column 3: unknown map symbol 'q'"),
        ({"board": BOARD + "S,S,<,.,.\n"}, "board.csv, line 5, column 3: the arrows are mixed"),
    ],
)
def test_what_is_ambiguous_is_refused_by_file_line_and_cause(files, message):
    with pytest.raises(InputError, match=message):
        load(**files)


def test_nothing_is_passed_over_in_silence(caplog):
    load(each_line(lambda line: line + ",Artist")(DECK), "Our board\n" + BOARD)
    assert "'Artist') is read as notes" in caplog.text and "line 1 is read as a title" in caplog.text


@pytest.mark.parametrize("game", GAME_KEYS)
def test_new_rules_writes_the_built_in_rules_with_a_comment_on_every_key(game):
    run(f"new rules {game} my.toml")
    text = Path("my.toml").read_text()
    assert load_rules("my.toml") == load_rules(game)
    for key in load_rules(game).house.model_dump():
        assert text[: text.index(f"\n{key} = ")].rpartition("\n")[2].startswith("# ")


def test_check_shows_the_deck_the_differences_the_route_and_the_board():
    load()
    printed = run("check my.toml --set rules.laps=2 --out seen").stdout
    assert "Vitesse é" in printed and "rules.laps: 3 → 2" in printed and "25 steps" in printed  # 1, and two laps of 12
    assert Path("seen/board.png").read_bytes().startswith(b"\x89PNG")
    assert "no blue space" in run_json("check fast111 --set track.map=SSSS --no-report")["warnings"][0]
    assert "not a known key" in refusal("check fast111 --set rules.laps=2")


def pieces(*parts, **sizes):
    return st.lists(st.one_of(st.sampled_from(parts), st.text(max_size=2)), **sizes).map("".join)


def outcome(action):
    """Anything but a result or the project's own error is raised, and fails the test."""
    try:
        return action()
    except InputError as error:
        assert len(str(error)) > 10
        return None


@settings(max_examples=300)
@given(
    st.sampled_from(GAME_KEYS),
    st.integers(1, 6).flatmap(lambda n: st.lists(st.text("...SSS#|BP>v", min_size=n, max_size=n), max_size=6)),
    st.text(max_size=1),
)
@pytest.mark.slow
def test_any_map(game, lines, stray):
    rules = outcome(lambda: load_rules(game, {"track.map": "\n".join(lines) + stray, "rules.players": 2}, warn=False))
    assert rules is None or rules.starts >= 2


@settings(max_examples=300)
@given(
    st.sampled_from(["", DECK]),
    pieces(*"card count kind dv powerup 3 -1 1e9 x".split(), *',,,;\t\n\n"'),
    pieces(*".S#P>,,;\n\n"),
)
def test_any_deck_and_board_sheet(start, deck, board):
    for files in ({"deck": start + deck}, {"board": board}):
        with contextlib.suppress(UnicodeEncodeError):
            assert isinstance(outcome(lambda files=files: load(**files)), Rules | None)


KEYS = st.sampled_from(
    "rules cards track map file deck game name flat count effect players head_start 1 extends".split()
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda v: st.lists(v, max_size=3) | st.dictionaries(KEYS, v, max_size=3),
)


@settings(max_examples=400)
@given(st.lists(KEYS, min_size=1, max_size=4).map(".".join), VALUES)
@pytest.mark.slow
def test_any_setting(key, value):
    assert isinstance(outcome(lambda: load_rules("fast111", {key: value}, warn=False)), Rules | None)


@settings(max_examples=200)
@given(
    st.binary(max_size=40)
    | pieces("extends='fast111'\n", "[rules]\n", "[cards]\n", "a", "=", "1", "[", "{", "'", "\n", ".").map(
        lambda t: t.encode(errors="replace")
    )
)
def test_any_rules_file(content):
    Path("my.toml").write_bytes(content)
    assert isinstance(outcome(lambda: load_rules("my.toml", warn=False)), Rules | None)


@settings(max_examples=400)
@given(
    pieces("attacker", "greedy", ":", "rate", "=", ",", "0.5", "inf", "1e999", ".py", ".toml", "/", "\0", max_size=7)
)
def test_any_strategy_text(text):
    found = outcome(lambda: strategies.find("fast111", text))
    assert found is None or all(0 <= value <= 1 for value in found.values.values())
