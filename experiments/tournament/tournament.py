"""Is there one best way to play, or one best faction? And what is each move or card worth?"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from evenhand.experiments.items.appraiser import optional_among
from evenhand.experiments.options.lineups import StrategySpec, line_up, read_spec, with_parameter
from evenhand.experiments.options.metadata import Metadata
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.spelling import bad, flag_of, spelling, spelt
from evenhand.experiments.results.documents import Cell, Experiment, context_of, distinct_in, unfinished_in
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.experiments.tournament.matchups import Matrix, cycle_in, dominant_in, equilibrium_of, mean_of
from evenhand.experiments.tournament.seating import Side, seated, tables_for
from evenhand.simcore.errors import BadInput
from evenhand.simcore.setups.setup import Entrant, Frozen
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import win_rate_of
from evenhand.simcore.wording import listing, unknown
from evenhand.strategies.registry import notes_on_players

GAMES = 10_000
MAX_ENTRANTS = 30
PASSES = ("pass", "done", "end", "finish", "skip", "decline", "wait", "nothing")


class Restriction(Frozen):
    name: str
    kind: Literal["move", "item"]
    win_rate: Estimate  # of the one seat that does without it
    worth: Estimate  # a fair share of the decided games, less that; or what it costs in payoff, or in the table's wins
    unfinished: Estimate
    distinct_games: int | None = None  # if its games repeat
    payoff: Estimate | None = None  # of that seat
    is_optional: bool | None = None  # where no result changed: whether a player ever had the choice

    @property
    def is_idle(self) -> bool:
        return abs(self.worth.value or 0) < 1e-12

    @property
    def is_pass(self) -> bool:
        """Tell whether this is a move that passes, as doing without one only means doing everything else legal."""
        return self.kind == "move" and (self.name in PASSES or self.name.startswith("end-"))


class Meeting(Frozen):
    """A meeting is all the games between two entrants."""

    entrants: tuple[str, str]
    games: int
    distinct_games: int | None  # if they repeat
    unfinished: Estimate


class Tournament(Experiment):
    kind: Literal["tournament"] = "tournament"
    of: Literal["strategies", "factions", "restrictions"]
    games: int  # in all
    distinct_games: int | None = None  # if those of every table repeat
    unfinished: Estimate | None = None  # of all the games
    meetings: list[Meeting] = []
    # In a game with a payoff, its mean for each seat stands in for the share of games and the win rate.
    matrix: Matrix = {}  # the share of games that the row wins against the column, at an evenly split table
    alone: Matrix = {}  # the row's win rate, alone at a table of the column
    ratings: dict[str, Estimate] = {}  # the mean of each row of the matrix, best first
    equilibrium: dict[str, float] | None = None
    dominant: str | None = None
    cycle: list[str] = []
    restrictions: list[Restriction] = []
    pilots: dict[str, str] = {}  # the strategy that played each faction
    field: str | None = None  # the one entrant that met the others, who didn't meet one another


def tournament(
    options: Options,
    effort: Effort,
    session: Session,
    factions: bool = False,
    restrict: bool = False,
    field: str | None = None,
) -> Tournament:
    kinds = [name for name, is_on in (("factions", factions), ("restrict", restrict), ("field", field)) if is_on]
    if len(kinds) > 1:
        raise BadInput(f"{listing(map(spelt, kinds))} are separate tournaments: give one.")
    if restrict and len(options.strategies) > 1:
        raise bad("strategy", f"with {spelt('restrict')}, all play one. Give at most one.")
    if options.fixed_seats or (options.factions and not restrict):
        raise bad("fixed_seats" if options.fixed_seats else "faction", "a tournament seats its own players.")
    game = session.code(options.game).game
    if factions and not game.shared_factions and options.players is None and 2 in game.players:
        options = replace(options, players=2)
    first = [one for one in options.strategies if not one.label] if factions else options.strategies
    base = session.resolve(replace(options, strategies=first[:1] or options.strategies[:1]))
    if base.match.setup.players < 2:
        raise bad("players", "a tournament needs two or more. Use compare or sweep for a solo game.")
    names = [*game.kinds, *base.match.rulebook.items]
    if restrict and not names:
        raise bad("restrict", f"{game.title} declares no move kinds and no items.")
    sides = {}
    if factions:
        sides = _factions(options, base)
    elif field:
        sides = _field(options, base, field)
    elif not restrict:
        sides = _strategies(options, base)
    if len(sides) > MAX_ENTRANTS:
        raise BadInput(f"a tournament has at most {MAX_ENTRANTS} entrants, not {len(sides)}.")
    base = session.surveyed(base)
    flags = [*map(flag_of, kinds), *([field] if field else [])]
    head = {"command": options.command("tournament", *flags, *effort.arguments()), **context_of(base)}
    if restrict:
        session.learners.share(base, 1 + len({*names}))
        body = restrictions(options, base, names, effort, session)
    elif factions:
        pilots = {name: side.entrant.labelled(side.entrant.usual_label).spec for name, side in sides.items()}
        body = matchups_of(options, base, sides, effort, session, game.shared_factions)
        body |= {"of": "factions", "pilots": pilots}
    elif field:
        own = next(iter(sides))
        body = {"of": "strategies", "field": own, **matchups_of(options, base, sides, effort, session, True, own)}
    else:
        body = strategy_matchups(options, base, effort, session)
    return Tournament.model_validate(head | body)


def entrants_of(options: Options, base: Resolved) -> dict[str, Entrant]:
    """Return the strategies that were given, or else every script and `random`."""
    code = base.match.code
    mode = base.match.setup.mode
    specs = options.strategies or [StrategySpec(name) for name in code.strategies(mode)]
    return {entrant.label: entrant for entrant in _entrants(base, specs)}


def _entrants(base: Resolved, specs: Sequence[StrategySpec | Entrant], are_all: bool = True) -> list[Entrant]:
    """Return an entrant for each, with any parameters that were set for its label. Others may be for other entrants."""
    code = base.match.code
    mode = base.match.setup.mode
    rulebook = base.match.rulebook
    entrants = line_up(code, mode, len(specs), specs, rulebook)
    for change in base.parameters:
        if are_all or change.key.split(".")[1] in {one.label for one in entrants}:
            entrants = with_parameter(code, mode, entrants, change, rulebook.tables)
    for entrant in entrants:  # one that can't play is refused before any other has played
        notes_on_players(base.match.seating([entrant]))
    return entrants


def strategy_matchups(
    options: Options, base: Resolved, effort: Effort, session: Session, with_alone: bool = True
) -> dict[str, object]:
    return {"of": "strategies", **matchups_of(options, base, _strategies(options, base), effort, session, with_alone)}


def _strategies(options: Options, base: Resolved) -> dict[str, Side]:
    sides = {label: Side(entrant) for label, entrant in entrants_of(options, base).items()}
    if len(sides) < 2:
        raise bad("strategy", "a tournament needs two different strategies, such as search and random.")
    return sides


def _field(options: Options, base: Resolved, field: str) -> dict[str, Side]:
    """Return the strategy that meets each of the others, and then those."""
    code = base.match.code
    mode = base.match.setup.mode
    rulebook = base.match.rulebook
    flag = spelt("field")
    with spelling(lambda option: flag):
        spec = read_spec(field)
        line_up(code, mode, 1, [spec], rulebook)
    specs = [*(options.strategies or map(StrategySpec, code.strategies(mode))), spec]
    *others, own = _entrants(base, specs)
    sides = {one.label: Side(one) for one in [own, *others]}
    if len(sides) < 2:
        raise bad("field", "it needs another strategy to meet.")
    return sides


def _factions(options: Options, base: Resolved) -> dict[str, Side]:
    """Return each faction with its pilot: the strategy that has its id for a label, or else the one for all others."""
    match = base.match
    known = match.rulebook.factions
    if len(known) < 2:
        raise bad("factions", f"{match.game.title} has none to compare.")
    own = {one.label: one for one in options.strategies if one.label in known}
    others = [one for one in options.strategies if one.label not in known]
    if len(own) + len(others) < len(options.strategies):
        raise bad("strategy", f"give each {match.game.faction_word} at most one.")
    if mistyped := [one.label for one in others if one.label and len(options.strategies) > 1]:
        raise bad("strategy", unknown(match.game.faction_word, mistyped[0], known))
    if len(others) > 1:
        raise bad("strategy", f"with {spelt('factions')}, write FACTION=SPEC for each, and at most one for all others.")
    usual = others[0] if others else StrategySpec(match.code.default_script(match.setup.mode).name)
    pilots = {name: _entrants(base, [own.get(name, usual)], are_all=False)[0] for name in known}
    return {name: Side(pilot.labelled(name), name) for name, pilot in pilots.items()}


def matchups_of(
    options: Options,
    base: Resolved,
    sides: Mapping[str, Side],
    effort: Effort,
    session: Session,
    with_alone: bool,
    field: str | None = None,
) -> dict[str, object]:
    setup = base.match.setup
    metadata = base.metadata
    players = setup.players
    # Where no two seats can have the same faction, a pair takes two seats and the game deals the rest.
    is_dealt = any(side.faction for side in sides.values()) and not base.match.game.shared_factions
    tables = tables_for(base, is_dealt, with_alone)
    pairs = [pair for pair in itertools.combinations(sides, 2) if field is None or field in pair]
    session.progress.expect(len(tables) * len(pairs) * effort.likely)
    matrix: Matrix = {name: {} for name in sides}
    alone: Matrix = {name: {} for name in sides} if with_alone and players > 2 else {}
    cells: list[Cell] = []
    meetings = []
    for one, other in pairs:
        shares: dict[str, list[Estimate]] = {one: [], other: []}
        for table in tables:
            held = {one: len(table.first), other: len(table.other)}
            cell = session.cell(seated(options, base, table, sides[one], sides[other]), effort)
            cells.append(cell)
            for name, rival in ((one, other), (other, one)):
                rate = score_of(cell, name, metadata)
                if table.is_even:
                    shares[name].append(rate.scaled(held[name]) if metadata.fair_share(players) else rate)
                if alone and held[name] == 1 and not table.is_fixed:
                    alone[name][rival] = rate
        matrix[one][other], matrix[other][one] = mean_of(shares[one]), mean_of(shares[other])
        meetings.append({"entrants": (one, other), **_totals(cells[-len(tables) :])})
    ratings = {name: mean_of(list(row.values())) for name, row in matrix.items()}
    return {
        **_totals(cells),
        "meetings": meetings,
        "matrix": matrix,
        "alone": alone,
        "ratings": {name: ratings[name] for name in metadata.objective.ranked(ratings)},
        "equilibrium": equilibrium_of(matrix, metadata) if players == 2 and not field else None,
        "dominant": None if field else dominant_in(matrix, metadata),
        "cycle": cycle_in(matrix, metadata),
    }


def _totals(cells: Sequence[Cell]) -> dict[str, object]:
    games = sum(cell.games for cell in cells)
    return {"games": games, "distinct_games": distinct_in(cells), "unfinished": unfinished_in(cells)}


def score_of(cell: Cell, label: str, metadata: Metadata) -> Estimate:
    """Return a strategy's win rate or mean payoff. A payoff may be one for the whole table."""
    return (
        cell.estimates.get(metadata.objective.metric_for("strategy", label))
        or cell.estimates[f"metric.{metadata.objective.measure}"]
    )


