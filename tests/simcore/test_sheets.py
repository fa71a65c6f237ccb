"""The habits of real sheets: each is read right, or refused by row."""

import io

import openpyxl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from evenhand.experiments.export import table_text
from evenhand.simcore.errors import BadInput
from evenhand.simcore.kit import Table, choice, number, switch, text
from tests.sheets import FORMS, Percent, as_text, as_xlsx, edited

COLUMNS = {"name": text(), "cost": number(0, 99, blank=0)}
HEADER = ["name", "cost"]
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
each_workbook = pytest.mark.parametrize("form", [FORMS["xlsx"], FORMS["ods"]], ids=["xlsx", "ods"])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("deck #2") / "cards.data"

    def rows_in(content, columns=COLUMNS, key=None):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Table("", path, columns, [next(iter(columns))] if key is None else key).read()

    return rows_in


def cells(rows):
    return [list(row.cells.values()) for row in rows]


NAMES = [
    "Jab",
    "Jab+",
    "+1 Luck",
    "-1 Luck",
    "A♠",
    "A♥",
    "♦",
    "Лучник",
    "弓手",
    "カード",
    "ガード",
    "Côte",
    "Cote",
    "#1 Fan",
]
NAMES += ['The "Old" One', "Salt; pepper, oil", "Τοξότης", "كاهن", "दिल", "दाल", "Go!", "Go", "Sum"]
RULES = ["", "Draw 1,\nthen discard 2, or 3", "Chop a tree. " * 40, '"Quoted", he said', "50% off", "-"]
CARDS = st.tuples(
    st.sampled_from(["b", "b+", "b-", "Groß", "-1", "1"]),
    st.sampled_from([0, 3, 99, "X", "-", None]),
    st.integers(0, 2_000_000).map(lambda thousandths: thousandths / 1000),
    st.integers(0, 100).map(lambda points: Percent(points / 100)),
    st.sampled_from(RULES),
)
RICH = {
    "Имя": text(),
    "Grade": choice(["b", "b+", "b-", "Groß", "-1", "1"]),
    "Mana cost": number(0, 99, blank=0, words={"X": -1}),
    "ratio": number(0.0, 5000),
    "chance": number(0.0, 1),
    "rules": text(blank=""),
}


@pytest.mark.parametrize("form", [*FORMS.values(), lambda rows: as_text(rows, "\t", "utf-16")], ids=[*FORMS, "tsv"])
@settings(max_examples=40, phases=[Phase.generate])  # shrinking a workbook takes minutes
@given(
    deck=st.dictionaries(st.sampled_from(NAMES), CARDS, min_size=1, max_size=8),
    order=st.permutations(range(6)),
    case=st.sampled_from([str, str.upper, str.lower]),
    extra=st.sampled_from([[], [["# a comment, with a comma"]], [["--- Tools ---"], []]]),
)
def test_a_random_table_reads_back_in_each_form_and_from_its_export(read, form, deck, order, case, extra):
    rows = [[*map(case, RICH)], *([name, case(grade), *rest] for name, (grade, *rest) in deck.items())]
    header, *body = ([row[column] for column in order] for row in rows)
    found = read(form([header, *extra, *body]), RICH)
    assert {row["Имя"]: list(row.cells.values())[1:] for row in found} == {
        name: [grade, 0 if cost in ("-", None) else cost, ratio, chance.share, " ".join(rules.split())]
        for name, (grade, cost, ratio, chance, rules) in deck.items()
    }
    assert len({row.id for row in found}) == len(deck)
    assert read(table_text(Table("", "x\n", RICH, ["Имя"]), found), RICH) == found


@each_form
def test_comments_headings_and_totals_are_skipped_with_a_note(read, form):
    rows = [HEADER, ["# in coins"], ["--- Tools ---"], ["Axe", 60], ["Rope", 50], ["Tools subtotal", 110], HEADER]
    found = read(form([*rows, ["Weapons:"], ["Bow", 4], ["// Gun", 9], ["Total", 114]]))
    assert cells(found) == [["Axe", 60], ["Bow", 4], ["Rope", 50]]
    assert sorted(int(note.split("row ")[1].split()[0]) for note in found._notes) == [2, 3, 6, 7, 8, 10, 11]


@pytest.mark.parametrize(
    ("row", "doubt"),
    [
        ("Tools,", "Tools has nothing beside it"),
        ("Yhteensä,6", "Yhteensä adds up the rows above"),
        ("Average,2", "Average looks like a summary"),
    ],
)
def test_a_row_that_may_be_no_card_is_kept_with_a_note(read, row, doubt):
    found = read(f"name,cost\nAxe,1\nRope,2\nSaw,3\n{row}")
    assert len(found) == 4
    assert f"row 5: {doubt}" in found._notes[0]


