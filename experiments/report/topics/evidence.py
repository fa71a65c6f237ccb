"""What a topic is judged on, and the commands that its verdict can suggest."""

import re
from dataclasses import dataclass, replace
from typing import Any

from evenhand.experiments.items.cells import COST_HEADINGS
from evenhand.experiments.judging.fairness import FINE, Status
from evenhand.experiments.judging.repeats import repeated, varied
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.variables import Variable, variables_of
from evenhand.experiments.report.document import Report
from evenhand.experiments.report.levels import Level, LevelName
from evenhand.experiments.report.verdict import SO_FAR, Statuses, scope_of
from evenhand.simcore.inputs.names import id_of

STEPS = 3  # each way, that a suggested search tries of a number
MOST_VARIED = 2


@dataclass(frozen=True)
class Evidence:
    report: Report  # with no verdicts yet
    options: Options
    case: Resolved
    full_report: str  # the command for this report, without --quick

    @property
    def top(self) -> Level:
        return self.report.levels[self.report.top]

    def among(self, level: LevelName | None = None) -> str:
        """Return the start of a sentence about one level, by default the top one; or nothing if no other played."""
        return f"among {level or self.report.top}s, " if len(self.report.levels) > 1 else ""

    def scope(self, statuses: Statuses) -> str:
        """Say at which levels the top one's status holds, and whether better players could still overturn it."""
        report = self.report
        if not report.result.metadata.has_decisions:
            return ""
        return scope_of(
            statuses, report.top, report.players.settled and len(statuses) == len(report.levels), report.players.settled
        )

    def only_top(self, status: Status) -> dict[str, Any]:
        """Return the fields of a verdict that was judged at the top level alone."""
        so_far = status == FINE and self.report.result.metadata.has_decisions and not self.report.players.settled
        return {"status": status, "levels": [self.report.top], "scope": SO_FAR if so_far else ""}

    def repeats(self, level: LevelName) -> str:
        """Return a sentence that says that a level's games repeat, or nothing if they don't."""
        count = self.report.levels[level].result.distinct_games
        return f"The {level}s leave nothing to chance, and play {repeated(count)}." if count else ""

    @property
    def settling(self) -> str:
        """Return the command that would settle a doubt about the players."""
        if self.report.doubts:
            return self.command("verify")
        return self.full_report if self.report.is_quick or self.report.partial else self.report.longer_command

    def command(self, name: str, *words: object) -> str:
        """Return a command under the report's rules, for one that chooses and seats its own players."""
        players = self.report.setup.players if len(self.options.strategies) > 1 else self.options.players
        options = replace(self.options, players=players, strategies=(), factions=(), fixed_seats=False)
        return options.command(name, *words)

    def command_with_variety(self, level: LevelName, name: str = "simulate") -> str | None:
        """Return a command in which a level's players slip now and then, if they have choices to slip on."""
        result = self.report.levels[level].result
        if result.setup.has_learners or not result.metadata.has_decisions:
            return None
        players = varied(result.setup.strategies[:1])
        return replace(self.options, players=result.setup.players, strategies=players).command(name)

    def tuning(self, about: str, target: str) -> str:
        """Return a command that seeks a target, by the numbers that have most to do with some words.

        Where the experts play otherwise than the script, it is tuned for learners.
        """
        numbers = self._numbers(about)[:MOST_VARIED]
        if not numbers:
            return self.report.replay_command
        is_for_learners = self.report.top == "expert"
        ranges = [f"{one.key}={','.join(map(str, one.values))}" for one in numbers[: 1 if is_for_learners else None]]
        words = [word for one in ranges for word in ("--vary", one)]
        return self.command(
            "tune", *words, "--target", target, *(["-s", "learned", "-n", "20k"] if is_for_learners else [])
        )

    def trying(self, about: str, name: str = "report") -> str:
        """Return a command that tries another value of the number that has most to do with some words.

        Of a row's cells it takes only a cost, as nothing says which way any other would weaken the row.
        """
        numbers = [one for one in self._numbers(about) if "." not in one.key or _is_cost(one)]
        if not numbers:
            return self.report.replay_command
        key, now, values = numbers[0].key, numbers[0].now, numbers[0].values
        other = values[-1] if values[0] == now or (_is_cost(numbers[0]) and values[-1] != now) else values[0]
        return self.command(name, *(["--set"] if name == "report" else []), f"{key}={other}")

    def by_players(self, about: str) -> str:
        """Return a command that shows, for each number of players, the table's wins at other values of a number."""
        counts = f"players={','.join(map(str, self.case.match.game.players))}"
        values = [f"{one.key}={','.join(map(str, one.values))}" for one in self._numbers(about)[:1]]
        return self.command("sweep", counts, *values, "--metric", "win_rate")

    def _numbers(self, about: str) -> list[Variable]:
        """Return the settings, and the cells of rows that are named, with values to try. The most apt is first."""
        words = set(id_of(about).split("-"))
        settings = self.case.match.game.settings
        ranked = []
        for one in variables_of(self.case.match):
            name, *cell = one.key.split(".")
            own = set(re.split("[-_.]", ".".join(cell[:-1]) if cell else f"{name}-{id_of(settings[name].about)}"))
            shared = (
                sum(len(word) > 3 or word.isdigit() for word in own & words)
                if not cell
                else 2 * any(set(part.split("-")) <= words and not part.isdigit() for part in cell[:-1])
            )
            values = _around(one)
            if values and name != "strategy" and not one.deck and (shared or not cell):
                ranked.append((-shared, not (cell and _is_cost(one)), replace(one, values=values)))
        return [one for *_, one in sorted(ranked, key=lambda parts: parts[:2])]


def _is_cost(variable: Variable) -> bool:
    return variable.key.rpartition(".")[2] in COST_HEADINGS


def _around(variable: Variable) -> list[int]:
    """Return a few whole values on each side of a variable's own, or none if it is no whole number."""
    allowed, now = variable.range, variable.now
    if not (allowed and allowed.whole and isinstance(now, int)) or allowed.low is None or allowed.high is None:
        return []
    step = max(1, round(abs(now) / STEPS / 2))
    values = [
        now + step * steps for steps in range(-STEPS, STEPS + 1) if allowed.low <= now + step * steps <= allowed.high
    ]
    return values if len(values) > 1 else []
