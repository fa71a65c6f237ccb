"""Names that differ are different cards, and an id never changes without need."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.simcore.inputs.names import id_of, ids_for, named
from evenhand.simcore.kit import Table, number, text

NAMES = st.lists(st.text("ab1+-♠♥é!", min_size=1, max_size=4).filter(lambda name: "-" not in name[1:-1]), unique=True)


def test_only_names_that_collide_get_a_suffix():
    names = ["Jab", "Jab+", "+1 Luck", "-1 Luck", "A♠", "A♥", "Kick+", "♦", "JAB"]
    assert ids_for(names) == [
        "jab",
        "jab-plus",
        "1-luck-plus",
        "1-luck-minus",
        "a-spade",
        "a-heart",
        "kick",
        "diamond",
        "jab",
    ]


def test_a_suffix_never_takes_another_name_s_own_id():
    first, second, third = ids_for(["Jab", "Jab+", "Jab plus"])
    assert (first, third) == ("jab", "jab-plus")
    assert second not in (first, third)


@given(NAMES)
def test_each_name_gets_its_own_id_in_any_order_and_is_found_by_it(names):
    ids = ids_for(names)
    assert len(set(ids)) == len(names)
    assert ids_for(names[::-1]) == ids[::-1]
    for name, own in zip(names, ids):
        assert own == id_of(own) != ""
        assert own == id_of(name) or not id_of(name) or [*map(id_of, names)].count(id_of(name)) > 1
        assert named(own, dict(zip(ids, names))) == own
        assert named(name, dict(zip(ids, names))) == own or name in ids


@given(NAMES.filter(len))
def test_rows_get_the_ids_that_items_do(names):
    rows = Table("", "x\n", {"name": text()}, "name").checked("", [("", {"name": name}) for name in names])
    assert {row["name"]: row.id for row in rows} == dict(zip(names, ids_for(names)))


def test_rows_that_differ_in_another_part_of_their_key_keep_their_plain_ids():
    table = Table(
        "", "name,level\nJab,1\nJab+,2\nKick,1\nKick+,1", {"name": text(), "level": number(0, 9)}, ["name", "level"]
    )
    assert [row.id for row in table.read()] == ["jab.1", "jab.2", "kick.1", "kick-plus.1"]


@pytest.mark.parametrize(
    ("given", "found"),
    [
        ("JAB", "jab"),
        ("Jab+", None),
        ("st johns", "st-johns"),
        ("ΚΟΣΤΟΣ", "cost"),
        ("ガード", None),
        ("1 luck", "1-luck"),
    ],
)
def test_case_and_punctuation_may_differ_but_no_sign(given, found):
    names = {"jab": "Jab", "st-johns": "St. John's", "cost": "Κόστος", "card": "カード", "1-luck": "+1 Luck"}
    assert named(given, names) == found
