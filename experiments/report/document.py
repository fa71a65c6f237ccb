"""All that a balance report found."""

from typing import Any, Literal

from evenhand.experiments.items.items import Items
from evenhand.experiments.judging.fairness import LOOK, scale_in, status_of
from evenhand.experiments.judging.groups import Group, compared_groups, joint_score
from evenhand.experiments.metagame.judging import Meta
from evenhand.experiments.report.course import Curves, Notable
from evenhand.experiments.report.levels import Forced, HeadToHead, Level, LevelName
from evenhand.experiments.report.playtests import Comparison
from evenhand.experiments.report.verdict import Verdict
from evenhand.experiments.results.documents import Cell, Document
from evenhand.experiments.results.rates import decided
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.tournament.tournament import Tournament
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate


class Players(Frozen):
    """This says how good the report's best players are."""

    leagues: int = 0  # that were trained apart
    improved: int = 0  # of those, how many clearly beat their start
    challenger_gain: Estimate | None = None  # the most that any challenger, or another learner, gained
    settled: bool = False
    is_far_off: bool = False  # whether that gain is surely large, or the players hardly ever win
    poor_script: str | None = None  # one that loses to random play


class Ways(Frozen):
    meta: Meta
    relied_on: list[str]  # by the best way
    passed_over: list[str]  # the other things that it could choose
    opening: str | None = None  # a plan of fixed first moves, if a learner owes its strength to one


class Report(Document):
    kind: Literal["report"] = "report"
    command: str
    replay_command: str  # but for its index
    longer_command: str  # for a full report with more effort
    is_quick: bool
    result: Simulation  # of the line-up that was asked for
    strategies: dict[str, str]  # what each does, by label
    curves: dict[str, Curves] = {}
    notables: list[Notable] = []
    levels: dict[LevelName, Level] = {}  # the weakest first
    players: Players = Players()
    doubts: list[str] = []  # about what is hidden, which kept learners out
    at_random: HeadToHead | None = None
    novice: HeadToHead | None = None  # who moves at random, but for the `plainly_bad` moves
    plainly_bad: list[str] = []
    playtests: Comparison | None = None
    matchups: Tournament | None = None
    # These are with the top level.
    forced: Forced | None = None
    items: Items | None = None
    ways: Ways | None = None
    kingmaking: Estimate | None = None
    by_players: dict[int, Cell] = {}
    difficulty: dict[str, dict[str, Estimate]] = {}  # of a solo or co-operative game, by setup and then by level
    move_kinds: Tournament | None = None
    verdicts: list[Verdict] = []

    @property
    def top(self) -> LevelName:
        return "expert" if "expert" in self.levels else "regular"

    @property
    def is_competent(self) -> bool:
        """Tell whether the top level's games say anything of the rules. Random play does only if nothing beats it."""
        if not self.result.metadata.has_decisions or self.top == "expert":
            return True
        if self.levels["regular"].player.is_random:
            return self.players.settled
        return not self.players.poor_script

    @property
    def stored(self) -> Document:
        """A report is saved as its main run."""
        return self.result

    def unstored_fields(self) -> dict[str, Any]:
        """Return the verdicts, how good the players are, and whether any part of the report was cut short."""
        players = self.players.model_dump(mode="json", include={"challenger_gain", "settled"})
        reading = self.playtests.reading if self.playtests else None
        read = {
            "playtests": reading.model_dump(include={"games", "rows", "columns", "passed_over"}) if reading else None
        }
        return self.model_dump(mode="json", include={"verdicts", "partial"}) | players | read

    def groups_by_level(self) -> dict[str, dict[LevelName, Group]]:
        """Return the seats, teams and factions of each level, by kind."""
        found: dict[str, dict[LevelName, Group]] = {}
        for name, level in self.levels.items():
            for group in compared_groups(level.result) if level.result.finished else ():
                found.setdefault(group.kind, {})[name] = group
        if self.top not in found.get("faction", {}):  # then only a slip picks another
            found.pop("faction", None)
        return {kind: found[kind] for kind in ("seat", "team", "faction") if kind in found}

    def ladder(self) -> dict[str, Estimate]:
        """Return how each kind of player does: one among regulars, or in a co-operative game a table of them."""
        regular = self.levels["regular"].result
        won = regular.fair_share and regular.fair_share * decided(regular.estimates)
        usual = Estimate(value=won, low=won, high=won) if regular.fair_share else joint_score(regular)
        found = {"random": self.at_random.score} if self.at_random else {}
        if self.novice and (self.plainly_bad or not found):
            found["novice" if self.plainly_bad else "random"] = self.novice.score
        for name, level in self.levels.items():
            found[name] = level.head_to_head.score if level.head_to_head else usual
        return found

    def least_fair_count(self) -> int | None:
        """Return another number of players, if seats are unfair with it, and surely more so than with the report's."""
        metadata = self.result.metadata
        players = self.setup.players
        if not self.by_players or "seat_gap" in metadata.objective.side_issues:
            return None
        if metadata.named("team") or (self.result.is_joint and players > 1):
            return None
        gaps = {count: cell.estimates["seat_gap"] for count, cell in self.by_players.items()}
        worst = max(gaps, key=lambda count: gaps[count].bounds[0])
        cell = self.by_players[worst]
        scale = scale_in(cell.estimates, cell.games, metadata.objective, decided(cell.estimates))
        is_worse = gaps[worst].bounds[0] > gaps[players].bounds[1]
        return worst if is_worse and status_of(gaps[worst], scale) == LOOK else None
