"""Whole commands, from their start to their exit, as a user waits for them."""

import compileall
import os
import re
import subprocess
import sys
import tempfile

import lifegame as lg
from benchmarks.harness import (
    LIFEGAME,
    Row,
    bgolly,
    check_equal,
    golly_command,
    golly_pattern,
    lifegame,
    prepared,
    race,
    timed,
)

JOBS = [
    ("Life/Methuselahs/acorn.lif", 2**13),
    ("Life/Breeders/breeder.lif", 2**13),
    (256, 2**12),
    ("Life/Methuselahs/lidka-predecessor.rle", 2**15),
    (1024, 2**14),
    (2048, 2**10),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 2**15),
    ("HashLife/catacryst.mc", 2**24),
    ("HashLife/metapixel-galaxy.mc.gz", 2**22),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 2**21),
    ("Life/Methuselahs/rabbits.lif", 10**6),
    ("Life/Puffers/puffer-train.rle", 30_000),
    ("Life-Like/replicator.rle", 10_000),
    ("Life-Like/coral.rle", 5000),
    ("HashLife/gotts-dots.mc", 10**5),
    ("Loops/Langtons-Loops.rle", 5000),
]
NUMPY_IMPORTS = 2.2
SECONDS_FOR_A_ROW = 4


def whole(command, read=lambda _: None, timeout=None, **environment):
    """A runner that gives a command's time, and what `read` finds in its output."""

    def run():
        options = {"env": os.environ | environment, "timeout": timeout, "text": True}
        seconds, done = timed(
            lambda: subprocess.run(list(map(str, command)), capture_output=True, **options)
        )
        done.check_returncode()
        return seconds, read(done.stdout)

    return run


def importing_numpy(result):
    """A runner for the measure of start-up. It gives the result that the others must agree on."""
    return whole([sys.executable, "-c", "import numpy"], lambda _: result)


def our_population(output):
    return int(re.search(r": ([0-9,]+) cells?\b", output)[1].replace(",", ""))


def gollys_population(output):
    return int(output.split()[-1].replace(",", ""))


def with_golly(path, generations, algorithm, *options, timeout=None):
    command = golly_command(path, generations, algorithm, *options)
    command.remove("-q")  # So that it prints the population, as we do.
    return whole(command, gollys_population, timeout)


def better_algorithm(path, generations):
    """QuickLife or HashLife. Only the second reads a macrocell file."""
    if ".mc" in path.suffixes:
        return "HashLife"
    quicklife = with_golly(path, generations, "QuickLife")()[0]
    try:
        with_golly(path, generations, "HashLife", timeout=quicklife)()
    except subprocess.TimeoutExpired:
        return "QuickLife"
    return "HashLife"


def commands(folder):
    compileall.compile_dir(lg.__path__[0], quiet=2)  # As pip does, and has done for NumPy.
    rules = golly_pattern("", "Rules")
    for title, path, generations in prepared(JOBS, folder):
        rule = lg.load(path, rules_dir=rules).rule
        is_table = rule and rule.transition.source
        algorithm = "RuleLoader" if is_table else better_algorithm(path, generations)
        ours = ["--rules-dir", rules] if is_table else []
        theirs = ["-s", f"{rules}/"] if is_table else []

        seconds, cells = bgolly(path, generations, algorithm, folder, *theirs, rule=rule)()
        check_equal(lifegame(path, generations, folder, *ours, rule=rule)()[1], cells)
        times = race(
            whole([*LIFEGAME, "run", path, "-g", generations, *ours], our_population),
            with_golly(path, generations, algorithm, *theirs),
            importing_numpy(cells.population),
            rounds=max(2, min(9, int(SECONDS_FOR_A_ROW / (seconds + 0.3)))),
        )
        start_up = NUMPY_IMPORTS * times.pop()
        yield Row(title, algorithm, *times, at_most=0.5, plus=start_up)


def first_command(_):
    command = [*LIFEGAME, "run", "gosper glider gun", "-g", "1e12"]

    def with_empty_cache():
        with tempfile.TemporaryDirectory() as cache:
            return whole(command, our_population, LIFEGAME_CACHE_DIR=cache)()

    population = whole(command, our_population)()[1]
    times = race(with_empty_cache, importing_numpy(population), rounds=3)
    title = "The glider gun to 10^12, with an empty cache"
    yield Row(title, "importing NumPy", *times, at_most=27)


WORKLOADS = [commands, first_command]
