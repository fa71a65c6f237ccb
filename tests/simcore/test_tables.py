"""A table as people save it reads as the clean one; what is wrong is refused, with its place."""

import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.simcore.errors import BadInput
from evenhand.simcore.games.manresa.tables import TABLES
from evenhand.simcore.inputs import texts
from evenhand.simcore.kit import Table, choice, number, text

CELLS = [["name", "kind", "cost"], ["Aäron, the €lder", "big-one", 2], ["Bee", "small", 10]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def read(folder, content, sheet=None):
    path = folder / "cards.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    columns = {"name": text(), "kind": choice(["big-one", "small"]), "cost": number(0, 5000)}
    return [list(row.cells.values()) for row in Table("", path, columns, ["name"]).read(path, sheet)]


def workbook(**pages):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in pages.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(saved)
    return saved.getvalue()


@given(
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    order=st.permutations(range(4)),
    two=st.sampled_from(["2", "2.0", "2,0", " 2\u00a0"]),
    above=st.sampled_from([[], [["My cards; by cost, v2"], []]]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_every_way_of_saving_reads_the_same(folder, separator, encoding, ending, order, two, above, quoting):
    rows = [
        [" Name", "KIND ", "Cost", "notes"],
        ["Bee ", "Small", 10, 'a "b"; c'],
        [""] * 4,
        [CELLS[1][0], "Big One", two, ""],
    ]
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([*above, *([row[column] for column in order] for row in rows)])
    assert read(folder, saved.getvalue().encode(encoding)) == CELLS[1:]


def test_a_workbook_gives_the_sheet_that_has_the_columns(folder):
    assert read(folder, workbook(Notes=[["hello"]], Cards=[["Title"], [], *CELLS])) == CELLS[1:]


def test_two_fitting_sheets_need_a_choice(folder):
    book = workbook(Old=CELLS[:2], New=CELLS)
    with pytest.raises(BadInput, match=r"several sheets.*#Old or .*#New"):
        read(folder, book)
    assert read(folder, book, "new") == CELLS[1:]
    with pytest.raises(BadInput, match="Did you mean New"):
        read(folder, book, "Neww")


@pytest.mark.parametrize(
    ("cell", "words"), [("=1+1", "no saved result"), ("#REF!", "#REF!"), (datetime.date(2026, 1, 2), "a date")]
)
def test_a_cell_with_no_usable_value_is_refused(folder, cell, words):
    with pytest.raises(BadInput, match=f"row 2, column cost: .*{words}"):
        read(folder, workbook(Cards=[CELLS[0], ["Ant", "small", cell]]))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("name,kind,cost\nAnt,small,", "row 2, column cost: empty"),
        ("name,kind,cost\nAnt,small", "row 2, column cost: empty"),
        ("name,kind,cost\nAnt,small,-1", "row 2, column cost: expected a whole number from 0 to 5,000, not -1"),
        ("name,kind,cost\nAnt,small,2.5", "not 2.5"),
        ("name,kind,cost\nAnt,small,nan", "not 'nan'"),
        ("name;kind;cost\nAnt;small;1.000", "decimal point or a thousands mark"),
        ("name,kind,cost\nAnt,small,2,5", "row 2: more cells than the header"),
        ("name,kind,cost\nAnt,smal,1", "row 2, column kind: .*Did you mean small"),
        ("name,kind,cost\nAnt,small,1\n\nANT,small,2", "row 4: name ANT repeats row 2"),
        ("name,kind,price\nAnt,small,1", "row 1: no column cost. The unused headings are price"),
        ("name,kind,cost,Cost\nAnt,small,1,2", "column cost appears twice"),
        ('name,kind,cost,notes\nAnt,small,1,"oops\nBee,small,2,', "row 2: a quotation mark"),
        ("name,kind,cost\n\x1b[31mAnt,small,1", "control character"),
        ("name,kind,cost\n", "no rows"),
        ("", "no header row"),
        (b"\x89PNG\0\0\0\x81\x00", "not text"),
        (b"PK\x03\x04 cut short", "not a readable .xlsx"),
    ],
)
def test_what_is_wrong_is_refused_with_its_place(folder, content, words):
    with pytest.raises(BadInput, match=f"cards.csv.*{words}"):
        read(folder, content)


def test_all_problems_are_given_at_once(folder):
    with pytest.raises(BadInput) as raised:
        read(folder, "name,kind,cost\nAnt,huge,x\nBee,small,-2")
    assert len(str(raised.value).splitlines()) == 3


def test_limits_on_size_are_stated(folder):
    with pytest.raises(BadInput, match="limit of 5 MB"):
        read(folder, b"x" * (texts.MAX_BYTES + 1))
    with pytest.raises(BadInput, match="limit of 10,000 rows"):
        read(folder, "name,kind,cost\n" * 10_001)


def test_a_table_with_fixed_rows_needs_them_all(folder):
    costs = TABLES["costs"]
    (folder / "costs.csv").write_text("\n".join(costs.data.read_text().splitlines()[:-1]))
    with pytest.raises(BadInput, match="no row for class army, stage 3"):
        costs.read(folder / "costs.csv")


def ids(content):
    columns = {"set": text(optional=True), "name": text()}
    return [row.id for row in Table("", content, columns, ["set", "name"]).read()]


@pytest.mark.parametrize("content", ["name\nBee\nAnt", "set,name\n,Bee\n,Ant", "set,name\nBase,Bee\n,Cat\nbase,Ant"])
def test_an_optional_key_column_with_at_most_one_name_in_it_changes_no_id_and_no_order(content):
    assert ids(content)[:2] == ["ant", "bee"]


def test_with_several_names_it_tells_rows_apart():
    assert ids("set,name\nOld,Bee\nNew,Bee\n,Wasp") == ["wasp", "new.bee", "old.bee"]
    with pytest.raises(BadInput, match="row 4: set Old, name Bee repeats row 2"):
        ids("set,name\nOld,Bee\nNew,Bee\nOld,Bee")
