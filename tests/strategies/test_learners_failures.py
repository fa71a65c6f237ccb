"""An error that only a learner reaches comes with a command that shows it again."""

import json
import pickle
import shlex
from pathlib import Path

import pytest

import evenhand as api

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("summit")]

SUMMIT = Path(__file__).parents[1] / "games" / "summit.py"
LEARN = "learn", SUMMIT, "--effort", 0.1, "--set", "fault=1"


def error_of(ran):
    assert ran.status == 4
    return ran.err[ran.err.index("Error: game index") :].strip().splitlines()


@pytest.mark.parametrize(
    "command",
    [
        LEARN,
        ("learn", SUMMIT, "--effort", 0.1, "--set", "fault=2"),
        ("compare", SUMMIT, "fault=1", "-s", "learned:effort=0.1", "-n", 10),
    ],
)
def test_the_printed_command_tells_the_game_up_to_the_same_error(evenhand, command):
    failure, *_, replay = error_of(evenhand(*command))
    assert "IndexError: flags has indexes 0 to 15, not 16" in failure
    again = evenhand(*shlex.split(replay)[1:])
    assert error_of(again) == [failure]
    assert "Round 16" in again.out
    assert [file.name for file in Path().iterdir()] == ["summit.failure"]


def test_any_number_of_jobs_finds_the_same_game(evenhand):
    assert error_of(evenhand(*LEARN, "--jobs", 1)) == error_of(evenhand(*LEARN, "--jobs", 3))


def test_a_file_of_the_users_own_stays(evenhand):
    Path("summit.failure").write_text("my notes", encoding="utf-8")
    assert "replay summit-2.failure" in error_of(evenhand(*LEARN))[-1]
    assert Path("summit.failure").read_text(encoding="utf-8") == "my notes"
    assert evenhand("replay", "summit.failure").status == 2


def test_a_file_that_lacks_its_weights_is_refused(evenhand):
    evenhand(*LEARN)
    file = Path("summit.failure")
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"mixes": {}}), encoding="utf-8")
    assert "lacks the data of the player learned" in evenhand("replay", file).err


def test_the_error_can_be_sent_from_a_worker_with_its_weights():
    with pytest.raises(api.PlayError) as caught:
        api.learn(SUMMIT, effort=0.1, set="fault=1")
    sent, received = caught.value, pickle.loads(pickle.dumps(caught.value))
    assert (received.index, received.match.data["own"].digest) == (sent.index, sent.match.data["own"].digest)
