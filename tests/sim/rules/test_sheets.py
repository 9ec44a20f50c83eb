"""Decks as designers keep them, in CSV files and workbooks."""

import datetime
from pathlib import Path

import pytest
from xlsxwriter import Workbook

from sim import InputError, load_rules
from sim.games.registry import GAME_KEYS
from tests.support.command import refusal, run, run_json

WORKBOOKS = Path(__file__).parents[2] / "data" / "workbooks"
CLEAN = "card,count,kind,dv,spin\nGear,12,powerup,1,\nOil,3,whammy,,true\nPlugs,2,pits,-1,\n"
CARDS = {
    "Gear": {"count": 12, "kind": "powerup", "dv": 1},
    "Oil": {"count": 3, "kind": "whammy", "spin": True},
    "Plugs": {"count": 2, "kind": "pits", "dv": -1},
}
ROWS = [line.split(",") for line in CLEAN.splitlines()]
BOARD = [list(line) for line in ("P....", ".###.", "SS>..", "SS>..")]


def rules_naming(*lines):
    Path("my.toml").write_text("\n".join(['extends = "formula-c"', *lines]), "utf-8")
    return "my.toml"


def cards_in(sheet, *lines, encoding="utf-8"):
    Path("cards.csv").write_bytes(sheet.encode(encoding))
    return load_rules(rules_naming('deck = "cards.csv"', *lines)).as_dict()["cards"]


def save_workbook(**sheets):
    with Workbook("box.xlsx", {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, cells in enumerate(rows):
                sheet.write_row(line, 0, cells)


KEPT_AS = {
    **{name: CLEAN.replace("card,", f"{name},") for name in ("Name", "Title", "Card Name")},
    **{name: CLEAN.replace("count", name) for name in ("Qty", "Qty.", "Quantity", "Copies", "Num", "#")},
    "Type": CLEAN.replace("kind", "Type").replace("powerup", "Power-up").replace("pits", "THE PITS"),
    "ours beside another": CLEAN.replace("spin\n", "spin,Name,Qty\n").replace("1,\n", "1,,Top gear,99\n"),
    "a row a card": "card,kind,dv,spin\n" + "Gear,powerup,1,\n" * 12 + "Oil,whammy,,x\n" * 3 + "Plugs,pits,-1,\n" * 2,
    "a row a card, counted": CLEAN.replace("Oil,3,whammy,,true\n", "Oil,1,whammy,,true\n" * 3),
    "a total": CLEAN + "TOTAL,17,,,\n",
    "a total of every column": CLEAN + "Total,17,,0,\n",
    "wide digits": CLEAN.replace("12", "\uff11\uff12"),
    "a total with no name": CLEAN + ",17,,,\n",
    "subtotals": CLEAN.replace("Oil", "Subtotal,12\nOil") + "Subtotal,5\nTotal:,17\n",
    "scientific numbers": CLEAN.replace("12", "1.20E+01").replace(",3,", ",3E+00,").replace("-1", "-1e0"),
    "a heading after an empty row": CLEAN.replace("Oil", ",,,,\nHarmful cards,,,,\nOil"),
    "headings from the start": CLEAN.replace("Gear", "Good\nGear").replace("Oil", "Bad\nOil"),
    "a rule of dashes": CLEAN.replace("Oil", "-----\nOil"),
    "commented out, with no copies": CLEAN + "#Turbo,0,powerup,2,\n",
    "comments": CLEAN.replace("Oil", "# nasty, and so, I think, rare, or it should be, surely\n// too\nOil"),
    "headings": CLEAN.replace("Oil", "Harmful cards,,,,\ncard,count,kind,dv,spin\nOil"),
    **{f"dash {dash}": CLEAN.replace(",,", f",{dash},") + f"Spare,{dash},powerup,1,\n" for dash in "-–—−"},
    "times": CLEAN.replace("12", "x12").replace(",3,", ",3x,").replace(",2,", ",× 2,"),
    **{
        yes: CLEAN.replace("true", yes).replace("1,\n", f"1,{no}\n")
        for yes, no in [("WAHR", "FALSCH"), ("VRAI", "FAUX")]
    },
    "a note of two lines": CLEAN.replace("spin\n", "spin,notes\n").replace("true", 'true,"worn,\nand torn" '),
    "a last note left open": CLEAN.replace("spin\n", "spin,notes\n").replace("-1,", '-1,,"worn'),
}


@pytest.mark.parametrize("form", KEPT_AS)
def test_a_deck_reads_the_same_however_it_is_kept(form):
    assert cards_in(KEPT_AS[form]) == CARDS


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (CLEAN.replace("spin\n", "spin,notes\n").replace("1,\n", '1,,"Floor it\n'), r"line 2: a quote .* not closed"),
        (CLEAN.replace("spin\n", "spin,notes\n").replace("true", 'true,"Slip'), r"line 3: a quote .* not closed"),
        (CLEAN.replace("Plugs", '"Plugs'), r"line 4: a quote .* not closed"),
        (CLEAN.replace("Oil", "Flat,,,,\nOil"), "cell A3: 'Flat' stands alone .* fill in the rest.* empty row above"),
        (CLEAN + "\nSpares\nNut,1,powerup,1\nFlat\n", "cell A8: 'Flat' stands alone"),
        (CLEAN + ",,whammy\n", "cell C5: 'whammy' stands alone"),
        ("card,kind,dv\nGear,powerup,1\nGear,powerup,1\nFlat\n", "cell A4: 'Flat' stands alone"),
        (CLEAN.replace("Oil", "#Oil"), "cell A3: '#Oil' looks commented out.* count of 0"),
        (CLEAN.replace("Oil", "// Oil"), "cell A3: '// Oil' looks commented out"),
        (CLEAN.replace("Gear", "1 up").replace("Oil", "#2 down"), "cell A3: '#2 down' looks commented out"),
        (",card,count,kind,dv\n,Gear,12,powerup,1\n#,Nut,2,powerup,1\n", "cell A3: '#' looks commented out"),
        ("card,kind,dv\nGear,powerup,1\n#Gear,powerup,1\n", "cell A3: .* commented out.* delete its row"),
        (CLEAN + "#REF!,#REF!,#REF!,,\n", "cell A5: the formula shows the error #REF!"),
        (CLEAN.replace("Oil", "#NV"), "cell A3: the formula shows the error #NV"),
        (CLEAN.replace("spin", "#REF!"), "cell E1: the formula shows the error #REF!"),
        (CLEAN.replace("12", "1.25E+01"), "count must be a whole number"),
        (CLEAN + "Total,18\n", "line 5: the total is 18, but the cards above add up to 17"),
        (CLEAN.replace("count", "#").replace("spin", "Qty"), "'#' and 'Qty' could both be 'count'"),
        ("#,Name,kind,dv\n1,a,powerup,1\n2,b,powerup,1\n3,c,powerup,1\n", "'#' may only number the cards"),
        (CLEAN.replace("count", "Anzahl"), "no column for the counts"),
        ("card,kind,dv\nGear,powerup,1\nGear,powerup,2\n", "line 3: .* also on line 2, and the two differ"),
        ("card,count\nupshift,20\n", r"line 2: .*replaces the whole deck.* the kind too.*under \[cards\]"),
    ],
)
def test_what_is_ambiguous_is_refused(sheet, message):
    with pytest.raises(InputError, match=message):
        cards_in(sheet)


