"""Is the game still within its limits? Each check plays until it knows. See docs/ci.md."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from evenhand.experiments.check import baselines, data_files
from evenhand.experiments.check.against import Reviews, reviewed
from evenhand.experiments.check.balance_file import Check, read_checks
from evenhand.experiments.check.baselines import Baseline, Lock
from evenhand.experiments.check.facts import changes_since, passed_ids, unrecorded
from evenhand.experiments.check.revisions import checked_out
from evenhand.experiments.options.spelling import bad, quoted_path, spelt
from evenhand.experiments.results.documents import Versioned
from evenhand.experiments.session.session import Session
from evenhand.experiments.session.trial import Trial
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import check_writable
from evenhand.simcore.migrations import baseline_factor
from evenhand.simcore.running.engine import Keep
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import key_of
from evenhand.simcore.wording import unknown

# The chance that any interval of a whole file misses, at any look: 1% in all.
METRIC_RISK, UNFINISHED_RISK, BASELINE_RISK = 0.005, 0.0025, 0.0025
FILE = "balance.toml"
FIRST_LOOK = 2000
BASELINE_MARGIN = 0.25  # of the tolerance
BASELINE_GAMES = 10  # times max_games, at most
# An item or a faction is unplayed if under one game in so many has it, and played again from one in so many.
UNPLAYED = 2000
PLAYED = 100
UNPLAYED_GAMES = 8000
HANDFUL = 30  # blocks
OWN_MEAN_GAMES = 100_000  # before a game's own metric is judged, as nothing limits what one game can add to it
MISS_RISK = 0.01  # that an event which is more common than a verdict says never came up

Doubt = Literal["constant", "few games"]
Status = Literal["pass", "fail", "inconclusive"]
_UNPLAYED_AS_BEFORE: dict[bool | None, Status] = {False: "pass", True: "fail", None: "inconclusive"}  # by _is_had


class Verdict(Frozen):
    name: str
    status: Status
    cause: Literal["bounds", "drift", "unfinished", "no baseline", "unplayed"]
    metric: str
    value: float | None
    low: float | None
    high: float | None
    games: int
    distinct_games: int | None = None  # if they repeat, as nothing is left to chance
    min: float | None
    max: float | None
    baseline: float | None
    unfinished: float | None
    max_unfinished: float
    more_games: int | None  # about how many an inconclusive check would take, if any number would do
    doubt: Doubt | None  # about a mean, if it never varied or its spread is from a handful of games
    missed_one_in: int | None  # of a mean's games: an event that is rarer than one in so many could have been missed
    changes: list[str]  # since the baseline
    command: str


class Verdicts(Versioned):
    checks: list[Verdict]
    against: Reviews | None = None

    @property
    def status(self) -> Status:
        seen = {check.status for check in self.checks}
        return "fail" if "fail" in seen else "inconclusive" if "inconclusive" in seen else "pass"


@data_files.watching()
def check(path: Path, only: Sequence[str], update: bool, session: Session, against: str | None = None) -> Verdicts:
    everything = read_checks(path, session)
    names = dict.fromkeys(name for one in everything for name in (one.entry.name, one.name))
    for name in only:
        if name not in names:
            raise bad("only", unknown("check", name, names))
    checks = [one for one in everything if not only or {one.name, one.entry.name} & {*only}]
    lock_file = baselines.lock_path(path)
    lock = baselines.read_lock(lock_file)
    for one in (one for one in checks if one.name in lock.checks):
        for passed, text in passed_ids(lock.setups[lock.checks[one.name].setup], one.resolved.match):
            if key_of(one.metric).id == passed and not update:
                raise BadInput(f"{one.name}: {text} Write the id that you mean, and run {spelt('update')}.")
            session.progress.note(text, is_warning=True)
    with checked_out(against, path.parent) if against is not None else contextlib.nullcontext() as revision:
        if update:
            check_writable(lock_file)
            kept = {name: baseline for name, baseline in lock.checks.items() if name in names}
            before = lock
            lock = _updated(Lock(checks=kept, setups=lock.setups), checks, len(everything), session)
            baselines.write_lock(lock_file, lock)
            moves = list(baselines.moves(before, lock)) or ["No baseline moved."]
            session.progress.note("\n".join([f"Wrote {lock_file}", *moves]))
        found = judged(checks, len(everything), lock, session).checks
        reviews = reviewed(checks, path, str(against), revision, session) if revision else None
    to_update = {"command": f"evenhand check {'' if path == Path(FILE) else f'{quoted_path(path)} '}--update"}
    found = [one.model_copy(update=to_update) if one.cause == "no baseline" else one for one in found]
    return Verdicts(checks=found, against=reviews)


def judged(checks: Sequence[Check], in_file: int, lock: Lock, session: Session) -> Verdicts:
    verdicts = {}

    def is_settled(one: Check, trial: Trial | None) -> bool:
        verdict = verdicts[one.name] = _verdict(one, trial, in_file, lock)
        if trial and one.entry.tolerance and (factor := _old_share(one, trial, lock)) > 1:
            session.progress.note(
                f"{one.name}: the baseline is a share of the table's wins, so it was multiplied by {factor}, and so "
                "was its margin. Run with --update for a sharper one.",
                is_warning=True,
            )
        return verdict.status != "inconclusive" or verdict.cause == "no baseline"

    _play([one for one in checks if not is_settled(one, None)], lambda one: one.max_games, is_settled, session)
    return Verdicts(checks=[verdicts[one.name] for one in checks])


def looks(most: int) -> Iterator[int]:
    """Yield the game counts at which a check is judged, each twice the last."""
    count = FIRST_LOOK
    while count < most:
        yield count
        count *= 2
    yield most


def _play(
    checks: Sequence[Check], most: Callable[[Check], int], is_settled: Callable[[Check, Trial], bool], session: Session
) -> None:
    """Play the checks. Those on one setup share their games."""
    groups: dict[str, list[Check]] = {}
    for one in checks:
        groups.setdefault(one.resolved.match.setup.model_dump_json(), []).append(one)
    for waiting in groups.values():
        means = tuple(one.metric for one in waiting if key_of(one.metric).is_mean)
        trial = session.trial(waiting[0].resolved, keep=Keep(fourths=means))
        for count in sorted({count for one in waiting for count in looks(most(one))}):
            for one in [one for one in waiting if count in looks(most(one))]:
                if is_settled(one, trial.play_to(count)):
                    waiting.remove(one)


def _updated(lock: Lock, checks: Sequence[Check], in_file: int, session: Session) -> Lock:
    """Return the lock with new baselines. A drift check's is played until it is precise; others explain failures."""

    def is_precise(one: Check, trial: Trial) -> bool:
        nonlocal lock
        if _is_had(one, trial, UNPLAYED) is False:
            anything = Estimate(value=0, low=0, high=1)
            lock = baselines.recorded(lock, one.name, one.metric, anything, trial.games, one.resolved.match)
            return True
        estimate = trial.sample().estimate(one.metric, BASELINE_RISK / in_file, exact=True)
        wanted = BASELINE_MARGIN * (one.entry.tolerance or math.inf)
        if one.entry.tolerance and trial.games >= most(one) and estimate.margin > 2 * wanted:
            found = "no value" if estimate.value is None else f"a margin of {estimate.margin:.2g}"
            raise BadInput(
                f"{one.name}: {trial.games:,} games give {one.metric} {found}, too rough for a tolerance of "
                f"{one.entry.tolerance:g}. Widen that, or raise max_games. No baseline was changed."
            )
        if estimate.margin < math.inf:
            lock = baselines.recorded(lock, one.name, one.metric, estimate, trial.games, one.resolved.match)
        is_enough = estimate.margin <= wanted if one.entry.tolerance else trial.games >= 4 * FIRST_LOOK
        return is_enough and not _is_too_soon(one, trial)

    def most(one: Check) -> int:
        return one.max_games * BASELINE_GAMES if one.entry.tolerance else one.max_games

    _play(checks, most, is_precise, session)
    return lock


