"""Builds that fail, are killed, or meet other builds and readers."""

import errno
import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest

import wikisense
from wikis import dump
from wikisense.building.stages import read
from wikisense.errors import DumpError, InputError, StoreError
from wikisense.sample import SAMPLE_DUMP
from wikisense.store.directory import KbDirectory
from wikisense.store.parts import PartWriter

# Ends the process without any clean-up, at the given count of files renamed.
KILLED_BUILD = """
import itertools, os, sys, wikisense
renames, replace = itertools.count(), os.replace
def replace_or_die(*paths):
    if next(renames) == int(sys.argv[3]):
        os._exit(9)
    replace(*paths)
os.replace = replace_or_die
wikisense.build(sys.argv[1], sys.argv[2])
"""


def checksums(wiki):
    return wiki.store.manifest["parts"]


def generations(folder):
    return sorted(path.name for path in (folder / "generations").iterdir())


@pytest.fixture(scope="module")
def several_shards(tmp_path_factory):
    words = [f"w{n * n % 5003}" for n in range(40_000)]
    pages = [(f"P{n}", f"[[P{n * 7 % 900}]] " + " ".join(words[n : n + 2000])) for n in range(900)]
    path = tmp_path_factory.mktemp("dump") / "large.xml"
    path.write_bytes(dump(*pages))
    return path


def test_the_result_does_not_depend_on_the_workers(several_shards, tmp_path):
    one, three = (wikisense.build(several_shards, tmp_path / str(n), workers=n) for n in (1, 3))
    assert checksums(one) == checksums(three)


def test_a_build_killed_again_and_again_ends_with_the_same_result(sample, tmp_path):
    kills = 0
    script = [sys.executable, "-c", KILLED_BUILD, SAMPLE_DUMP, tmp_path / "kb", "7"]
    while (status := subprocess.run(script, check=False).returncode) == 9:
        kills += 1
        assert kills < 30, "the build does not get any further"
        with pytest.raises(StoreError, match="has not finished"):
            wikisense.open(tmp_path / "kb")
    assert (status, kills > 2) == (0, True)
    assert checksums(wikisense.open(tmp_path / "kb")) == checksums(sample)
    assert not (tmp_path / "kb/work").exists()


def test_a_resumed_build_reads_only_the_shards_that_it_lacks(several_shards, tmp_path, monkeypatch):
    scanned, read_shard = [], read._read_shard

    def interrupted_once(chunk, scanner):
        scanned.append(chunk.number)
        if scanned == [0, 1, 2]:
            raise KeyboardInterrupt
        return read_shard(chunk, scanner)

    monkeypatch.setattr(read, "_read_shard", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        wikisense.build(several_shards, tmp_path / "kb", workers=1)
    assert wikisense.build(several_shards, tmp_path / "kb", workers=1).info().articles == 900
    assert scanned == [0, 1, 2, 2]


def test_checkpoints_of_a_file_that_has_changed_are_not_reused(write, tmp_path):
    second = write(dump(("B", "b"))[:-20], "2.xml")
    with pytest.raises(DumpError):
        wikisense.build([write(dump(("A", "old")), "1.xml"), second], tmp_path / "kb")
    files = [write(dump(("A", "newer")), "1.xml"), write(dump(("B", "b")), "2.xml")]
    assert wikisense.build(files, tmp_path / "kb").page("A").text == "newer"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_full_disk_is_explained_and_harms_nothing(build, tmp_path, monkeypatch, workers):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    build(("A", "old"))
    with monkeypatch.context() as patch:
        patch.setattr(PartWriter, "append_offsets", full)
        with pytest.raises(StoreError, match="is full"):
            build(("A", "new"), workers=workers)
    assert wikisense.open(tmp_path / "kb").page("A").text == "old"
    assert build(("A", "new")).page("A").text == "new"


def test_a_reader_stays_on_its_generation_which_is_cleared_once_unused(build, tmp_path):
    build(("A", "first"))
    reader = wikisense.open(tmp_path / "kb")
    assert build(("A", "second")).page("A").text == "second"
    assert reader.page("A").text == "first"
    assert generations(tmp_path / "kb") == ["1", "2"]
    del reader
    gc.collect()
    build(("A", "third"))
    assert generations(tmp_path / "kb") == ["3"]


def test_a_folder_that_is_not_ours_is_left_alone(build, tmp_path):
    (tmp_path / "kb/work").mkdir(parents=True)
    (tmp_path / "kb" / "work" / "thesis.txt").write_text("mine")
    with pytest.raises(StoreError, match="not a knowledge base"):
        build(("A", "a"))
    assert [path.name for path in (tmp_path / "kb").rglob("*")] == ["work", "thesis.txt"]


def test_two_builds_cannot_write_one_folder(tmp_path):
    command = [sys.executable, "-m", "wikisense", "build", SAMPLE_DUMP, "--out", tmp_path / "kb"]
    with KbDirectory(tmp_path / "kb").writing():
        second = subprocess.run(command, capture_output=True, text=True, check=False)
    assert second.returncode == 1
    assert "Another build is writing" in second.stderr


def test_another_wiki_replaces_a_knowledge_base_only_when_told_to(write):
    first = wikisense.build(write(dump(("A", "a"))), stages=[]).info().path
    other = write(dump(("B", "b"), base="https://other.test/wiki/M"))
    with pytest.raises(InputError, match="--replace"):
        wikisense.build(other)
    with pytest.raises(InputError, match=r"is of wiki\.test, but these sources are of other\.test"):
        wikisense.update(first, other)
    assert wikisense.open(first).page("A").text == "a"
    assert wikisense.build(other, first, replace=True).page("B").text == "b"


def test_sources_and_the_knowledge_base_stay_apart(build, write, tmp_path):
    build(("A", "a"))
    (tmp_path / "kb/work").mkdir()
    inside = write(dump(("B", "b")), Path("kb", "work", "mine.xml"))
    with pytest.raises(InputError, match="Keep them apart"):
        wikisense.build(inside, tmp_path / "kb")
    assert inside.exists()
