"""`build`, `update`, `add_stages`, `upgrade` and `pull`: the calls that write a knowledge base."""

import contextlib
import dataclasses
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wikisense._core.progress import Progress
from wikisense._core.validation import one_flag, one_path, one_progress, one_text
from wikisense.building import adding, pulling
from wikisense.building.config import BuildConfig
from wikisense.building.destination import (
    check_apart,
    check_not_older,
    check_same_wiki,
    guard_destination,
    no_check,
)
from wikisense.building.fetching import build_documents, build_fetched, choose_dump, is_newer
from wikisense.building.plan import Plan, check_config, check_libraries, claimed, stages_of
from wikisense.building.resources import Resources
from wikisense.building.schedule import AfterStage
from wikisense.dumps.catalog import database_name, is_wiki_code
from wikisense.dumps.documents import are_documents
from wikisense.dumps.site import DOCUMENTS, Site
from wikisense.dumps.sources import StrPath
from wikisense.errors import InputError, StoreError
from wikisense.migrations.knowledge_base import origin_of, upgrade_knowledge_base
from wikisense.store.changes import Update, changes_between
from wikisense.store.directory import KbDirectory, data_folder, default_directory
from wikisense.store.generation import Store
from wikisense.wiki import Wiki

Sources = StrPath | Iterable[StrPath] | Iterable[Mapping[str, Any]]


class _Running(NamedTuple):
    resources: Resources
    date: str | None
    mirror: str | None
    progress: Progress


class _Target(NamedTuple):
    """Where a build goes, and what it may replace there."""

    directory: KbDirectory | None  # None for a folder in the data folder
    may_replace: bool = False
    updated: Store | None = None  # if given, the sources must be of the same wiki as this

    def checked(
        self, name: str, site: Site, files: list[Path], *, fetched: bool = False
    ) -> tuple[KbDirectory, AfterStage]:
        """The folder, which is called `name` by default, and a check to run during the build."""
        directory = self.directory or KbDirectory.at(data_folder() / name)
        check_apart(directory, files)
        if self.updated:
            check_same_wiki(self.updated, site)
        if self.updated or self.may_replace:
            return directory, no_check
        return directory, guard_destination(directory, site, files, fetched=fetched)


def build(
    sources: Sources,
    out: StrPath | None = None,
    *,
    replace: bool = False,
    workers: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    stages: Iterable[str] | None = None,
    linking_only: bool = False,
    partial: bool = False,
    holdout: Iterable[str] | None = None,
    namespaces: Iterable[int | str] | None = None,
    lang: str | None = None,
    base_url: str | None = None,
    lemmas: bool = False,
    templates: StrPath | None = None,
    type_rules: StrPath | None = None,
    ner_data: StrPath | Iterable[StrPath] = (),
    english: StrPath | None = None,
    wiktionary: StrPath | None = None,
    date: str | None = None,
    mirror: str | None = None,
    progress: Progress | None = None,
) -> Wiki:
    """Build a knowledge base in the folder `out`, and open it.

    An interrupted build resumes when it is called again. docs/building.md tells more of each
    argument, under the name of its flag.

    Args:
        sources: Dump files, folders or patterns; or one wiki's code such as "simple", whose dump
            is then downloaded; or your own titled documents, as files or dicts.
        out: The folder. By default, one in the user's data folder.
        replace: Build even over a knowledge base of another wiki, or of other documents.

        -- What is read
        date: With a code, the day of the dump to take. By default, the newest.
        mirror: With a code, the address of the download site.
        partial: The files are a slice of a wiki, so keep the links that leave it.
        namespaces: Whose pages are articles, by name or number. By default, the main one.
        lang: The language, where the dump names a wrong one or none.
        base_url: What precedes a title in a page's URL.
        templates: A TOML file of patterns for your own inline templates.

        -- What is made
        stages: Only these optional stages, and those that they need.
        linking_only: Keep just what linking reads, and no text.
        lemmas: Count lemmas in place of stems.
        holdout: Titles or texts, whose articles are left out of every count and model.

        -- More evidence for entity types and the tagger
        type_rules: A TOML file of more rules or other labels.
        ner_data: CoNLL files to train the tagger on as well.
        english: A knowledge base that lends its types through language links.
        wiktionary: A knowledge base that tells common words from names.

        -- How it runs, which never changes the result
        workers: How many threads. By default, one for each core.
        memory: What to keep within, in bytes or as in "4GB".
        scheduler: The address of a Dask scheduler to run the shards on.
        progress: Called as `progress(step, done, total)`.

    Returns:
        The open `Wiki`.

    Raises:
        InputError: An argument cannot be used, or `out` holds another knowledge base.
        DumpError: A source is cut, damaged or not a dump.
        DownloadError: The dump cannot be found or fetched.
        StoreError: The folder is busy, holds other files or cannot be written.

    Example:
        >>> notes = [{"title": "Tea", "text": "Tea is a drink made from leaves."}]
        >>> wikisense.build(notes, "notes-kb", stages=["terms"]).page("Tea").text
        'Tea is a drink made from leaves.'
    """
    config = BuildConfig(
        partial=one_flag(partial, "partial"),
        namespaces=None if namespaces is None else [str(n) for n in _listed(namespaces)],
        lang=None if lang is None else one_text(lang, "language"),
        base_url=None if base_url is None else one_text(base_url, "base URL"),
        lemmas=one_flag(lemmas, "lemmas"),
        stages=None if stages is None else _stage_names(stages),
        linking_only=one_flag(linking_only, "linking_only"),
        holdout=[] if holdout is None else sorted({str(item) for item in _listed(holdout)}),
        templates=_absolute(templates),
        type_rules=_absolute(type_rules),
        ner_data=[str(_absolute(path)) for path in _listed(ner_data or ())],
        english=_absolute(english),
        wiktionary=_absolute(wiktionary),
    )
    check_config(config)
    directory = None if out is None else KbDirectory.at(out)
    running = _Running(
        Resources.of(workers, memory, scheduler), date, mirror, one_progress(progress)
    )
    target = _Target(directory, may_replace=one_flag(replace, "replace"))
    return Wiki(_build(_listed(sources), target, config, running))


