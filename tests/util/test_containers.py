import os

import pytest

import lifegame as lg
from lifegame.search.census import running
from lifegame.util import containers, memory
from lifegame.util.threads import thread_count

GB = 10**9
VERSION_2 = {
    "cgroup": "0::/batch/job7/step0\n",
    "batch/cpu.max": "800000 100000\n",
    "batch/job7/cpu.max": "150000 100000\n",
    "batch/job7/step0/cpu.max": "max 100000\n",
    "batch/job7/memory.max": f"{GB}\n",
    "batch/job7/memory.current": f"{GB * 9 // 10}\n",
    "batch/job7/memory.stat": f"anon 7\nactive_file {GB // 10}\ninactive_file {GB * 3 // 10}\n",
    "batch/job7/step0/memory.max": "max\n",
}
# Docker shows the host's name for the group, and mounts that group as the top one.
VERSION_1 = {
    "cgroup": "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n3:cpuset:/other\n",
    "cpu/cpu.cfs_quota_us": "200000\n",
    "cpu/cpu.cfs_period_us": "100000\n",
    "memory/memory.limit_in_bytes": f"{GB}\n",
    "memory/memory.usage_in_bytes": f"{GB * 6 // 10}\n",
    "memory/memory.stat": f"inactive_file 5\ntotal_inactive_file {GB // 10}\n",
}
UNLIMITED = {
    "cgroup": "4:cpu:/\n",
    "cpu/cpu.cfs_quota_us": "-1\n",
    "cpu/cpu.cfs_period_us": "100000\n",
}


@pytest.fixture
def enter(tmp_path, monkeypatch):
    """enter(files) puts the process in such a container, on a machine of 64 cores."""

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.setattr(containers, "_MEMBERSHIPS", tmp_path / "cgroup")
        monkeypatch.setattr(containers, "_ROOT", tmp_path)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
        containers.cpu_limits.cache_clear()

    yield make
    containers.cpu_limits.cache_clear()


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_the_tightest_limit_of_any_group_counts(enter, files):
    enter(files)
    assert (thread_count(None), memory.available()) == (2, GB // 2)
    with pytest.raises(lg.TooLargeError, match=r"500\.0 MB is free"):
        lg.World(board="torus:60000x60000")


@pytest.mark.parametrize("files", [UNLIMITED, {}])
def test_with_no_limit_the_whole_machine_is_used(enter, files):
    enter(files)
    assert thread_count(None) == 64


@pytest.mark.parametrize("lifted", ["cpu/cpu.cfs_quota_us", "memory/memory.limit_in_bytes"])
def test_a_census_starts_only_the_workers_that_fit_each_limit(enter, monkeypatch, lifted):
    enter(VERSION_1 | {lifted: "max"})
    asked, executor_for = [], running.executor_for
    monkeypatch.setattr(
        running, "executor_for", lambda n, _: asked.append(n) or executor_for(1, None)
    )
    lg.census(1, seed=1)
    assert asked == [2]
