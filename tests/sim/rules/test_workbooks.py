"""What a workbook says besides its text: merged, hidden and struck cells, formulas, pictures and damage."""

import zipfile
from io import BytesIO
from pathlib import Path

import odfdo
import openpyxl
import pytest
from PIL import Image
from xlsxwriter import Workbook

from sim import InputError, load_rules
from tests.support.command import refusal

WORKBOOKS = Path(__file__).parents[2] / "data" / "workbooks"  # make_marked.py there shows what each sheet holds.
ROWS = [["Name", "Qty", "Effect", "Spaces"], ["Two", 3, "ahead", 2], ["Five", 2, "ahead", 5], ["Flat", 1, "off"]]
CARDS = {
    "Two": {"count": 3, "effect": "ahead", "spaces": 2},
    "Five": {"count": 2, "effect": "ahead", "spaces": 5},
    "Flat": {"count": 1, "effect": "off"},
}
in_every_format = pytest.mark.parametrize("ending", ["xlsx", "ods", "xls"])


def rules_with(lines):
    Path("my.toml").write_text(f"extends = 'fast111'\n{lines}", "utf-8")
    return load_rules("my.toml")


def cards_in(book):
    return rules_with(f"deck = '{book}'").as_dict()["cards"]


def marked_cards(ending, sheet):
    return rules_with(f"deck = '{WORKBOOKS}/marked.{ending}'\nsheet = '{sheet}'").as_dict()["cards"]


def marked_board(ending, sheet):
    return rules_with(f"[track]\nfile = '{WORKBOOKS}/marked.{ending}'\nsheet = '{sheet}'").track.lines


def deck_sheet(book):
    sheet = book.add_worksheet("Cards")
    for line, cells in enumerate(ROWS):
        sheet.write_row(line, 0, cells)
    return sheet


@in_every_format
@pytest.mark.parametrize(
    "sheet",
    [
        "merged card",
        "merged with its count",
        "merged effect",
        "merged heading",
        "merged header",
        "hidden column",
        "left out with 0",
        "struck note",
        "error in a note",
        "empty and zero formulas",
    ],
)
def test_what_is_clear_is_read(ending, sheet):
    assert marked_cards(ending, sheet) == CARDS


@in_every_format
@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("merged name only", "B3: 'Two' is merged over several rows, .* effect is given twice"),
        ("merged number", "C2: 2 is merged across columns"),
        ("hidden", "A5: 'Six' is in a hidden row. To leave the card out, give it a count of 0"),
        ("struck", "A5: 'Six' is struck through. To leave the card out, give it a count of 0"),
        ("struck count", "B3: '2' is struck through"),
        ("struck in part", "A3: 'Four Five' is struck through"),
        ("struck header", "D1: 'Spaces' is struck through"),
        ("error", "D4: the formula shows the error #DIV/0!"),
        ("error as a name", "A5: the formula shows the error #N/A"),
    ],
)
def test_what_is_not_clear_is_refused_by_sheet_and_cell(ending, sheet, message):
    with pytest.raises(InputError, match=f"sheet '{sheet}', cell {message}"):
        marked_cards(ending, sheet)


def test_rows_that_a_filter_hides_are_in_the_deck_where_the_format_tells_of_filters():
    assert marked_cards("xlsx", "filtered") == marked_cards("ods", "filtered") == CARDS
    with pytest.raises(InputError, match=r"cell A4: .* If a filter hides it, save the workbook as \.xlsx"):
        marked_cards("xls", "filtered")


@pytest.mark.parametrize(("sheet", "cell"), [("filtered and hidden", "A2"), ("hidden under an idle filter", "A5")])
def test_a_hidden_row_that_the_filter_lets_through_was_hidden_by_hand(sheet, cell):
    """Not tried as .ods, which says outright what hid a row, and where LibreOffice put these down to the filter."""
    with pytest.raises(InputError, match=f"cell {cell}: .* is in a hidden row"):
        marked_cards("xlsx", sheet)


def test_the_filter_of_a_table_counts_too():
    book = openpyxl.Workbook()
    for cells in ROWS:
        book.active.append(cells)
    auto_filter = openpyxl.worksheet.filters.AutoFilter("A1:D4")
    auto_filter.add_filter_column(2, ["ahead"])
    book.active.add_table(openpyxl.worksheet.table.Table(displayName="Deck", ref="A1:D4", autoFilter=auto_filter))
    book.active.row_dimensions[4].hidden = True
    book.save("box.xlsx")
    assert cards_in("box.xlsx") == CARDS


