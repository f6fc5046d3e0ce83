"""The files are laid out as in the Linux kernel's documents on control groups, versions 1 and 2."""

import os

import pytest

from wikisense._core import machine
from wikisense._core.parallel.workers import worker_count
from wikisense.building.resources import Resources

GB = 1 << 30


@pytest.fixture
def container(monkeypatch, tmp_path):
    """A machine of 64 cores and 256 GB, with these memberships and files."""
    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 1 << 26, "SC_PAGE_SIZE": 4096}.get)

    def lay_out(memberships, files):
        for name, content in {"cgroup": memberships, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content + "\n")

    return lay_out


@pytest.mark.parametrize(
    ("memberships", "files", "cores", "gigabytes"),
    [
        ("0::/", {"cpu.max": "150000 100000", "memory.max": str(2 * GB)}, 2, 2),
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 64, 256),
        ("0::/", {"cpu.max": "10000 100000", "memory.high": str(GB)}, 1, 1),
        (
            "0::/pod/job",
            {
                "pod/cpu.max": "400000 100000",
                "pod/job/cpu.max": "800000 100000",
                "pod/memory.max": str(8 * GB),
                "pod/job/memory.max": str(3 * GB),
                "other/memory.max": "1",
            },
            4,
            3,
        ),
        # A container of version 1 is told its host's path, but sees its own group at the root.
        (
            "4:memory:/docker/ab\n2:cpu,cpuacct:/docker/ab\n1:name=systemd:/",
            {
                "cpu/cpu.cfs_quota_us": "300000",
                "cpu/cpu.cfs_period_us": "100000",
                "memory/memory.limit_in_bytes": str(4 * GB),
            },
            3,
            4,
        ),
        # Its own group has no limit, but one above it, which it cannot see, has.
        (
            "4:memory:/task/ab",
            {
                "memory/memory.limit_in_bytes": "9223372036854771712",
                "memory/memory.stat": f"cache 5\nhierarchical_memory_limit {GB}\ntotal_rss 7",
            },
            64,
            1,
        ),
        (
            "4:memory:/\n2:cpu:/",
            {
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100000",
                "memory/memory.limit_in_bytes": "9223372036854771712",
            },
            64,
            256,
        ),
    ],
)
def test_the_tightest_limit_binds(container, memberships, files, cores, gigabytes):
    container(memberships, files)
    assert (machine.usable_cores(), machine.usable_memory()) == (cores, gigabytes * GB)


def test_a_system_without_control_groups_offers_all_it_has(container):
    assert (machine.usable_cores(), machine.usable_memory()) == (64, 256 * GB)


@pytest.mark.parametrize(("memory", "workers"), [(GB // 4, 1), (2 * GB, 4), (64 * GB, 64)])
def test_default_workers_fit_a_container_that_limits_only_memory(container, memory, workers):
    container("0::/", {"memory.max": str(memory)})
    assert (worker_count(None), worker_count(9)) == (workers, 9)


def test_a_build_keeps_within_its_container(container):
    container("0::/", {"cpu.max": "1600000 100000", "memory.max": str(4 * GB)})
    assert Resources.of(None, None, None) == Resources(3, 3 * GB, None)
    assert Resources.of(None, "32GB", None).workers == 16
    assert Resources.of(5, None, None).workers == 5
