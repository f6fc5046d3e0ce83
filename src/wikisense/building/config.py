"""What a user can choose about a build."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from wikisense.dumps.receipts import size_and_time
from wikisense.dumps.site import Site
from wikisense.version import VERSION


@dataclass(frozen=True)
class BuildConfig:
    """What shapes the result, as the user gave it. The manifest records it for `update`."""

    partial: bool = False
    namespaces: list[int | str] | None = None
    lang: str | None = None
    base_url: str | None = None
    lemmas: bool = False
    stages: list[str] | None = None
    linking_only: bool = False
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
class ResolvedConfig:
    """The choices, with the namespaces resolved against the wiki."""

    config: BuildConfig
    namespaces: frozenset[int]

    @property
    def templates(self) -> Path | None:
        return Path(self.config.templates) if self.config.templates else None


def source_key(path: Path, site: Site, settings: ResolvedConfig) -> str:
    """Changes with the file, and with anything that would make it read differently."""
    templates = settings.templates and stamp(settings.templates)
    return digest(VERSION, stamp(path), site, sorted(settings.namespaces), templates)


def stamp(path: Path) -> tuple[Path, int, int]:
    return path, *size_and_time(path)


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