def test_cards_that_only_look_like_those_are_kept(read):
    found = read("name,cost\n#1 Fan,2\nSum,1\nTotal war,9\nTotal,0\nEnd,1")
    assert (len(found), found._notes) == (5, [])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("name,cost\nAxe,2\nRope,3\nTotal,6", "row 4: it is called Total, but isn't the sum"),
        ('name\tcost\tnotes\nAxe\t2\t"\nSaw\t4\t"\nMap\t1\t', "row 2: a quotation mark joins"),
        ('name,cost\n"Big Axe,2\nRope,3\n"Big Saw,4', "row 2: a quotation mark joins"),
        ('name,cost,notes\nAxe,2,"sharp\nRope,3,long"', "row 2: a quotation mark joins"),
        ("name,cost\nAxe,2,5", "row 2: more cells than the header"),
        ("name,cost\nAxe,X", "row 2, column cost: expected a whole number"),
        ("name,cost\nAxe," + "9" * 10_000, "row 2, column cost: a number has at most 20 digits"),
        ("name,cost\n" + "a" * 201 + ",1", "row 2, column name: longer than the limit of 200"),
        ("name,cost\nFire ball,1\nFIRE-BALL,2", "row 3: name FIRE-BALL repeats row 2"),
    ],
)
def test_what_cannot_be_read_right_is_refused_by_row_whatever_the_path_holds(read, content, words):
    with pytest.raises(BadInput, match=f"deck #2.*{words}"):
        read(content)


def test_a_sign_is_never_dropped_from_a_word(read):
    with pytest.raises(BadInput, match="unknown value 'b\\+'"):
        read("name,grade\nAxe,b+", {"name": text(), "grade": choice(["a", "b"])})


@each_workbook
def test_merged_cells_hold_their_value_in_each_row_and_column(read, form):
    columns = COLUMNS | {"weight": number(0, 9, blank=0)}
    rows = [[*HEADER, "weight"], ["Tools", None, None], ["Axe", 3, 1], ["Bow", None, 2], ["Saw", 4, None]]
    found = read(form(rows, ["A2:C2", "B3:B4", "B5:C5"]), columns)
    assert cells(found) == [["Axe", 3, 1], ["Bow", 3, 2], ["Saw", 4, 4]]


@each_workbook
def test_text_that_is_merged_across_columns_stands_in_each(read, form):
    columns = {"name": text(), "flies": switch(), "swims": switch()}
    found = read(form([[*columns], ["Duck", "yes", None], ["Hen", "no", "no"]], ["B2:C2"]), columns)
    assert cells(found) == [["Duck", "yes", "yes"], ["Hen", "no", "no"]]


@pytest.mark.parametrize(("number_format", "value"), [("0_%", 1), ("0*%", 1), ('0"%"', 1), ("0%", 100), ("0%_)", 100)])
def test_only_a_percent_sign_that_scales_the_number_counts(read, number_format, value):
    book = openpyxl.Workbook()
    book.active.append(["name", "odds"])
    book.active.append(["Axe", 1])
    book.active["B2"].number_format = number_format
    book.save(content := io.BytesIO())
    assert cells(read(content.getvalue(), {"name": text(), "odds": number(0, 100)})) == [["Axe", value]]


def test_repeated_rows_are_not_counted_as_copies_beside_a_column_that_counts_them(read):
    with pytest.raises(BadInput, match=r"no column copies\. The unused headings are Card qty"):
        read(b"name,Card qty\nAxe,3\nBow,2\nBow,2", {"name": text(), "copies": number(0, 9)})


@each_form
@pytest.mark.parametrize(
    ("column", "share", "value"),
    [(number(0.0, 1), 0.01, 0.01), (number(0, 100), 1, 100), (number(0.0, 3), 1.5, 1.5), (number(0.0, 100), 0.5, None)],
)
def test_a_percentage_is_never_off_by_a_hundred(read, form, column, share, value):
    content, columns = form([["name", "odds"], ["Axe", Percent(share)]]), {"name": text(), "odds": column}
    if value is None:
        with pytest.raises(BadInput, match=r"row 2, column odds: 50% could mean 50 or 0\.5"):
            read(content, columns)
    else:
        assert cells(read(content, columns)) == [["Axe", value]]


def test_a_formula_counts_only_once_it_was_calculated(read):
    def with_result(result):
        return edited(
            as_xlsx([HEADER, ["Axe", "=1.1*50"]]), "xl/worksheets/sheet1.xml", r"<v ?/>|<v></v>", f"<v>{result}</v>"
        )

    with pytest.raises(BadInput, match="row 2, column cost: a formula with no saved result"):
        read(with_result(0))
    assert cells(read(edited(with_result(0), "xl/workbook.xml", ' fullCalcOnLoad="1"', ""))) == [["Axe", 0]]
    assert cells(read(with_result(55.00000000000001))) == [["Axe", 55]]


