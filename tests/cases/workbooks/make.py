"""Writes the invented workbooks in this folder with programs that are not ours.

It needs LibreOffice (7.4 was used), and a Python with odfpy, openpyxl and xlwt.
"""

import datetime
import subprocess
import tempfile
from pathlib import Path

import openpyxl
import xlwt
from odf import number, opendocument, style, table, text

HERE = Path(__file__).parent
CELLS = [
    ("percent", 0.12, "0%"),
    ("decimals", 0.125, "0.0%"),
    ("negative", -0.07, "0%;[Red]-0%"),
    ("label", 12, '0"%"'),
    ("escaped", 12, "0\\%"),
    ("typed", "12%", "0%"),
    ("money", 12.5, "[$€-407] #,##0.00"),
    ("date", datetime.date(2024, 5, 1), "d-mmm"),
    ("duration", 1.5, "[h]:mm"),
    ("name", "Łukasz Dvořák", "General"),
    ("truth", True, "General"),
    ("formula", "=0.06*2", "0%"),
    ("zero", "=1-1", "General"),
    ("nothing", '=""', "General"),
    ("division", "=1/0", "0%"),
    ("lookup", "=NA()", "General"),
]


def by_openpyxl():
    book = openpyxl.Workbook()
    sheet = book.active
    for row, (name, value, shown) in enumerate(CELLS, 1):
        sheet.cell(row, 1, name)
        sheet.cell(row, 2, value).number_format = shown
    sheet["B14"].comment = openpyxl.comments.Comment("#1 is a remark", "Expert A")
    for row in (20, 21):
        for column in (2, 3):
            sheet.cell(row, column, 0.2).number_format = "0%"
    sheet["A20"] = "merged"
    sheet.merge_cells("A20:A21")
    book.save(HERE / "openpyxl.xlsx")


def by_libreoffice():
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("xlsx", "xls", "ods"):
            command = ["soffice", f"-env:UserInstallation=file://{folder}", "--headless"]
            command += ["--convert-to", suffix, "--outdir", folder, HERE / "openpyxl.xlsx"]
            subprocess.run(command, check=True)
            made = Path(folder, f"openpyxl.{suffix}").read_bytes()
            (HERE / f"libreoffice.{suffix}").write_bytes(made)


def by_xlwt():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for row, (name, value, shown) in enumerate(CELLS):
        sheet.write(row, 0, name)
        cell = xlwt.Formula(value[1:]) if str(value).startswith("=") else value
        sheet.write(row, 1, cell, xlwt.easyxf(num_format_str=shown))
    book.save(HERE / "xlwt.xls")


def by_odfpy():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet")
    percent = number.PercentageStyle(name="N1")
    percent.addElement(number.Number(decimalplaces=0, minintegerdigits=1))
    percent.addElement(number.Text(text="%"))
    book.styles.addElement(percent)
    book.automaticstyles.addElement(style.Style(name="p", family="table-cell", datastylename="N1"))
    for name, attributes in {
        "percent": {"valuetype": "percentage", "value": 0.12},
        "styled": {"valuetype": "float", "value": 0.12, "stylename": "p"},
        "formula": {"formula": "of:=0.06*2"},
        "typed formula": {"formula": "of:=0.06*2", "valuetype": "float"},
    }.items():
        row, label = table.TableRow(), table.TableCell(valuetype="string")
        label.addElement(text.P(text=name))
        row.addElement(label)
        row.addElement(table.TableCell(**attributes))
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    book.save(HERE / "odfpy.ods")


if __name__ == "__main__":
    by_openpyxl()
    by_libreoffice()
    by_xlwt()
    by_odfpy()
