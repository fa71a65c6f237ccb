"""What a person who plays Manresa is shown."""

import random

import pytest

from evenhand.simcore.games.manresa import GAME
from evenhand.simcore.kernel.viewing import Viewer
from tests.simcore.games.manresa.manresa_table import priced
from tests.table import Table


@pytest.mark.parametrize("mode", GAME.modes)
def test_the_screen_has_the_board_at_every_decision(mode):
    table, luck = Table("manresa", mode=mode).start(), random.Random(0)
    while not table.state.is_over():
        screen = GAME.position(table.state, table.rules, table.state.seat)
        assert "Collbaix" in screen and ("Prosperity" in screen) == (mode == "complete")
        GAME.apply(table.state, table.rules, luck.choice(list(table.moves)))
    assert "Collbaix" not in GAME.position(table.state, table.rules, 0)
    assert Viewer(GAME, table.match.rulebook).numbers(table.state, table.winners[0])["my.lacking.wood"] == 0


def test_a_seat_is_told_what_its_next_stage_lacks():
    table = Table("manresa", settings={"starting_cards": 1, **priced((3, 1, 0, 0))}).start()
    assert "Stage 1: 3 stone, 1 salt (lacks 2 stone)" in GAME.position(table.state, table.rules, 0)
    view = Viewer(GAME, table.match.rulebook).numbers(table.state, 0)
    assert (view["my.lacking.stone"], view["my.lacking.water"]) == (2, 0)
