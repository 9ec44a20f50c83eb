from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from odfdo import Cell, Document, Row, Table

import sim
from sim.rules.cell_edits import NoCopy
from sim.rules.loading import sheet_of
from sim.rules.sheet_copy import copy_with_cards
from tests.support.own_games import write_skirmish

WORKBOOKS = Path(__file__).parents[2] / "data" / "workbooks"
DECK = "card,count,effect,spaces\nMove 3,8,ahead,3\nBack 2,2,back,2\n"


def copy_of(file, settings, game="fast111"):
    before = Path(file).read_bytes()
    rules = sim.load_rules(sim.load_rules(game, {"deck": str(file)}, warn=False), settings, warn=False)
    copy = copy_with_cards(sheet_of(rules), rules)
    assert Path(file).read_bytes() == before
    return copy


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_csv_keeps_every_byte_but_those_of_the_changed_cells_and_its_total(encoding):
    text = (
        "Meine Karten\r\nName; Qty; effect; spaces; notes\r\n"
        '"Zügig; weit";  {}; ahead; 3; "zwei\r\nZeilen, für Straßen"\r\nPanne; 2; {}\r\nTotal; {}\r\n'
    )
    Path("deck.csv").write_bytes(text.format(8, "off", 10).encode(encoding))
    settings = {"cards.zügig; weit.count": 12, "cards.panne.effect": "back", "cards.panne.spaces": 1}
    copy = copy_of("deck.csv", settings)
    assert copy.content == text.format(12, "back;1", 14).encode(encoding)
    assert [cells for _, cells in copy.changes] == [[(3, 1)], [(5, 2)], [(5, 3)], [(6, 1)]]


def test_every_row_of_a_card_changes_in_the_columns_own_spelling():
    text = "name;power;rare;odds\nSpark;{0};{1};{2}\nShield;0;x;0,25\nSpark;{0};{1};{2}\nComet;6;;1\n"
    game = write_skirmish(sheet=text.format(1, "", "0,5"))
    settings = {"cards.spark.power": -2, "cards.spark.rare": True, "cards.spark.odds": 0.75}
    assert copy_of("cards.csv", settings, game).content.decode() == text.format(-2, "x", "0,75")


@pytest.mark.parametrize(
    ("text", "settings", "why"),
    [
        (DECK, {"cards.back 2.target": "leader"}, "no column 'target'"),
        (DECK, {"cards.new": {"count": 1, "effect": "off"}}, "no row for 'new'"),
        ("card,effect,spaces\nGo,ahead,3\nGo,ahead,3\n", {"cards.go.count": 3}, "a row for each copy of 'Go'"),
    ],
)
def test_what_a_sheet_cannot_hold_is_named(text, settings, why):
    Path("deck.csv").write_text(text)
    with pytest.raises(NoCopy, match=why):
        copy_of("deck.csv", settings)


def test_a_copy_that_reads_as_other_cards_is_not_given():
    game = write_skirmish(sheet="name,count,power,text\nSpark,6,1,hot\nShield,4,0,cold\n")
    with pytest.raises(NoCopy, match="winning text of Spark"):
        copy_of("cards.csv", {"cards.spark.text": "-"}, game)  # A dash reads as an empty cell.


def test_a_workbook_keeps_its_looks_and_other_sheets_and_the_values_of_the_decks_formulas():
    with xlsxwriter.Workbook("deck.xlsx") as book:
        book.add_worksheet("Costs").write_formula("A1", "=2*3", None, 6)
        sheet = book.add_worksheet("Deck")
        for line, row in enumerate([["card", "count", "effect", "spaces"], ["Go", 8, "ahead"], ["Far", 2, "ahead"]]):
            sheet.write_row(line, 0, row)
        sheet.write("D2", 3, book.add_format({"bold": True}))
        sheet.write_formula("D3", "=2*D2", None, 6)
        sheet.write("A4", "Total")
        sheet.write_formula("B4", "=SUM(B2:B3)", None, 10)
    copy = copy_of("deck.xlsx", {"cards.go.spaces": 4, "cards.far.count": 3})
    saved = openpyxl.load_workbook(BytesIO(copy.content))
    assert list(saved["Deck"].values)[1:] == [("Go", 8, "ahead", 4), ("Far", 3, "ahead", 6), ("Total", 11, None, None)]
    assert saved["Deck"]["D2"].font.b and saved["Costs"]["A1"].value == "=2*3"
    assert "formulas in D3 and B4" in copy.notes[0] and "outside the deck" in copy.notes[1]


def test_a_cell_that_two_cards_share_is_not_changed():
    with xlsxwriter.Workbook("deck.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([["card", "count", "effect", "spaces"], ["Go", 8, "ahead"], ["Rue", 2, "back"]]):
            sheet.write_row(line, 0, row)
        sheet.merge_range("D2:D3", 3)
    with pytest.raises(NoCopy, match="D2 is merged"):
        copy_of("deck.xlsx", {"cards.rue.spaces": 1})


def test_an_ods_changes_one_of_a_run_of_equal_cells_and_keeps_its_style():
    document, table, row = Document("spreadsheet"), Table("Deck"), Row()
    table.set_values([["card", "effect", "count", "spaces"]])
    for cell in (Cell("Go"), Cell("ahead"), Cell(3, repeated=2, style="loud")):
        row.append_cell(cell)
    table.append_row(row)
    document.body.clear()
    document.body.append(table)
    document.save("deck.ods")
    saved = Document(BytesIO(copy_of("deck.ods", {"cards.go.spaces": 5}).content)).body.get_table(0)
    assert saved.get_values()[1] == ["Go", "ahead", 3, 5]
    assert (saved.get_cell("D2").style, saved.get_cell("D2").inner_text.strip()) == ("loud", "5")


@pytest.mark.parametrize(("suffix", "written"), [(".xlsx", ".xlsx"), (".ods", ".ods"), (".xls", ".xlsx")])
def test_a_copy_of_a_spreadsheets_own_file_takes_its_place_with_the_board(suffix, written):
    def box(file, settings=()):
        Path("box.toml").write_text(f"extends = 'formula-c'\ndeck = '{file}'\n[track]\nfile = '{file}'\n")
        return sim.load_rules("box.toml", settings, warn=False)

    card = next(iter(box(WORKBOOKS / f"box{suffix}").cards))
    wanted = box(WORKBOOKS / f"box{suffix}", {f"cards.{card}.count": 17})
    copy = copy_with_cards(sheet_of(wanted), wanted)
    Path(f"copy{written}").write_bytes(copy.content)
    assert copy.suffix == written and box(f"copy{written}") == wanted
    assert any("old .xls" in note for note in copy.notes) == (suffix == ".xls")
