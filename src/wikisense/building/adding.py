"""Adds stages to a finished knowledge base, as a new generation. No dump is needed."""

import dataclasses
from collections.abc import Iterable

from wikisense._core.progress import Progress
from wikisense.building.config import BuildConfig, ResolvedConfig, digest, stamp
from wikisense.building.draft import Draft
from wikisense.building.plan import Plan, check_config, claimed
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
    with claimed(directory), resident_within(resources.memory):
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
        config = dataclasses.replace(config, stages=stages)
        # Templates only matter to the reading of a dump.
        used = dataclasses.replace(config, templates=None)
        check_config(used)
        # Stages trust what they read.
        old.verify()
        manifest = old.manifest | {
            "wikisense": VERSION,
            "settings": dataclasses.asdict(config),
            "skipped": {s: why for s, why in old.manifest["skipped"].items() if s in finished},
        }
        key = digest(old.folder, manifest, list(map(stamp, used.files)))
        plan = Plan(Sources([], {}, old.site), ResolvedConfig(used, frozenset()), stages)
        plan.run(Draft(directory.work, key, manifest, old.folder), directory, resources, progress)
        # Our own lease would keep the old generation from being cleared away.
        del old
        return directory.publish(directory.work / Draft.FOLDER)
