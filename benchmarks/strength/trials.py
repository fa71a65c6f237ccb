"""Each trial learns with the installed command's defaults, and is scored on a seed that learning never saw."""

import importlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import evenhand
from benchmarks import duel
from benchmarks.games import CONNECT_FOUR, engine_of
from benchmarks.measures import Measure
from benchmarks.strength import pig_best
from benchmarks.strength.policies import bluffing_policy
from benchmarks.timing import seconds
from evenhand.simcore.kernel.recording import MOVES
from evenhand.simcore.running.engine import Keep

ROOT = Path(__file__).parents[2]
SOLVED = ROOT / "tests" / "games" / "solved"
DECK_BUILDER, DECK_RIVAL = (
    str(ROOT / "examples" / "deck_builder.py"),
    f"{Path(__file__).with_name('deck_rival.py')}:rival",
)
FRESH_SEED = 20_261_225
PLANS = str(ROOT / "tests" / "games" / "hidden_plans.py")


class Bench(NamedTuple):
    folder: Path  # for the players
    seed: int  # that they learn with


def _learn(
    bench: Bench, game: str, start: str | None = "random", effort: float = 1, **options: Any
) -> tuple[str, str, float]:
    """The player's file, how it learned, and the seconds that took. Compiling is done first, and doesn't count."""
    file = bench.folder / f"{Path(game).stem}-{Path(start or 'script').stem}.player"
    evenhand.learn(game, start=start, out=file, effort=0.001, **options)
    learned = evenhand.learn(game, start=start, out=file, effort=effort, seed=bench.seed, **options)
    found = learned.to_dict()
    curve = ", ".join(f"{point['score']['value']:.3f}" for point in found["curve"])
    print(f"{file.stem}, against {found['curve_rival']}: {curve}", flush=True)
    print(*learned.findings, sep="\n", flush=True)
    return str(file), f"learned in {found['seconds']:.0f} s", found["seconds"]


def _estimates(game: str, *strategies: str, games: int, **options: Any) -> dict[str, Any]:
    found: dict[str, Any] = evenhand.simulate(
        game, strategy=strategies, games=games, seed=FRESH_SEED, **options
    ).to_dict()
    return dict(found["estimates"])


def _wins(name: str, game: str, player: tuple[str, str, float], rival: str, games: int) -> Measure:
    players = evenhand.describe(game)["default_players"]
    rate = _estimates(game, f"own={player[0]}", rival, games=games, players=players)["strategy.own.win_rate"]
    return Measure(name, 100 * rate["value"], "%", f"± {100 * (rate['high'] - rate['value']):.1f}; {player[1]}")


def pig(bench: Bench) -> Iterator[Measure]:
    best = pig_best.spec_in(bench.folder)
    yield _wins("Pig, from nothing, against best play", "pig", _learn(bench, "pig"), best, 400_000)


def pushing_luck(bench: Bench) -> Iterator[Measure]:
    """By dynamic programming, judging each roll or hold alone, with `hold` playing on, wins at best 50.66%."""
    player = "search:budget=1000", "a budget of 1,000", 0.0
    yield _wins("Pig: `search`, which can push its luck, against `hold`", "pig", player, "hold", 4000)


def nim(bench: Bench) -> Iterator[Measure]:
    game = str(SOLVED / "nim.py")
    player = _learn(bench, game)
    yield _wins("Nim against best play", game, player, f"{SOLVED / 'nim_best.py'}:best", 100_000)
    rate = _estimates(game, player[0], games=100_000)["seat.1.win_rate"]["value"]
    yield Measure("Nim, first seat in self-play, where the truth is 100%", 100 * rate, "%")


def shut_the_box(bench: Bench) -> Iterator[Measure]:
    game, best = str(SOLVED / "shut_the_box.py"), float(_solution("shut_the_box").VALUE)
    player = _learn(bench, game)
    rate = _estimates(game, player[0], games=4_000_000)["seat.1.win_rate"]["value"]
    detail = f"{rate:.2%} against {best:.2%}; {player[1]}"
    yield Measure("Shut the box, solo, as a share of the best rate", 100 * rate / best, "%", detail)


def bluff(bench: Bench) -> Iterator[Measure]:
    """A hand is won for one chip or lost for one, so a point of win rate is worth 0.02 chips."""
    game, solution = str(SOLVED / "bluff.py"), _solution("bluff")
    file, how, _ = _learn(bench, game)
    gains = [float(gain) for gain in solution.exploitability(bluffing_policy(game, file, 20_000))]
    yield Measure("Six-card poker: what the exact best reply gains", 50 * sum(gains) / 2, "points", how)
    chips = _estimates(game, file, games=4_000_000)["seat.1.chips"]["value"]
    off = 50 * abs(chips - float(solution.VALUES[0]))
    yield Measure("Six-card poker: first seat in self-play, from the truth", off, "points")


def _solution(game: str) -> Any:
    return importlib.import_module(f"tests.games.solved.{game}_best")


def hidden_plans(bench: Bench) -> Iterator[Measure]:
    for mode, what in {
        "set": "a set of four",
        "saving": "ten turns of saving",
        "trick": "a faction's trick",
        "digging": "investing, then stopping",
    }.items():
        file, how, _ = _learn(bench, PLANS, None, mode=mode)
        found = _estimates(PLANS, file, "steady", games=20_000, mode=mode)
        prizes = found["metric.prizes"]["value"] * (4 if mode == "trick" else 2)  # the script never wins one
        yield Measure(f"A planted plan, {what}: the games in which it is followed", 100 * prizes, "%", how)


