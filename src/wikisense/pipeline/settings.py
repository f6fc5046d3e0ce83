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
    # The rest are absolute paths.
    templates: str | None = None
    type_rules: str | None = None
    ner_data: list[str] = field(default_factory=list)  # CoNLL files
    english: str | None = None  # a knowledge base that lends its types through language links
    wiktionary: str | None = None  # a knowledge base that tells common words

    @property
    def files(self) -> list[Path]:
        """What a resumed build must find unchanged."""
        named = [self.templates, self.type_rules, *self.ner_data, self.english, self.wiktionary]
        return [Path(name) for name in named if name]


@dataclass(frozen=True)
class Settings:
    """The choices, with the namespaces resolved against the wiki."""

    choices: Choices
    namespaces: frozenset[int]

    @property
    def templates(self) -> Path | None:
        return Path(self.choices.templates) if self.choices.templates else None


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
    templates = settings.templates and stamp(settings.templates)
    return digest(VERSION, stamp(path), site, sorted(settings.namespaces), templates)


def stamp(path: Path) -> tuple[Path, int, int]:
    stat = path.stat()
    return path, stat.st_size, stat.st_mtime_ns


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
