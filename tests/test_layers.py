"""Imports go one way: down each list here, and never in a circle. Late imports count too."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.support.sandbox import REPOSITORY

SOURCE = REPOSITORY / "src"
LAYERS = {
    "timeaware": """
        __main__ cli commands ui views health learning install formats terminal resources runtime
    """,
    "timeaware.install": """
        status drift unlocked export apply restore writer planning agents edits launcher records
        request policy machine record_format release change finding
    """,
    "timeaware.runtime": """
        hook commands alerts sessions handling adapters calls store core when settings base bundle
    """,
}


def module_name(path):
    return ".".join(path.relative_to(SOURCE).with_suffix("").parts)


FILES = {module_name(path): path for path in SOURCE.glob("timeaware/**/*.py")}
PACKAGES = sorted(name.removesuffix(".__init__") for name in FILES if name.endswith(".__init__"))


def file_of(name):
    """The file that defines a dotted name. A package's own is its `__init__`."""
    while name and name not in FILES and name not in PACKAGES:
        name = name.rpartition(".")[0]
    return f"{name}.__init__" if name in PACKAGES else name


def imported_by(module):
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{base}.{alias.name}" for alias in node.names)


IMPORTS = {module: set(map(file_of, imported_by(module))) - {""} for module in FILES}


def part_of(package, module):
    """The file or package, directly in `package`, that holds a module."""
    is_inside = module.startswith(f"{package}.")
    return module.removeprefix(f"{package}.").partition(".")[0] if is_inside else None


def uses_within(package):
    uses = {}
    for module, imported in IMPORTS.items():
        if user := part_of(package, module):
            used = {part_of(package, each) for each in imported} - {None, user}
            uses.setdefault(user, set()).update(used)
    return uses


@pytest.mark.parametrize("package", LAYERS)
def test_each_layer_uses_only_those_below_it(package):
    order = [*LAYERS[package].split(), "__init__"]
    uses = uses_within(package)
    assert set(uses) == set(order), "give a new part its place in LAYERS"
    for position, user in enumerate(order):
        assert not uses[user] & set(order[:position]), f"{user} imports from above"


@pytest.mark.parametrize("package", PACKAGES)
def test_nothing_in_a_package_imports_in_a_circle(package):
    TopologicalSorter(uses_within(package)).prepare()  # Raises CycleError, which names the circle.


def test_ui_neither_plans_nor_writes():
    for module, path in FILES.items():
        if module.startswith("timeaware.ui."):
            names = {name.rpartition(".")[2] for name in imported_by(module)}
            assert not names & {"apply", "writer", "restore", "plan", "detect", "files"}, path
