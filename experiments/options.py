"""From a user's options to one validated match."""

import importlib.util
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

import strategies
from experiments.changes import Components, apply_changes, read_changes
from experiments.legend import Legend, legend_of
from experiments.lineup import line_up
from simcore import loading
from simcore.engine import Build
from simcore.errors import BadInput, listing, unknown
from simcore.game import Game
from simcore.match import Cast, Match, prepare
from simcore.setup import Setup
from simcore.values import id_of

MAX_SEED = 2**63 - 1
MAX_ROUNDS = 100_000
MAX_GAMES = 10**12


@dataclass(frozen=True, kw_only=True)
class Options:
    """What is played, under the names of the command line's options."""

    game: str
    mode: str | None = None
    players: int | None = None
    strategies: Sequence[str] = ()
    factions: Sequence[str] = ()
    set: Sequence[str] = ()
    variants: Sequence[str] = ()
    seed: int = 0
    fixed_seats: bool = False
    max_rounds: int | None = None


@dataclass(frozen=True)
class Resolved:
    match: Match
    legend: Legend
    notes: Sequence[str]

    @property
    def build(self) -> Build:
        """A user's game runs with bounds checks. A user's strategy is compiled apart, and always has them."""
        return "checked" if loading.is_file(self.match.setup.game) else "fast"


def cast_of(game: str) -> Cast:
    ref = loading.game_ref(game)
    own = [] if loading.is_file(game) else [f"{strategies.__name__}.{game}"]
    return Cast(ref, [*filter(importlib.util.find_spec, own), *strategies.FOR_ANY_GAME])


def resolve(options: Options) -> Resolved:
    cast = cast_of(options.game)
    game = cast.game
    mode = (game.default_mode or game.modes[0]) if options.mode is None else options.mode
    if mode not in game.modes:
        raise BadInput(f"--mode: {unknown('mode', mode, game.modes)}")
    players = _players(game, options)
    max_rounds = game.max_rounds if options.max_rounds is None else options.max_rounds
    within("--max-rounds", max_rounds, 1, MAX_ROUNDS)
    within("--seed", options.seed, 0, MAX_SEED)
    components = apply_changes(game, read_changes(game, options.variants, options.set))
    rulebook = prepare(game, mode, players, components.settings, components.tables)
    entrants = line_up(cast, mode, players, options.strategies, [*game.kinds, *rulebook.items])
    setup = Setup(
        game=options.game,
        mode=mode,
        players=players,
        seed=options.seed,
        strategies=entrants,
        factions=_factions(game, options.factions, players),
        seating="fixed" if options.fixed_seats else "rotated",
        max_rounds=max_rounds,
        settings=components.settings,
        tables={
            name: [dict(row.cells) for row in rows]
            for name, rows in components.tables.items()
            if name in components.touched and rows != game.tables[name].read()
        },
        fingerprint=cast.fingerprint(entrants),
    )
    match = Match(cast, setup, rulebook)
    return Resolved(match, legend_of(match, components), _idle_changes(game, mode, components, setup.tables))


def game_count(given: int | str) -> int:
    """Read 50000, 50k, 2M, 1e6 or 1_000_000."""
    text = str(given).strip().lower().replace("_", "")
    parts = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,20})?(?:e\+?[0-9]{1,2})?)([kmb]?)", text)
    count = Decimal(parts[1]) * 1000 ** " kmb".index(parts[2] or " ") if parts else None
    if count is None or count != int(count) or re.fullmatch(r"[0-9]{1,3}\.000", text):
        raise BadInput(f"--games: expected a whole number such as 50000, 50k, 2M or 1e6, not {given!r}.")
    return within("--games", int(count), 1, MAX_GAMES)


def within(option: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise BadInput(f"{option}: expected {low:,} to {high:,}, not {value:,}.")
    return value


def _players(game: Game, options: Options) -> int:
    given = len(options.strategies)
    counts = f"{game.title} takes {listing(game.players, 'or')} players"
    if options.players is None:
        if given > 1 and given not in game.players:
            raise BadInput(f"--strategy: {given} strategies mean {given} players, but {counts}.")
        return given if given > 1 else game.default_players or game.players[0]
    if options.players not in game.players:
        raise BadInput(f"--players: {counts}, not {options.players}.")
    if given > options.players:
        raise BadInput(f"--strategy: {given} strategies for {options.players} players. Give at most one a player.")
    return options.players


def _factions(game: Game, given: Sequence[str], players: int) -> list[str]:
    known, chosen = [id_of(name) for name in game.factions], [id_of(name) for name in given]
    if given and not known:
        raise BadInput(f"--faction: {game.title} has no factions.")
    for name, faction in zip(given, chosen):
        if faction not in known:
            raise BadInput(f"--faction: {unknown(game.faction_word, name, known)}")
        if chosen.count(faction) > 1 and not game.shared_factions:
            raise BadInput(f"--faction: only one player can have the {game.faction_word} {faction}.")
    if len(chosen) > players:
        raise BadInput(f"--faction: {len(chosen)} given for {players} players. Give at most one a player.")
    return chosen


def _idle_changes(game: Game, mode: str, components: Components, tables: Iterable[str]) -> list[str]:
    modes = {name: part.modes for parts in (game.settings, game.tables) for name, part in parts.items()}
    changed = {name for name, setting in game.settings.items() if components.settings[name] != setting.default}
    idle = [name for name in sorted(changed | set(tables)) if modes[name] and mode not in modes[name]]
    return [f"{name} has no effect in the {mode} mode." for name in idle]
