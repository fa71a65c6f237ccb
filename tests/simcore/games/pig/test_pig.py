import math

import pytest
from scipy import stats

from evenhand.simcore.games.pig import Move
from tests import exact_pig
from tests.exact_pig import coin, hold
from tests.table import Table, fix, play


def rolled(*pips, **options):
    table = Table("pig", **options).start()
    fix(table.state.die, *pips)
    for _ in pips:
        table.play(Move.ROLL)
    return table


def test_holding_banks_the_sum_and_passes_the_die():
    table = rolled(4, 6)
    table.play(Move.HOLD)
    assert (table.state.banked[0], table.state.seat, table.state.at_risk) == (10, 1, 0)


def test_a_one_loses_the_sum_and_passes_the_die():
    state = rolled(4, 6, 1).state
    assert (state.banked[0], state.seat, state.at_risk) == (0, 1, 0)


def test_holding_on_nothing_is_legal_and_a_round_is_one_turn_each():
    table = rolled(players=3)
    for _ in range(3):
        assert table.state.round == 1
        table.play(Move.HOLD)
    assert (table.state.round, table.state.seat) == (2, 0)


def test_once_holding_would_win_it_is_the_only_move():
    assert len(rolled(6, 3, settings={"target": 10}).moves) == 2
    table = rolled(6, 4, settings={"target": 10})
    assert list(table.moves) == [Move.HOLD]
    table.play(Move.HOLD)
    assert table.winners == [0]


def test_the_exact_solver_gives_the_known_value():
    assert exact_pig.seat_wins([hold(20)] * 2)[0] == pytest.approx(0.5346983, abs=1e-7)


POLICIES = {"random": coin} | {f"hold:at={at}": hold(at) for at in (10, 15, 20, 25, 30, 100)}
GAMES = 240_000


def assert_rate(found, truth, trials):
    assert abs(found - truth) <= 4 * math.sqrt(truth * (1 - truth) / trials)


@pytest.mark.parametrize(
    ("strategies", "target"),
    [
        (["hold:at=20", "hold:at=20"], 100),
        (["hold:at=15", "hold:at=25"], 100),
        (["hold:at=100", "hold:at=10"], 50),
        (["random", "random"], 100),
        (["random", "hold:at=30"], 30),
        (["hold:at=25", "hold:at=10", "hold:at=20"], 100),
        (["hold:at=20"] * 4, 100),
        (["hold:at=10", "hold:at=15", "random", "hold:at=20", "hold:at=25", "hold:at=30"], 60),
    ],
)
def test_fixed_seats_match_dynamic_programming(strategies, target):
    result = play("pig", *strategies, games=GAMES, fixed_seats=True, settings={"target": target})
    exact = exact_pig.wins_by_round([POLICIES[name] for name in strategies], target)
    for rate, truth in zip(result.group("seat").values(), exact.sum(axis=1), strict=True):
        assert_rate(rate.value, truth, GAMES)

    expected = {rounds: GAMES * chance for rounds, chance in enumerate(exact.sum(axis=0), 1) if GAMES * chance > 10}
    distance = sum((result.length_histogram.get(rounds, 0) - games) ** 2 / games for rounds, games in expected.items())
    assert distance < stats.chi2.isf(1e-4, len(expected))


@pytest.mark.parametrize("strategies", [["hold:at=15", "hold:at=25"], ["hold:at=10", "hold:at=20", "random"]])
def test_rotated_seats_match_dynamic_programming(strategies):
    result = play("pig", *strategies, games=GAMES)
    exact = exact_pig.player_wins([POLICIES[name] for name in strategies])
    for rate, truth in zip(result.group("strategy").values(), exact, strict=True):
        assert_rate(rate.value, truth, GAMES / len(strategies))
