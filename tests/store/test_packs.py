"""`pack` and `pull`."""

import hashlib
import io
import shutil
import tarfile
from types import SimpleNamespace

import pytest
import zstandard

import wikisense
from dump_server import DumpServer, Fault
from wikisense.dumps import http
from wikisense.errors import DownloadError, InputError, LimitError, StoreError
from wikisense.store.generation import MANIFEST
from wikisense.store.manifests import write_manifest


@pytest.fixture
def pack(build, tmp_path):
    with build(("Lion", "A [[cat]]."), ("Cat", "An animal."), stages=["esa"]) as wiki:
        (tmp_path / "kb/aliases.json").write_text('{"format": 1, "aliases": []}')
        checksum = wiki.pack(path := tmp_path / "cats.tar.zst")
    assert checksum == hashlib.sha256(path.read_bytes()).hexdigest()
    return path


def members(pack):
    stream = zstandard.ZstdDecompressor().stream_reader(pack.read_bytes())
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def repack(pack, files, kind=tarfile.REGTYPE):
    """With a right checksum at its end, as someone who alters a pack on purpose would give it."""
    with tarfile.open(None, "w", plain := io.BytesIO(), format=tarfile.GNU_FORMAT) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(content), kind
            archive.addfile(member, io.BytesIO(content))
    body = zstandard.compress(plain.getvalue())
    pack.write_bytes(body + pack.read_bytes()[-40:-32] + hashlib.sha256(body).digest())


def tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_pull_resumes_and_gives_the_same_knowledge_base(pack, tmp_path, run, monkeypatch):
    monkeypatch.setattr(http, "FIRST_WAIT_SECONDS", 0.001)
    with DumpServer() as server:
        server.files["/cats.tar.zst"] = pack.read_bytes()
        server.fail(".zst", Fault(drop_after=1000), Fault(status=400))
        assert run("pull", f"{server.url}/cats.tar.zst")[0] == 1
        assert run("pull", f"{server.url}/cats.tar.zst")[0] == 0
        assert server.gets(".zst")[-1].headers["Range"] == "bytes=1000-"
        with pytest.raises(DownloadError, match="wrong sha256"):
            wikisense.pull(f"{server.url}/cats.tar.zst", tmp_path / "other", sha256="0" * 64)
    pulled, built = wikisense.open(), wikisense.open(tmp_path / "kb")
    assert pulled.info().path.endswith("cats")
    assert (pulled.store.manifest, pulled.page("Lion")) == (
        built.store.manifest,
        built.page("Lion"),
    )
    assert (tmp_path / "data-folder/cats/aliases.json").exists()
    assert members(pack)["LICENCE.txt"].decode().strip() == built.info().licence


def flipped(content, place):
    changed = bytearray(content)
    changed[place] ^= 1
    return bytes(changed)


ARRAY = "pages/titles.data.npy"
FAULTS = {
    "cut": lambda pack, files: pack.write_bytes(pack.read_bytes()[:-1]),
    "altered": lambda pack, files: pack.write_bytes(flipped(pack.read_bytes(), 500)),
    "altered array": lambda pack, files: repack(pack, files | {ARRAY: flipped(files[ARRAY], -1)}),
    "oversized array": lambda pack, files: repack(pack, files | {ARRAY: bytes(9_000_000)}),
    "missing array": lambda pack, files: repack(pack, {n: files[n] for n in files if n != ARRAY}),
    "way out": lambda pack, files: repack(pack, files | {"../../../escaped": b"x"}),
    "link": lambda pack, files: repack(pack, {"LICENCE.txt": b""}, tarfile.SYMTYPE),
    "no manifest": lambda pack, files: repack(pack, {"LICENCE.txt": b""}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_pack_is_refused_and_changes_nothing(pack, tmp_path, fault):
    FAULTS[fault](pack, members(pack))
    before = tree(tmp_path)
    for out in ("kb", "new"):
        with pytest.raises(StoreError, match=r"cats\.tar\.zst"):
            wikisense.pull(pack, tmp_path / out)
    assert tree(tmp_path) == before
    assert not (tmp_path / "new").exists()


def test_a_manifest_that_lacks_an_entry_is_refused(pack, tmp_path):
    files, manifest = members(pack), wikisense.open(tmp_path / "kb").store.manifest
    for key in ("licence", "parts", "site", "skipped", "sources"):
        assert key in manifest
        write_manifest(tmp_path / MANIFEST, {k: v for k, v in manifest.items() if k != key})
        repack(pack, files | {MANIFEST: (tmp_path / MANIFEST).read_bytes()})
        with pytest.raises(StoreError, match="does not hold a whole knowledge base"):
            wikisense.pull(pack, tmp_path / "new")
        assert not (tmp_path / "new").exists()


def test_one_that_cannot_fit_is_refused(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(LimitError, match="unpacks to"):
        wikisense.pull(pack, tmp_path / "new")


def test_neither_call_replaces_something_else(pack, tmp_path):
    wiki = wikisense.build([{"title": "Tea", "text": "A drink."}], tmp_path / "tea", stages=[])
    with pytest.raises(InputError, match="not a packed knowledge base"):
        wiki.pack(tmp_path / "dump.xml")
    with pytest.raises(InputError, match="--replace"):
        wikisense.pull(pack, tmp_path / "tea")
    assert wikisense.pull(pack, tmp_path / "tea", replace=True).page("Lion")
