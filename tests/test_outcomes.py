"""Draws, co-operation, teams, payoffs and measures that aren't reached, against exact calculation."""

import dataclasses
import functools
import math
from pathlib import Path

import pytest

import evenhand as api
from evenhand.experiments.judging.phrases import NO_DECISIONS
from evenhand.experiments.options.options import read_options
from evenhand.experiments.report.report import report
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.reports.text.findings import findings, milestones
from evenhand.reports.views import view_of
from evenhand.simcore.kernel.rewards import result_reader, rewarder
from evenhand.simcore.kit.state import CAPPED, STALLED
from evenhand.simcore.kit.teams import team_names
from evenhand.simcore.stats.estimates import Estimate
from tests.table import SHOWDOWN, TOGETHER, assert_close, match_of, play

pytestmark = pytest.mark.slow

NOUGHTS, STAKES, TRAITOR = (Path(__file__).parent / "games" / f"{name}.py" for name in ("noughts", "stakes", "traitor"))
SAFE, BOLD = 0.9 - 0.1 * 12, 0.3 * 10 - 0.7  # chips a hand, for seat 1


def said(result):
    return [finding.text for finding in findings(result)]


def edited(game, folder, old, new):
    file = folder / game.name
    file.write_text(game.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    return file


@functools.cache
def report_of(game, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evenhand.experiments.report.budget.MOVE_BUDGET", 2_000_000)
        return report(read_options(str(game), **options), Effort(20_000), Session())


def test_random_noughts_and_crosses_is_drawn_8_times_in_63():
    result = play(NOUGHTS, games=50_000)
    assert_close(result.estimates["draw"], 8 / 63)
    assert result.estimates["no_winner"] == result.estimates["draw"]


def test_search_blocks_to_get_a_draw_and_a_run_of_draws_is_not_taken_for_co_operation():
    result = play(NOUGHTS, "search:budget=2000", games=40)
    assert said(result)[0] == "100% of games are drawn."
    assert result.metadata.cooperative is False


def test_a_setting_that_lets_nobody_win_makes_draws_and_not_co_operation():
    result = play(SHOWDOWN, "random:never=big", games=100, settings={"needed": 12})
    assert (result.metadata.cooperative, result.estimates["draw"].value) == (False, 1)


@pytest.mark.parametrize("debug", [False, True])
def test_each_mode_is_settled_apart_and_a_joint_loss_is_no_draw(debug):
    result = play(TOGETHER, games=1, mode="co-operative", players=2, debug=debug)
    assert (result.metadata.cooperative, result.estimates["draw"].value) == (True, 0)
    assert play(TOGETHER, games=1, mode="teams", debug=debug).metadata.cooperative is False


def test_a_co_operative_game_leads_with_its_difficulty():
    result = play(TOGETHER, "search", games=1000, mode="co-operative", players=2)
    assert_close(result.estimates["win_rate"], 26 / 36)  # two large dice, for 6 or more
    assert_close(result.at_random, (26 / 36 + 2 * 5 / 12 + 0) / 4)
    assert said(result)[0].startswith("Skill matters: the players win together")
    report = report_of(TOGETHER, mode="co-operative", players=2)
    assert view_of(report).verdict[0].text.startswith("Wins: experts 7")
    assert report.matchups is None


def test_a_game_with_no_decisions_says_so_and_is_not_searched():
    report = report_of(TOGETHER, mode="no-decisions", players=2)
    assert (view_of(report).verdict[0].text, list(report.levels)) == (NO_DECISIONS, ["regular"])


@pytest.mark.parametrize(
    ("declared", "winners", "cooperative", "rewards"),
    [
        ({}, 0b0001, False, [1, 0, 0, 0]),
        ({}, 0, False, [0.25] * 4),
        ({}, 0b1111, False, [0.25] * 4),
        ({}, 0b1111, True, [1] * 4),
        ({}, 0, True, [0] * 4),
        ({}, None, False, [0.025] * 4),
        ({}, None, True, [0] * 4),
        ({"teams": [[0], [1, 2, 3]]}, None, False, [0.05] * 4),
        ({"payoff": "-chips"}, None, False, [-1, -2, -3, -6]),
        ({"teams": [[0, 2], [1, 3]]}, 0b0001, False, [1, 0, 1, 0]),
        ({"teams": [[0], [1, 2, 3]]}, 0, False, [0.5] * 4),
        ({"payoff": "chips"}, 0b0001, False, [1, 2, 3, 6]),
        ({"payoff": "-chips", "teams": [[0, 2], [1, 3]]}, 0, False, [-2, -4, -2, -4]),
        ({"payoff": "chips"}, 0, True, [3] * 4),
    ],
)
def test_what_a_seat_got(declared, winners, cooperative, rewards):
    game = dataclasses.replace(match_of(STAKES).game, **{"players": [4], "payoff": None} | declared)
    state = game.state()
    state.players, state.chips, state.ending = 4, [1, 2, 3, 6, 0, 0, 0, 0], CAPPED
    if winners is not None:
        state.finish(winners)
    assert [rewarder(game)(state, None, seat, cooperative) for seat in range(4)] == rewards


@pytest.mark.parametrize("ending", [CAPPED, STALLED])
def test_an_unfinished_game_rewards_a_player_a_little_and_is_measured_as_no_win(ending):
    game = dataclasses.replace(match_of(STAKES).game, players=[4], payoff=None)
    state = game.state()
    state.players, state.ending = 4, ending
    assert (rewarder(game)(state, None, 0, False), result_reader(game)(state, None, 0, False)) == (0.025, 0)


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ({"payoff": "chip"}, "Did you mean chips"),
        ({"teams": [[1], [2]]}, "each seat from 0 to 1 once"),
        ({"teams": [0, 1]}, "each seat from 0 to 1 once"),
        ({"teams": lambda state: 0}, r"takes \(state, rules, seat\)"),
    ],
)
def test_a_mistaken_declaration_is_refused(declared, words):
    with pytest.raises((ValueError, TypeError), match=words):
        dataclasses.replace(match_of(STAKES).game, **declared)


