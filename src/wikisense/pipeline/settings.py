"""What a user can choose about a build."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from wikisense.dumps.site import Site
from wikisense.errors import InputError
from wikisense.version import VERSION
from wikisense.workers import worker_count

# What one worker needs for the largest shard, with the shards that wait for it.
_WORKER_BYTES = 512 << 20
_DEFAULT_MEMORY = "8GB"


@dataclass(frozen=True)
class Choices:
    """What shapes the result, as the user gave it. The manifest records it for `update`."""

    partial: bool = False
    namespaces: list[int | str] | None = None
    lang: str | None = None
    base_url: str | None = None
    lemmas: bool = False
    stages: list[str] | None = None
    holdout: list[str] = field(default_factory=list)
    templates: str | None = None  # an absolute path


@dataclass(frozen=True)
class Settings:
    """The choices that stages need, resolved against the wiki."""

    namespaces: frozenset[int]
    partial: bool
    lemmas: bool
    holdout: tuple[str, ...]
    templates: Path | None


def workers_within(workers: int | None, memory: int | str | None) -> int:
    """Workers get half of `memory`; the dictionaries of titles, names and words need the rest."""
    fitting = max(1, _bytes_of(memory or _DEFAULT_MEMORY) // 2 // _WORKER_BYTES)
    return worker_count(workers) if workers and not memory else min(worker_count(workers), fitting)


def _bytes_of(memory: int | str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt]?)i?b?", str(memory).strip().lower())
    size = int(float(found[1]) * 1024 ** " kmgt".index(found[2] or " ")) if found else 0
    if size < _WORKER_BYTES // 2:
        raise InputError(f"The memory must be a size such as 4GB, and 256MB at least: {memory!r}.")
    return size


def source_key(path: Path, site: Site, settings: Settings) -> str:
    """Changes with the file, and with anything that would make it read differently."""
    stat = path.stat()
    templates = settings.templates and settings.templates.read_bytes()
    namespaces = sorted(settings.namespaces)
    return digest(VERSION, path, stat.st_size, stat.st_mtime_ns, site, namespaces, templates)


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
