"""A user's own tables and settings that are refused."""

import re

import pytest

from evenhand.simcore.errors import BadInput
from evenhand.simcore.games.dynasty import GAME
from tests.simcore.games.dynasty.dynasty_table import Box

NO_COST = ",0" * 10 + ",1" * 4


def refusal(folder, name, *added):
    """The file, the first added row, and the message, for a built-in table with more lines."""
    lines, path = GAME.tables[name].data.read_text().splitlines(), folder / f"{name}.csv"
    path.write_text("\n".join([*lines, *added]))
    with pytest.raises(BadInput) as refused:
        Box(**{name: path})
    return path, len(lines) + 1, str(refused.value)


@pytest.mark.parametrize(
    ("name", "line", "problem"),
    [
        ("buildings", "Tower,flying,1" + NO_COST, "column effect"),
        ("buildings", "Tower,sale-gold,-1" + NO_COST, "column amount"),
        ("buildings", "FARM,harvest-crop,1" + NO_COST, "repeats row"),
        ("tiles", "Marsh,1,Fram", "column building.*Fram.*Farm"),
        ("events", "Odd,1,harvest,gold,1", "must be crop or wood or stone"),
        ("events", "Odd,1,gain,,1", "must be crop or wood or stone or gold"),
        ("events", "Odd,1,suitor-price,gold,1", "must be empty"),
        ("suitors", "wizard,male,dominant,1", "column trait"),
        ("items", "Build a Folly,-1,4", "column gold"),
    ],
)
def test_a_bad_row_is_refused_by_its_file_and_number(tmp_path, name, line, problem):
    path, row, message = refusal(tmp_path, name, line)
    assert re.match(f"{re.escape(str(path))}, row {row}[:,].*{problem}", message)


@pytest.mark.parametrize(
    ("name", "line", "count", "limit"),
    [
        ("buildings", "Tower {},sale-gold,1" + NO_COST, 31, "30 rows"),
        ("items", "Folly {},1,1", 61, "60 rows"),
        ("events", "Odd {},0,gain,gold,1", 101, "100 rows"),
        ("events", "Odd {},100,gain,gold,1", 1, "100 cards"),
        ("tiles", "Marsh {},100,", 1, "100 cards"),
    ],
)
def test_a_table_that_is_too_long_is_refused_with_the_limit(tmp_path, name, line, count, limit):
    path, _, message = refusal(tmp_path, name, *map(line.format, range(count)))
    assert message == f"{path}: more than the limit of {limit}."


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"players": 5, "short_items": 6}, "needs 30 items, and there are 27"),
        ({"players": 5, "tiles_per_player": 16}, "needs 85 tiles"),
        ({"players": 5, "cards_per_trait": 9}, "cards_per_trait must be at least 10"),
        ({"dominant_faces": 7}, "leave at least one"),
        ({"grandparent_faces": 6}, "more than die_faces"),
        ({"suitors.miner.male.recessive.copies": 60}, "limit of 60 cards"),
    ],
)
def test_settings_that_the_components_cannot_meet_are_refused(settings, problem):
    with pytest.raises(BadInput, match=problem):
        Box(**settings)
