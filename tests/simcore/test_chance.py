import itertools
from collections import Counter

import pytest
from scipy import stats

from evenhand.experiments.replay import narrate
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.records.primitives import advance, mix
from evenhand.simcore.running.engine import Engine
from tests.table import SHOWDOWN, match_of


def test_the_generator_is_splitmix64():
    counters = itertools.accumulate(range(3), lambda counter, _: advance(counter), initial=1234567)
    outputs = [mix(counter) % 2**64 for counter in counters][1:]
    assert outputs == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_pairs_of_rolls_are_uniform():
    die = Stream()
    pairs = Counter((die.roll(), die.roll()) for _ in range(18_000))
    assert sorted(pairs) == list(itertools.product(range(1, 7), repeat=2))
    assert stats.chisquare(list(pairs.values())).pvalue > 1e-4


def test_there_is_no_choosing_among_nothing():
    with pytest.raises(IndexError, match="among 0"):
        Stream().below(0)


def test_neighbouring_seeds_share_no_games():
    ends = [Engine(match_of("pig", seed=seed), "fast").last_states(0, 2000) for seed in (0, 1, 2)]
    assert len({bytes(state) for states in ends for state in states}) == 6000
    scores = [[state.banked[0] for state in states] for states in ends]
    for shift in (0, 1, 2):
        assert stats.pearsonr(scores[0][shift:], scores[1][: 2000 - shift]).pvalue > 1e-4


def test_another_strategy_meets_the_same_die():
    def rolls(*strategies):
        lines = narrate(match_of("pig", *strategies, fixed_seats=True), 3)
        return [line for line in lines if "die shows" in line][:25]

    assert len(rolls("hold", "hold")) == 25
    assert rolls("hold", "hold") == rolls("hold", "random")


def test_another_strategy_meets_the_same_deal_and_weather():
    def luck(*strategies):
        engine = Engine(match_of("manresa", *strategies, players=4, max_rounds=2), "fast")
        states = engine.last_states(0, 50)[:: engine.match.setup.block_size]
        return [(list(state.faction), [bytes(die) for die in state.dice]) for state in states]

    assert luck("needs") == luck("random", "needs") == luck("privileges")
    assert len({tuple(deal) for deal, _ in luck("needs")}) > 12


def test_every_deal_of_factions_is_as_likely_and_chosen_ones_stay():
    deals = Counter(tuple(s.faction) for s in Engine(match_of(SHOWDOWN), "checked").last_states(0, 3000))
    assert len(deals) == 6
    assert stats.chisquare(list(deals.values())).pvalue > 1e-4
    match = match_of(SHOWDOWN, factions=["aaron"], fixed_seats=True)
    assert {tuple(s.faction)[:3] for s in Engine(match, "checked").last_states(0, 50)} == {(2, 0, 1), (2, 1, 0)}


def test_a_weighted_draw_follows_its_weights():
    stream, weights, draws = Stream(), (0, 5, 0, 2, 1), 8000
    counts = Counter(stream.weighted(weights) for _ in range(draws))
    assert set(counts) == {1, 3, 4}
    assert stats.chisquare([counts[1], counts[3], counts[4]], [5000, 2000, 1000]).pvalue > 0.001
