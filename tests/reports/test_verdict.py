"""The report's verdict, on a game whose result at each level of skill is known."""

import json
import re
import shlex
from pathlib import Path

import pytest

import evenhand as api
from benchmarks.verdicts.truths import KNOWN, TRUTHS
from evenhand.experiments.judging.groups import compared_groups
from evenhand.experiments.judging.learners import standing_of
from evenhand.experiments.report import levels
from evenhand.simcore.stats.estimates import Estimate
from tests.table import assert_close

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("duelists")]

DUELISTS = Path(__file__).parents[1] / "games" / "duelists.py"


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr("evenhand.experiments.report.budget.MOVE_BUDGET", 10_000_000)


def judged(quick=False, **settings):
    result = api.report(DUELISTS, out=None, quick=quick, set=settings, effort=1 if quick else 0.5)
    return result._document, {one.topic: one for one in result._document.verdicts}


def test_each_level_gets_the_rate_that_its_play_gives():
    report, verdict = judged(edge=30, reply=10, blunder=20)
    slip = levels.SLIPS / 3  # that make the clever move. The two seats' blunders cancel
    for name, truth in {"beginner": 0.5 + 0.2 * slip, "regular": 0.5, "expert": 0.7}.items():
        assert_close(report.levels[name].result.estimates["seat.1.win_rate"], truth)
    assert_close(report.levels["expert"].head_to_head.score, 0.7)
    assert_close(report.at_random.score, 0.5 + (0.2 - 0.2) / 3)
    seats = verdict["seats"]
    assert (seats.status, seats.advice) == ("look at this", "Take something from seat 1.")
    assert seats.text.startswith("Among experts, seat 1 wins 70%")
    assert seats.scope.startswith("Holds for experts; fine for beginners and regulars.")


def test_where_levels_favour_different_seats_the_best_players_decide():
    seats = judged(bias=10, edge=10, reply=35, blunder=30)[1]["seats"]
    assert (seats.advice, seats.scope[:20], seats.levels) == (
        "Take something from seat 2.",
        "The levels disagree.",
        ["expert"],
    )
    assert re.search("experts, seat 2 wins 6[456]%.* among regulars, where seat 1 wins 60%", seats.text)


def test_a_flaw_holds_at_every_level_only_once_play_has_settled():
    report, verdict = judged(bias=-10, edge=20, reply=20, blunder=30)
    assert verdict["seats"].advice == "Take something from seat 2." and len(verdict["seats"].levels) == 3
    assert verdict["seats"].scope.startswith("Holds at every level.") == report.players.settled
    assert (verdict["length"].status, verdict["skill"].status) == ("fine", "fine")
    quick = judged(quick=True, bias=-10)[1]
    assert "every level" not in quick["seats"].scope and quick["length"].mark == "fine so far"


def test_where_no_choice_matters_there_are_no_experts_and_luck_decides():
    report, verdict = judged()
    assert list(report.levels) == ["beginner", "regular"]
    assert verdict["seats"].status == "fine"
    assert (verdict["skill"].status, verdict["skill"].text[:12]) == (
        "look at this",
        "Luck decides",
    )


def test_our_own_slips_do_not_erase_a_forced_win():
    seats = api.report(KNOWN / "matches.py", mode="second", quick=True, out=None).to_dict()["verdicts"][0]
    assert (seats["topic"], seats["status"]) == ("seats", "look at this")
    assert seats["text"].startswith("Seat 2 wins by force")


@pytest.mark.parametrize(("game", "options"), [("market_day.py", {"mode": "bad-script"}), ("council.py", {})])
def test_a_quick_report_can_t_tell_from_random_play_or_a_script_that_loses_to_it(game, options):
    verdicts = api.report(KNOWN / game, quick=True, out=None, **options).to_dict()["verdicts"]
    assert {one["status"] for one in verdicts if one["topic"] != "skill"} == {"can't tell"}
    assert all(one["next"].startswith("evenhand report") and "--quick" not in one["next"] for one in verdicts)


