"""Play the findings of each game's page, and write them there. Any arguments choose the games."""

import json
import shlex
import subprocess
import sys
from typing import Any, NamedTuple

from benchmarks import page
from benchmarks.timing import COMMAND
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import sentence


class Run(NamedTuple):
    players: str
    options: str  # of `evenhand simulate GAME`


class Finding(NamedTuple):
    part: str  # of the page
    metrics: dict[str, str]  # by heading
    runs: list[Run]
    worlds: str = ""  # the options of `evenhand robustness GAME`, if the gap is large enough for that to test


CLASSES = {name.title(): f"faction.{name}.win_rate" for name in ("army", "bourgeois", "clerks", "farmers")}
PERMITS = "-p 4 -s asker=always-permit -s permit-when-needed"
GREED = "-s greedy=greedy-prestige -s builder"

FINDINGS = {
    "manresa": [
        Finding(
            "classes",
            CLASSES,
            [
                Run("The script", "-n 100k"),
                Run("Search", "-s search:budget=50 -n 1k"),
                Run("The script, in the family mode", "--mode family -n 100k"),
                Run("The same with no fires", "--mode family --set wood_misfortunes=0 -n 100k"),
            ],
            "--set supply=unlimited --worlds 32 -n 2k",
        )
    ],
    "patrimonia": [
        Finding(
            "permits",
            {"Always asking wins": "strategy.asker.win_rate"},
            [
                Run("The scripts", f"{PERMITS} -n 40k"),
                Run("With no trip to the Stopera", f"{PERMITS} --variant posted-permits -n 40k"),
                Run(
                    "Both slip now and then",
                    "-p 4 -s asker=always-permit:mistakes=0.05 -s permit-when-needed:mistakes=0.05 -n 40k",
                ),
                Run(
                    "Asking only where it lands anyway",
                    "-p 4 -s asker=examples/always_ask.playbook -s permit-when-needed -n 40k",
                ),
            ],
        )
    ],
    "dynasty": [
        Finding(
            "greed",
            {"Greedy prestige wins": "strategy.greedy.win_rate"},
            [
                Run("The scripts", f"{GREED} -n 20k"),
                Run("In a long game", f"{GREED} --mode long -n 20k"),
                Run("Both guide a search", "-s greedy=greedy-prestige:search=30 -s builder:search=30 -n 400"),
                Run("A playbook of pure greed", "-s greedy=examples/greedy_prestige.playbook -s builder -n 2k"),
            ],
            f"{GREED} --worlds 16 -n 1k",
        )
    ],
    "philadelphia": [
        Finding(
            "first",
            {"Seat 1 wins": "seat.1.win_rate"},
            [
                Run("The script", "-n 50k"),
                Run("Search", "-s search:budget=50 -n 2k"),
                Run("The script, with no first draw", "--variant no-first-draw -n 50k"),
                Run("Search, with no first draw", "--variant no-first-draw -s search:budget=50 -n 2k"),
            ],
            "--worlds 32 -n 3k",
        )
    ],
}


def answer(name: str, game: str, options: str) -> Any:
    """Run the installed command as the page gives it."""
    line = [COMMAND, name, game, *shlex.split(options), "--json"]
    return json.loads(subprocess.run(line, cwd=page.DOCS.parent, stdout=subprocess.PIPE, check=True).stdout)


def text_of(game: str, finding: Finding) -> str:
    rows = []
    for run in finding.runs:
        estimates = answer("simulate", game, run.options)["estimates"]
        rates = [Estimate(**estimates[metric]) for metric in finding.metrics.values()]
        rows.append(
            [run.players, *(f"{rate.value:.1%} ± {100 * rate.margin:.1f}" for rate in rates), f"`{run.options}`"]
        )
    table = page.table(["Players", *finding.metrics, f"After `evenhand simulate {game}`"], page.shown(rows))
    if not finding.worlds:
        return table
    kinds = tuple(metric.split(".")[0] + "." for metric in finding.metrics.values())
    worlds = answer("robustness", game, finding.worlds)["findings"]
    lines = [
        _across_worlds(one)
        for one in worlds
        if one["claim"] in ("ahead", "behind") and one["target"]["metric"].startswith(kinds)
    ]
    intro = f"Across other values of the stand-ins, by `evenhand robustness {game} {finding.worlds}`:"
    return "\n\n".join([table, intro, "\n".join(lines)])


def _across_worlds(found: dict[str, Any]) -> str:
    rates = [rate for rate in found["values"] if rate is not None]
    who = found["target"]["metric"].removesuffix(".win_rate").replace(".", " ")
    spread = f"It wins from {min(rates):.1%} to {max(rates):.1%}."
    return f"- {sentence(who)} is {found['claim']} in {found['holds']:.0%} of worlds: {found['verdict']}. {spread}"


def main(games: list[str]) -> None:
    for game in games or FINDINGS:
        for finding in FINDINGS[game]:
            page.write(f"games/{game}.md", finding.part, text_of(game, finding))


if __name__ == "__main__":
    main(sys.argv[1:])
