"""Learned players, against games whose best play is known. Each game here compiles once, and is used many times."""

import gc
import json
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand as api
from benchmarks.strength.policies import bluffing_policy
from evenhand.experiments.training.initialization import extended
from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.kit import Moves
from evenhand.simcore.records.primitives import aligned, record_at
from evenhand.simcore.running.engine import Engine
from evenhand.strategies.learned import files
from evenhand.strategies.learned.forward import exp_negative
from evenhand.strategies.learned.network import NONE, Feature, Network, Sampling, rows_for, with_rows
from evenhand.strategies.learned.records import Weights
from tests.games.solved import bluff_best
from tests.table import FORMATS, match_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("learned")]

GAMES = Path(__file__).parents[1] / "games"
BLUFF, DETOUR = str(GAMES / "solved" / "bluff.py"), str(GAMES / "detour.py")


def value(result, metric):
    return result.to_dict()["estimates"][metric]["value"]


@pytest.fixture(scope="module")
def bluffer(tmp_path_factory):
    file = tmp_path_factory.mktemp("players") / "bluffer.player"
    return file, api.learn(BLUFF, out=file, effort=0.3)


@pytest.fixture(scope="module")
def walker(tmp_path_factory):
    file = tmp_path_factory.mktemp("players") / "walker.player"
    return file, api.learn(DETOUR, out=file, effort=0.03)


def test_it_bluffs_so_that_the_exact_best_reply_gains_little(bluffer):
    policy = bluffing_policy(BLUFF, str(bluffer[0]), 400)
    assert sum(bluff_best.exploitability(policy)) / 2 < 0.04  # chips a hand; always betting gives away 0.3
    assert 0.1 < policy[1, 0, "c"] < 0.98, "it bets the worst card only at times"
    assert bluffer[1].to_dict()["mixes"]


def test_it_passes_verify_where_cards_are_hidden(evenhand, bluffer):
    assert evenhand("verify", BLUFF, "-s", bluffer[0], "-s", "random:mistakes=0.5").status == 0


def test_plain_python_makes_the_same_choices_as_compiled_code(bluffer):
    """NumPy's arithmetic is the same on every machine, so the compiled player's is too."""
    engine = Engine(match_of(BLUFF, str(bluffer[0])), "checked")
    (compiled, fresh_mind), plain = engine.adviser(0), engine.match.strategies[0].choose
    game, rules, minds, chosen = engine.match.game, engine.match.rulebook.rules, (fresh_mind(), fresh_mind()), []
    for deal in range(40):
        state, moves = game.state(), Moves()
        state.players = 2
        state.shuffle._seed(deal, 0)
        game.setup(state, rules)
        game.legal(state, rules, moves)
        chosen.append(compiled(state, rules, minds[0], moves))
        buffers = bytes_of_actions(engine, minds[0])
        assert plain(state, rules, minds[1], moves) == chosen[-1]
        assert bytes_of_actions(engine, minds[1]) == buffers
    assert len(set(chosen)) == 2


def bytes_of_actions(engine, mind):
    """Return the logits and the probabilities of the last decision, to the last bit."""
    buffers = record_at(mind._buffers, engine.match.strategies[0].buffers)
    return bytes(buffers.actions[0]) + bytes(buffers.actions[1])


def test_a_stored_player_opens_and_plays_the_games_that_it_played():
    result = api.simulate(BLUFF, strategy=[FORMATS / "bluff.player", "random"], games=2000, seed=7)
    stored = json.loads((FORMATS / "bluff-games.json").read_text(encoding="utf-8"))
    assert {name: value(result, name) for name in stored} == stored


def test_it_plays_for_the_win_and_not_for_progress(walker):
    """Against the script, which takes the short cut, the long way wins 90% of games. It earns no progress."""
    result = api.simulate(DETOUR, strategy=[walker[0], "hasty"], games=10_000)
    assert value(result, "strategy.walker.win_rate") == pytest.approx(0.9, abs=4 * (0.09 / 10_000) ** 0.5 + 0.005)


def test_it_says_what_it_takes_more_and_less(walker):
    found = {one["move"]: one for one in walker[1].to_dict()["tendencies"]}
    assert found["long-way"]["learned"]["times"]["value"] > 0.95 > 0.05 > found["long-way"]["other"]["times"]["value"]
    assert any('"short-cut" less than hasty' in line for line in walker[1].findings)


def test_the_same_seed_learns_the_same_player_for_any_jobs(walker, tmp_path):
    for jobs, seed in ((1, 0), (3, 0), (2, 1)):
        api.learn(DETOUR, out=tmp_path / "again.player", effort=0.03, jobs=jobs, seed=seed)
        assert ((tmp_path / "again.player").read_bytes() == walker[0].read_bytes()) == (seed == 0)


def test_when_it_finds_nothing_it_says_so_and_plays_as_its_start(evenhand):
    ran = evenhand("learn", DETOUR, "--set", "long_way=0", "--effort", 0.01)
    assert "found nothing clearly better than hasty" in " ".join(ran.out.split())
    own, script = (
        api.simulate(DETOUR, strategy=one, games=500, set="long_way=0") for one in ("detour.player", "hasty")
    )
    assert value(own, "seat.1.win_rate") == value(script, "seat.1.win_rate")


