"""What a pool hands back, where each member's gain at each table is given."""

from types import SimpleNamespace

import numpy as np
import pytest

from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.matchmaking import sparring_scripts
from evenhand.experiments.training.pool import Member, Pool
from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.setups.players import Script
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.stats.estimates import Estimate


def pool_of(gains, scripts=1):
    """The first members are scripts that a saved player can't play as."""
    names = "abcd"[: len(gains)]
    members = [
        Member(name, Competitor(Entrant(label=name, player=Script(name=name))), *[place >= scripts or None] * 2)
        for place, name in enumerate(names)
    ]

    def score(one, other, *rest):
        gain = gains[names.index(one.entrant.label)][names.index(other.entrant.label)]
        return SimpleNamespace(estimate=Estimate(value=gain, low=gain - 0.004, high=gain + 0.004))

    setup = SimpleNamespace(
        is_self_play=True,
        is_zero_sum=True,
        viewer=SimpleNamespace(players=4),
        most_gain=0.75,
        score=score,
        fitness=lambda score, calibration: score.estimate.value,
    )
    pool = Pool(setup, SimpleNamespace(reward_scale=1), "")
    pool.add(members, 1, Crew(1, Signal()))
    return pool


def saved(gains):
    return {member.name: share for member, share in pool_of(gains).best()}


def duel(**gains):
    """Return a matrix in which one's loss is the other's gain. `ba=0.1` says that b gains that on a."""
    matrix = np.zeros((4, 4))
    for (one, other), gain in gains.items():
        matrix["abcd".index(one), "abcd".index(other)] = gain
    used = len(set("".join(gains)))
    return (matrix - matrix.T)[:used, :used].tolist()


def test_players_that_beat_each_other_in_a_circle_are_mixed():
    shares = saved(duel(ba=0.3, ca=0.3, da=0.3, cb=0.2, dc=0.2, bd=0.2))
    assert shares == pytest.approx(dict.fromkeys("bcd", 1 / 3), abs=0.01)


def test_of_players_that_cannot_be_told_apart_the_newest_is_saved():
    assert saved(duel(ba=0.3, ca=0.3, bc=0.001)) == {"c": 1}


def test_an_older_player_that_is_clearly_better_is_saved():
    assert saved(duel(ba=0.3, ca=0.3, bc=0.01)) == {"b": 1}


@pytest.mark.parametrize(("exploit", "name"), [(0.05, "b"), (0.15, "c")])
def test_an_all_rounder_is_saved_unless_the_one_that_beats_it_gains_much(exploit, name):
    assert saved(duel(ba=0.35, ca=0.1, cb=exploit)) == {name: 1}


def test_behind_a_script_the_player_that_does_best_against_it_is_saved():
    assert saved(duel(ab=0.05, ac=0.2, cb=0.3)) == {"b": 1}


@pytest.mark.parametrize(("on_the_weak_script", "sparring"), [(0.05, ["a"]), (-0.05, ["a", "b"])])
def test_a_learner_keeps_to_the_best_script_and_adds_one_that_it_loses_to(on_the_weak_script, sparring):
    pool = pool_of(duel(ab=0.2, ca=0.2, cb=on_the_weak_script), scripts=2)
    assert [one.entrant.label for one, _ in sparring_scripts(pool.setup, pool, pool.members[2])] == sparring


def test_a_challenger_that_gains_on_one_player_and_loses_more_elsewhere_is_narrower():
    pool = pool_of(duel(ba=0.35, ca=0.1, cb=0.06))
    _, learner, challenger = pool.members
    assert pool.is_narrower(challenger, learner)
    assert not pool.is_narrower(learner, challenger)
