"""The parts of a report are played in turn, the most telling first."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand.experiments.judging.fairness import LEEWAY, scale_of
from evenhand.experiments.metagame.judging import Judge
from evenhand.experiments.metagame.naming import names_for
from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.lineups import StrategySpec
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.report import budget as shares
from evenhand.experiments.report.budget import budget_for, moves_for
from evenhand.experiments.report.document import Players, Ways
from evenhand.experiments.report.experts import Experts, experts_for, players_of
from evenhand.experiments.report.levels import Level, LevelName, SkillLevels, beginner, level_from
from evenhand.experiments.report.playtest_sheet import Playtests
from evenhand.experiments.report.playtests import against_players
from evenhand.experiments.results.documents import Cell, context_of
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.learners import LEARNED_MOVE
from evenhand.experiments.session.session import Session
from evenhand.experiments.simulate import note_rounding
from evenhand.experiments.tournament.seating import tables_for
from evenhand.experiments.tournament.tournament import (
    Tournament,
    entrants_of,
    restrictions,
    strategy_matchups,
)
from evenhand.experiments.training.calibration import NothingToLearn
from evenhand.simcore.errors import BadInput
from evenhand.simcore.kit.secrets import Secrets
from evenhand.simcore.kit.strategies import SLOW_GAMES
from evenhand.simcore.records.record import parts_of
from evenhand.simcore.running.secrecy import doubts_about
from evenhand.simcore.setups.players import Learned
from evenhand.simcore.setups.setup import RANDOM, Entrant
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted
from evenhand.strategies.learned.network import Mix

MOST_VARIANTS = 8
MOST_SCRIPTS = 6  # that playtests are compared with
LEVELS: list[LevelName] = ["beginner", "regular", "expert"]


class Parts:
    """This makes the parts of a report, and puts each in `found` or `levels` as soon as it is finished."""

    def __init__(self, options: Options, base: Resolved, session: Session, is_quick: bool, size: float) -> None:
        self.options = options
        self.base = base
        self.session = session
        self.is_quick = is_quick
        self.size = size
        self.found: dict[str, Any] = {"strategies": {}}
        self.levels: dict[LevelName, Level] = {}
        self.other_ways: dict[str, Entrant] = {}  # than the best, by what to call them
        self.searches = any(strategy.is_slow for strategy in base.match.strategies)
        session.learners.share(base, len(base.match.game.players) + len(base.match.game.kinds))

    def main_run(self, effort: Effort, most: int) -> None:
        """Play the line-up that was asked for. By default it gets a share of the budget, up to `most` games."""
        match = self.base.match
        budget = budget_for(self.base, self.size * moves_for(self.base, self.is_quick), self.session)
        self.tables = SkillLevels(self.options, self.base, budget, self.session)
        note_rounding(self.session, effort, match.setup.block_size)
        if effort.is_default and self.base.build != "python":
            effort = Effort(SLOW_GAMES) if self.searches else budget.games(shares.MAIN, least=1000, most=most)
        trial, self.observer = self.tables.observed(self.base)
        try:
            trial.play(effort)
        finally:
            if trial.games:
                self.found["result"] = trial.result()
                self._explain(match.setup.strategies)
        self.found["notables"] = self.observer.notables()
        if not self.is_quick and not trial.distinct_games():
            self.found["curves"] = self.observer.curves()

    def the_rest(self, command: str, sheet: Playtests | None, is_fixed: bool) -> None:
        base, found = self.base, self.found
        has_play = bool(base.metadata.has_decisions)
        head = {"command": command, **context_of(base)}
        tries_scripts = has_play and not self.is_quick
        if tries_scripts and not found["result"].is_joint:
            self._matchups(head)
        script = self.tables.best_script(found.get("matchups"), tries_scripts and found["result"].is_joint)
        self._seat_regulars(script)
        experts = (
            self._seat_experts(script) if has_play and not self.is_quick and not doubts_about(base.match) else None
        )
        top = self.levels.get("expert", self.levels["regular"])
        if not top.result.finished:
            return
        if has_play:
            found["forced"] = self.tables.forced(top.player)
        if not self.is_quick:
            self._with_the_best(top, experts)
        if sheet:
            self._playtests(sheet)
        if top.result.is_joint:
            self._difficulty(is_fixed)
        elif not self.is_quick and not is_fixed:
            self._by_players(top)
        if has_play and not self.is_quick and base.match.setup.players > 1 and base.match.game.kinds:
            self._move_kinds(head)

    def _seat_regulars(self, player: Entrant) -> None:
        """Play the regulars and the beginners, and see how they and random play do among regulars."""
        base, tables = self.base, self.tables
        if player != base.match.setup.strategies[0]:  # whose games may be much shorter than those of the pilot
            case = self.session.resolve(tables.seating(player))
            self.tables = tables = replace(tables, budget=budget_for(case, tables.budget.moves, self.session))
        is_as_played = [tables.varied(player)] * base.match.setup.players == base.match.setup.strategies
        regular = level_from(player, self.found["result"], self.observer) if is_as_played else tables.level(player)
        self.levels.pop("beginner", None)
        self.found.pop("at_random", None)
        self.levels["regular"] = regular
        self._explain([player])
        if player.is_random or not base.metadata.has_decisions or not regular.result.finished:
            return
        self._add("beginner", beginner(player), shares.LEVEL)
        self.found["at_random"] = at_random = tables.head_to_head(tables.entrant(RANDOM.name), regular)
        if at_random.lead.bounds[0] > LEEWAY * scale_of(regular.result) and not isinstance(player.player, Learned):
            self.found["players"] = Players(poor_script=player.label)

    def _add(self, name: LevelName, player: Entrant, share: float) -> None:
        level, regular = self.tables.level(player, share), self.levels["regular"]
        head_to_head = self.tables.head_to_head(player, regular, level.result)
        self.levels[name] = level.model_copy(update={"head_to_head": head_to_head})

    def _seat_experts(self, script: Entrant) -> Experts | None:
        """Run the leagues. Where there is no sound script, the regulars are the same learners when they were young."""
        poor_script = self.found.get("players", Players()).poor_script
        start = script.base if isinstance(script.player, Learned) else script
        start = self.tables.entrant(RANDOM.name) if poor_script else start
        try:
            experts = experts_for(self.base, start, self.size, shares.PRACTICE * shares.MOVE_BUDGET, self.session)
        except NothingToLearn as error:
            self.session.progress.note(f"No player could learn this game: {error}")
            return None
        if start.is_random and not isinstance(script.player, Learned) and (experts.improved or poor_script):
            self._seat_regulars(experts.when_young() if experts.improved else start)
        if experts.improved:
            self._add("expert", experts.player(), shares.TOP_LEVEL)
            lead = self.levels["expert"].head_to_head
            if isinstance(script.player, Learned) and lead and lead.lead.bounds[0] <= 0:  # the given player is as good
                del self.levels["expert"]
        self.found["players"] = players_of(experts, None, poor_script)
        novice, self.found["plainly_bad"] = experts.novice()
        at_random = None if self.found["plainly_bad"] else self.found.get("at_random")
        self.found["novice"] = at_random or self.tables.head_to_head(novice, self.levels["regular"])
        return experts

    def _with_the_best(self, top: Level, experts: Experts | None) -> None:
        match, found = self.base.match, self.found
        if experts:
            searched = experts.ways()
            found["players"] = players_of(experts, searched.challenger_gain, found["players"].poor_script)
            free = replace(self.options, factions=(), fixed_seats=False, precision=None)
            games = self.tables.budget.games(shares.MATCHUPS, LEARNED_MOVE * len(searched.ways) ** 2 / 2, most=10_000)
            judge = Judge(free, self.base, experts.training.player, self.session, games)
            best = searched.ways[0].profile
            relied_on = [one.name for one in best.relied_on]
            options = [one for one in best.options if one.subject.item] or best.options  # Details may outnumber items.
            names = names_for(searched.ways, {})
            learned = [(name, way.player) for name, way in zip(names, searched.ways) if isinstance(way.player, Mix)]
            self.other_ways = {f"the way {name}": judge.entrant(player, name) for name, player in learned[1:]}
            found["ways"] = Ways(
                meta=judge.meta(searched, names),
                relied_on=relied_on,
                passed_over=[one.name for one in options if one.name not in relied_on],
                opening=experts.opening,
            )
        if match.rulebook.items and self.base.metadata.has_decisions:
            found["items"] = self.tables.items(top.player, experts is not None)
        has_rivals = match.setup.players > 2 and not (top.result.is_joint or match.game.teams or match.game.payoff)
        is_open = not any(parts_of(match.game.state, Secrets))  # A secret choice is made without knowing the others'.
        if has_rivals and is_open and self.base.metadata.has_decisions:
            found["kingmaking"] = self.tables.kingmaking(top.player)

    def _playtests(self, sheet: Playtests) -> None:
        match = self.base.match
        levels: dict[str, Entrant] = {name: self.levels[name].player for name in LEVELS if name in self.levels}
        scripts = match.code.strategies(match.setup.mode) if self.base.metadata.has_decisions else {}
        entrants = (self.tables.entrant(name) for name, one in list(scripts.items())[:MOST_SCRIPTS] if not one.is_slow)
        others = {"random play" if one.is_random else f"the script {one.label}": one for one in entrants}
        others = {name: one for name, one in (others | self.other_ways).items() if one not in levels.values()}
        self.found["playtests"] = against_players(sheet, levels, others, self.tables)

    def _other_counts(self) -> list[int]:
        own = self.base.match.setup.players
        return [count for count in self.base.match.game.players if count != own and count >= len(self.options.factions)]

    def _by_players(self, top: Level) -> None:
        own = self.base.match.setup.players
        counts = self._other_counts()
        each = self.tables.effort(top.player, shares.COUNTS * own / max(1, sum(counts)))
        self.session.progress.expect(len(counts) * each.games)
        cells = {n: self.session.cell(replace(self.tables.seating(top.player), players=n), each) for n in counts}
        cells[own] = Cell(**{field: getattr(top.result, field) for field in Cell.model_fields})
        self.found["by_players"] = dict(sorted(cells.items()))

    def _difficulty(self, is_fixed: bool) -> None:
        """Play each level with each number of players, and under each of the game's variants."""
        tables, own = self.tables, self.base.match.setup.players
        counts = sorted([own, *([] if is_fixed else self._other_counts())])
        setups: dict[str, list[Change | str]] = {counted(n, "player"): [Change("players", n)] for n in counts}
        variants = [name for name in self.base.match.game.variants if name not in self.options.variants]
        setups |= {name: [name] for name in variants[:MOST_VARIANTS]}
        ordered = [name for name in LEVELS if name in self.levels]
        players: dict[str, Entrant] = {name: self.levels[name].player for name in ordered}
        if self.base.metadata.has_decisions:
            players = {"random": tables.entrant(RANDOM.name)} | {k: v for k, v in players.items() if not v.is_random}
        metric = self.base.metadata.objective.joint_metric
        known: dict[str, Estimate] = {name: self.levels[name].result.estimates[metric] for name in ordered}
        known |= {"random": self.found["at_random"].score} if "at_random" in self.found else {}
        self.found["difficulty"] = table = dict[str, dict[str, Estimate]]()
        for title, changes in setups.items():
            for name, player in players.items():
                if name in known and title == counted(own, "player"):
                    table.setdefault(title, {})[name] = known[name]
                    continue
                each = tables.effort(player, 2 * shares.COUNTS / len(setups) / len(players))
                with contextlib.suppress(BadInput):  # as where a variant doesn't fit the other options
                    estimates = self.session.cell(tables.seating(player).changed(*changes), each).estimates
                    if metric in estimates:  # with more players, a solo game may be a contest
                        table.setdefault(title, {})[name] = estimates[metric]

    def _move_kinds(self, head: dict[str, object]) -> None:
        player = self.levels["regular"].player
        kinds = list(self.base.match.game.kinds)
        seated = replace(self.tables.seating(player), factions=(), fixed_seats=False)
        case = self.session.surveyed(self.session.resolve(seated))
        body = restrictions(seated, case, kinds, self.tables.effort(player, shares.KINDS / len(kinds)), self.session)
        self.found["move_kinds"] = Tournament.model_validate(head | context_of(case) | body)

    def _matchups(self, head: dict[str, object]) -> None:
        """One strategy that was given meets the game's own scripts."""
        match = self.base.match
        setup = self.base.match.setup
        free = replace(self.options, players=setup.players, factions=(), fixed_seats=False)
        if len(self.options.strategies) == 1:
            own = setup.strategies[0]
            scripts = () if self.searches else match.code.strategies(setup.mode)
            rivals = [StrategySpec(name) for name in scripts if name != own.label]
            free = replace(free, strategies=[own, *rivals] if rivals else ())
        entrants = entrants_of(free, self.base)
        if len(entrants) > 1 and self.found["result"].finished:
            tables = math.comb(len(entrants), 2) * len(tables_for(self.base, is_dealt=False, with_alone=False))
            is_slow = self.searches and len(self.options.strategies) > 1
            each = Effort(SLOW_GAMES) if is_slow else self.tables.budget.games(shares.MATCHUPS, tables)
            body = strategy_matchups(free, self.base, each, self.session, with_alone=False)
            self.found["matchups"] = Tournament.model_validate(head | body)
            self._explain(list(entrants.values()))

    def _explain(self, entrants: Sequence[Entrant]) -> None:
        match = self.base.match
        for entrant in entrants:
            self.found["strategies"][entrant.label] = match.strategy_of(entrant).about