@in_every_format
def test_a_merged_symbol_fills_its_part_of_the_board(ending):
    assert marked_board(ending, "board merged") == ["....", ".##.", ".##.", "SSSS", "...."]


@in_every_format
@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("board hidden row", "A2: this part of the board is in a hidden row"),
        ("board hidden column", "B1: this column of the board is hidden"),
        ("board struck", "B2: this part of the board is struck through"),
        ("board error", "A1: the formula shows the error #N/A"),
    ],
)
def test_a_board_that_is_not_clear_is_refused(ending, sheet, message):
    with pytest.raises(InputError, match=f"sheet '{sheet}', cell {message}"):
        marked_board(ending, sheet)


@pytest.mark.parametrize("saved", [0, ""])
@pytest.mark.parametrize("cell", ["B3", "A5"])
def test_a_formula_that_was_never_worked_out_is_refused(cell, saved):
    with Workbook("box.xlsx") as book:
        deck_sheet(book).write_formula(cell, "=Ideas!A1", None, saved)
    with pytest.raises(InputError, match=f"sheet 'Cards', cell {cell}: the formula has never been worked out"):
        cards_in("box.xlsx")


def test_an_unworked_formula_in_an_ods_file_or_on_a_board():
    document, table = odfdo.Document("spreadsheet"), odfdo.Table("Cards")
    table.set_values(ROWS)
    table.set_cell("A5", odfdo.Cell(formula="of:=[$Ideas.A1]"))
    document.body.clear()
    document.body.append(table)
    document.save("box.ods")
    with pytest.raises(InputError, match="cell A5: the formula has never been worked out"):
        cards_in("box.ods")
    book = openpyxl.Workbook()
    for cells in (["=A2"] * 4, list("...."), list("SSSS")):
        book.active.append(cells)
    book.save("box.xlsx")
    with pytest.raises(InputError, match="cell A1: the formula has never been worked out"):
        rules_with("[track]\nfile = 'box.xlsx'")


def test_a_workbook_with_50_mb_of_pictures_is_read():
    picture = BytesIO()
    Image.new("RGB", (4200, 4000)).save(picture, "PNG", compress_level=0)
    with Workbook(packed := BytesIO()) as book:
        deck_sheet(book).insert_image("F2", "card.png", {"image_data": picture})
    with zipfile.ZipFile(packed) as source, zipfile.ZipFile("box.xlsx", "w") as unpacked:
        for name in source.namelist():
            unpacked.writestr(name, source.read(name))
    assert Path("box.xlsx").stat().st_size > 50_000_000
    assert cards_in("box.xlsx") == CARDS


def test_a_workbook_that_is_too_large_without_its_pictures():
    with Workbook("box.xlsx") as book:
        deck_sheet(book).write("XFD1000", "far")
    assert "spans more than 2,000,000 cells" in refusal("check fast111 --set deck=box.xlsx")
    with zipfile.ZipFile("box.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", bytes(11_000_000))
    assert "unpacks to more than the limit" in refusal("check fast111 --set deck=box.xlsx")


@in_every_format
@pytest.mark.parametrize("length", [0, 3000])
def test_a_workbook_that_is_cut_short_gets_a_sentence(ending, length):
    Path(f"box.{ending}").write_bytes((WORKBOOKS / f"box.{ending}").read_bytes()[:length])
    assert "cannot be read as a workbook" in refusal(f"check formula-c --set deck=box.{ending}")


@pytest.mark.parametrize(
    ("ending", "part"), [("xlsx", "xl/worksheets/sheet2.xml"), ("xlsx", "xl/workbook.xml"), ("ods", "content.xml")]
)
def test_a_workbook_with_a_damaged_part_gets_a_sentence(ending, part):
    with zipfile.ZipFile(WORKBOOKS / f"box.{ending}") as source, zipfile.ZipFile(f"box.{ending}", "w") as damaged:
        for name in source.namelist():
            damaged.writestr(name, source.read(name)[:-200] if name == part else source.read(name))
    assert "cannot be read as a workbook" in refusal(f"check formula-c --set deck=box.{ending}")


def test_an_xls_file_whose_sectors_form_a_circle_gets_a_sentence():
    content = bytearray((WORKBOOKS / "box.xls").read_bytes())
    assert content[1704] == 43  # the sector that follows sector 42
    content[1704] = 14
    Path("box.xls").write_bytes(content)
    assert "cannot be read as a workbook" in refusal("check formula-c --set deck=box.xls")
