"""Timing, checking and reporting."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import lifegame as lg

ROUNDS = 5
MISSED = "**missed**"
QUIET = "--disable-gpu --disable-background-networking --disable-component-update --disable-sync"
LIFEGAME = [sys.executable, "-m", "lifegame"]


class MissingPeerError(Exception):
    pass


@dataclass
class Row:
    """`at_least` is a target for how much faster we are, and `at_most` for ours over the peer's."""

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
    def is_met(self):
        if self.at_most is not None:
            return self.ours <= self.at_most * self.theirs + self.plus
        return self.theirs >= (self.at_least or 0) * self.ours

    def __str__(self):
        speed = self.theirs / self.ours
        ratio = f"{speed:.1f}x faster" if speed >= 1 else f"{1 / speed:.1f}x slower"
        target = f"at least {self.at_least:g}x" if self.at_least else ""
        if self.plus:
            target = f"at most {self._figure(self.at_most * self.theirs + self.plus)}"
        elif self.at_most:
            ratio, target = f"{1 / speed:.2f}", f"at most {self.at_most:g}"
        target += "" if self.is_met else f": {MISSED}"
        figures = [self._figure(self.ours), self._figure(self.theirs), ratio]
        return f"| {' | '.join([self.workload, self.peer, *figures, target])} |"

    def _figure(self, value):
        unit = self.unit
        if unit == "s" and value < 1:
            value, unit = (value * 1e3, "ms") if value >= 1e-3 else (value * 1e6, "us")
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def mean_of(rows, title, at_least):
    means = [geometric_mean(getattr(row, side) for row in rows) for side in ("ours", "theirs")]
    return Row(title, rows[0].peer, *means, at_least)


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


def prepared(jobs, folder):
    """Each job's title, file and generations. A number in place of a name is a soup's side."""
    for engine in ("tiled", "hashlife"):  # So that the cache of machine code is warm.
        lg.World(engine=engine)
    for name, generations in jobs:
        if isinstance(name, int):
            lg.save(lg.Pattern.random(name, name, seed=1), path := folder / "soup.rle")
            title = f"{name}² soup"
        else:
            path = golly_pattern(name)
            title = path.name.split(".")[0].removesuffix("-hashlife-friendly")
        is_power = generations.bit_count() == 1 and generations >= 1024
        length = f"2^{generations.bit_length() - 1}" if is_power else f"{generations:,}"
        yield f"{title} to {length}", path, generations


def bgolly(source, generations, algorithm, folder, *options, rule=None):
    """A runner that gives Golly's stepping time, by its own clock, and the cells that it saves."""
    target = folder / ("golly.mc" if algorithm in ("HashLife", "RuleLoader") else "golly.rle")
    command = golly_command(source, generations, algorithm, *options, "-o", target)

    def run():
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        stamps = re.findall(r"^([0-9.e+-]+) [0-9,]+$", output, re.MULTILINE)
        return float(stamps[-1]) - float(stamps[0]), lg.load(target, rule)

    return run


def lifegame(source, generations, folder, *options, rule=None):
    """A runner that gives a new `lifegame run`'s stepping time, and the cells that it saves."""
    target = folder / "ours.mc"
    arguments = ["run", source, "-g", generations, "--json", "-o", target, *options]

    def run():
        command = [*LIFEGAME, *map(str, arguments)]
        output = subprocess.run(command, check=True, capture_output=True).stdout
        return json.loads(output)["seconds"], lg.load(target, rule)

    return run


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which(os.environ.get("CHROMIUM", "chromium"))):
        raise MissingPeerError("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET.split())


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
