"""Every player that looks ahead plans for the round limit of the run. The game's own is 8."""

from pathlib import Path

import pytest

import evenhand as api
from evenhand import Moves
from evenhand.simcore.kernel.viewing import viewer_for
from evenhand.simcore.records.primitives import aligned
from evenhand.simcore.setups.minds import fresh_mind
from evenhand.strategies.learned.afterstates import afterstate_encoder
from evenhand.strategies.learned.binding import weights_of
from evenhand.strategies.learned.network import Network
from evenhand.strategies.learned.records import ENDS, WINS, buffers_for
from evenhand.strategies.search.evaluators import value_and_rollouts
from evenhand.strategies.search.mcts import PUCT, tree_search
from tests.games.siege import Move
from tests.table import Table, match_of

SIEGE = Path(__file__).parents[1] / "games" / "siege.py"
STANDOFF = SIEGE.with_name("standoff.py")
# The round in which the town falls, the limit, and whether a siege is won within it.
SIEGES = [(20, 40, True), (20, 20, True), (20, 19, False), (20, 8, False), (6, 8, True), (6, 4, False), (9, 8, False)]


@pytest.mark.parametrize("spec", ["search:budget=40", "search:budget=40,guided=off"])
@pytest.mark.parametrize(("falls", "limit", "is_won"), SIEGES)
def test_search_lays_only_a_siege_that_it_wins_in_time(spec, falls, limit, is_won):
    found = api.simulate(SIEGE, strategy=[spec], set=f"falls={falls}", max_rounds=limit, games=4).to_dict()
    assert found["capped"] == 0
    assert found["estimates"]["length.mean"]["value"] == (falls if is_won else 1)


@pytest.mark.parametrize(("falls", "limit", "is_won"), SIEGES)
def test_puct_lays_only_a_siege_that_it_wins_in_time(falls, limit, is_won):
    def indifferent(state, rules, mind, moves, priors):
        for index in range(len(moves)):
            priors[index] = 1 / len(moves)
        return 0.0

    match = match_of(SIEGE, "search:budget=30", settings={"falls": falls}, max_rounds=limit)
    game, rules, state, moves = match.game, match.rulebook.rules, match.game.state(), Moves()
    state.players = 2
    game.legal(state, rules, moves)
    search = tree_search(game, PUCT, value_and_rollouts(game, indifferent))
    move = search(state, rules, fresh_mind(match, match.setup.strategies[0]), moves)
    assert move == (Move.BESIEGE if is_won else Move.SETTLE)


def test_a_playbook_looks_ahead_past_the_games_own_limit(tmp_path):
    playbook = tmp_path / "greedy.playbook"
    playbook.write_text("besiege\nmost loot\notherwise timid\n", encoding="utf-8")
    found = api.simulate(SIEGE, strategy=[playbook], max_rounds=40, games=2, debug=True).to_dict()
    assert found["estimates"]["metric.loot"]["value"] == 1


def afterstate_rows(network, falls, limit):
    table = Table(SIEGE, settings={"falls": falls})
    buffers = aligned(buffers_for(table.game))
    buffers.current.copy = table.state
    buffers.current.copy.round = falls - 1
    weights = weights_of(network, viewer_for(table.game, match_of(SIEGE).rulebook))
    action = buffers.actions[0]
    action.move = Move.SALLY
    afterstate_encoder(table.game)(weights, buffers, table.rules, buffers.transitions[0], action, limit)
    return [buffers.indexes[index] for index in range(action.removed_end)]


@pytest.mark.parametrize(("falls", "limit", "is_won"), SIEGES[:3] + SIEGES[4:5] + SIEGES[6:])
def test_a_learner_sees_no_win_in_a_move_that_passes_the_limit(falls, limit, is_won):
    assert afterstate_rows(Network.blank(0), falls, limit) == ([ENDS, WINS] if is_won else [ENDS])


def test_a_player_whose_file_says_nothing_of_the_limit_looks_ahead_as_it_learned_to():
    saved = Network.blank(0).model_dump(exclude={"sees_round_limit"})
    assert afterstate_rows(Network.model_validate(saved), 9, 8) == [ENDS, WINS]


@pytest.mark.slow
@pytest.mark.parametrize("limit", [None, 3, 40])
@pytest.mark.parametrize("spec", ["search:guided=off", "wary:search=60"])
def test_search_does_not_give_the_game_away_at_the_limit(spec, limit):
    assert api.simulate(STANDOFF, strategy=[spec], max_rounds=limit, games=20).to_dict()["capped"] == 20
