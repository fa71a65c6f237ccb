"""Each of verify's checks fails on a game that is broken on purpose."""

import pytest

from evenhand.experiments.options.options import read_options
from evenhand.experiments.verify import verify
from tests.table import FLAWED


def test_the_unbroken_game_passes():
    assert verify(read_options(str(FLAWED))).passed


@pytest.mark.parametrize(
    ("flaw", "check", "words"),
    [
        ("lost_card", "invariants", "AssertionError: cards are conserved"),
        ("past_the_end", "invariants", "score has indexes 0 to 1, not 2"),
        ("negative_index", "invariants", "score has indexes 0 to 1, not -1"),
        ("overflow", "invariants", "doesn't fit score, which holds int8"),
        ("division", "invariants", "ZeroDivisionError"),
        ("no_move", "legal-moves", "round 3: seat 1 has no legal move"),
        ("illegal_move", "legal-moves", "chose 99"),
        ("changed_rules", "repeatable", "line 37, in setup(): this changes the rules"),
        ("peek_at_hand", "hidden", "the strategy lowest, in seat"),
        ("peek_at_dice", "hidden", "future dice"),
        ("meddling", "hidden", "a strategy changes the state"),
        ("leaky_moves", "hidden", "the legal moves depend"),
        ("unsorted_redeal", "hidden", "sort before shuffling"),
        ("wide_arithmetic", "invariants", "more than 64 bits"),
    ],
)
def test_a_flaw_fails_its_own_check(flaw, check, words):
    found = verify(read_options(str(FLAWED), set=[f"flaw={flaw}"], seed=3))
    (failed,) = [verdict for verdict in found.checks if verdict.status == "fail"]
    assert failed.name == check
    assert words in failed.problem
    assert "of seed 3" in failed.problem
    assert not found.passed


def test_the_command_exits_1_and_names_the_line(evenhand):
    ran = evenhand("verify", FLAWED, "--set", "flaw=lost_card")
    line = 1 + next(n for n, text in enumerate(FLAWED.read_text().splitlines()) if "cards are conserved" in text)
    assert ran.status == 1
    assert f"flawed.py, line {line}" in ran.out
    assert evenhand("verify", FLAWED, "--json").json["passed"] is True
