import io
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import wikis
import wikisense
from wikisense.cli.main import main
from wikisense.sample import SAMPLE_DUMP

# Seeded, and without a deadline: the first example may compile a kernel.
settings.register_profile(
    "wikisense",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("wikisense")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """For `-n 2 --dist loadgroup`: one worker builds the real wikis, and a file stays together."""
    for item in items:
        needs_builds = {"simple", "linked"} & set(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group("real builds" if needs_builds else str(item.path)))


@pytest.fixture(scope="session")
def data():
    """The folder of real dumps (`wiki/`) and evaluation sets (`eval/`)."""
    folder = os.environ.get("WIKISENSE_DATA")
    if not folder:
        pytest.skip("WIKISENSE_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def _own_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("WIKISENSE_HOME", str(tmp_path / "data-folder"))
    for name in ("WIKISENSE_KB", "WIKISENSE_MIRROR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def write(tmp_path):
    """Writes bytes to a new file, and returns its path."""

    def write(content, name="dump.xml"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


@pytest.fixture
def build(write, tmp_path):
    """Builds a knowledge base from pages, given as `wikis.dump` takes them."""

    def build(*pages, tables=(), **options):
        sources = [write(wikis.dump(*pages))]
        sources += [write(table, f"{n}.sql.gz") for n, table in enumerate(tables)]
        return wikisense.build(sources, tmp_path / "kb", **options)

    return build


@pytest.fixture(scope="session")
def sample_kb(tmp_path_factory):
    """The folder of the sample wiki's knowledge base. Tests must not change it."""
    folder = tmp_path_factory.mktemp("sample") / "kb"
    wikisense.build(SAMPLE_DUMP, folder)
    return folder


@pytest.fixture(scope="session")
def sample(sample_kb):
    return wikisense.open(sample_kb)


def real_build(name, sources, tmp_path_factory, **options):
    """Takes minutes, unless WIKISENSE_BUILT names a folder that has a build called `name`."""
    if folder := os.environ.get("WIKISENSE_BUILT"):
        return wikisense.open(Path(folder, name))
    return wikisense.build(sources, tmp_path_factory.mktemp("kb"), **options)


@pytest.fixture(scope="session")
def simple(data, tmp_path_factory):
    """Simple English Wikipedia, text only."""
    return real_build("simple", data / "wiki/simplewiki-2017-text/*.bz2", tmp_path_factory)


@pytest.fixture(scope="session")
def linked(data, tmp_path_factory):
    """Two slices of English Wikipedia, with their links."""
    slices = [
        data / "wiki" / name / "*.bz2" for name in ("enwiki-2013-crawl", "enwiki-2006-enwik8")
    ]
    return real_build("linked", slices, tmp_path_factory, partial=True)


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs the command line in this process. Returns its status, output and messages."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
