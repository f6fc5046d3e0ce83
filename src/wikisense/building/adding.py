"""Runs stages on a finished knowledge base's stored text, as a new generation. Needs no dump."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from wikisense._core.progress import Progress
from wikisense.building.config import BuildConfig, ResolvedConfig, digest, stamp
from wikisense.building.draft import Draft
from wikisense.building.plan import Plan, check_config, check_libraries, claimed
from wikisense.building.resources import Resources
from wikisense.building.schedule import STAGES, chosen_stages
from wikisense.dumps.sources import Sources
from wikisense.errors import InputError
from wikisense.store.directory import KbDirectory
from wikisense.store.generation import Store
from wikisense.store.mappings import resident_within
from wikisense.version import VERSION


def add_stages(
    directory: KbDirectory, asked: Iterable[str], resources: Resources, progress: Progress
) -> Store:
    wanted = chosen_stages(asked)
    directory.open()  # Claiming would make a folder that is not there.
    with claimed(directory):
        old = directory.open()
        finished = old.manifest["stages"]
        if all(name in finished for name in wanted):
            return old
        config = BuildConfig(**old.manifest["settings"])
        if config.linking_only:
            raise InputError(
                f"{directory.path} was built for linking alone, so it lacks the text that "
                "other stages read. Build it again without --linking-only."
            )
        stages = chosen_stages([*wanted, *(name for name in finished if name in STAGES)])
        manifest = old.manifest | {
            "settings": dataclasses.asdict(dataclasses.replace(config, stages=stages)),
            "skipped": {s: why for s, why in old.manifest["skipped"].items() if s in finished},
        }
        write_draft(directory, old, manifest, stages, resources, progress)
        # Our own lease would keep the old generation from being cleared away.
        del old
        return directory.publish(directory.work / Draft.FOLDER)


def write_draft(
    directory: KbDirectory,
    old: Store,
    manifest: dict[str, Any],
    stages: list[str],
    resources: Resources,
    progress: Progress,
) -> None:
    """Make the next generation, ready to publish. Needs `claimed(directory)`.

    It shares those parts of `old` that `manifest` lists, and runs the `stages` that it does not.
    """
    # Templates only matter to the reading of a dump.
    config = dataclasses.replace(BuildConfig(**manifest["settings"]), templates=None)
    to_run = [stage for stage in stages if stage not in manifest["stages"]]
    check_config(config)
    if manifest["stages"]["links"]["kept"]:
        check_libraries(to_run)
    # Stages trust what they read.
    old.verify()
    manifest = manifest | {"wikisense": VERSION}
    key = digest(old.folder, manifest, list(map(stamp, config.files)))
    plan = Plan(Sources([], {}, old.site), ResolvedConfig(config, frozenset()), stages)
    with resident_within(resources.memory):
        plan.run(Draft(directory.work, key, manifest, old.folder), directory, resources, progress)
