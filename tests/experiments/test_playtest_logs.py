"""Logs of playtests, in the shapes that people keep them."""

import csv
import functools
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import resolve
from evenhand.experiments.report.playtest_games import Playtest
from evenhand.experiments.report.playtest_sheet import read_log, read_playtests
from evenhand.simcore.errors import BadInput

GAMES = Path(__file__).parents[1] / "games"
PEOPLE = ["Ana", "Bo", "Cy", "Di"]
MARKS = [("won", "lost"), ("TRUE", "FALSE"), ("W", "L"), ("Victory", "Defeat"), ("1", "0"), ("x", ""), ("yes", "no")]


@functools.cache
def case(game):
    return resolve(Options(game=str(game)))


CLASSES = list(case("manresa").match.rulebook.factions)


def read(rows, game="manresa", is_joint=False, notes=None, separator=","):
    if not isinstance(rows, str):
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
        rows = text.getvalue()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "games.csv").write_text(rows, encoding="utf-8")
        log = read_log(Path(folder, "games.csv"), case(game))
    return read_playtests(log, case(game), is_joint, ([] if notes is None else notes).append)


@st.composite
def played(draw):
    """Return a game: its classes by seat, the seat that won, and its rounds."""
    classes = draw(st.permutations(CLASSES))[: draw(st.integers(2, 4))]
    return classes, draw(st.integers(0, len(classes) - 1)), draw(st.integers(5, 15))


def score(seat, winner):
    return 30 if seat == winner else 20 - seat


def by_game(games, heading, winner):
    return [["Players", heading, "Rounds"], *([len(own), winner(own, won), rounds] for own, won, rounds in games)]


def by_player(games, key, heading, outcome):
    rows = [[key, "Name", "Class", heading, "Rounds"]]
    for number, (classes, won, rounds) in enumerate(games):
        label = f"2026-03-{1 + number // 2:02}" if key == "Date" else number + 1
        for seat, own in enumerate(classes):
            rows.append([label if key != "Play" or seat == 0 else "", PEOPLE[seat], own, outcome(seat, won), rounds])
    return rows


def wide(games, headings, cells):
    rows = [["Rounds", *(heading.format(seat) for seat in range(1, 5) for heading in headings)]]
    return rows + [
        [rounds, *(cell for at, one in enumerate(own) for cell in cells(at, one, won))] for own, won, rounds in games
    ]


def shapes(games, marks):
    def mark(seat, won):
        return marks[seat != won]

    yield by_game(games, "Winner", lambda own, won: own[won].title())
    yield by_game(games, "Winning class", lambda own, won: f"the {own[won]}")
    named = by_game(games, "Class", lambda own, won: own[won])
    yield [named[0], *([", ".join(PEOPLE[:count]), *rest] for count, *rest in named[1:])]
    for key in ("Game", "Play", "Date"):
        yield by_player(games, key, "Won?", mark)
    yield by_player(games, "Game ID", "Final score", score)
    yield by_player(games, "Match", "Place", lambda seat, won: 1 if seat == won else 2 + seat)
    yield by_player(games, "Game", "Winner", lambda seat, won: PEOPLE[won])
    yield wide(games, ["P{} class", "P{} score"], lambda seat, own, won: [own, score(seat, won)])
    yield wide(games, ["Class {}", "Result {}"], lambda seat, own, won: [own, mark(seat, won)])
    yield [
        [*CLASSES, "Length"],
        *(
            [*(score(own.index(one), won) if one in own else "" for one in CLASSES), rounds]
            for own, won, rounds in games
        ),
    ]
    yield [
        [*PEOPLE, "Winner", "Rounds"],
        *([*own, *[""] * (4 - len(own)), PEOPLE[won], rounds] for own, won, rounds in games),
    ]