def update(
    path: StrPath | None = None,
    sources: Sources | None = None,
    *,
    workers: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    date: str | None = None,
    mirror: str | None = None,
    progress: Progress | None = None,
) -> Update:
    """Rebuild a knowledge base with its saved settings, from the newest dump or from `sources`.

    Readers carry on meanwhile, each on the generation that it opened. One from an earlier release
    ends up in the current format, even where there is no newer dump.

    Args:
        path: The knowledge base. By default, the one that `wikisense.open` would take.
        sources: New dump files or documents. Needed if it was not built from a wiki's code.
        workers: As for `build`.
        memory: As for `build`.
        scheduler: As for `build`.
        date: As for `build`.
        mirror: As for `build`.
        progress: As for `build`.

    Returns:
        Whether it was rebuilt, how many articles were added, and which were renamed or deleted.

    Raises:
        InputError: There is no dump to look for, or the sources are of another wiki.
        WikisenseError: Any error of `build`. The knowledge base stays as it was.

    Example:
        >>> tea, milk = ({"title": title, "text": "A drink."} for title in ("Tea", "Milk"))
        >>> _ = wikisense.build([tea], "drinks", stages=["terms"])
        >>> wikisense.update("drinks", [tea, milk]).added
        1
    """
    directory = default_directory() if path is None else KbDirectory.at(path)
    resources, progress = Resources.of(workers, memory, scheduler), one_progress(progress)
    old = directory.open(any_format=True)
    config, origin = BuildConfig(**old.manifest["settings"]), origin_of(old)
    check_config(config)
    new = old
    if sources is not None:
        running = _Running(resources, date, mirror, progress)
        new = _build(_listed(sources), _Target(directory, updated=old), config, running)
    elif origin is not None:
        check_libraries(stages_of(config))
        mirror = mirror or origin["mirror"]
        dump = choose_dump(origin["wiki"], date, mirror, directory)
        if is_newer(dump, origin, was_named=bool(date)):
            new = build_fetched(dump, mirror, directory, config, resources, progress, no_check)
    elif not old.is_outdated:
        raise InputError(
            f"{directory.path} was built from files, so there is no dump to look for. Name the new "
            f"files, or a wiki's code: wikisense update --kb {directory.path} SOURCE..."
        )
    upgrade_knowledge_base(directory, resources, progress)
    changes = changes_between(old, new)
    # Our own lease would keep the old generation from being cleared away.
    del old, new
    with claimed(directory):
        directory.clear_unused()
    return changes