def test_a_saved_player_goes_on_and_adapts_to_a_change(evenhand, walker):
    ran = evenhand("learn", DETOUR, "--from", walker[0], "--set", "long_way=0", "--effort", 0.03, "--json")
    assert "learned with long_way=9, and has not adapted" in ran.err
    assert ran.json["improved"]
    long_way = next(one for one in ran.json["tendencies"] if one["move"] == "long-way")
    assert long_way["learned"]["times"]["value"] < 0.05, "the long way no longer wins"
    assert long_way["other"]["times"]["value"] > 0.95


def test_a_challenger_measures_a_weakness_and_finds_none_in_best_play(evenhand, walker):
    weak = evenhand("learn", DETOUR, "--against", "hasty", "--effort", 0.02)
    assert "can be exploited for at least 3" in " ".join(weak.out.split())
    strong = evenhand("learn", DETOUR, "--against", walker[0], "--effort", 0.02)
    assert "No weakness was found" in " ".join(strong.out.split())
    assert {file.name for file in Path().iterdir()} == {"detour.player", "detour-2.player"}


def test_a_learned_rivals_decisions_are_not_taken_for_the_learners_own(walker):
    engine = Engine(match_of(DETOUR, f"a={walker[0]}", f"b={walker[0]}"), "checked")
    buffers = aligned(engine.match.strategies[0].buffers)
    buffers.is_recording = True
    play, _ = engine.rehearsal(5, Signal(), buffers)
    assert (play(0, 5), buffers.decisions) == (5, 10)  # one in each game, of two a block


def test_ctrl_c_keeps_the_best_so_far(evenhand, monkeypatch):
    def note(self, text):
        if "Tried" in text:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("evenhand.reports.output.console.TerminalWatcher.note", note)
    ran = evenhand("learn", DETOUR, "--effort", 0.2, "--json")
    assert ran.status == 130
    assert json.loads(ran.out)["partial"]
    assert (
        value(api.simulate(DETOUR, strategy=["detour.player", "hasty"], games=1000), "strategy.detour.win_rate") > 0.8
    )


def test_learners_adapt_to_each_side_of_a_comparison_where_a_script_sees_nothing(evenhand):
    scripted = evenhand("compare", DETOUR, "long_way=0", "-n", 3000, "--json").json
    assert not scripted["candidates"][0]["differences"]["metric.long_ways"]["significant"]
    ran = evenhand("compare", DETOUR, "long_way=0", "-s", "learned:effort=0.1", "-n", 3000, "--json")
    assert ran.json["candidates"][0]["differences"]["metric.long_ways"]["high"] < -0.7
    assert "Teaching 6 independent learners as learned for each of 2 setups." in ran.err
    again = evenhand("compare", DETOUR, "long_way=0", "-s", "learned:effort=0.1", "-n", 3000, "-j", 1, "--json")
    assert "Teaching" not in again.err
    assert again.json["candidates"][0]["differences"] == ran.json["candidates"][0]["differences"]


def test_a_run_under_learned_is_replayed(evenhand):
    assert evenhand("simulate", DETOUR, "-s", "learned:effort=0.1", "-n", 60, "--out", "run").status == 0
    ran = evenhand("replay", "run", "--index", 5)
    assert "long-way" in ran.out
    assert "changed" not in ran.err


def test_more_games_are_not_offered_as_a_cure_for_the_learners_spread(evenhand):
    assert "Save one with" in evenhand("simulate", DETOUR, "-s", "learned", "--precision", 0.01).err
    Path("balance.toml").write_text(
        f'[[check]]\ngame = {DETOUR!r}\nstrategies = ["learned"]\nmetric = "seat_gap"\nmax = 0.1'
    )
    assert "Save one with" in evenhand("check").err


def test_a_player_works_in_the_gate_in_processes_and_as_a_guide_of_search(evenhand, walker):
    Path("gate").mkdir()
    shutil.copy(walker[0], "gate")
    check = (
        f'game = {DETOUR!r}\nstrategies = ["walker.player", "hasty"]\nmetric = "strategy.walker.win_rate"\nmin = 0.8'
    )
    Path("gate/balance.toml").write_text(f"[[check]]\n{check}")
    assert evenhand("check", "gate/balance.toml").status == 0
    line_up = "simulate", DETOUR, "-s", f"{walker[0]}:search=20", "-s", "hasty", "-n", 200, "--json"
    here, apart = evenhand(*line_up).json, evenhand(*line_up, "--backend", "processes", "-j", 2).json
    assert here["estimates"] == apart["estimates"]
    assert here["estimates"]["strategy.walker.win_rate"]["low"] > 0.7


def test_a_file_as_windows_or_an_editor_saves_it_reads_the_same(bluffer, tmp_path):
    text = json.dumps(json.loads(bluffer[0].read_text()), indent=4)
    (tmp_path / "a.player").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert files.read_player(tmp_path / "a.player") == files.read_player(bluffer[0])


