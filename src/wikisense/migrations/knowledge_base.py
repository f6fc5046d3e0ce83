"""Brings a knowledge base of format 1 to the current format, from the text that it stores."""

import dataclasses
import json
import logging
from pathlib import Path
from typing import Any

from wikisense._core.progress import Progress
from wikisense.building.adding import write_draft
from wikisense.building.config import BuildConfig
from wikisense.building.draft import READ, Draft
from wikisense.building.plan import claimed
from wikisense.building.resources import Resources
from wikisense.building.schedule import STAGES, chosen_stages
from wikisense.dumps.remote import TABLES, table_dates
from wikisense.errors import InputError
from wikisense.migrations.arrays import repacked
from wikisense.migrations.linker import convert_linker
from wikisense.migrations.released import check_released
from wikisense.store.directory import KbDirectory
from wikisense.store.generation import FORMAT, MANIFEST, PART_FORMATS, Store
from wikisense.store.manifests import write_manifest
from wikisense.store.parts import Part, PartWriter

# What was read from the dump is carried over. The other stages run again.
_KEPT_STAGES = {"read", "roster", "pages", "holdout", "links", "categories", "languages", "names"}

_log = logging.getLogger(__name__)


def upgrade_knowledge_base(
    directory: KbDirectory, resources: Resources, progress: Progress, *, skip_missing: bool = False
) -> bool:
    """Returns whether there was anything to do. The old generation stays until the end.

    With `skip_missing`, files that the build was given and that are gone now are done without.
    """
    if not directory.open(any_format=True).is_outdated:
        return False
    with claimed(directory):
        old = directory.open(any_format=True)
        if not old.is_outdated:
            return False
        check_released(directory.path, old.manifest["format"])
        manifest = old.manifest | {"format": FORMAT, "dump": origin_of(old)}
        if old.manifest["settings"]["linking_only"]:
            _keep_models(directory, old, manifest)
        else:
            manifest["settings"] = dataclasses.asdict(_usable_config(directory, old, skip_missing))
            _retrain(directory, old, manifest, resources, progress)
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


def _retrain(
    directory: KbDirectory,
    old: Store,
    manifest: dict[str, Any],
    resources: Resources,
    progress: Progress,
) -> None:
    stages = chosen_stages(name for name in old.manifest["stages"] if name in STAGES)
    for section in ("stages", "parts", "skipped"):
        manifest[section] = {k: v for k, v in manifest[section].items() if k in _KEPT_STAGES}
    kept = _repacked(directory, old, manifest)
    write_draft(directory, kept, kept.manifest, stages, resources, progress)


def _repacked(directory: KbDirectory, old: Store, manifest: dict[str, Any]) -> Store:
    """The parts that `manifest` lists, in today's layout, where a build keeps what it has read."""
    old.verify()
    folder, parts = directory.work / READ, {}
    for name, entry in manifest["parts"].items():
        _log.info("Packing the %s", name)
        parts[name] = repacked(old.folder / name, entry, folder / name)
        parts[name]["format"] = PART_FORMATS[name]
    return Store(folder, manifest | {"parts": parts}, trusted=True)


def _keep_models(directory: KbDirectory, old: Store, manifest: dict[str, Any]) -> None:
    """A build for linking alone has no text to learn from. Its linker is converted."""
    kept = _repacked(directory, old, manifest)
    manifest = kept.manifest
    draft = Draft(directory.work, "upgrade", manifest, kept.folder).folder
    if "linker" in manifest["parts"]:
        with PartWriter(draft / "linker") as part:
            convert_linker(Part(old.folder / "linker", old.manifest["parts"]["linker"]), part)
        linker = {"format": PART_FORMATS["linker"], **part.entry}
        manifest = manifest | {"parts": manifest["parts"] | {"linker": linker}}
    write_manifest(draft / MANIFEST, manifest)


def _usable_config(directory: KbDirectory, old: Store, skip_missing: bool) -> BuildConfig:
    """The build's settings, with the files that its types and tagger learned from."""
    config = BuildConfig(**old.manifest["settings"])
    if _is_gone(config.type_rules) and old.has("types"):
        config = dataclasses.replace(config, type_rules=str(_recovered_rules(directory, old)))
    gone = {
        name: None
        for name in ("type_rules", "english", "wiktionary")
        if _is_gone(getattr(config, name))
    }
    paths = [*(getattr(config, name) for name in gone), *filter(_is_gone, config.ner_data)]
    if paths and not skip_missing:
        raise InputError(
            f"The types and the tagger of {directory.path} must be trained again, and they learned "
            f"from {paths[0]}, which is gone. Put it back, or do without it: wikisense upgrade "
            f"{directory.path} --skip-missing"
        )
    for path in paths:
        _log.warning("Training without %s, which is gone", path)
    ner_data = [path for path in config.ner_data if not _is_gone(path)]
    return dataclasses.replace(config, ner_data=ner_data, **gone)  # type: ignore[arg-type]


def _is_gone(path: str | None) -> bool:
    return path is not None and not Path(path).exists()


def _recovered_rules(directory: KbDirectory, old: Store) -> Path:
    """The user's type rules as a file again. The part holds them, merged with the language's."""
    rules = json.loads(old.part("types").array("rules").tobytes())
    tables = {name: rules[name] for name in ("language", "quantities")}
    tables |= {f"labels.{json.dumps(label)}": lists for label, lists in rules["labels"].items()}
    lines = ["only_these_labels = true"]
    for name, table in tables.items():
        # JSON's strings, lists and truth values are TOML's too.
        lines += [
            f"[{name}]",
            *(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in table.items()),
        ]
    path, text = directory.path / "type-rules.toml", "\n".join(lines) + "\n"
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")
    return path
