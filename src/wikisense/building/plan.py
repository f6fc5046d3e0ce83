"""Builds a knowledge base from dump files, as a new generation of its folder."""

import contextlib
import dataclasses
import errno
import sys
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from wikisense._core.progress import Progress
from wikisense.building.config import BuildConfig, ResolvedConfig, digest, source_key, stamp
from wikisense.building.draft import READ, Draft
from wikisense.building.resources import Resources
from wikisense.building.schedule import (
    AfterStage,
    check_feature_settings,
    chosen_stages,
    run_stages,
)
from wikisense.building.stages.categories import lacks_category_names
from wikisense.building.workspace import Workspace
from wikisense.dumps.receipts import size_and_time
from wikisense.dumps.scanning import CATEGORY_NAMESPACE, namespace_numbers
from wikisense.dumps.site import Site
from wikisense.dumps.sources import Sources, StrPath, find_sources
from wikisense.errors import DumpError, InputError, StoreError
from wikisense.store.directory import KbDirectory
from wikisense.store.generation import FORMAT, MANIFEST, Store
from wikisense.store.manifests import write_manifest
from wikisense.store.mappings import resident_within
from wikisense.text.stems import stemmer_for
from wikisense.version import VERSION
from wikisense.wikitext.dialect import Dialect

_LINKING_STAGES = ["linker", "types"]
# The beginnings of the names of arrays that only training, or other features, read.
_UNREAD_BY_LINKING = {
    "pages": ("bodies.", "marks."),
    "links": ("spans.", "outgoing."),
    "languages": ("",),
    "names": ("of_pages.",),
}


@dataclasses.dataclass(frozen=True)
class Plan:
    """A build whose sources and choices have been checked, with nothing written yet."""

    sources: Sources
    settings: ResolvedConfig
    stages: list[str]
    # Called after each stage with its name and the draft. It may end the build by raising.
    after_stage: AfterStage = lambda stage, store: None

    @classmethod
    def of(cls, files: list[StrPath], config: BuildConfig, *, fetched: bool = False) -> "Plan":
        """`fetched` says that we downloaded the files, so that the user cannot mend the set."""
        sources = find_sources(files, config.lang, config.base_url)
        sources = dataclasses.replace(sources, are_temporary=fetched)
        if lacks_category_names(sources):
            path = sources.tables.pop("categorylinks")
            if not fetched:
                raise DumpError(
                    f"{path} gives its categories only as numbers. Add the linktarget table of "
                    "the same dump, which names them, or leave this file out."
                )
        stemmer_for(sources.site.lang, lemmas=config.lemmas)
        # Category pages are always read, as categories.
        namespaces = namespace_numbers(config.namespaces, sources.site) - {CATEGORY_NAMESPACE}
        return cls(sources, ResolvedConfig(config, namespaces), stages_of(config))

    def build(
        self,
        directory: KbDirectory,
        resources: Resources,
        progress: Progress,
        dump: dict[str, Any] | None = None,
    ) -> Store:
        """Needs `claimed(home)`. `dump` says where the files came from, if they were fetched."""
        site, settings = self.sources.site, self.settings
        file_keys = [source_key(path, site, settings) for path in self.sources.paths]
        key = digest(file_keys, settings.config, list(map(stamp, settings.config.files)))
        with resident_within(resources.memory):
            self.run(
                Draft(directory.work, key, self._empty_manifest(dump)),
                directory,
                resources,
                progress,
            )
        return directory.publish(directory.work / Draft.FOLDER)

    def run(
        self, draft: Draft, directory: KbDirectory, resources: Resources, progress: Progress
    ) -> None:
        """Finish the draft. Let go of it before publishing: Windows cannot rename mapped files."""
        present = [path for path in self.sources.paths if path.exists()]
        with resources.started(present, directory.work) as workers:
            stopped = threading.Event()
            work = Workspace("", self.sources, self.settings, draft, workers, progress, stopped)
            run_stages(self.stages, work, self.after_stage)
        if self.settings.config.linking_only:
            draft.drop(_UNREAD_BY_LINKING)
        write_manifest(draft.folder / MANIFEST, self._finished_manifest(draft.manifest))

    def _empty_manifest(self, dump: dict[str, Any] | None) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "wikisense": VERSION,
            "site": dataclasses.asdict(self.sources.site),
            "licence": self.sources.site.licence,
            "dump": dump,
            "settings": dataclasses.asdict(self.settings.config),
            "stages": {},
            "skipped": {},
            "parts": {},
        }

    def _finished_manifest(self, manifest: dict[str, Any]) -> dict[str, Any]:
        manifest = manifest | {"built": datetime.now(UTC).isoformat(timespec="seconds")}
        if not self.sources.paths:
            return manifest
        read = dict(manifest["stages"][READ])
        del read["shards"]
        sources = [
            {"name": path.name, "size": size_and_time(path)[0], "sha1": sha1}
            for path, sha1 in zip(self.sources.paths, read.pop("sha1"), strict=True)
        ]
        return manifest | {"sources": sources, "stages": manifest["stages"] | {READ: read}}


def stages_of(config: BuildConfig) -> list[str]:
    return chosen_stages(_LINKING_STAGES if config.linking_only else config.stages)


def check_libraries(stages: list[str]) -> None:
    """Load the compiled libraries now, not hours into a build, when their stage comes."""
    if "linker" not in stages:
        return
    try:
        import lightgbm  # noqa: F401
    except (ImportError, OSError) as error:
        remedy = "`brew install libomp`" if sys.platform == "darwin" else "the package libgomp1"
        raise StoreError(
            f"LightGBM, which trains the linker, does not load: {str(error).splitlines()[0]}. It "
            f"needs the OpenMP library (libomp on a Mac): install {remedy}. Or build without a "
            "linker: --stages esa,vectors,taxonomy,tagger"
        ) from error


def check_config(config: BuildConfig) -> None:
    """Refuse what is wrong whatever the dump, so that no download comes first."""
    chosen_stages(config.stages)
    if config.linking_only and config.stages is not None:
        raise InputError("A build for linking alone chooses its own stages. Leave out --stages.")
    for path in config.files:
        if not path.exists():
            raise InputError(f"Cannot read {path}: there is no such file.")
    check_feature_settings(config)
    site = Site().with_choices(config.lang, config.base_url)
    Dialect(site.lang, templates=Path(config.templates) if config.templates else None)


@contextlib.contextmanager
def claimed(directory: KbDirectory) -> Iterator[None]:
    """Hold the folder for one build, and explain what the machine refuses meanwhile."""
    try:
        with directory.writing():
            yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise StoreError(
                f"The disk that holds {directory.path} is full. Free some space and run the same "
                "command again: the build goes on where it stopped."
            ) from error
        raise StoreError(
            f"Cannot build in {directory.path}: {error.strerror or error}"
            + (f": {error.filename}." if error.filename else ".")
        ) from error
    except MemoryError as error:
        raise StoreError(
            f"The build in {directory.path} ran out of memory. Run it again with fewer workers: "
            "it goes on where it stopped."
        ) from error
