"""Which numbers make this game fair?"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from evenhand.experiments.compare import Comparer, Comparison
from evenhand.experiments.export import variant_files
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.spelling import bad
from evenhand.experiments.options.targets import Target, read_targets
from evenhand.experiments.options.variables import Axis, variables_of, varied
from evenhand.experiments.results.documents import Experiment, context_of
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.experiments.tune.challenge import Challenge, challenge
from evenhand.experiments.tune.tuner import FIRST_STAGE, TRIALS, Tuner, check_search, check_totals
from evenhand.simcore.inputs.values import Value
from evenhand.simcore.kit.chance import derive_seed
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.keys import key_of

GAMES = 200_000
MAX_VARIABLES = 500
FINALISTS = 3
CLOSER_LOOK = 10  # times the games, where today's values seem to meet the targets
SHORT_SEEDS = range(100_000, 999_999)
TUNED_FILE = "tuned.toml"
ASSOCIATION = (
    "is an association, which can rise as the item gets dearer, since then only those who are ahead can afford it. "
    "For a fair cost, use items --price."
)


class Finalist(Frozen):
    name: str  # as in the comparison
    changes: dict[str, tuple[Value, Value]]  # from and to
    meets_targets: bool


class Tuning(Experiment):
    kind: Literal["tune"] = "tune"
    targets: list[Target]
    tried: int
    rejected: int
    finalists: list[Finalist]  # the winner, or else the nearest, is first
    comparison: Comparison  # on fresh seeds
    challenge: Challenge | None = None  # of the first finalist

    @property
    def suggested_files(self) -> dict[str, str]:
        """Return the first finalist as a variant, unless that changes nothing."""
        return self.files if self.finalists[0].changes else {}

    @property
    def misses_targets(self) -> bool:
        return not self.finalists[0].meets_targets


def tune(options: Options, vary: Sequence[Axis], wanted: Sequence[str], effort: Effort, session: Session) -> Tuning:
    base = session.resolve(options)
    if not vary:
        raise bad("vary", 'say what may change, such as "target=50..150" or "costs.*=0..4".')
    variables = list(varied(base.match, vary).values())
    if len(variables) > MAX_VARIABLES:
        raise bad("vary", f"{len(variables):,} values, more than the limit of {MAX_VARIABLES}.")
    targets = read_targets(wanted, session.metrics(base, wanted))
    check_totals(variables)
    check_search(variables)
    for target in (target for target in targets if key_of(target.metric).is_association):
        session.progress.note(f"The target {target.metric} {ASSOCIATION}")
    session.learners.share(base, min(math.prod(len(one.values) for one in variables), TRIALS * len(variables)))
    if all(target.metric != "unfinished" for target in targets):  # games that never end would make any gap 0
        today = session.cell(options, Effort(min(effort.games, FIRST_STAGE))).estimates["unfinished"]
        most = (today.value or 0) if today.high is None else today.high
        targets.append(Target(metric="unfinished", high=round(min(1, most + 0.01), 3)))
    tuner = Tuner(options, variables, targets, effort.likely, session)
    fresh = replace(options, seed=_fresh_seed(options.seed))
    as_given = effort.arguments()
    enough = _effort_to_meet(targets, fresh, effort, session)
    best, effort = ([tuner.today], enough) if enough else (tuner.best(FINALISTS), effort)
    points = {" + ".join(map(str, tuner.changes(point))) or "no change": point for point in best}
    cases = {name: session.resolve(replace(fresh, changes=tuner.changes(point))) for name, point in points.items()}
    again = fresh.command("compare", *(name for name in cases if name != "no change"), *effort.arguments())
    comparer = Comparer(session.resolve(fresh), cases, session)
    comparer.play(effort)
    comparison = comparer.comparison(again)
    finalists = []
    order = {}
    for candidate in comparison.candidates:
        point = points[candidate.name]
        estimates = candidate.result.estimates
        meets = all(target.is_met(estimates[target.metric]) for target in targets)
        changes = {
            variable.key: (variable.now, value) for variable, value in zip(variables, point) if value != variable.now
        }
        finalists.append(Finalist(name=candidate.name, changes=changes, meets_targets=meets))
        values = {name: math.nan if one.value is None else one.value for name, one in estimates.items()}
        order[candidate.name] = not meets, 0 if meets else tuner.cost(point, values)
    finalists.sort(key=lambda finalist: order[finalist.name])

    asked = [word for axis in vary for word in ("--vary", axis.text)]
    asked += [word for text in wanted for word in ("--target", text)]
    command = options.command("tune", *asked, *as_given)
    winner = finalists[0]
    verdict = "It meets the targets" if winner.meets_targets else "It is the nearest, and does not meet the targets"
    tried = None
    if winner.meets_targets and not any(key.startswith("strategy.") for key in winner.changes):
        best_options = replace(fresh, changes=tuner.changes(points[winner.name]))
        tried = challenge(best_options, targets, min(1, effort.likely / GAMES), session)
    if tried and tried.broken:
        verdict = "Better players don't, but the usual ones meet the targets"
    changed = {one.key: one.now for one in variables_of(cases[winner.name].match) if one.key in winner.changes}
    heading = f"Written by evenhand tune. {verdict} of: {command}"
    files = variant_files(TUNED_FILE, heading, cases[winner.name].match, changed)
    fields = {
        "targets": targets,
        "tried": tuner.tried,
        "rejected": len(tuner.rejected),
        "finalists": finalists,
        "challenge": tried,
    }
    context = context_of(base, [variable.key for variable in variables])
    return Tuning.model_validate({"command": command, "comparison": comparison, "files": files, **fields, **context})


def _fresh_seed(seed: int) -> int:
    """Return the finalists' seed. It is short, as a printed command has it, and is never the search's own."""
    fresh = SHORT_SEEDS[derive_seed(seed, "finalists") % len(SHORT_SEEDS)]
    return fresh + 1 if fresh == seed else fresh


def _effort_to_meet(targets: Sequence[Target], options: Options, effort: Effort, session: Session) -> Effort | None:
    """Return how many games show that today's values meet the targets, if they do. A goal can always be bettered."""
    if any(target.goal for target in targets):
        return None
    for tried in [effort, Effort(CLOSER_LOOK * effort.games)] if effort.is_default else [effort]:
        cell = session.cell(options, tried)
        estimates = cell.estimates
        if all(target.is_met(estimates[target.metric]) for target in targets):
            return tried
        if cell.distinct_games or not all(target.seems_met(estimates[target.metric]) for target in targets):
            break
    return None
