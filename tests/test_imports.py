"""Data flows one way: a package imports only from those before it."""

import ast
import graphlib
from pathlib import Path

import wikisense

ROOT = Path(wikisense.__file__).parent
ORDER = """
version errors limits _core results sample files ml text wikitext markdown dumps store graph
export building relatedness ner linking coref search qa wiqa migrations wiki batch builder
operations __init__ dispatch integrations server cli __main__
""".split()  # noqa: SIM905


def imported_names(node):
    """Imports that serve only annotations are left out."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.ImportFrom):
        assert not node.level, "a relative import would escape this check"
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (f"{alias.name}.__init__" for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imported_names(child)


def test_imports_follow_the_order_of_the_layers():
    backward = set()
    for path in ROOT.rglob("*.py"):
        layer = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for name in imported_names(ast.parse(path.read_text("utf-8"))):
            package, used, *_ = name.split(".")
            if package == "wikisense" and ORDER.index(used) > ORDER.index(layer):
                backward.add((str(path.relative_to(ROOT)), name))
    assert not backward


def test_no_modules_import_each_other():
    """An import inside a function counts too."""
    paths = {
        ".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path
        for path in ROOT.rglob("*.py")
    }

    def module_of(name):
        parent = name.rpartition(".")[0]
        forms = (name, f"{name}.__init__", parent, f"{parent}.__init__")
        return next((form for form in forms if form in paths), None)

    imports = {
        module: set(map(module_of, imported_names(ast.parse(path.read_text("utf-8")))))
        for module, path in paths.items()
    }
    assert "wikisense.store.directory" in imports["wikisense.wiki"]
    graphlib.TopologicalSorter(imports).prepare()  # Its CycleError lists the modules.
