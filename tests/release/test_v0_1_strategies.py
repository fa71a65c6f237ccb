"""Strategies written for the built-in games of 0.1 still find their fields and moves, and play the same games.

No built-in script plays here, since those may be improved.
This file and those in v0_1/ are never edited: a later release adds new ones.
"""

import json
import re
from pathlib import Path

import pytest

import evenhand

SAMPLES = Path(__file__).parent / "v0_1"
SURFACE = json.loads((SAMPLES / "built_in_surface.json").read_text(encoding="utf-8"))
RECORDED = json.loads((SAMPLES / "built_in_games.json").read_text(encoding="utf-8"))
RUNS = {
    "pig-alone": ("pig", ["player"], {"players": 3, "set": {"head_start": 2}}),
    "pig-by-position": ("pig", ["player:at=25", "by-position"], {}),
    "manresa-family": ("manresa", ["player"], {"mode": "family", "players": 3}),
    "manresa-complete": ("manresa", ["player"], {"mode": "complete", "players": 4}),
    "patrimonia-standard": ("patrimonia", ["player"], {"mode": "standard", "players": 4}),
    "patrimonia-experienced": ("patrimonia", ["player"], {"mode": "experienced", "players": 3}),
    "patrimonia-quick": ("patrimonia", ["player"], {"mode": "quick", "players": 2}),
    "dynasty-short": ("dynasty", ["player"], {"mode": "short", "players": 4}),
    "dynasty-long": ("dynasty", ["player"], {"mode": "long", "players": 3}),
    "philadelphia-two": ("philadelphia", ["player"], {"players": 2}),
    "philadelphia-four": ("philadelphia", ["player"], {"players": 4}),
}
READER = '''
from evenhand import strategy


@strategy
def reader(state, rules, mind, moves):
    """Names every field, and uses none."""
    fields = ({fields})
    return moves[0]
'''


def played(name):
    game, names, options = RUNS[name]
    strategies = [f"{SAMPLES / f'{game}_player.py'}:{name}" for name in names]
    return evenhand.simulate(game, strategies=strategies, games=120, seed=11, **options).to_dict()


@pytest.mark.parametrize("name", RUNS)
def test_a_seed_gives_the_recorded_results(name):
    found, recorded = played(name), RECORDED[name]
    assert {key: found[key] for key in recorded["counts"]} == recorded["counts"]
    assert {key: found["estimates"][key]["value"] for key in recorded["values"]} == pytest.approx(recorded["values"])


@pytest.mark.parametrize("game", SURFACE)
def test_a_strategy_can_name_every_field(game, tmp_path):
    file = tmp_path / "reader.py"
    file.write_text(READER.format(fields=", ".join(SURFACE[game]["fields"])), encoding="utf-8")
    result = evenhand.simulate(game, strategy=f"{file}:reader", players=2, games=2, max_rounds=1, debug=True)
    assert result.to_dict()["games"] == 2


@pytest.mark.parametrize("game", SURFACE)
def test_the_move_kinds_keep_their_numbers(command, game):
    assert command("new", "strategy", "mine", "--game", game).status == 0
    listed = re.findall(r"^\s*([A-Z_]+) = (\d+)\b", Path("mine.py").read_text(encoding="utf-8"), re.MULTILINE)
    assert {name: int(number) for name, number in listed}.items() >= SURFACE[game]["move_numbers"].items()


@pytest.mark.parametrize("game", SURFACE)
def test_the_names_that_options_take_are_still_there(command, game):
    found = command("describe", game, "--json").json
    for part, names in SURFACE[game]["described"].items():
        assert set(found[part]) >= set(names), part
