"""The rules of the Cider Valley example, played with fixed cards."""

import pytest

from tests.table import EXAMPLES, Table

PLAY, REMOVE, GAIN, BUY, END = range(5)


class Valley(Table):
    """Seat 1 to play with this hand, and cards by their names."""

    def __init__(self, *hand, **options):
        super().__init__(EXAMPLES / "deck_builder.py", **options)
        self.names = [row["name"] for row in self.rules.tables["cards"]]
        self.start().state.hand[0] = self.rows(*hand)

    def rows(self, *names):
        return [self.names.index(name) for name in names]

    def do(self, kind, *name):
        self.play(kind, *self.rows(*name))

    def offered(self, kind):
        return {self.names[card] for card, _, _ in self.legal(kind)}

    def leave(self, copies, *names):
        for card in self.rows(*names):
            self.state.supply[card] = copies


def test_money_is_laid_down_for_you_and_buys_one_card():
    table = Valley("Farthing", "Shilling", "Sapling")
    table.do(END)
    assert table.offered(BUY) == {"Farthing", "Wasps", "Sapling", "Shilling", "Grafter"}
    table.do(BUY, "Sapling")
    assert (table.state.seat, table.state.points[0], len(table.state.hand[0])) == (1, 4, 5)


def test_a_ladder_draws_a_card_and_adds_two_plays_and_a_buy():
    table = Valley("Ladder", "Cider press", "Cider press")
    table.state.deck[0] = table.rows("Shilling")
    for card in ("Ladder", "Cider press", "Cider press"):
        table.do(PLAY, card)
    assert (table.state.plays, table.state.buys, table.state.coins) == (0, 4, 10)


def test_an_empty_deck_is_made_anew_from_the_discards_but_not_from_the_cards_in_play():
    table = Valley("Pickers")
    table.state.deck[0], table.state.discards[0] = table.rows("Sapling"), table.rows("Old grove")
    table.do(PLAY, "Pickers")
    assert list(table.state.hand[0]) == table.rows("Sapling", "Old grove")


def test_a_removed_card_takes_its_points_with_it():
    table = Valley("Pruner", "Sapling", "Farthing")
    table.do(PLAY, "Pruner")
    assert table.offered(REMOVE) == {"Sapling", "Farthing"}
    table.do(REMOVE, "Sapling")
    table.do(END)
    assert (table.state.points[0], table.state.coins) == (2, 2)


def test_a_grafter_gains_a_cheap_card_to_the_discards():
    table = Valley("Grafter")
    table.do(PLAY, "Grafter")
    assert table.offered(GAIN) == {"Farthing", "Wasps", "Sapling", "Shilling", "Grafter", "Ladder", "Pruner"}
    table.do(GAIN, "Ladder")
    assert list(table.state.discards[0]) == table.rows("Ladder")


@pytest.mark.parametrize(("wasps", "points"), [(1, 2), (0, 3)])
def test_a_scrumper_gives_the_rival_wasps_while_they_last(wasps, points):
    table = Valley("Scrumper")
    table.leave(wasps, "Wasps")
    table.do(PLAY, "Scrumper")
    assert (table.state.points[1], len(table.state.discards[1])) == (points, wasps)


def test_the_last_old_grove_ends_the_game():
    table = Valley("Guinea", "Guinea", "Shilling")
    table.leave(1, "Old grove")
    table.do(END)
    table.do(BUY, "Old grove")
    assert table.winners == [0]


@pytest.mark.parametrize(("seat", "winners"), [(0, [1]), (1, [0, 1])])
def test_three_empty_piles_end_the_game_and_a_tie_goes_to_whoever_had_fewer_turns(seat, winners):
    table = Valley()
    table.state.seat = seat
    table.leave(0, "Ladder", "Beehive")
    table.leave(1, "Farthing")
    table.do(END)
    table.do(BUY, "Farthing")
    assert table.winners == winners


def test_on_market_day_a_ladder_pays_for_each_later_special_card():
    table = Valley("Ladder", "Ladder", "Scrumper", variants=["market-day"])
    table.state.deck[0] = table.rows("Sapling", "Sapling")
    for card, coins in (("Ladder", 0), ("Ladder", 1), ("Scrumper", 5)):
        table.do(PLAY, card)
        assert table.state.coins == coins


@pytest.mark.parametrize(("money", "gains"), [(["Farthing"], False), (["Shilling"], True)])
def test_on_market_day_a_press_makes_points_cheaper_and_rewards_a_buy_that_leaves_a_coin(money, gains):
    table = Valley("Cider press", *money, variants=["market-day"])
    table.do(PLAY, "Cider press")
    table.do(BUY, "Apple row")
    assert ("Shilling" in table.offered(GAIN)) == gains
    for _ in range(1 + gains):
        table.do(END)
    table.state.hand[1] = table.rows("Guinea", "Farthing")
    table.do(END)
    assert "Apple row" not in table.offered(BUY)
