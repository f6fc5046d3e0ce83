"""Installs a packed knowledge base, from a web address or a file."""

import contextlib
import hashlib
import logging
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from wikisense._core.progress import Progress
from wikisense.building.config import digest
from wikisense.building.destination import guard_destination
from wikisense.building.draft import Draft
from wikisense.building.plan import claimed
from wikisense.dumps.remote import Dump, DumpFile
from wikisense.errors import DownloadError, InputError, LimitError, StoreError
from wikisense.store.directory import ALIASES, KbDirectory
from wikisense.store.generation import Store
from wikisense.store.packs import unpack

_log = logging.getLogger(__name__)


def is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def pack_name(source: str) -> str:
    """What its knowledge base is called in the data folder: "simple" for ".../simple.tar.zst"."""
    path = urlsplit(source).path if is_address(source) else source
    return re.sub(r"[^\w-]", "_", Path(path).name.partition(".")[0]) or "pulled"


def pull(
    source: str, directory: KbDirectory, sha256: str | None, progress: Progress, *, replace: bool
) -> Store:
    """Nothing in the folder changes until the whole pack has been checked."""
    if sha256 is not None and not re.fullmatch(r"[0-9a-f]{64}", sha256 := sha256.lower()):
        raise InputError("A SHA-256 has 64 hexadecimal digits.")
    name = _without_secrets(source) if is_address(source) else source
    remote = _remote_file(source, sha256) if is_address(source) else None
    if remote is None:
        _check_file(Path(source), sha256)
    with _claimed_until_refused(directory) as scratch:
        pack = Path(source) if remote is None else _downloaded(remote, scratch, progress)
        shutil.rmtree(draft := scratch / Draft.FOLDER, ignore_errors=True)
        new = unpack(pack, name, draft, progress)
        if not replace:
            guard_destination(directory, new.site)("pages", new)
        del new
        _install_aliases(draft / ALIASES, directory.path / ALIASES)
        store = directory.publish(draft)
        shutil.rmtree(scratch)
    return store


def _without_secrets(address: str) -> str:
    """The address as messages give it: without a password, or a query that may hold a token."""
    return address.partition("?")[0].rpartition("@")[2]


@contextlib.contextmanager
def _claimed_until_refused(directory: KbDirectory) -> Iterator[Path]:
    """A folder for the work. A bad pack leaves no trace, while a download is kept to resume."""
    is_new, scratch = not directory.path.exists(), directory.path / "pulling"
    with claimed(directory):
        try:
            yield scratch
        except (StoreError, LimitError):
            shutil.rmtree(directory.path if is_new else scratch, ignore_errors=True)
            raise
        finally:
            shutil.rmtree(scratch / Draft.FOLDER, ignore_errors=True)
            with contextlib.suppress(OSError):
                scratch.rmdir()  # It stays if it holds a download.


def _remote_file(address: str, sha256: str | None) -> DumpFile:
    import httpx

    from wikisense.dumps.http import DownloadSite

    try:
        with DownloadSite() as site:
            size = site.size(address)
    except httpx.InvalidURL as error:
        raise InputError(f"That is not a web address: {error}.") from None
    if not size:
        raise DownloadError(
            f"The site gives no size for {_without_secrets(address)}. Download it, and name the "
            "file."
        )
    return DumpFile(f"{digest(address, size)}.zst", address, size, "sha256", sha256)


def _downloaded(file: DumpFile, folder: Path, progress: Progress) -> Path:
    from wikisense.dumps.download import download

    for path in folder.glob("*.zst*"):
        if not path.name.startswith(file.name):
            path.unlink()  # Of another address, or of an earlier file at this one.
    return download(Dump("", "", (file,)), folder, progress)[0]


def _check_file(path: Path, sha256: str | None) -> None:
    if not path.is_file():
        raise InputError(f"Cannot read {path}: there is no such file.")
    if sha256:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                raise StoreError(f"{path} does not have the SHA-256 that was given.")


def _install_aliases(packed: Path, kept: Path) -> None:
    if packed.exists() and not kept.exists():
        packed.rename(kept)
    elif packed.exists() and packed.read_bytes() != kept.read_bytes():
        _log.warning("The aliases in %s stay; the pack has other ones, which are not used", kept)
