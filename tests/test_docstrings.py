"""Every public call documents its arguments, result and errors, with an example that runs.

To check one: pytest tests/test_docstrings.py -k Wiki.page
"""

import doctest
import inspect

import pytest

import wikisense
from wikisense.dispatch.signatures import Docstring

EXPORTED = {name: getattr(wikisense, name) for name in dir(wikisense) if name in wikisense._HOMES}
# Class methods are left out: users get a `Wiki` or an `Index` from another call.
MEMBERS = {
    f"{kind.__name__}.{name}": inspect.getattr_static(kind, name)
    for kind in (wikisense.Wiki, wikisense.Index)
    for name in dir(kind)
    if name[0] != "_"
}
CALLS = {name: call for name, call in (EXPORTED | MEMBERS).items() if inspect.isfunction(call)}
OTHERS = {
    name: value
    for name, value in (EXPORTED | MEMBERS).items()
    if isinstance(value, type | property)
}


def run_examples(name, documented, sample_kb):
    """Returns how many there were."""
    names = {"wikisense": wikisense, "wiki": wikisense.open(sample_kb)}
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(documented), names, name, None, None)
    report = []
    runner = doctest.DocTestRunner(False, False, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    failed, attempted = runner.run(test, out=report.append)
    assert not failed, "".join(report)
    return attempted


@pytest.fixture(autouse=True)
def _empty_folder(monkeypatch, tmp_path):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.mark.parametrize("name", CALLS)
def test_a_call(name, sample_kb):
    docstring, signature = Docstring.of(CALLS[name]), inspect.signature(CALLS[name])
    parameters = [p for p in signature.parameters.values() if p.name != "self"]
    assert docstring.summary.endswith("."), "the first line must be a whole summary"

    described = docstring.entries("Args").keys()
    named = {p.name for p in parameters if p.kind is not p.VAR_KEYWORD}
    assert not named - described, "these are not under Args:"
    takes_any = len(named) < len(parameters)
    assert takes_any or not described - named, "these are under Args:, but are no parameters"

    if signature.return_annotation is not None:
        assert docstring.sections.keys() & {"Returns", "Yields"}, "there is no Returns:"
    if parameters:
        assert "Raises" in docstring.sections
    assert run_examples(name, CALLS[name], sample_kb), "there is no example that runs"


@pytest.mark.parametrize("name", OTHERS)
def test_a_class_or_property(name, sample_kb):
    # A dataclass without a docstring gets its signature as one.
    assert (OTHERS[name].__doc__ or "").partition("\n")[0].endswith(".")
    run_examples(name, OTHERS[name], sample_kb)
