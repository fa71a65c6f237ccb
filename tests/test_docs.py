"""The manual's commands and code run as typed, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import evenhand as api
from evenhand import cli

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
# A command, or a block of code with the file name that a command right after it gives it.
STEP = re.compile(
    r"^    evenhand (?P<command>[^\n]*)|^```(?P<language>python|toml|diff|playbook|csv|text)\n(?P<code>.*?)^```"
    r"(?=\s+evenhand [^\n]*?(?P<file>[\w-]+\.(?:py|toml)))?"
    r"(?=\s+evenhand [^\n]*?(?P<data>[\w-]+\.(?:playbook|csv)))?",
    re.M | re.S,
)


def shortened(command):
    is_full_report = command.startswith("report ") and "--quick" not in command and " runs/" not in command
    if (command.startswith(("learn ", "metagame ")) or is_full_report) and "--effort" not in command:
        command += " --effort 1"
    return re.sub(r"(?<=effort[ =])[\d.]+", "0.002", re.sub(r"-n \d+M", "-n 1k", command))


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if STEP.search(text)])
def test_each_step_works_as_typed(evenhand, page):
    """But for runs of millions of games, and for learning, which are cut short. The others print what is quoted."""
    shutil.copytree(ROOT / "examples", "examples")
    if page == "README.md":  # whose commands are typed in a clone
        for name in ("balance.toml", "balance.lock.json"):
            shutil.copy(ROOT / name, name)
    printed = None
    for step in STEP.finditer(PAGES[page]):
        if step["command"]:
            ran = evenhand(*shlex.split(shortened(step["command"])))
            assert ran.status == 0, (step["command"], ran.err)
            printed = " ".join(ran.out.split()) if shortened(step["command"]) == step["command"] else None
        elif step["language"] == "text":
            for quoted in step["code"].split("...") if printed else ():
                assert " ".join(quoted.split()) in printed
        elif step["language"] == "diff":
            (game,) = Path().glob("*.py")
            old, added = (line[1:] for line in step["code"].splitlines(keepends=True))
            assert game.read_text().count(old) == 1
            game.write_text(game.read_text().replace(old, old + added))
        elif step["file"] or step["data"]:
            Path(step["data"] or step["file"]).write_text(step["code"], encoding="utf-8")
        else:
            exec(step["code"], names := {})
            for test in (test for name, test in names.items() if name.startswith("test_")):
                test()


def test_the_readme_quotes_the_measured_speeds():
    section = PAGES["README.md"].partition("## Speed")[2].partition("## Manual")[0]
    measured = PAGES["docs/performance.md"]
    figures = re.findall(r"\d[\d,.]*\d", section)
    assert len(figures) >= 5
    assert [one for one in figures if not re.search(rf"\| {re.escape(one)} ", measured)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", PAGES[page])):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists() or file.startswith("https://"), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [heading.lower().rstrip("?").replace(" ", "-") for heading in headings]


def test_every_public_name_is_in_the_reference():
    assert [name for name in dir(api) if not re.search(rf"`[^`]*\b{name}\b", PAGES["docs/api.md"])] == []


def test_every_option_is_in_the_manual(evenhand):
    helps = (evenhand(command.callback.__name__, "--help").out for command in cli.app.registered_commands)
    options = set(re.findall(r"--[a-z-]+", " ".join(helps))) - {"--help"}
    assert [option for option in options if f"`{option}" not in " ".join(PAGES.values())] == []
