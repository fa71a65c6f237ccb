"""Paired differences, against Pig's exact values."""

from collections import Counter

import pytest

import evenhand
from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.kit.chance import salt_of
from evenhand.simcore.records.primitives import mix
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.jobs import Job
from evenhand.simcore.stats.differences import Pairing
from tests import exact_pig
from tests.table import SHOWDOWN, match_of

TWENTIES = [exact_pig.hold(20)] * 2


def differences(*arguments, **options):
    return [one["differences"] for one in evenhand.compare(*arguments, **options).to_dict()["candidates"]]


def pairings(seeds, blocks, *matches, build="fast"):
    job = Job(*(Engine(match, build) for match in matches))
    for seed in range(seeds):
        for engine in job.engines:
            engine._blank.schedule.seed_key = mix(seed ^ salt_of("seed"))
        batch = job.play(0, blocks, Signal())
        yield Pairing(*(engine.sample(tally) for engine, tally in zip(job.engines, batch.tallies)), batch.crosses[0])


def test_pigs_differences_match_the_exact_ones():
    target, bolder, crowd = differences("pig", "target=50", "strategy.hold.at=30", "players=3", games=200_000)
    for found, policies, goal in (
        (target, TWENTIES, 50),
        (bolder, [exact_pig.hold(30)] * 2, 100),
        (crowd, TWENTIES[:1] * 3, 100),
    ):
        wins = exact_pig.seat_wins(policies, goal)[0] - exact_pig.seat_wins(TWENTIES)[0]
        rounds = exact_pig.mean_length(policies, goal) - exact_pig.mean_length(TWENTIES)
        for name, truth in (("seat.1.win_rate", wins), ("length.mean", rounds)):
            assert found[name]["low"] <= truth <= found[name]["high"]
            assert found[name]["significant"]
    assert "seat.3.win_rate" not in crowd


def test_paired_intervals_cover_the_truth_as_often_as_promised():
    wins = exact_pig.seat_wins(TWENTIES, 90)[0] - exact_pig.seat_wins(TWENTIES)[0]
    rounds = exact_pig.mean_length(TWENTIES, 90) - exact_pig.mean_length(TWENTIES)
    truths, covered = {"seat.1.win_rate": wins, "length.mean": rounds, "seat_gap": 2 * wins}, Counter()
    for pairing in pairings(1000, 1000, match_of("pig"), match_of("pig", settings={"target": 90})):
        found = pairing.differences(0.05)
        covered.update(name for name, truth in truths.items() if found[name].low <= truth <= found[name].high)
    assert 925 <= covered["seat.1.win_rate"] <= 975  # 3.6 standard errors either side of 950
    assert 925 <= covered["length.mean"] <= 975
    assert covered["seat_gap"] >= 950


def test_with_no_true_difference_at_most_one_run_in_twenty_finds_one():
    """The same game, with other luck: both line-ups roll six faces, but only one flips coins to choose so."""
    sides = match_of(SHOWDOWN, "x=random:never=pass"), match_of(SHOWDOWN, "x=random:never=pass", seed=1)
    runs, alarms = 300, 0
    job = Job(*(Engine(match, "checked") for match in sides))
    for run in range(runs):
        batch = job.play(1000 * run, 1000, Signal())
        pairing = Pairing(
            *(engine.sample(tally) for engine, tally in zip(job.engines, batch.tallies)), batch.crosses[0]
        )
        found = pairing.differences(0.05 / len(pairing.baseline.estimates()))
        alarms += any(one.significant for one in found.values())
    assert alarms <= 0.05 * runs + 3 * (0.05 * 0.95 * runs) ** 0.5


def test_more_changes_widen_every_interval():
    (alone,), (among, *_) = (
        differences("pig", *[f"target={n}" for n in range(90, end)], games=5000) for end in (91, 99)
    )
    assert among["length.mean"]["value"] == alone["length.mean"]["value"]
    assert among["length.mean"]["high"] > alone["length.mean"]["high"]


def test_a_change_that_changes_nothing_gives_exactly_zero():
    result = evenhand.compare("manresa", "workers=2 + costs.army.1.stone=2", games=500)
    (found,) = [one["differences"] for one in result.to_dict()["candidates"]]
    assert {tuple(one.values()) for one in found.values()} == {(0, 0, 0, False)}
    assert "changes nothing" in result.findings[0]


def test_a_change_that_never_comes_up_is_zero_with_room_for_doubt():
    (found,) = differences("manresa", "supply=900", games=500)
    assert {one["value"] for one in found.values()} == {0}
    assert found["seat.1.win_rate"]["low"] < 0 < found["seat.1.win_rate"]["high"]


def test_pairing_is_tighter_than_two_runs_apart():
    result = evenhand.compare("pig", "target=99", games=20_000).to_dict()
    paired, single = (
        result["candidates"][0]["differences"]["seat.1.win_rate"],
        result["baseline"]["estimates"]["seat.1.win_rate"],
    )
    assert paired["high"] - paired["low"] < (single["high"] - single["low"]) / 2


def test_a_change_wins_over_the_baselines_options_and_may_be_a_mode_or_a_game():
    sides = evenhand.compare("manresa", "twelve-cards", "mode=family", set={"supply": 30}, games=50).to_dict()[
        "candidates"
    ]
    assert [(side["result"]["setup"]["settings"]["supply"], side["result"]["setup"]["mode"]) for side in sides] == [
        (12, "complete"),
        (30, "family"),
    ]
    (found,) = differences("pig", SHOWDOWN, players=2, games=2000)
    assert found["length.mean"]["high"] < -5


def test_the_screen_opens_with_the_verdict_and_says_what_could_have_been_missed(evenhand):
    out = evenhand("compare", "pig", "head-start", "target=101", "-n", "20k").out
    assert "- head-start: seat 1 loses 3." in out.splitlines()[3]
    assert "could have been missed" in out


@pytest.mark.parametrize("jobs", [1, 3])
def test_any_jobs_give_the_same_comparison(jobs):
    assert differences("pig", "quick", games=9000, jobs=jobs) == differences("pig", "quick", games=9000, jobs=2)