def test_a_strict_workbook_is_refused_with_how_to_save_it(read):
    strict = "http://purl.oclc.org/ooxml/spreadsheetml/main"
    with pytest.raises(BadInput, match=r"Strict Open XML.*Save As"):
        read(
            edited(
                as_xlsx([HEADER]),
                "xl/workbook.xml",
                r"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
                strict,
            )
        )


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Лучник", "Рыцарь"]),
        ("cp1253", ["Ιππότης", "Τοξότης"]),
        ("cp932", ["カード", "弓手"]),
        ("cp1250", ["Księżniczka", "Łucznik"]),
        ("cp1252", ["Aäron", "Señor €", "Größe"]),
    ],
)
def test_a_legacy_encoding_is_read_with_a_note(read, encoding, names, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: encoding)  # as on the machine that saved it
    found = read(as_text([HEADER, *([name, 1] for name in names)], ";", encoding))
    assert {row["name"] for row in found} == {*names}
    assert "is not UTF-8. It was read as" in found._notes[0]


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("name,n\nAxe,1.333", 1.333),
        ("name;n\nAxe;1,333\nBow;0,5", 1.333),
        ("name;n\nAxe;1.333\nBow;0.5", 1.333),
        ("name;n\nAxe;1.3330", 1.333),
        ("name;n\nAxe;1.333\nBow;0,5", None),
        ("name;n\nAxe;1.333", None),
        ('name,n\nAxe,"1,333"', None),
    ],
)
def test_three_decimals_are_read_where_they_cannot_be_thousands(read, content, value):
    columns = {"name": text(), "n": number(0.0, 5000)}
    if value:
        assert read(content, columns)[0]["n"] == value
    else:
        with pytest.raises(BadInput, match=r"write 1\.3330 or 1333"):
            read(content, columns)


def test_a_dash_is_an_empty_cell_but_in_free_text(read):
    columns = COLUMNS | {"rare": switch(), "suit": choice(["red"], blank=""), "note": text(blank="")}
    assert cells(read("name,cost,rare,suit,note\nAxe,-,–,—,-", columns)) == [["Axe", 0, "no", "", "-"]]


def test_a_row_for_each_physical_card(read):
    content = "name,cost\nRed,1\nBlue,2\nRed,1"
    assert [(row.id, row["name"]) for row in read(content, key=[])] == [("1", "Red"), ("2", "Blue"), ("3", "Red")]
    assert cells(read(content, COLUMNS | {"copies": number(0, 9)})) == [["Blue", 2, 1], ["Red", 1, 2]]
    with pytest.raises(BadInput, match="no column copies"):
        read("name,cost,qty\nRed,1,4\nBlue,2,3", COLUMNS | {"copies": number(0, 9)})


def test_a_misspelt_optional_heading_gets_a_note(read):
    found = read("name,cost,factoin\nAxe,1,Red", COLUMNS | {"faction": text(optional=True)})
    assert "the column factoin is not used. Did you mean faction?" in found._notes[0]


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_table_can_name_its_sheet(tmp_path, ending):
    (tmp_path / f"book.{ending}").write_bytes(FORMS[ending]([HEADER, ["Axe", 2]], title="Deck 2"))
    assert cells(Table("", f"{tmp_path}/book.{ending}#deck 2", COLUMNS, "name").read()) == [["Axe", 2]]
    with pytest.raises(BadInput, match="unknown sheet 'Other'"):
        Table("", f"{tmp_path}/book.{ending}#Other", COLUMNS, "name").read()


@pytest.mark.parametrize(
    "marked",
    [
        "Great <text:span>War</text:span> Axe",
        "<text:span><text:a>Great War</text:a></text:span> Axe",
        'Great<text:s text:c="3"/>War<text:line-break/>Axe',
    ],
)
def test_styles_links_and_gaps_in_an_ods_cell_leave_its_words(read, marked):
    book = edited(FORMS["ods"]([HEADER, ["Axe", 2]]), "content.xml", "Axe", marked)
    assert cells(read(book)) == [["Great War Axe", 2]]


def test_an_ods_workbook_cannot_bring_in_another_file(read, tmp_path):
    (tmp_path / "other").write_text("Sword")
    book = edited(FORMS["ods"]([HEADER, ["Axe", 2]]), "content.xml", "Axe", "&other;")
    book = edited(book, "content.xml", "^", f'<!DOCTYPE d [<!ENTITY other SYSTEM "{(tmp_path / "other").as_uri()}">]>')
    with pytest.raises(BadInput, match="not a readable"):
        read(book)
