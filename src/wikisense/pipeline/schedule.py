"""The stages of a build, what each needs, and the running of them."""

import dataclasses
import importlib
import shutil
from collections.abc import Iterable
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from wikisense.errors import InputError, UnsupportedError
from wikisense.pipeline.workspace import Workspace
from wikisense.store.generation import FOR_LINKING_ALONE


@dataclass(frozen=True)
class Stage:
    """Its module in `stages` has a `run(work)`, which raises UnsupportedError with the reason if
    this wiki cannot support the stage."""

    needs: tuple[str, ...] = ()
    optional: bool = False
    by_default: bool = True
    # Whether the stages that need this one read its checkpoints, rather than a part.
    hands_on: bool = False


# Each comes after those that it needs. `terms` comes late, to fill the cores while `names` and
# `phrases` merge.
STAGES = {
    "read": Stage(hands_on=True),
    "roster": Stage(("read",), hands_on=True),
    "pages": Stage(("read", "roster")),
    "holdout": Stage(("pages",)),
    "links": Stage(("read", "roster", "holdout")),
    "categories": Stage(("read", "roster", "holdout")),
    "languages": Stage(("read", "roster", "pages")),
    "names": Stage(("links",)),
    "terms": Stage(("holdout",), optional=True),
    "phrases": Stage(("names",), optional=True),
    "esa": Stage(("terms", "names"), optional=True),
    "taxonomy": Stage(("categories", "links"), optional=True),
    "vectors": Stage(("esa", "phrases"), optional=True),
    "linker": Stage(("categories", "phrases", "terms", "taxonomy"), optional=True),
    "types": Stage(("categories", "languages", "phrases", "terms"), optional=True),
    "list_types": Stage(("types",), optional=True, by_default=False),
    "tagger": Stage(("types",), optional=True),
}


def chosen_stages(asked: Iterable[str] | None) -> list[str]:
    """The stages asked for, those that they need, and those that every knowledge base has."""
    items = ["default"] if asked is None else asked
    wanted = {name.strip().lower() for item in items for name in item.split(",")} - {""}
    if "default" in wanted:
        wanted ^= {"default"}
        wanted |= {name for name, stage in STAGES.items() if stage.by_default}
    if unknown := wanted - STAGES.keys():
        optional = ", ".join(name for name, stage in STAGES.items() if stage.optional)
        raise InputError(
            f"There is no stage {min(unknown)!r}. Those to choose from: default, {optional}."
        )
    for name, stage in reversed(STAGES.items()):
        if name in wanted or not stage.optional:
            wanted |= {name, *stage.needs}
    return [name for name in STAGES if name in wanted]


def run_stages(chosen: list[str], work: Workspace) -> None:
    """With several workers, two stages run at once, so that one's merge leaves no core idle."""
    for name in STAGES.keys() - chosen:
        reason = (
            FOR_LINKING_ALONE
            if work.settings.choices.linking_only
            else f"it was built without the stage {name!r}; add it: update --add-stages {name}"
        )
        work.draft.skip(name, reason)
    if work.workers.count == 1:
        for name in chosen:
            _run_stage(name, work, [])
        return
    futures: dict[str, Future[None]] = {}
    with ThreadPoolExecutor(2, "wikisense-stage") as coordinators:
        try:
            for name in chosen:
                needed = [futures[need] for need in STAGES[name].needs]
                futures[name] = coordinators.submit(_run_stage, name, work, needed)
            wait(futures.values(), return_when=FIRST_EXCEPTION)
        finally:
            work.stopped.set()
    for future in futures.values():
        if not isinstance(future.exception(), CancelledError):
            future.result()


def _run_stage(name: str, shared: Workspace, needed: list[Future[None]]) -> None:
    if any(future.exception() for future in needed):
        raise CancelledError
    work, draft = dataclasses.replace(shared, stage=name, summary={}), shared.draft
    work.check_running()
    if draft.is_finished(name):
        return
    work.scratch.mkdir(exist_ok=True)
    try:
        importlib.import_module(f"{__package__}.stages.{name}").run(work)
    except UnsupportedError as reason:
        draft.skip(name, str(reason))
        shutil.rmtree(draft.folder / name, ignore_errors=True)
    draft.finish(name, work.summary)
    for done in (name, *STAGES[name].needs):
        users = [user for user, stage in STAGES.items() if done in stage.needs]
        if not STAGES[done].hands_on or all(map(draft.is_finished, users)):
            shutil.rmtree(draft.scratch(done), ignore_errors=True)
