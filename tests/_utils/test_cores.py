import os

import pytest

from awe_keras._utils import cores

_OLD = "cpu/cpu.cfs_quota_us"


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ({"cpu.max": "200000 100000\n"}, 2),
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "9900000 100000\n"}, 64),
        ({"cpu.max": "max 100000\n"}, 64),
        ({_OLD: "400000\n"}, 4),
        ({_OLD: "-1\n"}, 64),
        ({}, 64),
    ],
)
def test_a_containers_limit_counts(tmp_path, monkeypatch, contents, expected):
    (tmp_path / "cpu").mkdir()
    (tmp_path / "cpu" / "cpu.cfs_period_us").write_text("100000\n")
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cores, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), False)
    assert cores.usable_cores() == expected


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2"])
def test_threads_must_be_a_count(threads):
    with pytest.raises(ValueError, match="`threads` to be a whole number"):
        cores.checked_threads(threads)
