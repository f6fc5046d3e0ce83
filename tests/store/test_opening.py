"""Opening knowledge bases that were moved, damaged, or written by a newer release."""

import json
import multiprocessing
import os
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import wikisense
from wikisense.errors import StoreError
from wikisense.store import parts


@pytest.fixture
def copy(sample_kb, tmp_path):
    return shutil.copytree(sample_kb, tmp_path / "copy")


def use(folder):
    wiki = wikisense.open(folder)
    return wiki.page("Motor car"), wiki.concepts("a fast jaguar"), wiki.info().articles


def test_a_copied_folder_answers_the_same(copy, sample_kb):
    assert use(copy) == use(sample_kb)


def test_every_array_is_plain_npy(sample):
    for name, part in sample.store.manifest["parts"].items():
        for array in part["arrays"]:
            loaded = np.load(sample.store.folder / name / f"{array}.npy", allow_pickle=False)
            assert np.array_equal(loaded, sample.store.part(name).array(array))


@pytest.mark.parametrize("damage", [lambda b: b[:-1], lambda b: b"", lambda b: None])
def test_a_cut_or_missing_file_is_named(copy, damage):
    for path in [*copy.rglob("*.npy"), *copy.rglob("manifest.json")]:
        content = path.read_bytes()
        path.unlink()
        if damage(content) is not None:
            path.write_bytes(damage(content))
        with pytest.raises(StoreError, match=f"damaged: .*{path.name}"):
            wikisense.open(copy)
        path.write_bytes(content)


@pytest.mark.parametrize(("large", "unseen"), [(False, True), (True, False), (True, True)])
def test_overwritten_bytes_are_found_and_never_crash_a_reader(copy, monkeypatch, large, unseen):
    """A large array's check is remembered, but not past a write, even one that keeps its date."""
    monkeypatch.setattr(parts, "cache_folder", lambda: copy.parent / "cache")
    if large:
        monkeypatch.setattr(parts, "_CHECKED_EVERY_TIME", 0)
    noise, expected = np.random.default_rng(0), use(copy)
    for path in (path for path in copy.rglob("*.npy") if path.stat().st_size > 128):
        wikisense.open(copy).verify()
        content, before = path.read_bytes(), path.stat()
        path.write_bytes(content[:128] + noise.bytes(len(content) - 128))
        if unseen:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        try:
            with np.errstate(all="ignore"):
                assert use(copy) == expected
        except StoreError as error:
            assert path.name in str(error)
        with pytest.raises(StoreError, match=path.name):
            wikisense.open(copy).verify()
        path.write_bytes(content)


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("current.json", lambda m: m.update(format=99), "newer release"),
        ("manifest.json", lambda m: m.update(format=99), "newer release"),
        ("manifest.json", lambda m: m["parts"]["esa"].update(format=99), "newer release"),
        ("manifest.json", lambda m: m.pop("site"), "damaged"),
        ("current.json", lambda m: m.update(generation="../.."), "damaged"),
        ("current.json", lambda m: m.update(generation=7), "damaged"),
    ],
)
def test_a_newer_or_altered_manifest_is_refused(copy, name, edit, message):
    (path,) = copy.rglob(name)
    content = json.loads(path.read_text())
    edit(content)
    path.write_text(json.dumps(content))
    with pytest.raises(StoreError, match=message):
        wikisense.open(copy)


def test_the_manifests_of_an_index_and_a_knowledge_base_are_told_apart(copy, sample, tmp_path):
    of_index = sample.index([{"id": 1, "text": "a"}], tmp_path / "index").path / "index.json"
    (of_wiki,) = copy.rglob("manifest.json")
    first, second = of_index.read_bytes(), of_wiki.read_bytes()
    of_index.write_bytes(second)
    of_wiki.write_bytes(first)
    for opening in (lambda: wikisense.open(copy), lambda: sample.open_index(of_index.parent)):
        with pytest.raises(StoreError, match=r"damaged.*another kind of folder"):
            opening()


def test_a_missing_knowledge_base_says_what_to_do(tmp_path):
    with pytest.raises(StoreError, match=r"no such folder.*wikisense build"):
        wikisense.open(tmp_path / "nothing")


def test_a_wiki_is_shared_by_threads_and_sent_to_spawned_processes(sample):
    texts = ["jaguar car", "river bank", "opera"] * 50
    expected = [sample.concepts(text) for text in texts]
    assert len(pickle.dumps(sample)) < 1000
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(sample.concepts, texts)) == expected
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        assert list(process.map(sample.concepts, texts[:3])) == expected[:3]
