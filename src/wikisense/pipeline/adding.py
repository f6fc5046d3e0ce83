"""Adds stages to a finished knowledge base, as a new generation. No dump is needed."""

import dataclasses
from collections.abc import Iterable

from wikisense.dumps.sources import Sources
from wikisense.errors import InputError
from wikisense.pipeline.build import Plan, check_choices, claimed
from wikisense.pipeline.draft import Draft
from wikisense.pipeline.resources import Resources
from wikisense.pipeline.schedule import STAGES, chosen_stages
from wikisense.pipeline.settings import Choices, Settings, digest, stamp
from wikisense.progress import Progress
from wikisense.store.generation import Store
from wikisense.store.home import Home
from wikisense.store.mappings import resident_within
from wikisense.version import VERSION


def add_stages(home: Home, asked: Iterable[str], resources: Resources, progress: Progress) -> Store:
    wanted = chosen_stages(asked)
    home.open()  # Claiming would make a folder that is not there.
    with claimed(home), resident_within(resources.memory):
        old = home.open()
        finished = old.manifest["stages"]
        if all(name in finished for name in wanted):
            return old
        choices = Choices(**old.manifest["settings"])
        if choices.linking_only:
            raise InputError(
                f"{home.path} was built for linking alone, so it lacks the text that other stages "
                "read. Build it again without --linking-only."
            )
        stages = chosen_stages([*wanted, *(name for name in finished if name in STAGES)])
        choices = dataclasses.replace(choices, stages=stages)
        # Templates only matter to the reading of a dump.
        used = dataclasses.replace(choices, templates=None)
        check_choices(used)
        # Stages trust what they read.
        old.verify()
        manifest = old.manifest | {
            "wikisense": VERSION,
            "settings": dataclasses.asdict(choices),
            "skipped": {s: why for s, why in old.manifest["skipped"].items() if s in finished},
        }
        key = digest(old.folder, manifest, list(map(stamp, used.files)))
        plan = Plan(Sources([], {}, old.site), Settings(used, frozenset()), stages)
        plan.run(Draft(home.work, key, manifest, old.folder), home, resources, progress)
        # Our own lease would keep the old generation from being cleared away.
        del old
        return home.publish(home.work / Draft.FOLDER)
