"""Kills each kind of writer at random moments; it must resume to the same result.

python -m benchmarks hardiness.kills [JOB...] [--kills 50] [--seed 0] [--dump FILE]
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import wikisense
from benchmarks.hardiness.damage_moves import OLD_INDEX, OLD_WIKIS, unpacked
from benchmarks.timing import WIKISENSE, data_folder
from wikisense.migrations.index import is_outdated
from wikisense.sample import SAMPLE_DUMP
from wikisense.store.directory import KbDirectory

DUMP = "wiki/ltgwiki-2017-complete/ltgwiki-2017-pages-articles.xml.bz2"
# The share of kills after which the resumed run is killed as well.
AGAIN = 0.3


class Job(NamedTuple):
    """A command that takes `folder` from how `reset` leaves it to a new state."""

    command: list[object]
    folder: Path
    marker: str  # the file, or folder, that changes as the work begins
    reset: Callable[[], object]
    state: Callable[[], object]


def run(job: Job, kill_after: float | None = None) -> float | None:
    """The seconds that the work took, or None if it was killed first."""
    marker = job.folder / job.marker

    def stamp() -> int:
        return marker.stat().st_mtime_ns if marker.exists() else 0

    before, command = stamp(), [*WIKISENSE, *map(str, job.command)]
    with (
        tempfile.TemporaryFile() as messages,
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages) as process,
    ):
        while stamp() == before and process.poll() is None:
            time.sleep(0.002)
        started = time.monotonic()
        try:
            status = process.wait(kill_after)
        except subprocess.TimeoutExpired:
            process.kill()
            return None
        if status:
            messages.seek(0)
            sys.exit(f"{command} failed:\n{messages.read().decode()[-2000:]}")
    return time.monotonic() - started


def state_of(job: Job) -> object:
    try:
        return job.state()
    except wikisense.WikisenseError as error:
        if "There is no" not in str(error):
            raise
        return None


def trial(job: Job, kills: int, chance: random.Random) -> Counter[str]:
    """After a kill, readers must see the old state or the new one."""
    job.reset()
    old, seconds, new = state_of(job), run(job), job.state()
    counts = Counter({"kills": 0, "FAULTS": 0})
    while counts["kills"] < kills:
        job.reset()
        while not (took := run(job, chance.uniform(0, seconds))):
            counts["kills"] += 1
            seen = state_of(job)
            counts["left old" if seen == old else "left new" if seen == new else "FAULTS"] += 1
            if counts["kills"] == kills or chance.random() > AGAIN:
                run(job)
                break
        # A run that ended before its kill shows that the moments are drawn too late.
        seconds *= 0.9 if took else 1.02
        litter = [*job.folder.rglob("*.tmp"), *job.folder.rglob("*.old"), *job.folder.glob("work")]
        counts["FAULTS"] += job.state() != new
        counts["runs with litter"] += bool(litter)
    return counts


def build_job(dump: Path, folder: Path) -> Job:
    def state() -> object:
        wiki = wikisense.open(folder)
        wiki.verify()
        return wiki.store.manifest["parts"], wiki.store.manifest["skipped"]

    def reset() -> None:
        shutil.rmtree(folder, ignore_errors=True)

    return Job(["build", dump, "--out", folder], folder, "wikisense-kb.txt", reset, state)


def pull_job(kb: Path, scratch: Path) -> Job:
    wikisense.open(kb).pack(pack := scratch / "pulled.tar.zst")
    job = build_job(pack, scratch / "pulled")
    return job._replace(command=["pull", pack, "--out", job.folder])


def pack_job(kb: Path, scratch: Path) -> Job:
    (folder := scratch / "packs").mkdir()
    pack = folder / "kb.tar.zst"

    def state() -> object:
        return pack.read_bytes() if pack.exists() else None

    command = ["pack", "--kb", kb, "--out", pack]
    return Job(command, folder, ".", lambda: pack.unlink(missing_ok=True), state)


def notes_job(kb: Path, scratch: Path) -> Job:
    """A note for each of some articles, with a link to the one before."""
    wiki, notes = wikisense.open(kb), scratch / "notes"
    notes.mkdir()
    for n, title in enumerate(wiki.store.pages.titles.strings.texts()[:100]):
        text = f"---\ntags: [group {n % 5}]\n---\n{wiki.page(title).text}\n\nSee [[Note {n - 1}]]."
        (notes / f"Note {n}.md").write_text(text, "utf-8")
    return build_job(notes, scratch / "notes-kb")


def upgrade_job(scratch: Path) -> Job:
    job = build_job(OLD_WIKIS, scratch / "old" / "whole")

    def state() -> object:
        store = KbDirectory(job.folder).open(any_format=True)
        store.verify()
        return store.manifest["format"], store.manifest["parts"]

    def reset() -> None:
        unpacked(OLD_WIKIS, scratch / "old")

    return Job(["upgrade", job.folder], job.folder, ".", reset, state)


def index_upgrade_job(scratch: Path) -> Job:
    """The old index names a knowledge base that is gone, so it takes the default one."""
    wiki, folder = wikisense.build(SAMPLE_DUMP, scratch / "sample"), scratch / "old-index" / "index"
    os.environ["WIKISENSE_KB"] = str(scratch / "sample")

    def state() -> object:
        if is_outdated(folder):
            return (folder / "index.json").read_bytes()
        index = wiki.open_index(folder)
        index.verify()
        return len(index), index.get("cats")

    def reset() -> None:
        unpacked(OLD_INDEX, folder.parent)

    return Job(["upgrade", folder], folder, "wikisense-index.txt", reset, state)


def index_job(kb: Path, scratch: Path) -> Job:
    """The update adds a third of the articles, changes a third, and deletes some."""
    wiki, documents, folder = wikisense.open(kb), scratch / "documents.jsonl", scratch / "index"
    titles = wiki.store.pages.titles.strings.texts()[: wiki.info().articles]
    texts, third = [wiki.page(title).text for title in titles], len(titles) // 3

    def write(records: dict[str, str]) -> None:
        lines = (json.dumps({"id": key, "text": text}) + "\n" for key, text in records.items())
        documents.write_text("".join(lines), "utf-8")

    def state() -> object:
        index = wiki.open_index(folder)
        index.verify()
        queries = titles[:: max(len(titles) // 40, 1)]
        return len(index), [list(index.rank(queries, 10, method)) for method in ("fused", "bm25")]

    def reset() -> None:
        shutil.rmtree(folder)
        shutil.copytree(scratch / "first", folder)

    command = ["index", documents, "--index", folder, "--kb", kb]
    job = Job(command, folder, "wikisense-index.txt", reset, state)
    write(dict(zip(titles[: 2 * third], texts, strict=False)))
    run(job)
    shutil.copytree(folder, scratch / "first")
    write(dict(zip(titles[third:], reversed(texts), strict=False)))
    return job


# Each takes a knowledge base and a scratch folder.
JOBS: dict[str, Callable[[Path, Path], Job]] = {
    "index": index_job,
    "notes": notes_job,
    "pack": pack_job,
    "pull": pull_job,
    "upgrade": lambda _, scratch: upgrade_job(scratch),
    "upgrade-index": lambda _, scratch: index_upgrade_job(scratch),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(["build", *JOBS]))
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--dump", type=Path)
    arguments = parser.parse_args()
    chance, faults = random.Random(arguments.seed), 0
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        build = build_job(arguments.dump or data_folder() / DUMP, scratch / "kb")
        for kind in arguments.jobs or ["build", *JOBS]:
            if kind != "build" and not build.folder.exists():
                run(build)
            job = build if kind == "build" else JOBS[kind](build.folder, scratch)
            counts = trial(job, arguments.kills, chance)
            print(f"{kind:14}", ", ".join(f"{n} {what}" for what, n in counts.items()), flush=True)
            faults += counts["FAULTS"]
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
