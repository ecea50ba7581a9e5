"""A file is written whole or not at all, on a real disk."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from panchayat import PanchayatError
from panchayat._files import write_whole

ROOT = Path(__file__).parents[2]
WRITE = """
import sys
from pathlib import Path
from panchayat._files import write_whole
with write_whole(Path(sys.argv[1]), is_ours=lambda path: True) as file:
    file.write(b"new" * int(sys.argv[2]))
"""


def is_ours(path):
    return path.read_bytes().startswith(b"ours")


def write(path, **flags):
    with write_whole(path, is_ours=is_ours, **flags) as file:
        file.write(b"ours, new")


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"ours, old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("before", [None, b"", b"ours, old"])
def test_a_new_file_an_empty_one_and_our_own_are_written(tmp_path, before):
    path = tmp_path / ("n" * 255)
    if before is not None:
        path.write_bytes(before)
    write(path)
    assert contents(tmp_path) == {path.name: b"ours, new"}


def test_another_file_is_replaced_only_by_force(earlier):
    earlier.write_bytes(b"theirs")
    with pytest.raises(PanchayatError, match="--force"):
        write(earlier)
    assert contents(earlier.parent) == {"out": b"theirs"}
    write(earlier, force=True)
    assert contents(earlier.parent) == {"out": b"ours, new"}


@pytest.mark.parametrize("name", ["out", "new"])
def test_ctrl_c_changes_nothing(earlier, name):
    def lines():
        yield b"half" * 100_000
        raise KeyboardInterrupt

    path = earlier.with_name(name)
    with pytest.raises(KeyboardInterrupt), write_whole(path, is_ours=is_ours) as file:
        file.writelines(lines())
    assert contents(earlier.parent) == {"out": b"ours, old"}


@pytest.mark.parametrize("size", [100, 100_000], ids=["on flushing", "on writing"])
def test_a_disk_that_takes_no_more_changes_nothing(earlier, size):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))"
    command = [sys.executable, "-B", "-c", limit + WRITE, earlier, str(size)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert f"Can't write {earlier}: File too large." in done.stderr
    assert contents(earlier.parent) == {"out": b"ours, old"}


def test_a_link_stays_a_link(earlier):
    link = earlier.with_name("link")
    link.symlink_to(earlier)
    write(link)
    assert link.is_symlink()
    assert earlier.read_bytes() == b"ours, new"


def test_a_private_file_is_private_throughout(earlier):
    earlier.chmod(0o600)
    with write_whole(earlier, is_ours=is_ours) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
    assert stat.S_IMODE(earlier.stat().st_mode) == 0o600


def test_a_new_file_has_the_usual_mode(earlier):
    write(earlier.with_name("new"))
    assert earlier.with_name("new").stat().st_mode == earlier.stat().st_mode


def test_a_pipe_is_written_and_never_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert reader.read() == b"ours, new"
    assert pipe.is_fifo()


def test_standard_output_that_goes_to_a_file_is_added_to(earlier):
    with earlier.open("ab") as log:
        command = [sys.executable, "-c", WRITE, "/dev/stdout", "1"]
        subprocess.run(command, cwd=ROOT, stdout=log, check=True)
    assert earlier.read_bytes() == b"ours, oldnew"


@pytest.mark.parametrize(
    ("name", "cause"), [("", "Is a directory"), ("no/out", "No such file"), ("out/in", "Not a dir")]
)
def test_a_place_that_cannot_hold_a_file_is_named(earlier, name, cause):
    with pytest.raises(PanchayatError, match=f"Can't write .*: {cause}"):
        write(earlier.parent / name, force=True)
