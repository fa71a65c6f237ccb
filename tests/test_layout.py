"""Imports run one way, the command line only parses and prints, and games use only what a user's game can."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

import evenhand
from evenhand import cli
from evenhand.api.commands import COMMANDS
from evenhand.experiments import saved
from evenhand.simcore.setups.loading import built_in_games

ROOT = Path(__file__).parents[1]
LAYERS = ["cli", "api", "reports", "experiments", "strategies", "simcore"]
SOURCES = [ROOT / "cli.py", *(file for layer in LAYERS for file in sorted((ROOT / layer).rglob("*.py")))]
MODULES = {
    ".".join(["evenhand", *file.relative_to(ROOT).with_suffix("").parts]).removesuffix(".__init__"): file
    for file in SOURCES
}


def nodes(file):
    return ast.walk(ast.parse(file.read_text(encoding="utf-8")))


def imports(file):
    """Also those inside functions, and those for type checking."""
    found = set()
    for node in nodes(file):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else node.module for name in names}
    return found


def ours(file):
    return imports(file) & MODULES.keys()


def test_imports_run_one_way():
    for module, file in MODULES.items():
        above = LAYERS[: LAYERS.index(module.split(".")[1])]
        assert not [name for name in ours(file) if name.split(".")[1] in above], file


@pytest.mark.parametrize("depth", [3, None], ids=["folders", "modules"])
def test_no_imports_run_in_a_circle(depth):
    def unit(module):
        return ".".join(module.split(".")[:depth])

    graph = {unit(module): set() for module in MODULES}
    for module, file in MODULES.items():
        graph[unit(module)] |= set(map(unit, ours(file))) - {unit(module)}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(graph)


def test_the_command_line_touches_no_private_name():
    found = list(nodes(ROOT / "cli.py"))
    names = [node.attr for node in found if isinstance(node, ast.Attribute)]
    names += [alias.name for node in found if isinstance(node, ast.ImportFrom) for alias in node.names]
    assert [name for name in names if name.startswith("_") and not name.endswith("__")] == []


def test_the_command_line_reaches_experiments_only_through_the_api():
    """It may know how options are declared and spelt, what a result is, and how to start the compiler early."""
    allowed = r"evenhand\.(api|reports|experiments\.(options|results)|simcore\.(errors|wording|native\.launching))\b"
    assert [name for name in ours(ROOT / "cli.py") if not re.match(allowed, name)] == []


def test_the_api_has_a_function_for_each_command():
    modules = [ast.parse(file.read_text(encoding="utf-8")) for file in (ROOT / "api").glob("*.py")]
    functions = {node.name for module in modules for node in module.body if isinstance(node, ast.FunctionDef)}
    assert {command.callback.__name__ for command in cli.app.registered_commands} <= functions


@pytest.mark.parametrize("name", COMMANDS)
def test_a_registered_experiment_is_a_public_function_and_has_a_result_with_a_view(name, tmp_path):
    assert getattr(evenhand, name) is COMMANDS[name].function
    assert name in dir(evenhand)
    model = saved.model_of(name, tmp_path)
    assert model.model_fields["kind"].default == name
    assert f"evenhand.reports.views.{model.__name__.lower()}" in MODULES


def test_only_a_session_makes_a_result_of_ctrl_c():
    """The others say what was kept, give the exit status, and end the line at the prompt of `play`."""
    naming = {
        file.relative_to(ROOT).as_posix()
        for file in SOURCES
        if any(isinstance(node, ast.Name) and node.id == "KeyboardInterrupt" for node in nodes(file))
    }
    assert naming == {"experiments/session/session.py", "api/calls.py", "cli.py", "reports/output/playing.py"}


def test_only_the_native_package_reaches_into_numba():
    for file in SOURCES:
        assert "native" in file.parts or not [name for name in imports(file) if re.match("numba|llvm", name)], file


@pytest.mark.parametrize("game", built_in_games())
def test_a_game_uses_only_the_public_names_and_no_other_module_names_it(game):
    for file in SOURCES:
        if game in (file.stem, file.parent.name):
            assert all(re.match(rf"evenhand\.(simcore\.games|strategies)\.{game}", name) for name in ours(file)), file
        else:
            assert not re.search(rf"\b{game}\b", file.read_text(encoding="utf-8"), re.I), file
