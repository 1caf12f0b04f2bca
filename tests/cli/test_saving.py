"""A result outlives a full disk, a closed terminal and a signal."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import GLIDER

import lifegame as lg
from lifegame.util import atomic

posix = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX's signals and limits")
LIFEGAME = [sys.executable, "-m", "lifegame"]
ENDLESS_RUN = ["run", "--random", "0.5", "--seed", "1", "--board", "torus:3000", "-g", "1e15"]


@pytest.fixture
def fail_to_write(monkeypatch):
    """fail_to_write(test) fills the disk for the paths that pass it, after the early checks."""

    def start(test):
        def rename(draft, target):
            if test(target):
                raise OSError(errno.ENOSPC, "No space left on device")
            draft.replace(target)

        monkeypatch.setattr(atomic, "rename", rename)

    return start


def test_one_output_that_fails_costs_no_other(command, fail_to_write):
    fail_to_write(lambda path: path.name == "bad.csv")
    arguments = ["run", "glider", "-g", 4, "--population", "bad.csv", "--population", "good.csv"]
    status, _, err = command(*arguments, "-o", "keep.rle")
    assert (status, err) == (1, "lifegame: error: cannot write bad.csv: No space left on device\n")
    assert lg.load("keep.rle") == GLIDER.shift(1, 1)
    assert Path("good.csv").read_text().splitlines()[-1] == "4,5,5"
    assert lg.parse(command(*arguments, "-o", "-")[1]) == GLIDER.shift(1, 1)
    assert json.loads(command(*arguments, "--json")[1])["generation"] == 4


def test_a_result_whose_disk_is_full_goes_to_our_own_folder(command, fail_to_write, tmp_path):
    fail_to_write(lambda path: path.parent == tmp_path)
    status, _, err = command("run", "glider", "-g", 4, "-o", "keep.rle")
    path = re.fullmatch(r".*No space left on device; saved it as (.*) instead\n", err)[1]
    assert (status, lg.load(path)) == (1, GLIDER.shift(1, 1))


def test_a_census_outlives_its_checkpoint_and_its_files(command, fail_to_write, caplog):
    fail_to_write(lambda path: path.name != "b.json")
    status, out, err = command("census", "--soups", 50, "--seed", 1, "-o", "a.csv", "-o", "b.json")
    assert (status, "cannot write a.csv" in err, "blinker" in out) == (1, True, True)
    assert "no checkpoint is kept" in caplog.text
    assert json.loads(Path("b.json").read_text())["soups"] == 50


@posix
@pytest.mark.parametrize("other", ["out.csv", "./sub/../out.csv", "link.csv"])
def test_one_file_cannot_take_two_outputs(command, other):
    Path("sub").mkdir()
    Path("link.csv").symlink_to("out.csv")
    status, _, err = command("run", "glider", "-g", 4, "-o", "out.csv", "--population", other)
    assert (status, "a file of its own" in err, Path("out.csv").exists()) == (1, True, False)


def announcing(module, function):
    """A command line whose process prints a line when it calls this function, and then waits."""
    script = (
        f"import signal, time, lifegame.cli, {module} as module\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"original = module.{function}\n"
        "def wait(*arguments, **options):\n"
        f"    module.{function} = original\n"
        "    original(*arguments, **options)\n"
        "    print(flush=True)\n"
        "    time.sleep(60)\n"
        f"module.{function} = wait\n"
        "lifegame.cli.main()"
    )
    return [sys.executable, "-c", script]


STEPPING = announcing("lifegame.engines.dense.engine", "DenseEngine.advance")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_saves_beside_the_output(tmp_path, name):
    (output := tmp_path / "out.rle").write_text("older")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*STEPPING, *ENDLESS_RUN, "-o", output], **pipes) as child:
        child.stdout.readline()
        child.send_signal(number := getattr(signal, name))
        first_line = child.stderr.readline()
        if name != "SIGINT":  # A second one, as a shell sends, must not cut the saving short.
            child.send_signal(number)
        path = re.fullmatch(r".* as (.*)\n", child.stderr.read())[1]
    generation = int(re.fullmatch(r".* at generation (\d+)\n", first_line)[1])
    assert (child.returncode, output.read_text()) == (128 + number, "older")
    assert set(tmp_path.iterdir()) == {output, Path(path)}
    expected = lg.World(lg.Pattern.random(3000, 3000, seed=1), board="torus").advance(generation)
    assert (lg.load(path), lg.load(path).generation) == (expected.snapshot(), generation)


@posix
def test_a_signal_saves_what_the_search_for_a_stable_state_has_reached(tmp_path):
    reviewing = announcing("lifegame.analysis.identifying", "Identifier._review")
    arguments = [*reviewing, "run", "acorn", "--until-stable", "-o", tmp_path / "out.rle"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGTERM)
    saved = lg.load(tmp_path / "out.gen64.rle")
    assert (child.returncode, saved) == (143, lg.World(lg.pattern("acorn")).advance(64).snapshot())


@pytest.mark.slow
def test_a_chart_that_cannot_be_drawn_does_not_stop_the_table(tmp_path):
    outputs = ["--population", tmp_path / "a.png", "--population", tmp_path / "a.csv"]
    arguments = [*LIFEGAME, "run", "glider", "-g", "1e400", "--step", "1e399", *outputs]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert re.fullmatch(r"lifegame: error: a chart cannot show .*\n", result.stderr)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


@posix
def test_a_run_whose_terminal_is_closed_is_saved(tmp_path):
    screen, terminal = os.openpty()
    arguments = [*STEPPING, *ENDLESS_RUN, "-o", tmp_path / "out.rle"]
    with subprocess.Popen(arguments, stdout=terminal, stderr=terminal) as child:
        os.close(terminal)
        os.read(screen, 1)
        os.close(screen)
        child.send_signal(signal.SIGHUP)
    (saved,) = tmp_path.iterdir()
    assert (child.returncode, lg.load(saved).board) == (129, lg.Torus(3000, 3000))


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_in_the_middle_of_a_file_leaves_no_draft(tmp_path, name):
    arguments = [*announcing("os", "fsync"), "render", "glider", "-o", tmp_path / "a.gif"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        assert len(list(tmp_path.iterdir())) == 1
        child.send_signal(getattr(signal, name))
    assert list(tmp_path.iterdir()) == []


@posix
@pytest.mark.parametrize("ending", ["mp4", "webm"])
def test_a_video_on_a_full_disk_is_an_error_of_one_line(tmp_path, ending):
    import resource

    whole = len(lg.record(lg.pattern("glider"), tmp_path / f"whole.{ending}").data)
    for room in (100, whole - 20):  # The last bytes are written only as the file is closed.
        result = subprocess.run(
            [*LIFEGAME, "render", "glider", "-o", tmp_path / f"a.{ending}"],
            capture_output=True,
            text=True,
            preexec_fn=lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        )
        assert re.fullmatch(r"lifegame: error: cannot write .*: File too large\n", result.stderr)
        assert (result.returncode, len(list(tmp_path.iterdir()))) == (1, 1)


@posix
def test_a_closed_standard_output_fails_only_what_needs_it(tmp_path):
    def run(output):
        arguments = [*LIFEGAME, "run", "glider", "-g", "4", "-o", output]
        settings = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": lambda: os.close(1)}
        result = subprocess.run(arguments, **settings)
        return result.returncode, [line[:22] for line in result.stderr.splitlines()]

    assert run("-") == (1, ["lifegame: error: canno"])
    assert run(tmp_path / "a.rle") == (0, [])
    assert lg.load(tmp_path / "a.rle") == GLIDER.shift(1, 1)


@posix
def test_an_interrupted_identify_says_how_far_it_came():
    reviewing = announcing("lifegame.analysis.identifying", "Identifier._review")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*reviewing, "identify", "acorn"], **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        message = child.stderr.read()
    expected = "lifegame: interrupted at generation 64, still undecided\n"
    assert (child.returncode, message) == (130, expected)
