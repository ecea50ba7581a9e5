"""Imports run one way, and `panchayat` shows only what it promises."""

import ast
import pkgutil
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

import panchayat
from tests.playing import REGISTRY

ROOT = Path(__file__).parents[1]
LAYERS = ("panchayat", "api", "environment")
OURS = {*LAYERS, "baseline", "benchmarks", "examples", "tests"}


def packages_imported(path):
    """Inside functions too."""
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package).partition(".")[0]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_itself_and_those_below(layer):
    barred = OURS.difference(LAYERS[LAYERS.index(layer) :])
    imports = {
        (path, name) for path in (ROOT / layer).rglob("*.py") for name in packages_imported(path)
    }
    assert any(name == layer for _, name in imports)
    assert not {(path, name) for path, name in imports if name in barred}


def modules_imported(path):
    nodes = ast.walk(ast.parse(path.read_bytes()))
    return {node.module for node in nodes if isinstance(node, ast.ImportFrom)}


@pytest.mark.parametrize("adapter", ["trl.py", "inspect_ai.py"])
def test_an_adapter_needs_only_public_names(adapter):
    ours = {
        name
        for name in modules_imported(ROOT / "panchayat" / adapter)
        if name.split(".")[0] in OURS
    }
    assert "panchayat.worlds" in ours
    assert ours <= {"panchayat", "panchayat.worlds"}


def test_only_the_serve_command_needs_the_server():
    files = (ROOT / "panchayat").rglob("*.py")
    assert [path.name for path in files if "api" in packages_imported(path)] == ["cli.py"]


def test_nothing_in_panchayat_is_public_by_accident():
    modules = (module.name for module in pkgutil.iter_modules(panchayat.__path__))
    public = {name for name in (*modules, *vars(panchayat)) if not name.startswith("_")}
    assert public.difference(panchayat.__all__) == {
        "gymnasium",
        "inspect_ai",
        "trl",
        "verl",
        "worlds",
    }


INNER_LAYERS = ("migrations", "worlds", "task_files", "replies", "core")


@pytest.mark.parametrize("layer", INNER_LAYERS)
def test_inside_the_environment_imports_run_down_to_the_core(layer):
    allowed = INNER_LAYERS[INNER_LAYERS.index(layer) :]
    paths = list((ROOT / "environment" / layer).rglob("*.py"))
    assert paths
    for path in paths:
        ours = [name for name in modules_imported(path) if name.startswith("environment.")]
        assert [name for name in ours if name.split(".")[1] not in allowed] == [], path


@pytest.mark.parametrize("world", REGISTRY.worlds)
def test_every_world_has_the_same_files_for_the_same_jobs(world):
    files = {path.stem for path in (ROOT / "environment" / "worlds" / world).glob("*.py")}
    assert files >= {"tasks", "models", "generator", "rules", "views", "grader", "policies"}


def test_the_image_has_the_newest_python_that_is_claimed_and_tested():
    newest = re.findall(r"Python :: (3\.\d+)", (ROOT / "pyproject.toml").read_text())[-1]
    assert f"FROM python:{newest}-" in (ROOT / "Dockerfile").read_text()
    assert f"python={newest}" in (ROOT / ".ci" / "run").read_text()
    assert f"to {newest} " in (ROOT / "README.md").read_text("utf-8")
