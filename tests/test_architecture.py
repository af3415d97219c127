"""Imports run downward, and only the kernel makes theorems."""

import ast
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import symbolic_it

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"__main__", "testing"},
    {"cli"},
    {"editor"},
    {"derivations", "figures"},
    {"__init__"},
    {"api"},
    {"checker", "handouts"},
    {"moves", "symbolic"},
    {"decide"},
    {"search"},
    {"refute"},
    {"lemmas"},
    {"hints", "proofs"},
    {"kernel", "meaning"},
    {"syntax", "render"},
    {"core"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
SOURCES = sorted([*(ROOT / "symbolic_it").rglob("*.py"), *(ROOT / "derivations").rglob("*.py")])


def layer_of(path):
    first, *rest = path.relative_to(ROOT).with_suffix("").parts
    return rest[0] if first == "symbolic_it" else first


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for package, _, rest in (module.partition(".") for module in modules):
            if package == "symbolic_it":
                name = rest.partition(".")[0]
                yield name if name in DEPTH else "__init__"


@pytest.mark.parametrize("layer", sorted(DEPTH))
def test_imports_run_downward(layer):
    used = {name for path in SOURCES if layer_of(path) == layer for name in imported_layers(path)} - {layer}
    allowed = {"refute": {"render", "core"}, "derivations": {"__init__"}}.get(
        layer, {n for n in DEPTH if DEPTH[n] > DEPTH[layer]}
    )
    assert used <= allowed


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imported_modules(path):
    """With the packages above each one, whose own code runs first."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            parts = f"{node.module}.{alias.name}".split(".")
            yield from (".".join(parts[:length]) for length in range(2, len(parts) + 1))


@pytest.mark.parametrize("layer", sorted(DEPTH))
def test_no_import_runs_in_a_cycle(layer):
    modules = {module_of(path): path for path in SOURCES if layer_of(path) == layer}
    # The package `cli` only names the entry point, and its modules take nothing from it.
    graph = {name: set(imported_modules(path)) - {name, "symbolic_it.cli"} for name, path in modules.items()}
    assert set(graph) <= set(TopologicalSorter(graph).static_order())


def test_every_source_file_has_a_layer():
    assert {layer_of(path) for path in SOURCES} == set(DEPTH)


def test_only_one_file_can_seal_a_theorem():
    assert [path.name for path in SOURCES if "_SEAL" in path.read_text(encoding="utf-8")] == ["theorem.py"]


def test_every_package_is_shipped():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = {".".join(path.parent.relative_to(ROOT).parts) for path in SOURCES}
    assert {name if name.startswith("symbolic_it") else f"symbolic_it.{name}" for name in folders} == set(listed)


def test_the_public_names():
    assert set(symbolic_it.__all__) == {
        *("check", "derive", "evaluate", "handout", "prove"),
        *("Derivation", "Derived", "Result", "Step", "Verdict", "DerivationError", "ReadError"),
        *("Distribution", "RandomVariable", "Log", "Independent", "Markov", "FunctionOf", "from_latex"),
        *("CrossEntropy", "Entropy", "Expectation", "KL", "MutualInformation", "SelfInformation"),
    }


def test_every_public_name_can_be_imported():
    assert all(getattr(symbolic_it, name) is not None for name in symbolic_it.__all__)
