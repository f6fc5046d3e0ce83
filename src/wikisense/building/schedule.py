"""The stages of a build, what each needs, and the running of them."""

import dataclasses
import importlib
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from wikisense.building.config import BuildConfig
from wikisense.building.workspace import Workspace
from wikisense.errors import InputError, UnsupportedError
from wikisense.store.generation import FOR_LINKING_ALONE, Store, not_asked_for

AfterStage = Callable[[str, Store], None]


@dataclass(frozen=True)
class Stage:
    """One step of the build."""

    # Imported when the stage runs. Its `run(work)` raises UnsupportedError, with the reason, if
    # this wiki cannot support the stage.
    module: str
    needs: tuple[str, ...] = ()
    optional: bool = False
    by_default: bool = True
    # Whether the stages that need this one read its checkpoints, rather than a part.
    hands_on: bool = False


# Each comes after those that it needs. `terms` comes late, to fill the cores while `names` and
# `phrases` merge.
STAGES = {
    "read": Stage("building.stages.read", hands_on=True),
    "roster": Stage("building.stages.deduplication", ("read",), hands_on=True),
    "pages": Stage("building.stages.pages", ("read", "roster")),
    "holdout": Stage("building.stages.holdout", ("pages",)),
    "links": Stage("building.stages.links", ("read", "roster", "holdout")),
    "categories": Stage("building.stages.categories", ("read", "roster", "holdout")),
    "languages": Stage("building.stages.languages", ("read", "roster", "pages")),
    "names": Stage("building.stages.names", ("links",)),
    "terms": Stage("building.stages.terms", ("holdout",), optional=True),
    "phrases": Stage("building.stages.phrases", ("names",), optional=True),
    "esa": Stage("relatedness.esa.stage", ("terms", "names"), optional=True),
    "taxonomy": Stage("relatedness.wikirelate.stage", ("categories", "links"), optional=True),
    "types": Stage(
        "ner.entity_types.stage", ("categories", "languages", "phrases", "terms"), optional=True
    ),
    "list_types": Stage("ner.entity_types.list_stage", ("types",), optional=True, by_default=False),
    "tagger": Stage("ner.tagger.stage", ("types",), optional=True),
    "linker": Stage(
        "linking.training.stage",
        ("categories", "phrases", "terms", "taxonomy", "tagger"),
        optional=True,
    ),
    "vectors": Stage("relatedness.embeddings.stage", ("esa", "phrases"), optional=True),
}
# Each has a `check(config)`, which raises before the build starts what its stages would raise.
_FEATURE_CHECKS = ("ner.build_checks",)


def check_feature_settings(config: BuildConfig) -> None:
    """Let each feature refuse the settings and files that it was given."""
    for module in _FEATURE_CHECKS:
        importlib.import_module(f"wikisense.{module}").check(config)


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


def run_stages(chosen: list[str], work: Workspace, after_stage: AfterStage) -> None:
    """With several workers, two stages run at once, so that one's merge leaves no core idle."""
    for name in STAGES.keys() - chosen:
        if work.settings.config.linking_only:
            work.draft.skip(name, FOR_LINKING_ALONE)
        elif STAGES[name].by_default:
            work.draft.skip(name, not_asked_for(name))
    if work.workers.count == 1:
        for name in chosen:
            _run_stage(name, work, [], after_stage)
        return
    futures: dict[str, Future[None]] = {}
    with ThreadPoolExecutor(2, "wikisense-stage") as coordinators:
        try:
            for name in chosen:
                needed = [futures[need] for need in STAGES[name].needs]
                futures[name] = coordinators.submit(_run_stage, name, work, needed, after_stage)
            wait(futures.values(), return_when=FIRST_EXCEPTION)
        finally:
            work.stopped.set()
    for future in futures.values():
        if not isinstance(future.exception(), CancelledError):
            future.result()


def _run_stage(
    name: str, shared: Workspace, needed: list[Future[None]], after_stage: AfterStage
) -> None:
    if any(future.exception() for future in needed):
        raise CancelledError
    work, draft = dataclasses.replace(shared, stage=name, summary={}), shared.draft
    work.check_running()
    if not draft.is_finished(name):
        _finish_stage(name, work)
    after_stage(name, draft.store)


def _finish_stage(name: str, work: Workspace) -> None:
    draft = work.draft
    work.scratch.mkdir(exist_ok=True)
    try:
        importlib.import_module(f"wikisense.{STAGES[name].module}").run(work)
    except UnsupportedError as reason:
        draft.skip(name, str(reason))
        shutil.rmtree(draft.folder / name, ignore_errors=True)
    draft.finish(name, work.summary)
    for done in (name, *STAGES[name].needs):
        users = [user for user, stage in STAGES.items() if done in stage.needs]
        if not STAGES[done].hands_on or all(map(draft.is_finished, users)):
            shutil.rmtree(draft.scratch(done), ignore_errors=True)
