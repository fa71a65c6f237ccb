"""Imports run one way, and games use only what a user's game can."""

import ast
import re
from pathlib import Path

import pytest

from evenhand.simcore.setups.loading import built_in_games

ROOT = Path(__file__).parents[1]
LAYERS = ["cli", "reports", "experiments", "strategies", "simcore"]
SOURCES = [ROOT / "cli.py", *(file for layer in LAYERS for file in sorted((ROOT / layer).rglob("*.py")))]


def imports(file):
    nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return modules + [node.module for node in nodes if isinstance(node, ast.ImportFrom)]


def test_imports_run_one_way():
    for file in SOURCES:
        above = LAYERS[: LAYERS.index(file.relative_to(ROOT).parts[0].removesuffix(".py"))]
        assert not [name for name in imports(file) if name.split(".")[0] in above], file


def test_only_the_native_package_reaches_into_numba():
    for file in SOURCES:
        assert file.parent.name == "native" or not [name for name in imports(file) if re.match("numba|llvm", name)], (
            file
        )


@pytest.mark.parametrize("game", built_in_games())
def test_a_game_uses_only_the_kit_and_no_other_module_names_it(game):
    for file in SOURCES:
        if game in (file.stem, file.parent.name):
            ours = [name for name in imports(file) if name.split(".")[0] in LAYERS]
            assert all(re.match(rf"simcore\.kit|(simcore\.games|strategies)\.{game}", name) for name in ours), file
        else:
            assert not re.search(rf"\b{game}\b", file.read_text(encoding="utf-8"), re.I), file