def restrictions(
    options: Options, base: Resolved, names: Sequence[str], effort: Effort, session: Session
) -> dict[str, object]:
    """One seat does without each move kind or item in turn, against the same strategy unrestricted."""
    game = base.match.game
    setup = base.match.setup
    entrant = setup.strategies[0]
    names = list(dict.fromkeys(names))
    metadata = base.metadata
    found = []
    cells = []
    usual = None
    objective = metadata.objective
    needs_usual = not metadata.fair_share(setup.players)  # the others needn't gain what one player loses
    session.progress.expect((len(names) + needs_usual) * effort.likely)
    if needs_usual:
        cell = session.cell(replace(options, players=setup.players, strategies=[entrant]), effort)
        cells.append(cell)
        usual = cell.estimates[objective.joint_metric]
    for name in names:
        habits = {"never": sorted({*entrant.never, name}), "always": [one for one in entrant.always if one != name]}
        entrants = [entrant.model_copy(update=habits).labelled("_without"), entrant]
        cell = session.cell(replace(options, players=setup.players, strategies=entrants), effort)
        rate, rest = (cell.estimates[win_rate_of("strategy", label)] for label in ("_without", entrant.label))
        cells.append(cell)
        payoff = score_of(cell, "_without", metadata) if metadata.payoff else None
        if usual is None:
            worth = _shortfall(rate.among(len(names)), rest.among(len(names)), setup.players)
        else:
            without = cell.estimates[objective.joint_metric] if metadata.cooperative else payoff or rate
            scores = [one.among(len(names), objective.is_rate) for one in (usual, without)]
            worth = objective.advantage(*scores)
        found.append(
            Restriction(
                name=name,
                kind="move" if name in game.kinds else "item",
                win_rate=rate,
                worth=worth,
                payoff=payoff,
                unfinished=cell.estimates["unfinished"],
                distinct_games=cell.distinct_games,
            )
        )
    if any(one.is_idle for one in found):
        choices = optional_among(base, session)
        found = [one.model_copy(update={"is_optional": one.name in choices}) if one.is_idle else one for one in found]
    return {
        "of": "restrictions",
        **_totals(cells),
        "restrictions": sorted(found, key=lambda one: -(one.worth.value or 0)),
    }


def _shortfall(rate: Estimate, rest: Estimate, players: int) -> Estimate:
    """Return the shortfall from the table's mean win rate, so that an unfinished game counts against nobody."""
    others = (players - 1) / players
    return rest.less(rate).scaled(others)
