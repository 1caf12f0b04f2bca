"""The cache of machine code, tried in new processes on a driver small enough to compile quickly."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from support import CPU_ENGINES

from lifegame.compiler.targets import cache
from lifegame.engines.native import sources

HELPER = """
from lifegame.engines.native import Registers

FACTOR = 2

class State(Registers):
    first: int
    second: int

def scaled(state):
    return FACTOR * state.second
"""
PROGRAM = """
import sys
from lifegame.engines.native import Driver
from helper import State, scaled

DRIVER = Driver("tiny")

@DRIVER.entry_point
def run(state: State) -> int:
    return scaled(state)

exec(sys.argv[1])
print(run(State(first=1, second=21)), "numba" in sys.modules)
"""
COMPILED, FROM_CACHE = (42, True), (42, False)


@pytest.fixture
def run(tmp_path):
    """Gives the tiny driver's result and whether Numba was imported; `run.said` is the message."""
    (tmp_path / "helper.py").write_text(HELPER)
    (tmp_path / "program.py").write_text(PROGRAM)

    def run(first="", folder=tmp_path / "cache"):
        command = [sys.executable, "-B", tmp_path / "program.py", first]
        environment = os.environ | {"LIFEGAME_CACHE_DIR": str(folder)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        result, has_numba = done.stdout.split()
        run.said = done.stderr
        return int(result), has_numba == "True"

    return run


def test_a_damaged_file_is_rebuilt_once(run, tmp_path):
    assert run() == COMPILED
    assert run.said == "lifegame: compiling the tiny engine; later runs will find it in a cache\n"
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert (run(), run(), run.said) == (COMPILED, FROM_CACHE, "")


def test_no_damage_goes_unseen(tmp_path):
    file, code = tmp_path / "one.machine-code", bytes(range(100))
    cache.write(file, code)
    whole = file.read_bytes()
    assert cache.read(file) == code
    for at in range(len(whole)):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            file.write_bytes(damaged)
            assert cache.read(file) is None
    (other := tmp_path / "another.machine-code").write_bytes(whole)
    assert cache.read(other) is None


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("FACTOR = 2", "FACTOR = 3", 63),
        ("FACTOR * state", "FACTOR + state", 23),
        ("    first: int\n    second: int", "    second: int\n    first: int", 42),
    ],
    ids=["constant", "code", "layout"],
)
def test_a_change_in_another_file_is_never_run_stale(run, tmp_path, old, new, result):
    # The upgrade comes while the first process runs, which must not file its code as the new.
    upgrade = f"open({str(tmp_path / 'helper.py')!r}, 'w').write({HELPER.replace(old, new)!r})"
    assert run(upgrade) == COMPILED
    assert run() == (result, True)


def test_numbas_settings_neither_stop_a_compile_nor_outlast_it(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("NUMBA_DISABLE_JIT", "1")
        patch.setenv("NUMBA_OPT", "0")
        assert run() == COMPILED
    assert run() == COMPILED


def test_another_cpu_does_not_get_this_ones_code():
    assert cache.path_for("tiled", "0" * 64, "haswell") != cache.path_for("tiled", "0" * 64, "k8")


def test_the_digest_covers_the_versions():
    for name in ("numba", "llvmlite", "numpy"):
        assert version(name) in sources._toolchain()


def test_it_works_with_no_writable_folder(run, tmp_path):
    assert run(folder=tmp_path / "program.py" / "cache") == COMPILED
    assert "it cannot be cached, unless LIFEGAME_CACHE_DIR" in run.said


def test_only_its_own_oldest_files_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_KEPT_FILES", 2)
    for other in ("notes.txt", "tiled-a.machine-code"):
        (tmp_path / other).touch()
        os.utime(tmp_path / other, (0, 0))
    for age, name in enumerate("abc"):
        cache.write(file := tmp_path / f"kernel-{name}.machine-code", b"code")
        os.utime(file, (age, age))
    assert sorted(file.stem for file in tmp_path.iterdir()) == [
        "kernel-b",
        "kernel-c",
        "notes",
        "tiled-a",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"run glider -g 100 --engine {name}" for name in CPU_ENGINES),
        "run acorn -g 1e9",
        "census --soups 30 --seed 1 --workers 1",
    ],
)
def test_a_warm_command_never_imports_numba(arguments):
    def imports():
        command = [sys.executable, "-X", "importtime", "-m", "lifegame", *arguments.split()]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        return {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}

    found = imports()
    found = imports() if "numba" in found else found
    assert "numpy" in found
    assert "numba" not in found