def add_stages(
    stages: Iterable[str],
    path: StrPath | None = None,
    *,
    workers: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Wiki:
    """Run stages that a knowledge base was built without, and open it. No dump is needed.

    Args:
        stages: Their names, such as "linker" or "esa". Those that they need are run too.
        path: The knowledge base. By default, the one that `wikisense.open` would take.
        workers: As for `build`.
        memory: As for `build`.
        scheduler: As for `build`.
        progress: As for `build`.

    Returns:
        The open `Wiki`, the same as one build with all its stages would give.

    Raises:
        InputError: There is no such stage, or it was built for linking alone.
        StoreError: It is missing, damaged or busy.

    Example:
        >>> _ = wikisense.build([{"title": "Tea", "text": "A drink."}], "tea", stages=[])
        >>> wikisense.add_stages(["terms"], "tea").info().terms
        3
    """
    directory = default_directory() if path is None else KbDirectory.at(path)
    resources = Resources.of(workers, memory, scheduler)
    return Wiki(
        adding.add_stages(directory, _stage_names(stages), resources, one_progress(progress))
    )


def upgrade(
    path: StrPath | None = None,
    *,
    skip_missing: bool = False,
    workers: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> bool:
    """Bring a knowledge base or an index from an earlier release to the current format.

    It needs no dump and no network. What has changed is made again from the stored text, and
    takes the old data's place in one step, so a failure or a kill loses nothing.

    Args:
        path: Its folder. By default, the knowledge base that `wikisense.open` would take. For an
            index, its knowledge base is upgraded first.
        skip_missing: Do without files such as `ner_data` that the build learned from, if they
            are gone.
        workers: As for `build`.
        memory: As for `build`.
        progress: As for `build`.

    Returns:
        True if it was upgraded, and False if it was current already.

    Raises:
        StoreError: It is missing, damaged, busy, or from a later release.
        InputError: A file that the build learned from is gone.

    Example:
        >>> wikisense.upgrade(wiki.info().path)
        False
    """
    from wikisense.migrations import index

    resources, progress = Resources.of(workers, memory, None), one_progress(progress)
    skip_missing = one_flag(skip_missing, "skip_missing")
    directory = default_directory() if path is None else KbDirectory.at(path)
    if not index.is_index(directory.path):
        return upgrade_knowledge_base(directory, resources, progress, skip_missing=skip_missing)
    if not index.is_outdated(directory.path):
        return False
    wiki = KbDirectory.at(index.knowledge_base_of(directory.path))
    upgrade_knowledge_base(wiki, resources, progress, skip_missing=skip_missing)
    index.upgrade_index(directory.path, progress)
    # The index had kept an old generation. Where that cannot be deleted now, a rebuild does it.
    with contextlib.suppress(StoreError), claimed(wiki):
        wiki.clear_unused()
    return True


def pull(
    source: StrPath,
    out: StrPath | None = None,
    *,
    sha256: str | None = None,
    replace: bool = False,
    progress: Progress | None = None,
) -> Wiki:
    """Install a knowledge base that `Wiki.pack` wrote, and open it.

    An interrupted download resumes when it is called again. Every checksum is verified before
    anything in `out` changes.

    Args:
        source: The pack's web address, or its path.
        out: The folder. By default, one in the user's data folder, named after the pack.
        sha256: The checksum that its publisher gives, to be sure that it is their file.
        replace: Install it even over a knowledge base of another wiki.
        progress: As for `build`.

    Returns:
        The open `Wiki`.

    Raises:
        DownloadError: The file cannot be fetched.
        StoreError: It is cut or altered, or holds anything but a knowledge base.
        InputError: It does not fit on the disk, or `out` holds another knowledge base.

    Example:
        >>> checksum = wiki.pack("sample.tar.zst")
        >>> wikisense.pull("sample.tar.zst", "copy", sha256=checksum).page("Lion").title
        'Lion'
    """
    source = source if isinstance(source, str) else str(one_path(source, "pack's path"))
    directory = KbDirectory.at(data_folder() / pulling.pack_name(source) if out is None else out)
    sha256 = None if sha256 is None else one_text(sha256, "checksum")
    progress, replace = one_progress(progress), one_flag(replace, "replace")
    return Wiki(pulling.pull(source, directory, sha256, progress, replace=replace))


def _build(sources: list[Any], target: _Target, config: BuildConfig, running: _Running) -> Store:
    resources, date, mirror, progress = running
    if not all(isinstance(source, str | os.PathLike | Mapping) for source in sources):
        raise InputError("The sources must be paths, a wiki's code, or dicts of title and text.")
    paths = [Path(source).expanduser() for source in sources if not isinstance(source, Mapping)]
    if len(sources) == 1 and _is_code(sources[0]):
        wiki = database_name(sources[0])
        directory, check = target.checked(wiki, Site(database=wiki), [], fetched=True)
        check_libraries(stages_of(config))
        dump = choose_dump(wiki, date, mirror, directory)
        if not (date or target.may_replace):
            check_not_older(directory, dump)
        return build_fetched(dump, mirror, directory, config, resources, progress, check)
    if date or mirror:
        raise InputError(
            "A date or a mirror goes with one wiki's code, such as simple, de or enwiktionary. "
            "These sources are files, or no such code."
        )
    if sources and all(map(are_documents, sources)):
        name = paths[0].absolute().stem if paths else DOCUMENTS
        directory, check = target.checked(name, Site(database=DOCUMENTS), paths)
        return build_documents(sources, directory, config, resources, progress, check)
    if len(paths) < len(sources):
        raise InputError("Give either dumps or documents, not both.")
    plan = Plan.of(sources, config)
    check_libraries(plan.stages)
    paths = plan.sources.paths
    directory, check = target.checked(paths[0].name.partition(".xml")[0], plan.sources.site, paths)
    with claimed(directory):
        return dataclasses.replace(plan, after_stage=check).build(directory, resources, progress)


def _is_code(source: Any) -> bool:
    """A file or folder of that name wins over a code, unless it is empty or a knowledge base."""
    if not isinstance(source, str) or not is_wiki_code(source):
        return False
    path = Path(source)
    return not (path.is_file() or any(path.glob("*"))) or KbDirectory.at(path).is_ours


def _stage_names(stages: Iterable[str]) -> list[str]:
    return [one_text(stage, "stage") for stage in _listed(stages)]


def _absolute(path: StrPath | None) -> str | None:
    return None if path is None else str(one_path(path).absolute())


def _listed(items: Any) -> list[Any]:
    is_many = isinstance(items, Iterable) and not isinstance(items, str | Mapping)
    return list(items) if is_many else [items]
