"""Imports run one way, and `panchayat` shows only what it promises."""

import ast
import pkgutil
from importlib.util import resolve_name
from pathlib import Path

import pytest

import panchayat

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


def test_nothing_in_panchayat_is_public_by_accident():
    modules = (module.name for module in pkgutil.iter_modules(panchayat.__path__))
    public = {name for name in (*modules, *vars(panchayat)) if not name.startswith("_")}
    assert public.difference(panchayat.__all__) == {"gymnasium", "trl", "worlds"}
