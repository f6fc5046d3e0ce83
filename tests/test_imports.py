"""Data flows one way: a package imports only from those before it."""

import ast
from pathlib import Path

import wikisense

ORDER = """
version errors extras limits machine progress caches display results arrays kernel compiling
strings rows ranking arguments workers cluster
sample files learning text wikitext dumps store export relatedness linking entities search answers
pipeline wiki batches building evaluation __init__ integrations server cli __main__
""".split()  # noqa: SIM905
# `kernel` imports the module that needs Numba only when it first compiles.
LATE = {("kernel", "compiling")}


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path}: a relative import would escape this check"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (f"{alias.name}.__init__" for alias in node.names)


def test_imports_follow_the_order_of_the_layers():
    root = Path(wikisense.__file__).parent
    backward = set()
    for path in root.rglob("*.py"):
        layer = path.relative_to(root).parts[0].removesuffix(".py")
        for package, used, *_ in (name.split(".") for name in imported_names(path)):
            if package == "wikisense" and ORDER.index(used) > ORDER.index(layer):
                backward |= {(layer, used)} - LATE
    assert not backward
