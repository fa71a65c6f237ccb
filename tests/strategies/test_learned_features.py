"""What a network is told of a position and of a move, and how it follows a plan or a mix. All is in plain Python."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.experiments.training.descriptors import Descriptors
from evenhand.simcore.kernel.viewing import viewer_for
from evenhand.simcore.kernel.workspace import Schedule
from evenhand.simcore.kit import Moves, pack, unpack
from evenhand.simcore.native.routine import address_of
from evenhand.simcore.records.primitives import aligned, zeros
from evenhand.strategies.learned import build
from evenhand.strategies.learned.afterstates import afterstate_encoder
from evenhand.strategies.learned.binding import Ensemble, weights_of
from evenhand.strategies.learned.encoding import encode_observation, relate
from evenhand.strategies.learned.network import NONE, Clause, Feature, Mix, Network, Plan, Sampling, rows_for
from evenhand.strategies.learned.records import AFTERSTATE_OFFSET, FIXED_ROWS, buffers_for
from tests.games import hidden_plans, lost_camp
from tests.table import match_of

CAMP, PLANS = match_of(lost_camp.__file__), match_of(hidden_plans.__file__)
RELATIONS = ["steps from at[+0] to camp", "stones at camp", "stones at at[+0]"]


def blank(features):
    return Network.of(Sampling(prior_weight=0), [], features, np.zeros((rows_for(features), 64), np.float32))


def started(match, seed):
    state = match.game.state()
    state.players = match.setup.players
    state.die._seed(seed, 0)
    match.game.setup(state, match.rulebook.rules)
    return state


def legal(match, state):
    moves = Moves()
    match.game.legal(state, match.rulebook.rules, moves)
    return moves


@pytest.fixture(scope="module")
def camp_weights():
    names = [*RELATIONS, "camp", "at[+0]", "round", "bag length", *(f"stones[{place}]" for place in range(20))]
    features = [Feature(name=name, buckets=21, reference=0) for name in names]
    features += [Feature(name=f"bag {part}", buckets=3) for part in ("cards", "top", "bottom")]
    return weights_of(blank(features), viewer_for(CAMP.game, CAMP.rulebook))


@given(st.integers(0, 2**32))
def test_relations_give_the_steps_round_the_ring_and_what_lies_at_a_place(camp_weights, seed):
    observation = aligned(buffers_for(CAMP.game)).current
    observation.copy = state = started(CAMP, seed)
    relate(camp_weights, camp_weights.feature_maps[0], observation)
    apart = abs(state.at[0] - state.camp)
    assert list(observation.related)[:3] == [
        min(apart, 20 - apart),
        state.stones[state.camp],
        state.stones[state.at[0]],
    ]


@given(st.integers(0, 2**32), st.lists(st.integers(0, 2), min_size=1, max_size=6))
def test_an_afterstate_is_described_by_just_the_rows_that_it_gains_and_loses(camp_weights, seed, choices):
    buffers = aligned(buffers_for(CAMP.game))
    feature_map, rules, state = camp_weights.feature_maps[0], CAMP.rulebook.rules, started(CAMP, seed)
    state.camp = (state.at[0] + 10) % 20  # out of reach, so that the game goes on

    def rows():
        buffers.current.copy = state
        relate(camp_weights, feature_map, buffers.current)
        found = zeros(100)
        end = encode_observation(camp_weights, feature_map, buffers.current, 0, found, 0)
        return Counter(row + AFTERSTATE_OFFSET for row in list(found)[:end])

    for choice in choices:
        before = rows()
        action = buffers.actions[0]
        action.move = legal(CAMP, state)[choice]
        afterstate_encoder(CAMP.game)(camp_weights, buffers, rules, buffers.transitions[0], action, 100)
        listed = [buffers.indexes[index] for index in range(action.removed_end)]
        CAMP.game.apply(state, rules, action.move)
        after = rows()
        assert Counter(row for row in listed[: action.removed_start] if row >= FIXED_ROWS) == after - before
        assert Counter(listed[action.removed_start :]) == before - after


def test_cards_are_described_by_their_columns_and_other_words_are_not():
    match = match_of(Path(__file__).parents[2] / "examples" / "deck_builder.py")
    descriptors = Descriptors(viewer_for(match.game, match.rulebook))
    cards = match.rulebook.tables["cards"]

    def described(words):
        return descriptors.of(Feature(name="hand", form="word", words=(NONE, *words), buckets=len(words) + 1))[:, 1:]

    functions = described([row.id for row in cards]).tolist()
    assert [row["kind"] == "money" for row in cards] in functions
    assert max(np.corrcoef(one, [row["cost"] for row in cards])[0, 1] for one in functions) == pytest.approx(1)
    assert not described(list("abcdefgh")).size


def fair_network(*clauses):
    words = (NONE, *PLANS.rulebook.items)
    features = [Feature(name=f"move {kind}", of_move=True, form="kind") for kind in ("work", "take")]
    features.append(Feature(name="move take 1", of_move=True, form="word", words=words, buckets=len(words)))
    return blank(features).with_plan(Plan(about="", clauses=clauses))


@pytest.fixture(scope="module")
def choices_of():
    """Return a function that gives the moves that a mix makes in one game, where each turn offers the same."""
    strategy = build(PLANS.game, PLANS.strategies[0])
    buffers, schedule, state = aligned(strategy.buffers), Schedule(), started(PLANS, 0)
    schedule.rotations = 1

    def choices(ensemble, seed, count):
        mind = strategy.mind()
        mind.luck._seed(seed, 0)
        data = ensemble.fitted(PLANS.game, PLANS.rulebook)
        mind._data, mind._buffers, mind._schedule = map(address_of, (data, buffers, schedule))
        return [strategy.choose(state, PLANS.rulebook.rules, mind, legal(PLANS, state)) for _ in range(count)]

    return choices


def test_a_plan_fills_its_quotas_first_in_each_game_and_keeps_from_what_it_shuns(choices_of):
    network = fair_network(Clause(item="drum", times=2), Clause(item="vase", times=1), Clause(kind="take", times=0))
    ensemble = Ensemble([Mix.of(network)])
    for seed in range(3):
        moves = choices_of(ensemble, seed, 6)
        assert sorted(hidden_plans.CURIOS[unpack(move)[1]] for move in moves[:3]) == ["Drum", "Drum", "Vase"]
        assert moves[3:] == [hidden_plans.Move.WORK] * 3


def test_a_mix_draws_one_network_for_a_whole_game_by_its_shares(choices_of):
    networks = [fair_network(Clause(item=item, times=9)) for item in ("bell", "comb")]
    ensemble = Ensemble([Mix(networks=networks, shares=[0.8, 0.2])])
    games = Counter(tuple(choices_of(ensemble, seed, 2)) for seed in range(200))
    bell, comb = ((pack(hidden_plans.Move.TAKE, item),) * 2 for item in range(2))
    assert set(games) == {bell, comb}
    assert games[bell] / 200 == pytest.approx(0.8, abs=3.5 * (0.16 / 200) ** 0.5)