def resealed(content):
    del content["checksum"], content["seal"]
    return json.dumps(content | files._checksum(content))


def network_in(content):
    return content["mix"]["networks"][0]


def with_network(content, **changes):
    return resealed(content | {"mix": {"shares": [1], "networks": [network_in(content) | changes]}})


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda c: json.dumps(c)[:2000], "it is damaged"),
        (lambda c: json.dumps(c | {"never": ["bet"]}), "checksum doesn't match"),
        (lambda c: json.dumps(c | {"schema": 3}), "saved in format 3"),
        (lambda c: resealed(c | {"mix": c["mix"] | {"shares": [0.5]}}), "the shares must add up to 1"),
        (lambda c: "[1, 2]", "not a player"),
        (lambda c: with_network(c, packed=network_in(c)["packed"][:1024]), "its weights are too few"),
        (lambda c: with_network(c, readings=network_in(c)["readings"] * 2), "one thing twice"),
        (lambda c: resealed(c | {"fields": ["purse"]}), "needs the field purse"),
        (lambda c: resealed(c | {"guide": c["guide"] | {"name": "gone"}}), "unknown strategy 'gone'"),
        (lambda c: resealed(c | {"guide": c["guide"] | {"file": "evil.py"}}), "say where that is"),
    ],
)
def test_a_bad_player_is_refused_with_the_cause_and_runs_no_code(evenhand, bluffer, spoil, words):
    Path("evil.py").write_text("open('ran', 'w')")
    Path("bad.player").write_text(spoil(json.loads(bluffer[0].read_text())))
    ran = evenhand("simulate", BLUFF, "-s", "bad.player")
    assert ran.status == 2
    assert words in " ".join(ran.err.split())
    assert not Path("ran").exists()


def test_a_player_of_another_game_is_refused(evenhand, bluffer):
    ran = evenhand("simulate", "pig", "-s", bluffer[0])
    assert "it learned Bluff, and needs the field" in " ".join(ran.err.split())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--out", "notes.txt"], "ends in .player"),
        (["--effort", 0], "--effort: expected a number from"),
        (["--from", "search"], "a search is too slow"),
        (["--from", "hastey"], "--from hastey: unknown strategy"),
        (["--against", "none.player"], "--against: none.player: can't read it"),
    ],
)
def test_bad_options_are_refused_before_any_practice(evenhand, options, words):
    ran = evenhand("learn", DETOUR, *options)
    assert ran.status == 2
    assert words in " ".join(ran.err.split())
    assert not list(Path().iterdir())


def test_a_player_replaces_only_an_unedited_one_that_the_run_does_not_read(evenhand):
    def taught(*options):
        return evenhand("learn", DETOUR, "--effort", 0.002, "--json", *options).json["spec"]

    Path("notes.player").write_text('{"kind": "player"} is how they start')
    assert [taught("--out", "notes.player") for _ in range(2)] == ["notes-2.player"] * 2
    assert Path("notes.player").read_text() == '{"kind": "player"} is how they start'
    assert [taught("--out", name) for name in ("a.player", "a.player", "a-2.player")][1] == "a.player"
    before = [Path(name).read_bytes() for name in ("a.player", "a-2.player")]
    assert taught("--from", "./a.player", "--out", "a.player") == "a-3.player"
    assert [Path(name).read_bytes() for name in ("a.player", "a-2.player")] == before


def test_weights_are_freed_without_waiting_for_the_garbage_collector(tmp_path):
    """Each network has a record of many megabytes, and a league makes hundreds."""

    def held():
        return sum(type(one) is Weights for one in gc.get_objects())

    gc.collect()
    before = held()
    gc.disable()
    try:
        api.learn(DETOUR, effort=0.02, out=tmp_path / "a.player")
        api.simulate(DETOUR, strategy="learned:effort=0.02", games=60)
        assert held() <= before
    finally:
        gc.enable()


@given(st.floats(0, 12))
def test_exp_negative_is_nearly_exponential(gap):
    assert exp_negative(gap) == pytest.approx(np.exp(-gap), rel=0.1)


def test_a_network_keeps_its_weights_by_name_when_cards_and_values_are_added():
    def words(*names):
        return Feature(name="hand", form="word", words=(NONE, *names), buckets=len(names) + 1)

    old = [words("ace", "king"), Feature(name="coins", low=2, buckets=3, reference=1)]
    weights = np.arange(rows_for(old), dtype=np.float32)[:, None].repeat(64, 1)
    network = Network.of(Sampling(prior_weight=0), [], old, weights)
    wider = extended(
        network, [Feature(name="coins", low=0, buckets=7), words("ace", "jack", "king"), Feature(name="new")]
    )
    (hand, at), (coins, coins_at), (_, new_at) = with_rows(wider.features)
    first, column = rows_for([]), wider.weights[:, 0]
    assert hand.words == (NONE, "ace", "king", "jack")
    assert list(column[at:coins_at:2]) == [first, first + 2, first + 4, 0]
    assert (coins.low, coins.reference) == (0, 3)
    assert list(column[coins_at:new_at:2] - first - 6) == [0, 0, 0, 2, 4, 4, 4]
    assert not column[new_at:].any()
