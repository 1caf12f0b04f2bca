"""A command imports only what it needs."""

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


def modules_of(arguments, folder):
    """Those that a command has imported by its end, in a process of its own."""
    script = (
        "import atexit, sys, lifegame.cli\n"
        "atexit.register(lambda: print(*sys.modules))\n"
        "lifegame.cli.main()"
    )
    command = [sys.executable, "-c", script, *arguments.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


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
