"""Files that take their place whole, and arrays that are written by appending."""

import os
import subprocess
import sys

import numpy as np

from wikisense.store.disk import replacing
from wikisense.store.parts import PartWriter

WRITER = """
import pathlib, sys
from wikisense.store.disk import replacing
with replacing(pathlib.Path(sys.argv[1])) as file:
    file.write(b"theirs"), file.flush(), print(flush=True), sys.stdin.read()
"""


def started_writer(path):
    command = [sys.executable, "-c", WRITER, path]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline()
    return process


def test_a_killed_writers_file_is_removed_and_a_live_ones_is_not(tmp_path):
    path = tmp_path / "out.txt"
    others = {"out.txt.mine.tmp", "other.txt.0123abcd.tmp"}
    for name in others:
        (tmp_path / name).write_text("kept")
    with started_writer(path) as live:
        with started_writer(path) as killed:
            killed.kill()
        (empty := tmp_path / "out.txt.0123abcd.tmp").touch()
        os.utime(empty, (0, 0))
        assert len(list(tmp_path.iterdir())) == len(others) + 3
        with replacing(path) as file:
            file.write(b"ours")
        assert path.read_bytes() == b"ours"
    assert (live.returncode, path.read_bytes()) == (0, b"theirs")
    assert {path.name for path in tmp_path.iterdir()} == {"out.txt", *others}


def test_narrow_offsets_add_up_beyond_their_width(tmp_path):
    with PartWriter(tmp_path / "part") as part:
        for _ in range(3):
            part.append_offsets("rows.offsets", np.array([0, 1 << 30], np.int32))
        assert part.finished().array("rows.offsets").tolist() == [n << 30 for n in range(4)]
