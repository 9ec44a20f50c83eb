"""Write marked.xlsx, .ods and .xls beside this file, as LibreOffice saves them. It needs `soffice` on the PATH."""

import subprocess
import tempfile
from pathlib import Path

from xlsxwriter import Workbook

DECK = [
    ["Name", "Qty", "Effect", "Spaces", "Notes"],
    ["Two", 3, "ahead", 2],
    ["Five", 2, "ahead", 5],
    ["Flat", 1, "off"],
]
SINGLES = [
    ["Name", "Effect", "Spaces", "Notes"],
    *[["Two", "ahead", 2]] * 3,
    *[["Five", "ahead", 5]] * 2,
    ["Flat", "off"],
]
BOARD = [list(line) for line in ("....", ".##.", ".##.", "SSSS", "....")]
SIX, HIDDEN = ["Six", 4, "ahead", 6], {"hidden": True}


def write(book):
    plain, struck = book.add_format(), book.add_format({"font_strikeout": True})

    def sheet(name, rows):
        added = book.add_worksheet(name)
        for line, cells in enumerate(rows):
            added.write_row(line, 0, cells)
        return added

    def merge(on, cells, value):
        on.merge_range(cells, value, plain)

    each = sheet("merged card", SINGLES)
    merge(each, "A7:A8", "Flat")
    merge(each, "B7:B8", "off")
    each.write_column("D7", ["first line", "second line"])
    each = sheet("merged with its count", DECK)
    merge(each, "A4:A5", "Flat")
    merge(each, "B4:B5", 1)
    merge(sheet("merged effect", DECK), "C2:C3", "ahead")
    merge(sheet("merged heading", [*DECK[:3], [], DECK[3]]), "A4:E4", "Harmful cards")
    each = sheet("merged header", [DECK[0], [], *DECK[1:]])
    for letter, heading in zip("ABCD", DECK[0]):
        merge(each, f"{letter}1:{letter}2", heading)
    merge(sheet("merged name only", SINGLES), "A2:A4", "Two")
    merge(sheet("merged number", [["Name", "Effect", "Qty", "Spaces"], ["Two", "ahead"]]), "C2:D2", 2)

    for name in ("filtered", "filtered and hidden"):
        each = sheet(name, DECK)
        each.autofilter("A1:E4")
        each.filter_column_list("C", ["ahead"])
        each.set_row(3, options=HIDDEN)
    each.set_row(1, options=HIDDEN)
    sheet("hidden", [*DECK, SIX]).set_row(4, options=HIDDEN)
    each = sheet("hidden under an idle filter", [*DECK, SIX])
    each.autofilter("A1:E5")
    each.set_row(4, options=HIDDEN)
    sheet("hidden column", DECK).set_column("D:D", options=HIDDEN)
    each = sheet("left out with 0", DECK)
    each.write_row("A5", ["Six", 0, "ahead", 6], struck)
    each.set_row(4, options=HIDDEN)

    sheet("struck", DECK).write_row("A5", SIX, struck)
    sheet("struck count", DECK).write("B3", 2, struck)
    sheet("struck in part", DECK).write_rich_string("A3", struck, "Four", plain, " Five")
    sheet("struck header", DECK).write("D1", "Spaces", struck)
    sheet("struck note", DECK).write("E3", "torn", struck)

    sheet("error", DECK).write_formula("D4", "=1/0", None, "#DIV/0!")
    sheet("error as a name", DECK).write_formula("A5", "=NA()", None, "#N/A")
    sheet("error in a note", DECK).write_formula("E4", "=NA()", None, "#N/A")
    each = sheet("empty and zero formulas", [*DECK, SIX])
    each.write_formula("D4", '=IF(B4>5,1,"")', None, "")
    each.write_formula("B5", "=B4-1", None, 0)

    merge(sheet("board merged", BOARD), "B2:C3", "#")
    sheet("board hidden row", BOARD).set_row(1, options=HIDDEN)
    sheet("board hidden column", BOARD).set_column("B:B", options=HIDDEN)
    sheet("board struck", BOARD).write("B2", "#", struck)
    sheet("board error", [[], *BOARD]).write_formula("A1", "=NA()", None, "#N/A")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with Workbook(source := Path(folder, "marked.xlsx")) as workbook:
            write(workbook)
        for ending in ("xlsx", "ods", "xls"):
            subprocess.run(
                ["soffice", "--headless", "--convert-to", ending, "--outdir", Path(__file__).parent, source], check=True
            )