def several_learners(bench: Bench) -> Iterator[Measure]:
    """`-s learned` shares less practice than one `learn` has among six players."""
    duels = {
        "Pig": ("pig", pig_best.spec_in(bench.folder)),
        "Nim": (str(SOLVED / "nim.py"), f"{SOLVED / 'nim_best.py'}:best"),
    }
    for title, (game, best) in duels.items():
        found = evenhand.simulate(game, strategy=["learned", best], games=240_000, seed=bench.seed).to_dict()
        rate = found["estimates"]["strategy.learned.win_rate"]
        detail = f"± {100 * (rate['high'] - rate['value']):.1f}, between learners"
        yield Measure(f"{title}, under `-s learned`, against best play", 100 * rate["value"], "%", detail)
    game, most = str(SOLVED / "shut_the_box.py"), float(_solution("shut_the_box").VALUE)
    rate = evenhand.simulate(game, strategy="learned", games=3_000_000, seed=bench.seed).to_dict()["estimates"][
        "win_rate"
    ]
    detail = f"{rate['value']:.2%} against {most:.2%}"
    yield Measure(
        "Shut the box, under `-s learned`, short of best play", 100 * (most - rate["value"]), "points", detail
    )


def deck_builder(bench: Bench) -> Iterator[Measure]:
    player = _learn(bench, DECK_BUILDER, None)
    yield _wins("Cider Valley, from the script, against `money`", DECK_BUILDER, player, "money", 20_000)
    yield _wins("The same against a tuned script of 55 parameters", DECK_BUILDER, player, DECK_RIVAL, 20_000)
    before = _estimates(DECK_BUILDER, player[0], games=10_000)
    specials = ("ladder", "pruner", "beehive", "pickers", "cider-press", "scrumper", "grafter")
    card = max(specials, key=lambda name: before[f"item.{name}.rate"]["value"])
    dear = {f"cards.{card}.cost": 12}
    adapted = _learn(bench, DECK_BUILDER, player[0], set=dear, effort=0.1)
    rate = _estimates(DECK_BUILDER, adapted[0], games=10_000, set=dear)[f"item.{card}.rate"]["value"]
    detail = f"{card}, which {before[f'item.{card}.rate']['value']:.0%} had at its own cost"
    yield Measure("Players who end with its favourite card, once that costs 12", 100 * rate, "%", detail)


def _built_in(game: str, title: str, start: str | None, games: int, bench: Bench) -> Iterator[Measure]:
    script, player = evenhand.describe(game)["default_strategy"], _learn(bench, game, start)
    where = "against" if evenhand.describe(game)["default_players"] == 2 else "among three"
    yield _wins(
        f"{title}, from {'nothing' if start else 'the script'}, {where} `{script}`", game, player, script, games
    )


def manresa(bench: Bench) -> Iterator[Measure]:
    yield from _built_in("manresa", "Manresa", None, 40_000, bench)


def manresa_from_nothing(bench: Bench) -> Iterator[Measure]:
    yield from _built_in("manresa", "Manresa", "random", 40_000, bench)


def philadelphia(bench: Bench) -> Iterator[Measure]:
    yield from _built_in("philadelphia", "Philadelphia", None, 40_000, bench)


def philadelphia_from_nothing(bench: Bench) -> Iterator[Measure]:
    yield from _built_in("philadelphia", "Philadelphia", "random", 40_000, bench)


def dynasty(bench: Bench) -> Iterator[Measure]:
    yield from _built_in("dynasty", "Dynasty", None, 10_000, bench)


def patrimonia(bench: Bench) -> Iterator[Measure]:
    yield from _built_in("patrimonia", "Patrimonia", None, 10_000, bench)


def dynasty_from_nothing(bench: Bench) -> Iterator[Measure]:
    yield from _built_in("dynasty", "Dynasty", "random", 10_000, bench)


def patrimonia_from_nothing(bench: Bench) -> Iterator[Measure]:
    yield from _built_in("patrimonia", "Patrimonia", "random", 10_000, bench)


def connect_four(bench: Bench) -> Iterator[Measure]:
    file, how, _ = _learn(bench, CONNECT_FOUR)
    share, own, other = duel.against_mcts_bot(file)
    detail = f"{duel.GAMES} games, at {1000 * own:.1f} ms and {1000 * other:.1f} ms a move; {how}"
    yield Measure("Connect Four, guiding `search`, against OpenSpiel's `MCTSBot`", 100 * share, "%", detail)


def decision_time(bench: Bench) -> Iterator[Measure]:
    """Of whole moves, the rules' part included. It uses the players that the Manresa trials left."""
    specs = {"the script": "manresa-script.player", "nothing": "manresa-random.player"}
    engines = [engine_of("manresa", spec) for spec in ("needs", *(str(bench.folder / name) for name in specs.values()))]
    moves = [engine.play(0, 2000, None, Keep(rows=True)).rows[:, MOVES].sum() for engine in engines]
    times = seconds(*(partial(engine.tally, 0, 2000) for engine in engines), repeats=7)
    script, *learned = (taken / count for taken, count in zip(times, moves))
    for start, each in zip(specs, learned):
        detail = f"{each * 1e9:,.0f} ns and {script * 1e9:,.0f} ns"
        yield Measure(f"A move in Manresa, learned from {start}", each / script, "times one of `needs`", detail)


TRIALS = (
    *(pig, pushing_luck, nim, shut_the_box, bluff, several_learners, hidden_plans, deck_builder),
    *(manresa, manresa_from_nothing, decision_time, philadelphia, philadelphia_from_nothing),
    *(dynasty, dynasty_from_nothing, patrimonia, patrimonia_from_nothing, connect_four),
)
