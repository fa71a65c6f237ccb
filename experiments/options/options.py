"""From a user's options to one validated match."""

import importlib.util
import re
import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from evenhand import strategies
from evenhand.experiments.options.changes import Components, apply_changes, is_assignment, read_changes
from evenhand.experiments.options.legend import Legend, legend_of
from evenhand.experiments.options.lineups import line_up, with_parameter
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.values import id_of
from evenhand.simcore.kit.game import Game
from evenhand.simcore.running.engine import Build
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Setup
from evenhand.simcore.stats.estimates import metric_names
from evenhand.simcore.stats.measures import Measures
from evenhand.simcore.wording import listing, unknown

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
    debug: bool = False
    unchecked: bool = False
    changes: Sequence[str] = ()  # an experiment's own variants and KEY=VALUE, which win over all the rest

    def changed(self, change: str) -> "Options":
        """After one change: a variant, another game, or KEY=VALUE, where mode and players are keys too."""
        change = change.strip()
        key, _, value = (part.strip() for part in change.partition("="))
        if not is_assignment(change) and loading.is_file(change):
            return replace(self, game=change)
        if key == "mode":
            return replace(self, mode=value)
        if key == "players":
            if not re.fullmatch(r"[0-9]{1,9}", value):
                raise BadInput(f"players: expected a whole number, not {value!r}.")
            return replace(self, players=int(value))
        return replace(self, changes=(*self.changes, change))

    def command(self, name: str, *more: str) -> str:
        """The command line that has these options, quoted so that any common shell reads it."""
        single = {"--mode": self.mode, "-p": self.players, "--seed": self.seed or None, "--max-rounds": self.max_rounds}
        repeated = {"-s": self.strategies, "--faction": self.factions, "--variant": self.variants, "--set": self.set}
        words = ["evenhand", name, self.game, *more]
        words += [word for flag, value in single.items() if value is not None for word in (flag, str(value))]
        words += [word for flag, values in repeated.items() for value in values for word in (flag, value)]
        return " ".join(map(quoted, words + ["--fixed-seats"] * self.fixed_seats))


def quoted(word: str) -> str:
    if re.fullmatch(r"[\w./:=-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`!]', word) else f'"{word}"'


@dataclass(frozen=True)
class Resolved:
    match: Match
    legend: Legend
    notes: Sequence[str]
    build: Build
    supplied: Collection[str]  # settings that the user gave, even if as they were


def code_of(game: str) -> GameCode:
    ref = loading.game_ref(game)
    own = [] if loading.is_file(game) else [f"{strategies.__name__}.{game}"]
    return GameCode(ref, [*filter(importlib.util.find_spec, own), *strategies.FOR_ANY_GAME])


def resolve(options: Options, code: GameCode | None = None) -> Resolved:
    code = code or code_of(options.game)
    game = code.game
    mode = (game.default_mode or game.modes[0]) if options.mode is None else options.mode
    if mode not in game.modes:
        raise BadInput(f"--mode: {unknown('mode', mode, game.modes)}")
    players = _players(game, options)
    max_rounds = game.max_rounds if options.max_rounds is None else options.max_rounds
    within("--max-rounds", max_rounds, 1, MAX_ROUNDS)
    within("--seed", options.seed, 0, MAX_SEED)
    components = apply_changes(code, read_changes(game, options.variants, options.set, options.changes))
    tables = {
        name: [dict(row.cells) for row in rows]
        for name, rows in components.tables.items()
        if not code.is_own(name, rows)
    }
    rulebook = code.rulebook(mode, players, components.settings, components.tables)
    entrants = line_up(code, mode, players, options.strategies, [*game.kinds, *rulebook.items])
    for change in components.parameters:
        entrants = with_parameter(code, mode, entrants, change)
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
        tables=tables,
        fingerprint=code.fingerprint(entrant.file for entrant in entrants if entrant.file),
    )
    match = Match(code, setup, rulebook)
    notes = _idle_changes(game, mode, components, tables)
    return Resolved(match, legend_of(match, components), notes, _build(options), components.typed)


def _build(options: Options) -> Build:
    if options.debug or options.unchecked:
        return "python" if options.debug else "unchecked"
    return "checked" if loading.is_file(options.game) else "fast"


def metrics_of(match: Match) -> list[str]:
    return metric_names(Measures(match).ratios)


def check_metrics(place: str, patterns: Iterable[str], known: Collection[str]) -> list[str]:
    """The metrics that some names stand for. A `*` stands for any one part of a name."""
    found = []
    for pattern in patterns:
        shape = "[^.]*".join(map(re.escape, pattern.strip().split("*")))
        matching = [name for name in known if re.fullmatch(shape, name)]
        if not matching:
            raise BadInput(f"{place}: {unknown('metric', pattern, known)}")
        found += matching
    return list(dict.fromkeys(found))


def game_count(given: float | str) -> int:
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
