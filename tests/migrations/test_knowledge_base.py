"""Upgrading the sample wiki's builds of format 1: a whole one, and one for linking alone.

Each keeps the alias "Big Smoke" for London.
"""

import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
import zstandard

import wikisense
from wikisense._core.strings import Strings
from wikisense.errors import InputError, StoreError
from wikisense.store.directory import KbDirectory
from wikisense.store.links import Spans
from wikisense.store.manifests import write_manifest

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def old(tmp_path):
    with tarfile.open(FIXTURES / "knowledge-bases-format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def manifest(kb):
    return KbDirectory(kb).open(any_format=True).manifest


def stored(kb):
    files = [kb / "current.json", *(kb / "generations").rglob("*")]
    return {path: path.read_bytes() for path in files if path.is_file()}


def with_settings(kb, **settings):
    content = manifest(kb)
    content["settings"] |= settings
    write_manifest(kb / "generations/1/manifest.json", content)


def arrays_of_format_1(kb, name, *fields):
    return [np.load(kb / f"generations/1/{name}.{field}.npy") for field in fields]


def articles_of_format_1(kb):
    """Each article's text, marks and links, read with none of our code."""
    columns = []
    for name in ("pages/bodies", "pages/marks"):
        frames, starts, ends = arrays_of_format_1(kb, name, "frames.data", "starts", "ends")
        data = zstandard.ZstdDecompressor().stream_reader(frames, read_across_frames=True).read()
        columns.append([data[start:end] for start, end in zip(starts, ends, strict=True)])
    offsets, *links = arrays_of_format_1(kb, "links/spans", *Spans._fields)
    return [*columns, [own.tolist() for own in np.split(np.column_stack(links), offsets[1:-1])]]


def articles(store):
    each = range(store.pages.article_count)
    return [
        [store.pages.body_blocks.raw(n) for n in each],
        [store.pages.marks(n).tobytes() for n in each],
        [np.column_stack(store.links.spans.between(n, n + 1)[1:]).tolist() for n in each],
    ]


def test_a_whole_one_keeps_its_pages_and_is_trained_again(old, run):
    kb = old / "whole"
    before, released = manifest(kb)["parts"], articles_of_format_1(kb)
    names = Strings(*arrays_of_format_1(kb, "names/table", "data", "offsets"))
    with pytest.raises(StoreError, match=f"wikisense upgrade {kb}"):
        wikisense.open(kb)
    assert run("upgrade", kb)[0] == 0
    after, wiki = manifest(kb)["parts"], wikisense.open(kb)
    assert after.keys() == before.keys()
    assert articles(wiki.store) == released
    assert wiki.store.names.table.find_all(names).tolist() == list(range(names.size))
    links = wiki.link("Mercury sang with Queen in the Big Smoke.")
    assert [link.title for link in links] == ["Freddie Mercury", "Queen (band)", "London"]
    assert [name.label for name in wiki.tag("Leo Tolstoy was born in Russia.")] == ["PER", "LOC"]
    assert [path.name for path in (kb / "generations").iterdir()] == ["2"]
    upgraded = stored(kb)
    assert not wikisense.upgrade(kb)
    assert stored(kb) == upgraded


def test_one_for_linking_alone_keeps_its_model(old):
    assert not wikisense.update(old / "linking-only").rebuilt
    wiki = wikisense.open(old / "linking-only")
    wiki.verify()
    # What the release that wrote it gave.
    (mercury,) = wiki.disambiguate("Mercury is the closest planet to the Sun.", [(0, 7)])
    assert (mercury.title, mercury.confidence) == (
        "Mercury (planet)",
        pytest.approx(0.95, abs=0.03),
    )
    text = "Mercury sang with Queen in the Big Smoke."
    assert [link.title for link in wiki.link(text)] == ["Freddie Mercury", "Queen (band)", "London"]
    assert {entity.title: entity.type for entity in wiki.entities(text)}["London"] == "LOC"


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_leaves_the_old_data_and_a_rerun_finishes(old):
    kb = old / "whole"
    before = stored(kb)
    script = (
        "import os, sys, wikisense; wikisense.upgrade(sys.argv[1], "
        "progress=lambda step, *_: step.startswith('esa') and os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([sys.executable, "-c", script, kb]).returncode == -signal.SIGKILL
    assert stored(kb) == before
    assert wikisense.upgrade(kb)
    assert wikisense.open(kb).concepts("Jaguar car models")[0].title == "Jaguar Cars"


def test_files_that_it_learned_from_are_recovered_or_named(old):
    kb = old / "whole"
    with_settings(kb, type_rules=str(old / "gone.toml"), ner_data=[str(old / "gone.conll")])
    before = stored(kb)
    with pytest.raises(InputError, match=r"gone\.conll, which is gone.*--skip-missing"):
        wikisense.upgrade(kb)
    assert stored(kb) == before
    assert wikisense.upgrade(kb, skip_missing=True)
    assert manifest(kb)["settings"]["type_rules"] == str(kb / "type-rules.toml")
    assert wikisense.open(kb).entity_type("Salzburg") == "LOC"


def test_upgrading_an_index_upgrades_its_knowledge_base_first(old, monkeypatch):
    monkeypatch.setenv("WIKISENSE_KB", str(old / "whole"))
    with tarfile.open(FIXTURES / "index-format-1.tar.xz") as archive:
        archive.extractall(old, filter="data")
    assert wikisense.upgrade(old / "index")
    assert wikisense.open().open_index(old / "index").search("tigers")[0].id == "cats"
    assert not wikisense.upgrade(old / "index")