def _verdict(one: Check, trial: Trial | None, in_file: int, lock: Lock) -> Verdict:
    entry = one.entry
    chances = in_file * len(list(looks(one.max_games)))
    baseline = lock.checks.get(one.name)
    baseline = baseline if baseline and baseline.metric == one.metric else None
    baseline = baseline.times(_old_share(one, trial, lock)) if baseline and trial else baseline
    estimate = trial.sample().estimate(one.metric, METRIC_RISK / chances, exact=True) if trial else Estimate()
    unfinished = trial.sample().estimate("unfinished", UNFINISHED_RISK / chances, exact=True) if trial else Estimate()
    least = entry.min
    most = entry.max
    widened = estimate
    if entry.tolerance and baseline and not baseline.is_unplayed:
        least, most = baseline.value - entry.tolerance, baseline.value + entry.tolerance
        widened = _with_error_of(baseline, estimate)
    status, factor = _against(widened, estimate.margin, least, most)
    doubt, missed_one_in = (_doubt(one, trial), _missed_one_in(one, trial)) if trial else (None, None)
    if trial and (
        _is_too_soon(one, trial) or (doubt == "few games" and not trial.sample().support(one.metric).varying)
    ):
        status, factor = "inconclusive", math.inf
    cause = "bounds" if not entry.tolerance else "drift" if baseline else "no baseline"
    if trial and cause == "drift" and baseline and baseline.is_unplayed:
        status, cause = _UNPLAYED_AS_BEFORE[_is_had(one, trial, PLAYED)], "unplayed"
    elif trial and status == "inconclusive" and _is_had(one, trial, UNPLAYED) is False:
        status, cause = "fail" if cause == "drift" else "pass", "unplayed"
    ended, ending_factor = _against(unfinished, unfinished.margin, None, entry.max_unfinished)
    if cause == "no baseline":
        status = "inconclusive"
    elif one.metric != "unfinished" and (ended == "fail" or (status, ended) == ("pass", "inconclusive")):
        status, factor, cause = ended, ending_factor, "unfinished"
    games = trial.games if trial else 0
    then = lock.setups.get(baseline.setup) if baseline else None
    shown = "unfinished" if cause == "unfinished" else one.metric
    is_late = status == "inconclusive" and games >= one.max_games
    changes = []
    if then and (status == "fail" or is_late):
        changes = [*changes_since(then, one.resolved.match), *unrecorded(then, one.resolved.match)]
    return Verdict.model_validate(
        {
            "name": one.name,
            "status": status,
            "cause": cause,
            "metric": one.metric,
            **estimate.model_dump(),
            "games": games,
            "distinct_games": trial.distinct_games() if trial else None,
            "min": least,
            "max": most,
            "baseline": baseline.value if baseline and not baseline.is_unplayed else None,
            "unfinished": unfinished.value,
            "max_unfinished": entry.max_unfinished,
            "more_games": int(float(f"{games * max(0.1, factor - 1):.2g}")) if is_late and factor < 1e6 else None,
            "doubt": doubt,
            "missed_one_in": missed_one_in,
            "changes": changes,
            "command": one.options.command("simulate", "--metric", shown, *(["-n", str(games)] if games else [])),
        }
    )


