"""What is stored and read back: an index's metadata, and packs."""

import atexit
import functools
import hashlib
import io
import json
import shutil
import tarfile
import tempfile
from pathlib import Path
from random import Random
from typing import Any

import zstandard

import wikisense
from wikisense.sample import SAMPLE_DUMP
from wikisense.store.manifests import write_manifest

VALUES = [None, True, 0, -1, 7, 2**53 + 1, 10**400, 0.5, 1e308, "", " ", "a", "7", "é", "a\0b"]
VALUES += ["x" * 1500, "2024-05-01", "\ud800", "../a"]
FIELDS = ["a", "b", "a.b", "", "é", "a\0", "gte", "$in", "ne", "entity"]
SKIPPED_FRAME = (0x184D2A50).to_bytes(4, "little") + (32).to_bytes(4, "little")


@functools.cache
def lasting_folder() -> Path:
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(), ignore_errors=True)
    return Path(folder)


@functools.cache
def sample_wiki() -> wikisense.Wiki:
    return wikisense.build(SAMPLE_DUMP, lasting_folder() / "sample")


def any_json(chance: Random, depth: int) -> Any:
    kind, size = chance.randrange(4 if depth else 1), chance.randint(0, 3)
    if kind < 2:
        return chance.choice(VALUES)
    items = [any_json(chance, depth - 1) for _ in range(size)]
    return items if kind == 2 else dict(zip(chance.sample(FIELDS, size), items, strict=True))


def metadata(chance: Random, folder: Path) -> None:
    """Fields come back as they were given, and a range finds what plain Python finds."""
    fields = [
        {"year": chance.randint(-3, 3), chance.choice(FIELDS[:5]): any_json(chance, 2)}
        for _ in range(4)
    ]
    documents = [{"id": n, "text": "A lion.", **own} for n, own in enumerate(fields)]
    with sample_wiki().index(documents, folder / "index", replace=True) as index:
        assert [index.get(n).metadata for n in range(len(fields))] == fields, ascii(fields)
        least = chance.randint(-3, 3)
        found = {hit.id for hit in index.search("lion", where={"year": {"gte": least}})}
        assert found == {n for n, own in enumerate(fields) if own["year"] >= least}
        index.counts(chance.choice(FIELDS))
        index.passages("lion", where={chance.choice(FIELDS): any_json(chance, 2)})


@functools.cache
def packed_files() -> dict[str, bytes]:
    """Those of a tiny knowledge base, since a case writes them all."""
    pages = [{"title": title, "text": f"{title} is a cat."} for title in ("Lion", "Tiger")]
    wikisense.build(pages, lasting_folder() / "tiny").pack(pack := lasting_folder() / "tiny.zst")
    stream = zstandard.ZstdDecompressor().stream_reader(pack.read_bytes())
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def changed(chance: Random, value: Any) -> Any:
    """JSON with one of its parts replaced or left out."""
    if not (isinstance(value, dict) and value) or chance.random() < 0.1:
        return any_json(chance, 1)
    key = chance.choice([*value, *value.keys() & {"parts", "arrays"}])
    rest = {name: inner for name, inner in value.items() if name != key}
    return rest if chance.random() < 0.2 else value | {key: changed(chance, value[key])}


def changed_files(chance: Random, folder: Path) -> list[tuple[str, bytes]]:
    files = dict(packed_files())
    name, kind = chance.choice(list(files)), chance.randrange(8)
    if kind < 4:
        manifest = json.loads(files["manifest.json"])
        del manifest["checksum"]
        if isinstance(manifest := changed(chance, manifest), dict):
            write_manifest(folder / "manifest.json", manifest)
            files["manifest.json"] = (folder / "manifest.json").read_bytes()
    elif kind == 4:
        files[name] = chance.choice((b"", files[name][:-1], chance.randbytes(len(files[name]))))
    elif kind == 5:
        files[chance.choice(("../stray", "pages/../../stray", "pages", "."))] = files.pop(name)
    elif kind == 6:
        files["aliases.json"] = json.dumps(any_json(chance, 3)).encode()
    else:
        return chance.sample([*files.items(), (name, files[name])], len(files))
    return list(files.items())


def packs(chance: Random, folder: Path) -> None:
    """The checksums are made right again, so that the checks behind them are reached."""
    with tarfile.open(fileobj=(plain := io.BytesIO()), mode="w") as archive:
        for name, content in changed_files(chance, folder):
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
    data = zstandard.compress(plain.getvalue(), 1)
    (folder / "a.tar.zst").write_bytes(data + SKIPPED_FRAME + hashlib.sha256(data).digest())
    shutil.rmtree(folder / "pulled", ignore_errors=True)
    try:
        with wikisense.pull(folder / "a.tar.zst", folder / "pulled" / "kb") as wiki:
            wiki.info()
            assert wiki.page("Lion").text == "Lion is a cat."
    finally:
        assert not list(folder.rglob("stray"))
