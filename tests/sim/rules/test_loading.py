from pathlib import Path

import pytest

from sim import InputError, load_rules
from sim.games.registry import GAME_KEYS
from sim.rules.differences import differences, provenance
from sim.rules.writing import rules_text


def write(text, name="my.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def with_map(drawn, rules="players = 2"):
    return f"extends = 'fast111'\n[rules]\n{rules}\n[track]\nmap = '''\n{drawn}\n'''"


def test_the_built_in_deck_has_the_rulebooks_56_cards():
    assert sum(card.count for card in load_rules("fast111").cards.values()) == 56


def test_extends_merges_key_by_key_from_a_path_beside_the_file():
    write("extends = 'fast111'\n[rules]\nmirror = true\n[cards]\nflat.count = 0", "rules/base.toml")
    rules = load_rules(
        write("extends = 'base.toml'\n[cards]\nmove-1.spaces = 7", "rules/top.toml"), ["rules.players=3"]
    )
    assert rules.name == "top"
    assert differences(load_rules("fast111"), rules) == [
        "rules.players: 4 → 3",
        "rules.mirror: false → true",
        "cards.move-1.spaces: 1 → 7",
        "cards.flat: removed",
    ]


def test_a_removed_card_can_be_brought_back_by_its_count():
    rules = load_rules(write("extends = 'fast111'\ncards.flat.count = 0"), ["cards.flat.count=5"])
    assert rules.cards["flat"].count == 5


def test_a_setting_by_seat_adds_to_a_list():
    rules = load_rules(write("extends = 'fast111'\nrules.head_start = [0, 1]"), ["rules.head_start.4=2"])
    assert rules.house.head_start == {"2": 1, "4": 2}


@pytest.mark.parametrize("game", GAME_KEYS)
def test_written_rules_read_back_the_same(game):
    card = next(iter(load_rules(game).as_dict()["cards"].values()))
    rules = load_rules(game, {"name": 'a "b"\n\x7f\\', "cards": {"é.x ]": card}, "rules.head_start.2": 1})
    assert load_rules(write(rules_text(rules, "two\nlines"))) == rules


def test_provenance_says_what_is_reconstructed():
    assert "board and the deck are the built-in reconstruction" in provenance(load_rules("fast111"))
    own_board = provenance(load_rules(write(with_map("B .\nS S")), ["cards.flat.count=1"]))
    assert "board is not the built-in one and the deck is the built-in reconstruction with changes" in own_board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "extends = 'fast111'\n[rules]\nplayer = 3",
            r"my.toml: rules.player is not a known key. Did you mean 'players'",
        ),
        ("extends = 'fast111'\nmirror = true", r"Did you mean 'rules.mirror'"),
        (
            "extends = 'fast111'\nrules.players = 'four'",
            r"rules.players must be a whole number from 2 to 8, not 'four'",
        ),
        ("extends = 'fast111'\nrules.players = true", r"not True"),
        ("extends = 'fast111'\nrules.mirror = 3", r"rules.mirror must be true or false"),
        ("extends = 'fast111'\nrules.skid = 'psh'", r"Did you mean 'push'"),
        ("extends = 'fast111'\nrules.trailer_bonus = -1", r"from 0 to 50"),
        ("extends = 'fast111'\nrules.players = 5", r"rules.players is 5, but the map has only 4 starts"),
        ("extends = 'fast111'\nrules.head_start.9 = 1", r"head_start at seat '9'"),
        ("extends = 'fast111'\nrules = 3", r"rules must be a table"),
        ("extends = 'fast111'\ncards.flatt.count = 0", r"cards.flatt is no known card.*Did you mean 'flat'"),
        ("extends = 'fast111'\ncards.x = { count = 1, effect = 'back' }", r"cards.x.spaces must be 1 or more"),
        ("extends = 'fast111'\ncards.flat.spaces = 2", r"cards.flat.spaces has no meaning"),
        ("extends = 'fast111'\ncards.x = { effect = 'off' }", r"cards.x.count is missing"),
        ("extends = 'fast111'\ncards.flat.count = 1000", r"1,054 cards; the limit is 1,000"),
        (
            "extends = 'fast111'\n" + "".join(f"cards.c{n} = {{count=1, effect='off'}}\n" for n in range(52)),
            "limit is 64",
        ),
        (
            "extends = 'fast111'\n" + "".join(f"cards.move-{n}.count = 0\n" for n in range(1, 7)),
            "no card with the effect ahead",
        ),
        ("extends = 'fast11'", r"Did you mean 'fast111'"),
        ("extends = 'my.toml'", r"circle"),
        ("extends = 'gone.toml'", r"Cannot read gone.toml"),
        ("name = 'x'", r"neither game nor extends"),
        ("game = 'fast111'", r"track.map is missing"),
        ("extends = 'fast111'\n[rules\n", r"not valid TOML.*line 2"),
        ("#" * 1_000_001, r"limit of 1 MB"),
        (with_map(""), r"the map is empty"),
        (with_map(". .\n. l\nS S"), r"my.toml, line 7, column 3: unknown map symbol 'l'. Did you mean '\|'"),
        (with_map(". .\n.\nS S"), r"line 7: this map line has 1 symbols, but others have 2"),
        (with_map("S S\n. |"), r"line 7, column 3: this \| has no space below"),
        (with_map("| .\n# .\nS S"), r"line 6, column 1: this \|"),
        (with_map("# # .\nS # S"), r"line 7, column 1: this start has no way to the finish"),
        (with_map("S" * 9), r"the limit is 8 by 500"),
        (with_map("..\n" * 500 + "SS"), r"the limit is 8 by 500"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        load_rules(write(text))


def test_extends_may_go_16_deep_and_no_deeper():
    for level in range(1, 18):
        write(f"extends = '{f'{level - 1}.toml' if level > 1 else 'fast111'}'", f"{level}.toml")
    assert load_rules("16.toml").name == "16"
    with pytest.raises(InputError, match="16 levels"):
        load_rules("17.toml")


def test_a_bad_setting_is_blamed_and_not_the_file():
    with pytest.raises(InputError, match=r"^the setting rules.players=9: rules.players must"):
        load_rules("fast111", ["rules.players=9"])


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (with_map("# # B\n. . .\n. S S"), "1 dead-end space"),
        (with_map(". .\nS S"), "no blue space"),
        ("extends = 'fast111'\nrules.exact_finish = true\ncards.move-1.count = 0", "no ahead card of 1"),
        ("extends = 'fast111'\nrules.head_start.5 = 1", "only 4 players"),
    ],
)
def test_warnings(text, warning, caplog):
    load_rules(write(text))
    assert len(caplog.messages) == 1 and warning in caplog.text