def _old_share(one: Check, trial: Trial, lock: Lock) -> int:
    """Return among how many the check's baseline shared a co-operative win, which is 1 unless it is an old one."""
    baseline = lock.checks.get(one.name)
    if baseline is None or baseline.metric != one.metric:
        return 1
    return baseline_factor(one.metric, lock.setups[baseline.setup], trial.sample().ratios)


def _doubt(one: Check, trial: Trial) -> Doubt | None:
    """Return why the games so far say little about a mean's spread, if they do."""
    if not key_of(one.metric).is_mean or trial.sample().is_exact:
        return None
    support = trial.sample().support(one.metric)
    if support.varying >= HANDFUL:
        return None
    return "constant" if support.varying == 0 and support.blocks >= HANDFUL else "few games"


def _is_too_soon(one: Check, trial: Trial) -> bool:
    """Return whether a mean must be played on, wherever its interval lies, as a rare large value could move it."""
    key = key_of(one.metric)
    if not key.is_mean or trial.games >= one.max_games or trial.sample().is_exact:
        return False
    return bool(_doubt(one, trial)) or (key.kind != "length" and trial.games < OWN_MEAN_GAMES)


def _missed_one_in(one: Check, trial: Trial) -> int | None:
    if not key_of(one.metric).is_mean or trial.sample().is_exact:
        return None
    one_in = int(trial.sample().support(one.metric).blocks / -math.log(MISS_RISK))
    return one_in - one_in % 10 ** max(0, len(str(one_in)) - 2) or None  # rounded down to two digits


def _is_had(one: Check, trial: Trial, one_in: int) -> bool | None:
    """Say whether one game in so many has this win rate's item or faction, or return None while that is unsure."""
    key = key_of(one.metric)
    sample = trial.sample()
    if key.kind not in ("item", "faction") or not key.measure.endswith("win_rate"):
        return True
    if trial.games < min(UNPLAYED_GAMES, one.max_games):
        return None
    return sample.total(sample.ratios[one.metric].bottom) * one_in >= trial.games


def _with_error_of(baseline: Baseline, estimate: Estimate) -> Estimate:
    if estimate.low is None or estimate.high is None:
        return estimate
    low = estimate.low - (baseline.high - baseline.value)
    high = estimate.high + (baseline.value - baseline.low)
    return Estimate(value=estimate.value, low=low, high=high)


def _against(estimate: Estimate, sampling: float, least: float | None, most: float | None) -> tuple[Status, float]:
    """Return the status, and by what factor the games must grow to settle it if only `sampling` shrinks."""
    low, high = estimate.bounds
    floor = -math.inf if least is None else least
    ceiling = math.inf if most is None else most
    if estimate.value is None or sampling == math.inf:
        return "inconclusive", math.inf
    if floor <= low and high <= ceiling:
        return "pass", 1
    if high < floor or low > ceiling:
        return "fail", 1
    room = min(abs(estimate.value - floor), abs(estimate.value - ceiling)) - (estimate.margin - sampling)
    return "inconclusive", (sampling / room) ** 2 if room > 0 else math.inf