@pytest.mark.parametrize(
    "name", ["a runaway leader", "a faction's trick", "counters", "a kingmaker", "a hard solitaire", "harder for three"]
)
def test_a_planted_fault_is_named_with_a_command_to_try(name):
    game, options, truths = TRUTHS[name]
    verdicts = {one["topic"]: one for one in api.report(game, out=None, effort=0.3, **options).to_dict()["verdicts"]}
    for topic, truth in truths.items():
        found = verdicts[topic]
        assert found["status"] == ("fine" if truth == "fine" else "look at this"), found
        assert truth == "fine" or (truth in f"{found['text']} {found['advice']}" and found["next"])


def test_learners_that_disagree_about_a_seat_blame_none():
    """Each of five learners favours a seat of its own, by luck: seat 3 for three of them."""
    result = api.simulate(KNOWN / "council.py", games=3000)._document

    def standing(favourites):
        rates = {f"seat.{seat}.win_rate": [0.43 if seat == one else 0.285 for one in favourites] for seat in (1, 2, 3)}
        each = {name: [Estimate(value=x, low=x - 0.01, high=x + 0.01) for x in own] for name, own in rates.items()}
        under_learners = result.model_copy(update={"learners": each})
        return standing_of(under_learners, compared_groups(under_learners)[0])

    assert standing([3, 3, 3, 1, 2]).status == "can't tell" and standing([3, 3, 3, 1, 2]).disagreement
    assert (standing([3] * 5).status, standing([3] * 5).best) == ("look at this", "3")


def test_too_few_games_can_t_tell_and_the_next_command_buys_more(monkeypatch):
    monkeypatch.setattr("evenhand.experiments.report.budget.MOVE_BUDGET", 1000)
    seats = api.report(DUELISTS, out=None, quick=True, games=50).to_dict()["verdicts"][0]
    assert (seats["topic"], seats["status"]) == ("seats", "can't tell") and "--effort 4" in seats["next"]


@pytest.mark.parametrize(
    ("options", "advice"), [({"max_rounds": 9}, "ends the game"), ({"set": "span=200"}, "Long games")]
)
def test_games_that_do_not_end_or_vary_widely_are_marked(options, advice):
    length = api.report(DUELISTS, out=None, quick=True, **options).findings[0]
    assert length.startswith("Length: look at this.")
    assert advice in length


def test_rounded_figures_add_up():
    for seed in range(12):
        text = api.simulate(DUELISTS, games=300, seed=seed, set="bias=29").findings[0]
        rate, edge, fair = map(float, re.search(r"(\d+)%, (\d+) points over a fair share of (\d+)%", text).groups())
        assert rate - edge == fair == 50


def test_json_has_the_verdicts_beside_the_main_run_and_the_page_is_still_written(evenhand):
    printed = json.loads(evenhand("report", DUELISTS, "--quick", "--set", "bias=20", "--json", "--out", "a.html").out)
    seats = printed["verdicts"][0]
    assert [one["topic"] for one in printed["verdicts"]] == ["seats", "strategies", "skill", "length"]
    assert (printed["settled"], printed["challenger_gain"]) == (False, None)
    assert evenhand(*shlex.split(seats["next"])[1:], "-n", 500).status == 0
    assert set(seats) == {"topic", "status", "text", "advice", "levels", "scope", "next"}
    assert (seats["status"], seats["levels"]) == ("look at this", ["beginner", "regular"])
    assert seats["text"] in Path("a.html").read_text(encoding="utf-8")
    assert printed["estimates"]["seat.1.win_rate"]["value"] == pytest.approx(0.7, abs=0.02)
    assert api.report(DUELISTS, out=None, quick=True, set="bias=20").to_dict()["verdicts"] == printed["verdicts"]


