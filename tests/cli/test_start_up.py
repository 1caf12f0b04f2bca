"""A command imports only what it needs, and its quick exit loses nothing."""

import subprocess
import sys

import pytest
from support import GLIDER

import lifegame as lg

SLOW_LIBRARIES = {"numba", "PIL", "pydantic", "rich", "importlib.metadata", "numpy.ma"}
UNUSED_PARTS = {
    "analysis",
    "app",
    "export",
    "render",
    "search",
    "formats.grids",
    "formats.image",
    "rules.families.functions",
    "rules.families.moore_table",
    "rules.families.ruletable",
    "rules.fates",
}


def output_of(arguments, folder, at_exit="None"):
    """What a command prints in a process of its own, with `at_exit` as an exit handler's value."""
    script = (
        "import atexit, sys, lifegame.cli.app as app\n"
        "original = app.run_command\n"
        "def run_command(arguments):\n"
        f"    atexit.register(lambda: print({at_exit}))\n"
        "    return original(arguments)\n"
        "app.run_command = run_command\n"
        "sys.modules['lifegame.cli'].main()"
    )
    command = [sys.executable, "-c", script, *arguments.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def modules_of(arguments, folder):
    return set(output_of(arguments, folder, "*sys.modules").splitlines()[-1].split())


@pytest.mark.parametrize("arguments", ["in.rle --json", "in.mc -o out.rle", "glider -o out.mc"])
def test_a_plain_run_imports_nothing_heavy(command, tmp_path, arguments):
    lg.save(GLIDER, "in.rle")
    lg.save(GLIDER, "in.mc")
    line = f"run {arguments} -g 100 --engine tiled"
    assert command(*line.split())[0] == 0  # This leaves the machine code in the cache.
    imported = modules_of(line, tmp_path)
    unwanted = SLOW_LIBRARIES | {f"lifegame.{part}" for part in UNUSED_PARTS}
    if sys.platform == "linux":
        unwanted.add("psutil")
    assert "lifegame.worlds.world" in imported
    assert imported & unwanted == set()


def test_the_list_of_commands_needs_no_numpy(tmp_path):
    assert "numpy" not in modules_of("--help", tmp_path)


def test_exit_handlers_run_and_their_output_is_flushed(tmp_path):
    assert output_of("convert 3o! -", tmp_path, "'last'").endswith("3o!\nlast\n")
