"""Brings a knowledge base of format 1 to the current format, from the text that it stores."""

from typing import Any

from wikisense._core.progress import Progress
from wikisense.building.adding import write_draft
from wikisense.building.draft import Draft
from wikisense.building.plan import claimed
from wikisense.building.resources import Resources
from wikisense.building.schedule import STAGES
from wikisense.dumps.remote import TABLES, table_dates
from wikisense.store.directory import KbDirectory
from wikisense.store.generation import FORMAT, Store

# The stages whose parts are made otherwise now. The other parts are carried over as they are.
_CHANGED_STAGES = ("linker", "types", "list_types", "tagger")


def upgrade_knowledge_base(
    directory: KbDirectory, resources: Resources, progress: Progress
) -> bool:
    """Returns whether there was anything to do. The old generation stays until the end."""
    if not directory.open(any_format=True).is_outdated:
        return False
    with claimed(directory):
        old = directory.open(any_format=True)
        if not old.is_outdated:
            return False
        stages = [name for name in STAGES if name in old.manifest["stages"]]
        write_draft(directory, old, _carried_over(old), stages, resources, progress)
        # Our own lease would keep the old generation from being cleared away.
        del old
        directory.publish(directory.work / Draft.FOLDER)
    return True


def origin_of(store: Store) -> dict[str, Any] | None:
    """Which dump it was downloaded from. Format 1 has the tables' dates only in their names."""
    origin: dict[str, Any] | None = store.manifest["dump"]
    if origin is None or not store.is_outdated:
        return origin
    tables = table_dates(source["name"] for source in store.manifest["sources"])
    return origin | {"tables": tables, "lacking": [name for name in TABLES if name not in tables]}


def _carried_over(old: Store) -> dict[str, Any]:
    """The new manifest, without the stages that must run again."""
    # A build for linking alone has no text to learn from, so it keeps its models.
    redone = () if old.manifest["settings"]["linking_only"] else _CHANGED_STAGES
    ran = old.manifest["stages"]
    kept = {
        section: {
            name: entry
            for name, entry in old.manifest[section].items()
            if name not in redone or name not in ran
        }
        for section in ("stages", "parts", "skipped")
    }
    return old.manifest | kept | {"format": FORMAT, "dump": origin_of(old)}