def test_the_next_command_settles_what_a_quick_report_can_t_tell(evenhand):
    skill = judged(quick=True, bias=1)[1]["skill"]
    program, *words = shlex.split(skill.next)
    assert (skill.status, program) == ("can't tell", "evenhand")
    full = json.loads(evenhand(*words, "--json").out)
    assert full["setup"]["settings"]["bias"] == 1
    assert {one["topic"]: one["status"] for one in full["verdicts"]}["skill"] == "look at this"


@pytest.mark.parametrize(("bias", "is_fair"), [(2, True), (4, False)])
def test_the_report_simulate_and_robustness_agree_on_what_is_fair(bias, is_fair, monkeypatch):
    """The gap between the seats is twice the bias, in points."""
    monkeypatch.setattr("evenhand.experiments.report.budget.MOVE_BUDGET", 200_000_000)
    assert judged(quick=True, bias=bias)[1]["seats"].status == ("fine" if is_fair else "look at this")
    said = api.simulate(DUELISTS, games=100_000, set={"bias": bias}).findings
    assert any(text.startswith("Fair by seat") for text in said) == is_fair
    assert any("Seat 1 wins 5" in text for text in said)
    claim = api.robustness(DUELISTS, set={"bias": bias}, vary="edge=0..1", worlds=4, games=50_000).to_dict()[
        "findings"
    ][0]
    assert (claim["claim"], claim["verdict"]) == ("fair" if is_fair else "ahead", "robust")


class TestCtrlC:
    @pytest.fixture(autouse=True)
    def interrupt_the_search_for_experts(self, monkeypatch):
        def interrupt(*arguments):
            raise KeyboardInterrupt

        monkeypatch.setattr("evenhand.experiments.report.parts.experts_for", interrupt)

    def test_the_finished_sections_are_written_and_marked(self, evenhand):
        ran = evenhand("report", DUELISTS, "--set", "bias=20")
        page = Path("report.html").read_text(encoding="utf-8")
        assert (ran.status, ran.err.startswith("This takes a while")) == (130, True)
        assert all(text in page for text in ("Partial:", "seat 1 wins 70%", 'id="levels"'))
        assert "no challenger has tried it" in page

    def test_a_complete_page_is_kept(self, evenhand):
        evenhand("report", DUELISTS, "--quick")
        complete = Path("report.html").read_bytes()
        assert "Wrote report-partial.html" in evenhand("report", DUELISTS).err
        assert Path("report.html").read_bytes() == complete


CHORES = '''
from evenhand import BaseState, Game, Stream, strategy

class State(BaseState):
    die: Stream

def legal(state, rules, moves):
    moves.add(2)
    moves.add(4)

def apply(state, rules, move):
    state.finish(int(state.die.roll(6) <= move))

@strategy
def timid(state, rules, mind, moves):
    """Wins one game in three."""
    return 2

@strategy
def bold(state, rules, mind, moves):
    """Wins two games in three."""
    return 4

GAME = Game(state=State, players=[1], setup=lambda state, rules: None, legal=legal, apply=apply)
'''


@pytest.mark.slow
def test_the_regulars_of_a_solo_game_play_its_best_script(evenhand):
    Path("chores.py").write_text(CHORES)
    said = " ".join(evenhand("report", "chores.py", "--effort", 0.1).out.split())
    assert "better than the strategy bold" in said


def test_games_that_never_end_with_another_number_of_players_are_told_beside_the_verdict(evenhand):
    Path("stuck.py").write_text(
        "from evenhand import *\n"
        "class State(BaseState):\n"
        "    die: Stream\n"
        "def apply(state, rules, move):\n"
        "    if state.players == 3:\n"
        "        state.win(state.die.below(3))\n"
        "    else:\n"
        "        state.pass_turn()\n"
        "GAME = Game(state=State, setup=lambda s, r: None, legal=lambda s, r, m: m.add(0), apply=apply,\n"
        "            players=(2, 3), default_players=3, max_rounds=5, cooperative=False)\n"
    )
    printed = " ".join(evenhand("report", "stuck.py", "--effort", 0.05).out.split())
    assert "Unfinished: 100% of regulars' games with 2 players" in printed
