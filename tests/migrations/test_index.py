"""Upgrading an index of format 1. It was made with the sample wiki, in the folder /tmp/example."""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from wikisense.errors import InputError, StoreError
from wikisense.migrations.index import upgrade_index
from wikisense.search import syncing


@pytest.fixture
def old(tmp_path, sample_kb, monkeypatch):
    """Its knowledge base is no longer where it was, so the default one is used."""
    monkeypatch.setenv("WIKISENSE_KB", str(sample_kb))
    with tarfile.open(Path(__file__).parent / "fixtures/index-format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "index"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_old_index_says_what_to_run_and_keeps_everything(sample, old):
    with pytest.raises(StoreError, match=f"wikisense upgrade {old}"):
        sample.open_index(old)
    with pytest.raises(InputError, match="wikisense upgrade"):
        sample.index([], old)
    assert upgrade_index(old)
    index = sample.open_index(old)
    assert (len(index), "gone" in index, index.options.concepts) == (5, False, True)
    assert (index.get("cats").title, index.get("cats").text) == (
        "Big cats",
        "Tigers and lions hunt.",
    )
    assert (index.get("empty").text, index.get("x").text) == ("", "A guitar.")
    assert index.search("Zurich", method="bm25")[0].id == 7
    assert index.is_current
    assert len(list(old.glob("needs-*"))) == 1
    assert not any(path.is_dir() for path in (old / "parts").iterdir())
    before = contents(old)
    assert not upgrade_index(old)
    assert contents(old) == before


def test_it_still_knows_its_files(sample, old, tmp_path, monkeypatch):
    upgrade_index(old)
    index, file = sample.open_index(old), tmp_path / "notes.csv"
    monkeypatch.setattr(syncing, "_full_path", lambda *_: b"/tmp/example/notes.csv")
    file.write_bytes(b"id,text\nx,A guitar.\n")
    os.utime(file, (10**9, 10**9))
    assert index.sync(file).files_unchanged == 1
    file.write_text("id,text\ny,A drum.\n")
    assert (index.sync(file).deleted, "x" in index) == (1, False)


KILLED = """
import os, sys
from wikisense.migrations.index import IndexFolder, upgrade_index
IndexFolder.publish = lambda *_: os._exit(9)
upgrade_index(sys.argv[1])
"""


def test_a_failure_or_a_kill_leaves_the_old_data(sample, old):
    def fail(*_):
        raise RuntimeError

    before = contents(old)
    with pytest.raises(RuntimeError):
        upgrade_index(old, fail)
    assert contents(old).items() >= {k: v for k, v in before.items() if k.suffix != ".lock"}.items()
    assert subprocess.run([sys.executable, "-c", KILLED, old]).returncode == 9
    assert upgrade_index(old)
    assert len(sample.open_index(old)) == 5