@given(st.lists(played(), min_size=2, max_size=8), st.sampled_from(MARKS), st.sampled_from(",;\t"))
def test_one_set_of_games_reads_the_same_in_every_shape(games, marks, separator):
    truth = [(len(own), rounds, CLASSES.index(own[won]), None) for own, won, rounds in games]
    for rows in shapes(games, marks):
        found = read(rows, separator=separator).games
        assert [(one.players, one.rounds, one.faction, one.is_won) for one in found] == truth, rows


def test_any_cell_or_column_may_be_missing_and_0_is_not_recorded():
    text = "Date;Players;Winner's seat;Class;Length\n1 May;4;Seat 2;Army;9\n2 May;0;;clerks;0\n3 May;3;1 + 3;;11\n"
    found = read(text, notes=(notes := []))
    assert found.games == [
        Playtest(4, 9, 1, CLASSES.index("army")),
        Playtest(faction=CLASSES.index("clerks")),
        Playtest(3, 11, is_shared=True),
    ]
    assert "read 3 games from 3 rows, 1 of them with a shared win" in notes[0] and "Passed over: Date." in notes[0]
    assert read("rounds\n-\n7\n7\n").games == [Playtest(rounds=7)] * 2


@pytest.mark.parametrize(("heading", "won", "lost"), [("result", "won", "lost"), ("Lost?", "no", "yes"), ("win", 1, 0)])
def test_a_loss_in_one_players_own_log_is_no_win(heading, won, lost):
    rows = [["date", "class", heading], *([f"May {day}", "army", lost if day else won] for day in range(5))]
    army = ("faction", CLASSES.index("army"))
    assert read(rows).games == [Playtest(side=army, is_won=int(day == 0)) for day in range(5)]


def test_a_co_operative_game_counts_once_with_a_row_for_each_player():
    game = GAMES / "known" / "expedition.py"
    rows = [["game", "player", "won"], *([number, name, number == 0] for number in range(3) for name in PEOPLE[:2])]
    assert read(rows, game, True).games == [Playtest(2, is_won=int(number == 0)) for number in range(3)]


def test_any_seat_of_a_team_counts_for_the_team(tmp_path):
    source = (GAMES / "known" / "council.py").read_text().replace("players=[3],", "players=[3], teams=[[0], [1, 2]],")
    (tmp_path / "teams.py").write_text(source)
    assert read("winner\n1\n2\n3\n2 & 3\n", tmp_path / "teams.py").games == [Playtest(team=n) for n in (0, 1, 1, 1)]


def test_people_who_won_and_a_time_cost_only_their_own_columns():
    found = read("winner,class,length,notes\nAna,army,45 min,close\nBo,clerks,1:15,\n", notes=(notes := []))
    assert [(one.faction, one.minutes, one.rounds) for one in found.games] == [(3, 45, None), (2, 75, None)]
    assert found.reading.passed_over == ["winner", "notes"] and "people's names" in notes[1]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("players,winner\n7,1\n", "row 2, column players: Manresa 1724 takes 2, 3 or 4 players, not 7"),
        ("players,winner\n3,4\n", "row 2, column winner: expected a whole number from 1 to 3"),
        ("winner\narmey\n", "Did you mean army?"),
        ("game,class,won\n1,army,1\n2,army,1\n2,clerks,0\n", "row 2: this game has 1 row, and each is a player"),
        ("players\n3\n", "no row has a winner or a length"),
        ("colour,mood\nred,good\n", "no header row"),
        ("class,result\narmy,won\nclerks,lost\narmy,lost\nclerks,won\n", "each row could be a game, or one player"),
        ("winner,class\narmy,clerks\n", "row 2: its columns name different winners"),
        ('{"plays": [{"rounds": 8}]}', "this is JSON, and a sheet is needed"),
    ],
)
def test_a_log_that_cannot_be_right_or_could_be_read_two_ways_is_refused(text, problem):
    with pytest.raises(BadInput) as refusal:
        read(text)
    assert problem in str(refusal.value)
