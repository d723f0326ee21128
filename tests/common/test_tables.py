import openpyxl
import pandas as pd
import pytest
import rdata

from bnlab import BnlabError
from bnlab.common import sheets, tables
from bnlab.common.columns import as_names
from bnlab.common.decoding import read_text
from bnlab.common.tables import read_table

CLEAN = 'name,party,id\n"Muñoz, Ana",PS,1517182839283986434\nJosé Pérez,UDI,007\n'
CELLS = {
    "name": ["Muñoz, Ana", "José Pérez"],
    "party": ["PS", "UDI"],
    "id": ["1517182839283986434", "007"],
}
SEMICOLONS = "name;party;id\nMuñoz, Ana;PS;1517182839283986434\nJosé Pérez;UDI;007\n"


def saved(folder, text, name="table.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def cells(table):
    return table.apply(as_names).to_dict("list")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("delimiter", ";\t|")
def test_encodings_and_delimiters(tmp_path, encoding, delimiter):
    path = saved(tmp_path, SEMICOLONS.replace(";", delimiter), encoding=encoding)
    assert cells(read_table(path)) == CELLS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "Members\n" + CLEAN,
        "Members, 2021,\nExported by,me,\n,,\n" + CLEAN,
        "sep=;\n" + SEMICOLONS,
        "\n\n" + CLEAN.replace("\n", "\n\n,,\n"),
        SEMICOLONS.replace(";", " ;\u00a0"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("José", "name,party,id\nJosé"),
        CLEAN.replace("é", "e\u0301"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, text):
    assert cells(read_table(saved(tmp_path, text))) == CELLS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("plain", [99_999, 300_000])
def test_the_first_accent_may_come_late(tmp_path, encoding, plain):
    text = "a" * plain + "ño"
    assert read_text(saved(tmp_path, text, encoding=encoding)) == text


def test_what_was_skipped_or_filled_in_is_said(tmp_path):
    notes = []
    table = read_table(saved(tmp_path, "My title\na,b,c\n1,2,3\n4,5,6\n7,8\n"), notes)
    assert table["c"].tolist() == ["3", "6", ""]
    assert "'My title'" in notes[0]
    assert "1 row shorter than the header, first row 5" in notes[1]


def test_row_names_without_a_heading_as_r_writes_them(tmp_path):
    table = read_table(saved(tmp_path, "a\tb\tc\nAna\t1\t0\t1\nLuis\t0\t0\t1\n"))
    assert table.to_dict("list") == {
        "": ["Ana", "Luis"],
        "a": ["1", "0"],
        "b": ["0", "0"],
        "c": ["1", "1"],
    }


def test_a_quote_in_unquoted_tab_separated_text_swallows_no_row(tmp_path):
    table = read_table(saved(tmp_path, 'id\ttext\n1\t"open\n2\tplain\n3\t"so" it goes\n'))
    assert table["text"].tolist() == ['"open', "plain", '"so" it goes']


def test_repeated_headings_stay_apart(tmp_path):
    assert list(read_table(saved(tmp_path, "v,v,w\n1,0,1\n"))) == ["v", "v (2)", "w"]


def workbook(path, **content):
    book = openpyxl.Workbook()
    for name, rows in content.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_with_a_title_a_margin_and_a_sheet_of_notes(tmp_path):
    rows = [
        ["Title"],
        [],
        [None, *CELLS],
        *([None, *row] for row in zip(*CELLS.values(), strict=True)),
    ]
    notes = []
    path = workbook(tmp_path / "book.xlsx", About=[["Read me"]], Data=rows)
    assert cells(read_table(path, notes)) == CELLS
    assert "Read the sheet 'Data', and not 'About'" in notes[0]


def test_a_workbook_of_two_tables_is_ambiguous(tmp_path):
    path = workbook(
        tmp_path / "book.xlsx", y2020=[["a", "b"], *[[1, 0]] * 9], y2021=[["a", "b"], [1, 1]]
    )
    with pytest.raises(BnlabError, match=r"several sheets \('y2020', 'y2021'\)"):
        read_table(path)


def test_an_rda_of_two_tables_is_ambiguous(tmp_path):
    rdata.write_rda(tmp_path / "two.rda", dict.fromkeys("ab", pd.DataFrame({"x": [1.0]})))
    with pytest.raises(BnlabError, match="holds 'a', 'b'"):
        read_table(tmp_path / "two.rda")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "", "t.csv: it is empty"),
        ("t.csv", 'a,b\n1,2\n3,"open\n4,5\n', "line 3 has a quotation mark"),
        ("t.csv", "a,b\n" + "1,2\n" * 9 + "3,4,5\n", "row 11 has 3 cells and the header 2"),
        ("t.jsonl", '{"a": 1}\n{"a": \n', "line 2 is not JSON"),
        ("t.pdf", "%PDF", "does not read .pdf"),
        *[
            (f"t.{kind}", "damaged", f"t.{kind} cannot be read")
            for kind in ("xlsx", "parquet", "dta", "rds")
        ],
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, name, text, cause):
    with pytest.raises(BnlabError, match=cause):
        read_table(saved(tmp_path, text, name))


def test_a_missing_file(tmp_path):
    with pytest.raises(BnlabError, match="There is no file"):
        read_table(tmp_path / "none.csv")


def test_size_limits(tmp_path, monkeypatch):
    with pytest.raises(BnlabError, match="over 20,000,000 characters"):
        read_table(saved(tmp_path, "a,b\n" + "1,2\n" * 300 + "1," + "x" * (sheets.MAX_CELL + 1)))
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    with pytest.raises(BnlabError, match="over the limit"):
        read_table(saved(tmp_path, CLEAN))
