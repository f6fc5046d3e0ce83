"""Against a real `dask scheduler` and two `dask worker` processes, on loopback."""

import contextlib
import json
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

import wikisense
from wikisense._core.parallel import cluster
from wikisense.errors import ClusterError, DumpError
from wikisense.sample import SAMPLE_DUMP

distributed = pytest.importorskip("distributed")


class Dask:
    def __init__(self, folder, *options):
        self.folder, self.processes = folder, []
        record = folder / "scheduler.json"
        quiet = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        self.quiet = quiet
        self.scheduler = self.start(
            "scheduler", "--port=0", f"--scheduler-file={record}", *quiet, *options
        )
        while not (record.exists() and record.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(record.read_text())["address"]

    def start(self, *arguments):
        line = [sys.executable, "-m", "dask", *arguments]
        self.processes.append(subprocess.Popen(line, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_worker(self):
        """Without a nanny, nothing restarts it."""
        return self.start("worker", self.address, "--nthreads=1", "--no-nanny", *self.quiet)

    def wait_for(self, count):
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, 60)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with contextlib.closing(Dask(tmp_path_factory.mktemp("dask"))) as dask:
        dask.workers = [dask.add_worker(), dask.add_worker()]
        dask.wait_for(2)
        yield dask


@pytest.fixture
def own_dask(tmp_path):
    with contextlib.closing(Dask(tmp_path)) as dask:
        yield dask


def test_a_cluster_builds_what_one_machine_does(dask, sample, tmp_path):
    built = wikisense.build(SAMPLE_DUMP, tmp_path / "kb", scheduler=dask.address)
    assert built.store.manifest["parts"] == sample.store.manifest["parts"]
    assert not list(tmp_path.rglob("*.arrays"))


def test_a_real_build_outlasts_a_worker_that_is_killed(dask, data, tmp_path):
    dump = data / "wiki/enwiki-2016-a-slice/*.bz2"
    options = {"partial": True, "stages": ["vectors", "taxonomy"]}

    def kill_one(step, done, total):
        if step.startswith("links") and len(dask.workers) == 2:
            dask.workers.pop().kill()

    built = wikisense.build(
        dump, tmp_path / "there", scheduler=dask.address, progress=kill_one, **options
    )
    assert len(dask.workers) == 1
    dask.workers.append(dask.add_worker())
    dask.wait_for(2)
    local = wikisense.build(dump, tmp_path / "here", **options)
    assert built.store.manifest["parts"] == local.store.manifest["parts"]


def test_the_task_of_a_killed_worker_runs_on_another(dask, tmp_path):
    def square(number, mark):
        import os

        if number == 5 and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), 9)
        return number * number

    with cluster.workers_at(dask.address, None, []) as workers:
        assert workers.count == 2
        assert list(workers.map(square, range(9), tmp_path / "died")) == [n * n for n in range(9)]
    dask.workers = [worker for worker in dask.workers if worker.poll() is None]
    assert len(dask.workers) == 1
    dask.workers.append(dask.add_worker())
    dask.wait_for(2)


def test_large_shared_arrays_go_through_the_folder(dask, tmp_path):
    (left_by_a_kill := tmp_path / "cluster-0").mkdir()
    (left_by_a_kill / "0.arrays").touch()
    tables = np.arange(100_001, dtype=np.uint8), np.arange(50_000.0), np.arange(3)
    with cluster.workers_at(dask.address, None, [], tmp_path) as workers:
        sums = workers.map(
            lambda n, tables: (tables[n].sum(), tables[n].flags.aligned), [0, 1, 2], tables
        )
        first = next(sums)
        (file,) = tmp_path.rglob("*.arrays")
        assert file.stat().st_size >= 500_001
        assert [first, *sums] == [(table.sum(), True) for table in tables]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["link", "tag"])
def test_batches_equal_local_ones(dask, run, sample, sample_kb, write, tmp_path, command):
    texts = [sample.page(title).text for title in ("Lion", "Salzburg", "Leo Tolstoy")] * 200
    lines = (json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts))
    line = [command, write("".join(lines).encode(), "in.jsonl"), "--kb", sample_kb, "--out"]
    assert run(*line, tmp_path / "there.csv", "--scheduler", dask.address)[0] == 0
    assert run(*line, tmp_path / "here.csv", "--workers", 1)[0] == 0
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()
    assert (tmp_path / "here.csv").read_bytes().count(b"\n") > len(texts)


def test_enriching_equals_the_local_one(dask, run, sample_kb):
    line = ["enrich", "--all", "--precision", 0.5, "--kb", sample_kb]
    there, here = run(*line, "--scheduler", dask.address), run(*line)
    assert there[:2] == here[:2]
    assert here[1].count("\n") > 10


def test_a_workers_error_arrives_as_itself(dask, write, tmp_path):
    damaged = write(SAMPLE_DUMP.read_bytes().replace(b"</title>", b"", 1))
    with pytest.raises(DumpError, match=r"dump\.xml"):
        wikisense.build(damaged, tmp_path / "kb", scheduler=dask.address)


def test_workers_must_see_the_files_and_run_this_release(dask, tmp_path, monkeypatch):
    with (
        pytest.raises(ClusterError, match=r"cannot see .*elsewhere"),
        cluster.workers_at(dask.address, None, [tmp_path / "elsewhere"]),
    ):
        pass
    monkeypatch.setattr(cluster, "VERSION", "99")
    with pytest.raises(ClusterError, match="not 99"), cluster.workers_at(dask.address, None, []):
        pass


def test_a_scheduler_without_wikisense_is_named(tmp_path):
    (lacking := tmp_path / "lacking.py").write_text("import sys; sys.modules['wikisense'] = None")
    with contextlib.closing(Dask(tmp_path, f"--preload={lacking}")) as dask:
        dask.add_worker()
        with pytest.raises(ClusterError, match=r"scheduler at .* needs wikisense"):
            wikisense.build(SAMPLE_DUMP, tmp_path / "kb", scheduler=dask.address)


def test_a_lost_scheduler_is_an_error_and_the_build_resumes(
    own_dask, sample, tmp_path, monkeypatch
):
    own_dask.add_worker(), own_dask.add_worker()
    own_dask.wait_for(2)
    monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 2)

    def cut(step, done, total):
        if step.startswith("links"):
            own_dask.scheduler.kill()

    with pytest.raises(ClusterError, match="was lost"):
        wikisense.build(SAMPLE_DUMP, tmp_path / "kb", scheduler=own_dask.address, progress=cut)
    resumed = wikisense.build(SAMPLE_DUMP, tmp_path / "kb")
    assert resumed.store.manifest["parts"] == sample.store.manifest["parts"]


def test_a_cluster_that_is_not_there_is_named(own_dask, run, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 1)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        closed = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        for address, cause in [
            (own_dask.address, "has no worker"),
            (closed, "Cannot reach"),
            ("pigeon://127.0.0.1:1", "Cannot reach"),
            ("", "Cannot reach"),
        ]:
            status, _, said = run(
                "build", SAMPLE_DUMP, "-o", tmp_path / "kb", "--scheduler", address
            )
            assert (status, cause in said, said.count("\n")) == (1, True, 1), said
