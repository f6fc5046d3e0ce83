"""Nothing is lost unless that is asked for, and what is deleted is gone."""

import gc
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
import zstandard

import wikisense
from wikisense import Reading
from wikisense.errors import InputError, StoreError
from wikisense.search import merging, updating
from wikisense.search.index import index_files

DOCS = [{"id": "a", "text": "Tigers hunt."}, {"id": "b", "text": "Banks lend."}]


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def file(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def on_disk(index):
    """All its bytes in lower case, with what is compressed in them unpacked."""
    data = b"".join(path.read_bytes() for path in index.path.rglob("*") if path.is_file())
    frames = (zstandard.FRAME_HEADER + rest for rest in data.split(zstandard.FRAME_HEADER)[1:])
    unpacked = [zstandard.ZstdDecompressor().decompressobj().decompress(each) for each in frames]
    return b"".join([data, *unpacked]).lower()


def test_an_index_is_made_over_another_only_if_that_loses_nothing(sample):
    sample.index(DOCS, "ix")
    assert len(sample.index([{"id": "c", "text": "More."}, *DOCS[::-1]], "ix")) == 3
    for docs in (DOCS, [*DOCS, {"id": "c", "text": "Other."}]):
        with pytest.raises(InputError, match=r"document 'c' is not among.*replace=True"):
            sample.index(docs, "ix")
    assert sample.open_index("ix").get("c").text == "More."
    assert len(sample.index([], "ix", replace=True)) == 0


@pytest.mark.parametrize("is_archived", [False, True])
def test_february_does_not_overwrite_january(sample, is_archived):
    index, _ = index_files(sample, [file("jan.csv", "id,text\n1,snow")], "ix")
    if is_archived:
        Path("jan.csv").unlink()
    with pytest.raises(InputError, match=r"feb.csv, line 2: the id '1' .*jan.csv.*--replace"):
        index.sync(file("feb.csv", "id,text\n1,rain"))
    assert index.get(1).text == "snow"
    assert index.sync("feb.csv", Reading(replace=True)).replaced == 1


def test_a_row_may_move_between_the_files_of_a_folder(sample):
    file("d/a.csv", "id,text\n1,snow\n2,hail")
    index, _ = index_files(sample, ["d"], "ix")
    file("d/a.csv", "id,text\n2,hail")
    file("d/b.csv", "id,text\n1,rain")
    assert (index.sync("d").total, index.get(1).text) == (2, "rain")


@pytest.mark.parametrize(
    ("emptied", "left"), [("d/share/*", 2), ("d/**/*.*", 0), (None, 3)], ids=str
)
def test_an_emptied_folder_or_file_keeps_its_documents(sample, emptied, left):
    for name in ("d/share/a.txt", "d/share/b.txt", "d/c.txt"):
        file(name, "snow")
    file("d/rows.csv", "id,text\n1,rain")
    index, _ = index_files(sample, ["d"], "ix")
    file("d/rows.csv", "id,text\n" if emptied is None else "id,text\n1,hail")
    for path in Path().glob(emptied or "nothing"):
        path.unlink()
    with pytest.raises(InputError, match="--allow-empty"):
        index.sync("d")
    assert len(sample.open_index("ix")) == 4
    assert index.sync("d", Reading(allow_empty=True)).total == left


def test_deleted_text_leaves_the_disk_with_its_older_versions(sample, monkeypatch):
    monkeypatch.setattr(updating, "_PURGED_AT_ONCE", 0)
    monkeypatch.setattr(merging, "SMALL_COST", 1)
    others = [{"id": n, "text": "Tigers hunt."} for n in range(9)]
    secret = {"id": "qqid", "title": "qqtitle", "text": "# qqhead\nqqfirst", "owner": "qqname"}
    index = sample.index([secret, *others], "ix")
    index.add([{"id": "qqid", "text": "qqsecond"}])
    reader = sample.open_index("ix")
    words = b"qqid", b"qqtitle", b"qqhead", b"qqfirst", b"qqname", b"qqsecond"
    assert all(word in on_disk(index) for word in words)
    index.delete("qqid")
    assert not any(word in on_disk(index) for word in words)
    assert (len(index), reader.get("qqid").text) == (9, "qqsecond")
    assert reader.reload()
    assert (reader.get("qqid"), reader.reload()) == (None, False)


def test_a_deleted_row_does_not_return_until_it_is_restored(sample):
    index, _ = index_files(sample, [file("a.csv", "id,text\n1,qqsecret\n2,rain")], "ix")
    index.delete(1)
    index.refresh()
    changes = index.sync(file("a.csv", "id,text\n1,qqsecret edited\n2,hail"))
    assert (changes.total, b"qqsecret" in on_disk(index)) == (1, False)
    assert "--restore" in changes.skipped[0].reason
    assert index.sync(file("copy.csv", "id,text\n1,qqsecret")).total == 1
    assert index.sync("a.csv", Reading(restore=True)).total == 2
    assert index.sync(file("a.csv", "id,text\n1,back\n2,hail")).total == 2


@pytest.mark.parametrize("ending", ["add", "close", "drop"])
def test_kept_hits_do_not_keep_their_snapshot(sample, ending):
    index = sample.index(DOCS, "ix")
    expected = [hit.to_dict() for hit in index.search("tiger")]
    hits, snapshot = index.search("tiger"), weakref.ref(index._searcher.index)
    if ending == "add":
        index.add([{"id": "a", "text": "Replaced."}])
    elif ending == "close":
        index.close()
    else:
        del index
    gc.collect()
    assert snapshot() is None
    assert [hit.to_dict() for hit in hits] == expected


def test_a_closed_index_says_so_and_outlives_its_wiki(sample_kb):
    with wikisense.open(sample_kb) as wiki:
        index = wiki.index(DOCS, "ix")
    with index:
        assert index.search("tiger")[0].id == "a"
    index.close()
    for call in (lambda: index.search("tiger"), lambda: index.add(DOCS), lambda: len(index)):
        with pytest.raises(StoreError, match="closed"):
            call()


LOOP = """
import resource, sys, wikisense
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
index, kept = wikisense.open(sys.argv[1]).index([{"id": -1, "text": "note"}], "ix"), []
for number in range(270):
    kept.append(index.search("note", 2, "bm25" if number % 10 else None))
    index.add([{"id": number, "text": f"note {number}"}])
assert all(hit.snippet.startswith("note") for hits in kept for hit in hits)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="has no such limit")
def test_searching_keeping_and_adding_needs_few_descriptors(sample_kb):
    subprocess.run([sys.executable, "-c", LOOP, sample_kb], check=True)
    assert len(list(Path("ix/parts").iterdir())) < 10


def test_adding_to_a_large_index_leaves_its_segment_alone(sample):
    index = sample.index(({"id": n, "text": f"note w{n}"} for n in range(3000)), "ix")
    [large] = Path("ix/parts").iterdir()
    index.add([{"id": "new", "text": "A tiger."}])
    index.add([{"id": 5, "text": "A lion."}])
    assert large.exists()
    assert sum(p.stat().st_size for p in Path("ix/parts").iterdir() if p != large) < 200_000
    assert [hit.id for hit in index.search("lion w5 tiger", method="bm25")] == ["new", 5]


def test_merges_keep_segments_few_and_write_each_document_a_few_times():
    costs, written = [], 0
    for _ in range(20_000):
        groups = merging.merge_groups([*costs, 100], 1 << 24)
        costs = [sum([*costs, 100][group.start : group.stop]) for group in groups]
        written += costs[-1] if costs[-1] >= merging.SMALL_COST else 0
        assert len(costs) <= 16
    assert sum(costs) == 2_000_000
    assert written < 6 * sum(costs)
    assert merging.merge_groups([600, 600], 1000) == [range(1), range(1, 2)]
