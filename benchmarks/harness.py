"""Timing, checking and reporting."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import lifegame as lg

ROUNDS = 5
LIFEGAME = [sys.executable, "-m", "lifegame"]


class MissingPeerError(Exception):
    pass


@dataclass
class Row:
    """With `at_most`, the ratio is ours over the peer's; otherwise it is how much faster we are."""

    workload: str
    peer: str
    ours: float
    theirs: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "s"
    plus: float = 0
    """Seconds that `at_most` allows on top."""

    @property
    def ratio(self):
        return self.ours / self.theirs if self.at_most else self.theirs / self.ours

    def __str__(self):
        if self.at_most:
            target = f"at most {self.at_most:g}" + (f", plus {self.plus:g} s" if self.plus else "")
            is_met = self.ours <= self.at_most * self.theirs + self.plus
        else:
            target = f"at least {self.at_least:g}" if self.at_least else ""
            is_met = self.ratio >= (self.at_least or 0)
        target += "" if is_met else ": **missed**"
        ratio = f"{self.ratio:.2f}" if self.at_most else f"{self.ratio:.1f}x faster"
        ratio = f"{1 / self.ratio:.1f}x slower" if self.ratio < 1 and not self.at_most else ratio
        figures = [self._figure(self.ours), self._figure(self.theirs), ratio]
        return f"| {' | '.join([self.workload, self.peer, *figures, target])} |"

    def _figure(self, value):
        unit = self.unit
        if unit == "s" and value < 1:
            value, unit = (value * 1e3, "ms") if value >= 1e-3 else (value * 1e6, "us")
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def timed(work):
    """The seconds that the work takes, and its result."""
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def race(*runners, rounds=ROUNDS):
    """Each runner's best time. They take turns, and each returns (seconds, result)."""
    laps = [[runner() for runner in runners] for _ in range(rounds)]
    for lap in laps:
        for _, result in lap:
            check_equal(result, laps[0][0][1])
    return [min(seconds for seconds, _ in column) for column in zip(*laps, strict=True)]


def check_equal(a, b):
    if isinstance(a, lg.Pattern):  # Golly's RLE does not keep the position.
        b = b.shift(a.bounds.x - b.bounds.x, a.bounds.y - b.bounds.y)
    if not (np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b):
        sys.exit("the results differ, so their times mean nothing")


def stepping(start, generations, **settings):
    """A runner that times only the stepping of a new world."""

    def run():
        world = lg.World(start, **settings)
        return timed(lambda: world.advance(generations))[0], world.snapshot()

    return run


def golly_command(source, generations, algorithm, *options):
    if not shutil.which("bgolly"):
        raise MissingPeerError("bgolly is not installed")
    steps = ["-m", generations, "-i", max(generations, 1)]
    return [
        *map(str, ["bgolly", "-b", "-q", "-M", 16000, "-a", algorithm, *steps, *options, source])
    ]


def golly_pattern(name, folder="Patterns"):
    path = Path(os.environ.get("GOLLY_SHARE", "/usr/share/golly"), folder, name)
    if not path.exists():
        raise MissingPeerError("Golly's patterns are not installed")
    return path


def bgolly(source, generations, algorithm, folder, *options, rule=None):
    """A runner that gives Golly's stepping time, by its own clock, and the cells that it saves."""
    target = folder / ("golly.mc" if algorithm == "HashLife" else "golly.rle")
    command = golly_command(source, generations, algorithm, *options, "-o", target)

    def run():
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        stamps = re.findall(r"^([0-9.e+-]+) [0-9,]+$", output, re.MULTILINE)
        return float(stamps[-1]) - float(stamps[0]), lg.load(target, rule)

    return run


def lifegame(source, generations, folder, *options):
    """A runner that gives a new `lifegame run`'s stepping time, and the cells that it saves."""
    target = folder / "ours.mc"
    arguments = ["run", source, "-g", generations, "--json", "-o", target, *options]

    def run():
        command = [*LIFEGAME, *map(str, arguments)]
        output = subprocess.run(command, check=True, capture_output=True).stdout
        return json.loads(output)["seconds"], lg.load(target)

    return run


def in_new_process(script):
    """What a script prints, read as JSON."""
    command = [sys.executable, "-c", script]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def peak_memory(command):
    """The most bytes that a command held, and what it printed."""
    # A go-between, because a child's peak starts at its parent's size.
    return in_new_process(
        "import json, resource, subprocess, sys\n"
        f"out = subprocess.run({list(map(str, command))}, check=True, capture_output=True).stdout\n"
        "peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss\n"
        "print(json.dumps([peak * (1 if sys.platform == 'darwin' else 1024), out.decode()]))"
    )
