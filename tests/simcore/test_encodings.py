"""Very short files, in the encodings that Excel and Notepad save."""

import itertools
from pathlib import Path

import pytest

from evenhand.simcore.inputs.texts import decoded

WESTERN = [
    "Größe Händler Mühle König Brücke",
    "Épée Château Forêt Trésor Sorcière",
    "Señor Dragón Montaña Ejército Cañón",
    "Dragão Poção Capitão Maçã Príncipe",
    "Sjørøver Bjørn Gård Hjälte Dværg",
    "Città Caffè Libertà Perché Novità",
]
OTHERS = {
    "cp1250": "Rytíř Čaroděj Věž Kůň Žoldnéř",
    "cp1251": "Лучник Рыцарь Замок Дракон Золото",
    "cp1253": "Ιππότης Τοξότης Κάστρο Δράκος Μάγος",
    "cp1254": "Kılıç Şövalye Ağaç Hırsız Savaşçı",
    "cp932": "ドラゴン 魔法使い つるぎ 森の王 カード",
}


def sheets(names, rows):
    for some in itertools.combinations(names.split(), rows):
        yield "name,cost\n" + "".join(f"{name},{cost}\n" for cost, name in enumerate(some))


def read(text, encoding):
    return decoded(text.replace("\n", "\r\n").encode(encoding), Path("cards.csv"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_always_read_right_and_with_no_note(encoding):
    for names in [*WESTERN, *OTHERS.values(), "Knight 🐉"]:
        for text in sheets(names, 1):
            assert read(text, encoding) == (text, [])


@pytest.mark.parametrize("names", WESTERN)
def test_every_western_sheet_of_three_rows_is_read_right(names):
    for text in sheets(names, 3):
        assert read(text, "cp1252")[0] == text


@pytest.mark.parametrize(("encoding", "names"), OTHERS.items())
def test_most_sheets_of_three_rows_are_guessed_right_and_each_guess_is_said(encoding, names):
    right = []
    for text in sheets(names, 3):
        found, (note,) = read(text, encoding)
        first_name = found.splitlines()[1].split(",")[0]
        assert f"as in {first_name!r}" in note
        right.append(found == text)
    assert sum(right) >= 0.85 * len(right)


def test_a_letter_far_into_a_file_still_counts():
    text = "name,cost\n" + "Knight,1\n" * 40_000 + "Café,2\n"
    assert read(text, "utf-8") == (text, [])


@pytest.mark.parametrize(
    ("file", "text", "option"),
    [("mine.toml", "# Größe\ntarget = 20\n", "--variant"), ("mine.playbook", "# Größe\notherwise hold\n", "-s")],
)
def test_a_guess_is_said_of_any_kind_of_file(evenhand, file, text, option):
    Path(file).write_bytes(text.encode("cp1252"))
    ran = evenhand("simulate", "pig", option, file, "-n", 2, "--debug")
    assert ran.status == 0
    assert f"{file} is not UTF-8. It was read as Windows-1252, as in 'Größe'" in " ".join(ran.err.split())
