"""`build`, `update` and `add_stages`: from files or a wiki's code to an open `Wiki`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wikisense._core.progress import Progress
from wikisense._core.validation import one_flag, one_path, one_progress, one_text
from wikisense.building import adding
from wikisense.building.config import BuildConfig
from wikisense.building.destination import check_apart, check_same_wiki, default_destination
from wikisense.building.fetching import build_documents, build_fetched, newest_dump
from wikisense.building.plan import Plan, check_config, claimed
from wikisense.building.resources import Resources
from wikisense.dumps.catalog import is_wiki_code
from wikisense.dumps.documents import are_documents
from wikisense.dumps.site import DOCUMENTS, Site
from wikisense.dumps.sources import StrPath
from wikisense.errors import InputError
from wikisense.store.changes import Update, changes_between
from wikisense.store.directory import KbDirectory, default_directory
from wikisense.store.generation import Store
from wikisense.wiki import Wiki

Sources = StrPath | Iterable[StrPath] | Iterable[Mapping[str, Any]]


class _Running(NamedTuple):
    resources: Resources
    date: str | None
    mirror: str | None
    progress: Progress


def build(
    sources: Sources,
    out: StrPath | None = None,
    *,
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

    `sources` are dump files, folders or patterns; one wiki's code such as "simple", whose dump is
    then downloaded; or your own titled documents, as files or dicts. Without `out`, it goes in the
    user's data folder. An interrupted build resumes when called again. docs/building.md describes
    the other arguments.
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
    return Wiki(_build(_listed(sources), directory, config, running))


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
    """Rebuild with the saved settings from the newest dump, or from `sources`.

    Readers carry on meanwhile, each on the generation that it opened.
    """
    directory = default_directory() if path is None else KbDirectory.at(path)
    resources, progress = Resources.of(workers, memory, scheduler), one_progress(progress)
    old = directory.open()
    config, fetched = BuildConfig(**old.manifest["settings"]), old.manifest["dump"]
    check_config(config)
    if sources is not None:
        new = _build(
            _listed(sources), directory, config, _Running(resources, date, mirror, progress), old
        )
    elif fetched is None:
        raise InputError(
            f"{directory.path} was built from files, so there is no dump to look for. Name the new "
            f"files, or a wiki's code: wikisense update --kb {directory.path} SOURCE..."
        )
    else:
        mirror = mirror or fetched["mirror"]
        dump = newest_dump(fetched["wiki"], date, mirror)
        is_current = dump.date == fetched["date"] or (dump.date < fetched["date"] and not date)
        new = (
            old
            if is_current
            else build_fetched(dump, mirror, directory, config, resources, progress)
        )
    changes = changes_between(old, new)
    # Our own lease would keep the old generation from being cleared away.
    del old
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
    """Run stages that a knowledge base was built without, and open it. No dump is needed."""
    directory = default_directory() if path is None else KbDirectory.at(path)
    resources = Resources.of(workers, memory, scheduler)
    return Wiki(
        adding.add_stages(directory, _stage_names(stages), resources, one_progress(progress))
    )


def _build(
    sources: list[Any],
    directory: KbDirectory | None,
    config: BuildConfig,
    running: _Running,
    old: Store | None = None,
) -> Store:
    """With `old`, the sources must be of the same wiki as that."""
    resources, date, mirror, progress = running

    def destination(name: str, site: Site, *, fetched: bool = False) -> KbDirectory:
        if old:
            check_same_wiki(old, site)
        chosen = directory or default_destination(name, site, fetched=fetched)
        check_apart(chosen, [] if fetched else paths)
        return chosen

    if not all(isinstance(source, str | os.PathLike | Mapping) for source in sources):
        raise InputError("The sources must be paths, a wiki's code, or dicts of title and text.")
    paths = [Path(source).expanduser() for source in sources if not isinstance(source, Mapping)]
    if len(sources) == 1 and _is_code(sources[0]):
        dump = newest_dump(sources[0], date, mirror)
        directory = destination(dump.wiki, Site(database=dump.wiki), fetched=True)
        return build_fetched(dump, mirror, directory, config, resources, progress)
    if date or mirror:
        raise InputError("A date or a mirror goes with a wiki's code, such as simple, not files.")
    if sources and all(map(are_documents, sources)):
        name = paths[0].absolute().stem if paths else DOCUMENTS
        directory = destination(name, Site(database=DOCUMENTS))
        return build_documents(sources, directory, config, resources, progress)
    if len(paths) < len(sources):
        raise InputError("Give either dumps or documents, not both.")
    plan = Plan.of(sources, config)
    paths = plan.sources.paths
    directory = destination(paths[0].name.partition(".xml")[0], plan.sources.site)
    with claimed(directory):
        return plan.build(directory, resources, progress)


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