def test_a_name_that_looks_like_something_else_is_still_a_card_if_it_has_an_effect(caplog):
    assert list(cards_in(CLEAN.replace("Gear", "Total").replace("Oil", "#1 fan"))) == ["Total", "#1 fan", "Plugs"]
    assert "line 3: '#1 fan' is played as a card" in caplog.text


def test_type_is_only_a_note_in_a_game_whose_cards_have_no_kind():
    Path("cards.csv").write_text("card,count,effect,spaces,type\nGo,9,ahead,2,movement\n")
    assert load_rules("fast111", {"deck": "cards.csv"}).cards["Go"].effect == "ahead"


def test_check_shows_how_it_read_and_counts_its_warnings():
    cards_in("My box\nName,Qty,Type,dv,Artist\nFast\nGear,12,powerup,1,Jo\nTotal,12\n")
    data, printed = run_json("check my.toml --no-report"), " ".join(run("check my.toml --no-report").stdout.split())
    assert [each["read_as"] for each in data["deck_sheet"]["columns"]] == ["card", "count", "kind", "dv", "notes"]
    assert [each["line"] for each in data["deck_sheet"]["passed_over"]] == [1, 3, 5]
    assert "with 1 warning" in printed and "Qty count" in printed and "3 Fast a heading" in printed


def test_a_file_that_is_not_unicode_is_warned_of_until_its_encoding_is_named(caplog):
    russian = CLEAN.replace("Oil", "Занос")
    assert "Занос" not in cards_in(russian, encoding="cp1251") and "is read as Windows-1252" in caplog.text
    caplog.clear()
    assert "Занос" in cards_in(russian, 'encoding = "windows-1251"', encoding="cp1251")
    Path("own.toml").write_text('extends = "fast111"\nencoding = "cp1251"\nname = "Гонка"', "cp1251")
    assert load_rules("own.toml").name == "Гонка" and not caplog.text
    assert "encoding cannot be 'klingon'" in refusal(f"check {rules_naming('encoding = ' + repr('klingon'))}")


