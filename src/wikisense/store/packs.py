"""A knowledge base as one file: a tar archive in zstd, which ends with its own SHA-256.

The digest stands in a frame that zstd skips, so `tar --zstd` reads the file too.
"""

import hashlib
import io
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import zstandard

from wikisense import limits
from wikisense._core.progress import Progress, size_text
from wikisense.errors import InputError, LimitError, NewerFormatError, StoreError
from wikisense.store.directory import ALIASES
from wikisense.store.disk import flush_to_disk, replacing
from wikisense.store.generation import FORMAT, MANIFEST, PART_FORMATS, Store
from wikisense.store.info import info_of
from wikisense.store.manifests import read_manifest

NOTICE = "LICENCE.txt"

_DIGEST_BYTES = 32
_DIGEST_FRAME = (0x184D2A50).to_bytes(4, "little") + _DIGEST_BYTES.to_bytes(4, "little")
_TRAILER_BYTES = len(_DIGEST_FRAME) + _DIGEST_BYTES
_ZSTD_START = b"\x28\xb5\x2f\xfd"
_LEVEL = 6
_BAD_MANIFEST = (AttributeError, KeyError, TypeError, ValueError)

_File = tuple[tarfile.TarInfo, IO[bytes]]


def write_pack(store: Store, out: Path, progress: Progress) -> str:
    """Returns the SHA-256 of the whole file. The same knowledge base gives the same bytes."""
    if out.exists() and not _is_pack(out):
        raise InputError(f"{out} exists and is not a packed knowledge base. Choose another name.")
    store.verify()
    aliases, arrays = store.folder.parent.parent / ALIASES, _array_sizes(store)
    files = {name: store.folder / name for name in (MANIFEST, *arrays)}
    files |= {ALIASES: aliases} if aliases.exists() else {}
    with replacing(out) as file:
        compressor = zstandard.ZstdCompressor(_LEVEL, threads=-1)
        with (
            compressor.stream_writer(file, closefd=False) as stream,
            # GNU's headers hold any size without an extended header.
            tarfile.open(None, "w|", stream, limits.MEGABYTE, format=tarfile.GNU_FORMAT) as archive,
        ):
            notice = f"{store.manifest['licence']}\n".encode()
            archive.addfile(_member(NOTICE, len(notice)), io.BytesIO(notice))
            for done, (name, path) in enumerate(files.items(), 1):
                with path.open("rb") as content:
                    archive.addfile(_member(name, path.stat().st_size), content)
                progress("Packing", done, len(files))
        file.flush()
        digest = _sha256(Path(file.name), file.tell())
        file.write(trailer := _DIGEST_FRAME + digest.digest())
        digest.update(trailer)
        flush_to_disk(file)
    return digest.hexdigest()


def unpack(pack: Path, name: str, folder: Path, progress: Progress) -> Store:
    """Write a pack's files into a new folder, and check them. `name` is the pack's, for messages.

    Only the files that its manifest lists are written, each with the size that it gives.
    """
    if not _is_pack(pack):
        raise StoreError(f"{name} is cut, or is not a file that `wikisense pack` wrote.")
    with pack.open("rb") as file:
        file.seek(-_DIGEST_BYTES, io.SEEK_END)
        if file.read() != _sha256(pack, pack.stat().st_size - _TRAILER_BYTES).digest():
            raise StoreError(f"{name} has been altered or damaged: its checksum is wrong.")
        file.seek(0)
        folder.mkdir(parents=True)
        try:
            store = _extract(_files_in(file), folder, progress)
            store.verify()
            info_of(store)  # It reads every entry that a manifest must have.
        except (LimitError, NewerFormatError):
            raise
        except (StoreError, tarfile.TarError, zstandard.ZstdError, *_BAD_MANIFEST) as error:
            raise StoreError(f"{name} does not hold a whole knowledge base: {error}") from error
    return store


def _extract(files: Iterator[_File], folder: Path, progress: Progress) -> Store:
    small = {NOTICE, MANIFEST, ALIASES}
    arrays: dict[str, int] = {}
    store, total = None, 0
    for member, content in files:
        if member.name in small and member.size <= limits.PACKED_RECORD_BYTES:
            small.remove(member.name)
        elif arrays.pop(member.name, None) != member.size:
            raise StoreError(
                f"its manifest lists no {member.name!r:.200} of {member.size:,} bytes."
            )
        (path := folder / member.name).parent.mkdir(exist_ok=True)
        with path.open("xb") as file:
            shutil.copyfileobj(content, file, limits.MEGABYTE)
            flush_to_disk(file)
        if member.name == MANIFEST:
            store = Store(folder, read_manifest(path, FORMAT, PART_FORMATS))
            arrays = _array_sizes(store)
            total = len(arrays)
            _check_room(sum(map(abs, arrays.values())), folder)
        progress("Unpacking", total - len(arrays), max(total, 1))
    if store is None:
        raise StoreError("it has no manifest.")
    return store


def _files_in(file: IO[bytes]) -> Iterator[_File]:
    stream = zstandard.ZstdDecompressor().stream_reader(file, closefd=False)
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_PlainMember) as archive:
        for member in archive:
            if content := archive.extractfile(member):
                yield member, content


class _PlainMember(tarfile.TarInfo):
    """Refuses links, devices and extended headers. `tarfile` would read the last whole."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> "_PlainMember":
        member = super().frombuf(buf, encoding, errors)
        if member.type != tarfile.REGTYPE:
            raise StoreError(f"{member.name!r:.200} is not a plain file.")
        return member


def _check_room(needed: int, folder: Path) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise LimitError(
            f"The knowledge base unpacks to {size_text(needed)}, and the disk has "
            f"{size_text(free)} free. Free some space, or choose another disk with --out."
        )


def _array_sizes(store: Store) -> dict[str, int]:
    return {
        f"{part}/{file}": size
        for part in store.manifest["parts"]
        for file, size in store.part(part).file_sizes.items()
    }


def _member(name: str, size: int) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size = size
    return member


def _is_pack(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size < len(_ZSTD_START) + _TRAILER_BYTES:
        return False
    with path.open("rb") as file:
        start = file.read(len(_ZSTD_START))
        file.seek(-_TRAILER_BYTES, io.SEEK_END)
        return start == _ZSTD_START and file.read().startswith(_DIGEST_FRAME)


def _sha256(path: Path, size: int) -> "hashlib._Hash":
    """Of the first `size` bytes."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(min(limits.MEGABYTE, size - file.tell())):
            digest.update(block)
    return digest
