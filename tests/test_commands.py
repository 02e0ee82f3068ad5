"""How both commands end when something around them goes wrong, as real processes."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from topper_plugins import EXAMPLE

TOPPER = [sys.executable, "-m", "topper_plugins"]
DSTHEORY = [sys.executable, "-m", "dstheory"]


@pytest.fixture(params=[[*TOPPER, "demo"], [*DSTHEORY, "combine", "table.csv"]], ids=["topper", "dstheory"])
def command(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").write_text("set,m1,m2\nflu,0.6,0.1\ncold,0.1,0.4\n*,0.3,0.5\n")
    return request.param


def run(command, **options):
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **{"stdout": subprocess.PIPE} | options)


def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(command, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_an_error(command):
    with Path("/dev/full").open("w") as full:
        done = run(command, stdout=full)
    assert (done.returncode, done.stderr) == (2, "output: No space left on device.\n")


def test_a_write_that_fails_halfway_leaves_the_earlier_file(command):
    Path("out.txt").write_text("earlier")
    done = run(
        [*command, "-o", "out.txt"], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
    )
    assert (done.returncode, done.stderr) == (2, "out.txt: File too large. Nothing was written.\n")
    assert {path.name: path.read_text() for path in Path().iterdir() if path.name != "table.csv"} == {
        "out.txt": "earlier"
    }


def test_an_unwritable_path_is_named(command):
    done = run([*command, "-o", "absent/out.txt"])
    assert (done.returncode, done.stderr.partition(":")[0]) == (2, "absent/out.txt")


def test_the_hash_seed_and_the_locale_change_nothing(command):
    settings = [{"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2", "PYTHONIOENCODING": "ascii"}]
    first, second = (run(command, env=os.environ | setting).stdout for setting in settings)
    assert first == second != ""


def test_ctrl_c_leaves_the_earlier_file(tmp_path):
    slow, out = tmp_path / "octopus.top", tmp_path / "out.tsv"
    os.mkfifo(slow)
    out.write_text("earlier")
    with (
        subprocess.Popen(
            [*TOPPER, "predict", slow, "-o", out],
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
        slow.open("w"),
    ):  # opens once the command is reading
        process.send_signal(signal.SIGINT)
        err = process.communicate()[1]
    assert (process.returncode, err.strip(), out.read_text()) == (130, "Interrupted.", "earlier")


def test_output_never_replaces_an_input(tmp_path):
    path = tmp_path / "octopus.top"
    path.write_bytes((EXAMPLE / "octopus.top").read_bytes())
    assert [run([*TOPPER, "predict", given, "-o", path]).returncode for given in (path, tmp_path)] == [2, 2]
    assert path.read_bytes() == (EXAMPLE / "octopus.top").read_bytes()


def test_an_earlier_output_in_the_input_folder_does_not_vote(tmp_path):
    (tmp_path / "octopus.top").write_bytes((EXAMPLE / "octopus.top").read_bytes())
    again = [*TOPPER, "predict", tmp_path, "-o", tmp_path / "out.3line"]
    assert [run(again).stderr for _ in range(2)] == ["", ""]


def test_a_prediction_can_be_piped_in():
    done = run(
        [*TOPPER, "read", "octopus=/dev/stdin", "--to", "tsv"], input=(EXAMPLE / "octopus.top").read_text()
    )
    assert done.stdout.count("\toctopus\t") == 5
