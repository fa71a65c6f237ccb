"""The manual's commands run as typed, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

import evenhand as api

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
COMMAND = re.compile(r"^    evenhand (.*)", re.M)
# A block of code, and the file name that the next command gives it.
FILE = re.compile(r"```(?:python|toml)\n(.*?)```\s+evenhand [^\n]*?([\w-]+\.(?:py|toml))", re.S)


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if COMMAND.search(text)])
def test_commands_run_as_typed(evenhand, page):
    for code, name in FILE.findall(PAGES[page]):
        Path(name).write_text(code, encoding="utf-8")
    for line in COMMAND.findall(PAGES[page]):
        ran = evenhand(*shlex.split(re.sub(r"-n \d+[kM]", "-n 1k", line)))
        assert ran.status == 0, (line, ran.err)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_public_name_is_in_the_manual():
    assert [name for name in api.__all__ if not re.search(rf"`[^`]*\b{name}\b", PAGES["docs/game-contract.md"])] == []