def test_partners_are_said_to_win_together(tmp_path):
    game = edited(TOGETHER, tmp_path, "default_players=4,", "default_players=4, teams=[[0, 2], [1, 3]],")
    result = play(game, games=4000, debug=True)
    assert result.estimates["team.1.win_rate"].value == pytest.approx(2 * result.estimates["seat.1.win_rate"].value)
    assert said(result)[0].startswith("Seats 1 and 3 win 5")
    assert not [text for text in said(result) if "shared" in text or "Seat 1" in text]


def test_a_dealt_team_wins_with_any_of_its_members_and_search_plays_for_it():
    loyal = sum(math.comb(9, helps) for helps in range(6, 10)) / 2**9
    assert_close(play(TRAITOR, games=50_000).estimates["team.loyal.win_rate"], loyal)
    assert play(TRAITOR, "search", games=100).estimates["team.loyal.win_rate"].value > 0.95  # two can force it


def test_findings_go_by_the_payoff():
    result = play(STAKES, games=50_000)
    assert_close(result.estimates["seat.1.chips"], SAFE)
    assert_close(result.estimates["faction.red.chips"], 0)
    assert "the worst to seat 1, at -0.3" in said(result)[0]
    assert api.compare(STAKES, "forfeit=2", games=50_000).findings[0].count("chips won rises 1.0")
    assert api.sweep(STAKES, "forfeit=2,12", games=1000).findings[0].startswith("Seat 1: chips won")


@pytest.mark.parametrize(("payoff", "best"), [("chips", "seat.2.chips"), ("-debt", "seat.2.debt")])
def test_robustness_goes_by_the_payoff(payoff, best, tmp_path):
    """Seat 1 wins nine hands in ten, and loses chips once the forfeit is over 9."""
    game = edited(STAKES, tmp_path, 'payoff="chips"', f'payoff="{payoff}"') if payoff != "chips" else STAKES
    for forfeits, verdict in [("11..20", "robust"), ("0..7", "not robust")]:
        result = api.robustness(game, strategy="safe", vary=f"forfeit={forfeits}", worlds=4, games=20_000)
        first = result.to_dict()["findings"][0]
        assert (first["claim"], first["target"]["metric"], first["verdict"]) == ("better", best, verdict)
        assert "eat 2 does better than the table's mean" in result.findings[0]


@pytest.mark.parametrize("spec", ["search", "search:guided=off"])
def test_search_takes_chips_over_wins(spec):
    assert play(STAKES, spec, games=2000).estimates["seat.1.chips"].low > 0.8 * BOLD


@pytest.mark.parametrize(("payoff", "sign"), [("chips", 1), ("-debt", -1)])
def test_a_tournament_goes_by_the_payoff(payoff, sign, tmp_path):
    game = edited(STAKES, tmp_path, 'payoff="chips"', f'payoff="{payoff}"') if sign < 0 else STAKES
    api.tournament(game, out=tmp_path / "run")
    found = api.load(tmp_path / "run").to_dict()
    assert_close(Estimate(**found["matrix"]["bold"]["safe"]), sign * (BOLD - SAFE) / 2)
    assert (found["dominant"], list(found["ratings"])) == ("bold", ["bold", "random", "safe"])
    assert found["equilibrium"]["bold"] == 1
    dearest = api.tournament(game, restrict=True, strategy="bold").to_dict()["restrictions"][0]
    assert dearest["name"] == "bold"
    assert_close(Estimate(**dearest["worth"]), (BOLD - SAFE) / 2)


def test_what_is_not_reached_is_left_out_of_the_mean_and_null_in_a_row():
    chances = [(5 / 6) ** misses / 6 for misses in range(3)]
    result = play(TRAITOR, games=50_000)
    for owner in ("metric", "seat.2", "strategy.random"):
        assert_close(result.estimates[f"{owner}.first_six.reached"], sum(chances))
        assert_close(
            result.estimates[f"{owner}.first_six"], sum(n * p for n, p in enumerate(chances, 1)) / sum(chances)
        )
    assert_close(result.estimates["metric.first_help.reached"], 1 - 2**-9)
    assert milestones(result)[0].startswith("Round of the first six: 1.88 on average, in the 42.")
    rows = api.simulate(TRAITOR, games=2000, rows=True).rows
    assert (rows["seat.1.first_six"].isna() == (rows["seat.1.sixes"] == 0)).all()
    assert rows["metric.first_help"].min() == 0


def test_a_measure_is_drawn_by_round_up_to_the_last():
    curves = report_of(TRAITOR).curves
    assert curves["quest"].rounds == [1, 2, 3]
    for number, help_given, sixes in zip((1, 2, 3), curves["quest"].means["the game"], curves["sixes"].means["seat 3"]):
        assert_close(help_given, 1.5 * number)
        assert_close(sixes, number / 6)


def test_none_stands_for_no_teams():
    game = api.Game(setup=lambda s, r: None, legal=lambda s, r, m: None, apply=lambda s, r, m: None, teams=None)
    assert team_names(game.teams, 2) == {}
