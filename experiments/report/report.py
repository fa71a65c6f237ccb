"""Is the game fair? A report plays each of its parts, and then judges them."""

from dataclasses import replace
from pathlib import Path

from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.spelling import spelt
from evenhand.experiments.report.document import Report
from evenhand.experiments.report.parts import LEVELS, Parts
from evenhand.experiments.report.playtest_sheet import read_log, read_playtests, refuse_unreadable
from evenhand.experiments.report.topics import verdicts_on
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.learners import check_effort
from evenhand.experiments.session.session import Session
from evenhand.experiments.training.evaluation import building_on
from evenhand.simcore.running import programs
from evenhand.simcore.running.secrecy import doubts_about, explained

GAMES = 1_000_000


def report(
    options: Options,
    effort: Effort,
    session: Session,
    is_quick: bool = False,
    playtests: Path | None = None,
    size: float = 1,
) -> Report:
    """Play and judge the game, with `effort` for the main run, and `size` times the usual for all the rest.

    After Ctrl-C, what was finished is marked as partial.
    """
    check_effort(size)
    words = [*(["--playtests", playtests] if playtests else []), *effort.arguments()]
    sized = [*words, *(["--effort", f"{size:g}"] if size != 1 else [])]
    full_report = options.command("report", *sized)
    longer_report = options.command(
        "report", *(["--playtests", playtests] if playtests else []), "--effort", f"{max(1, 4 * size):g}"
    )
    command = options.command("report", "--quick", *sized) if is_quick else full_report
    base = session.resolve(options)
    sheet = None
    if playtests:
        log = read_log(playtests, base)
        refuse_unreadable(log, base)
        sheet = read_playtests(log, base, bool(session.surveyed(base).metadata.cooperative), session.progress.note)
    is_fixed = options.players is not None or len(options.strategies) > 1
    if sheet and not is_fixed and (players := sheet.usual_players) and players >= len(options.factions):
        options = replace(options, players=players)
        base = session.resolve(options)
    is_quick = is_quick or base.build == "python"
    doubts = () if is_quick else doubts_about(base.match)
    if doubts:
        session.progress.note(f"Only scripts will play, as a learner could peek: {explained(doubts)}")
    session.workers.connect()
    if not is_quick:
        _start_early(base, session)
    parts = Parts(options, session.surveyed(base), session, is_quick, size)
    with session.interruptible(has_results=lambda: "result" in parts.found) as attempt:
        parts.main_run(effort, GAMES)
        if parts.found["result"].finished or options.strategies or not is_quick:
            parts.the_rest(command, sheet, is_fixed)
    head = {
        "command": command,
        "setup": parts.found["result"].setup,
        "replay_command": options.command("replay"),
        "longer_command": longer_report,
        "is_quick": is_quick,
        "doubts": [doubt.reason for doubt in doubts],
    }
    levels = {name: parts.levels[name] for name in LEVELS if name in parts.levels}
    found = Report.model_validate(head | parts.found | {"partial": attempt.partial, "levels": levels})
    evidence = Evidence(found, options, base, full_report)
    return found.model_copy(update={"verdicts": verdicts_on(evidence)})


def _start_early(base: Resolved, session: Session) -> None:
    match = base.match
    jobs = session.workers.jobs
    session.progress.note(f"This takes a while. Ctrl-C keeps what is finished, and {spelt('quick')} takes seconds.")
    if jobs > 1:
        is_regular = len(match.setup.labels) == 1 and not match.strategies[0].is_slow
        learners = [building_on(match.setup.strategies[0])] if is_regular and not doubts_about(match) else []
        has_branches = bool(match.rulebook.items) or match.setup.players > 2
        programs.compile_ahead(match, base.build == "checked", learners, has_branches)