def test_an_encoding_is_obeyed_even_where_the_bytes_would_pass_for_utf_8():
    assert "十".encode("gbk").decode("utf-8") != "十"
    assert list(cards_in(CLEAN.replace("Oil", "十"), 'encoding = "gbk"', encoding="gbk")) == ["Gear", "十", "Plugs"]
    with pytest.raises(InputError, match=r"not text in windows-1251\. Correct `encoding`"):
        cards_in(CLEAN, 'encoding = "windows-1251"', encoding="utf-16")


def test_a_rules_file_in_utf_8_may_name_another_encoding_for_its_sheets():
    lines = 'encoding = "windows-1251"', "[cards]", '"Занос" = { count = 7 }'
    assert cards_in(CLEAN.replace("Oil", "Занос"), *lines, encoding="cp1251")["Занос"]["count"] == 7


@pytest.mark.parametrize(
    "names", [("Réservoir", "Año", "Ärger"), ("Avería", "½", "Crevé"), ("Ölspur", "Più", "Straße")]
)
def test_short_western_files_from_excel_read_right(names):
    sheet = "card,count,kind,dv\n" + "".join(f"{name},12,powerup,1\n" for name in names)
    assert tuple(cards_in(sheet, encoding="cp1252")) == names


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_one_workbook_holds_deck_and_board_and_its_formulas_give_their_values(ending):
    book = (WORKBOOKS / f"box.{ending}").as_posix()
    rules = load_rules(rules_naming(f"deck = '{book}'", "[track]", f"file = '{book}'"))
    assert rules.as_dict()["cards"] == CARDS and rules.track.lines == ["".join(line) for line in BOARD]


def test_where_two_sheets_could_be_the_deck_the_rules_file_says_which():
    save_workbook(Old=ROWS[:2], New=ROWS, Board=BOARD)
    assert "'Old' and 'New' could each be the deck" in refusal(f"check {rules_naming('deck = ' + repr('box.xlsx'))}")
    assert load_rules(rules_naming("deck = 'box.xlsx'", "sheet = 'new'")).as_dict()["cards"] == CARDS
    assert "Did you mean 'New'" in refusal("check " + rules_naming("deck = 'box.xlsx'", "sheet = 'Newt'"))
    assert "name it in a rules file" in refusal("check box.xlsx")


def test_a_cell_that_became_a_date_is_refused_by_name_unless_it_is_a_note():
    day, rules = datetime.date(2024, 1, 2), rules_naming("deck = 'box.xlsx'")
    save_workbook(Cards=[[*ROWS[0], "notes"], *([*row, day] for row in ROWS[1:])])
    assert load_rules(rules).as_dict()["cards"] == CARDS
    save_workbook(Cards=[*ROWS, [day, 2, "powerup", 1]])
    assert "sheet 'Cards', cell A5: the card has become the date or time 2024-01-02" in refusal(f"check {rules}")


@pytest.mark.parametrize("game", GAME_KEYS)
def test_new_rules_writes_a_workbook_that_gives_the_built_in_rules(game):
    run(f"new rules {game} box/my.xlsx")
    assert load_rules("box/my.toml") == load_rules(game)
    Path("box/my.xlsx").unlink()
    assert "my.toml already exists" in refusal(f"new rules {game} box/my.xlsx")


def test_a_merged_cell_holds_for_each_of_its_rows():
    with Workbook("box.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ROWS[0])
        sheet.merge_range("A2:E2", "Fast cards")
        sheet.write_row(2, 0, ["Gear", 12, "powerup"])
        sheet.write_row(3, 0, ["Turbo", 2, "one-shot"])
        sheet.merge_range("D3:D4", 1)
    assert [card.dv for card in load_rules("formula-c", {"deck": "box.xlsx"}).cards.values()] == [1, 1]


def test_numbers_before_the_names_that_are_all_different_may_be_no_counts(caplog):
    cards_in("#,Name,kind,dv\n1,a,powerup,1\n12,b,powerup,1\n5,c,powerup,1\n")
    assert "'#' may only number the cards" in caplog.text


def test_a_board_that_is_upside_down_is_remarked_on():
    Path("board.txt").write_text("....\nSSSS\n" + "....\n" * 7)
    assert "upside down" in run("check fast111 --set track.file=board.txt --no-report").stderr
