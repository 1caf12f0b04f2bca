"""The tiled engine, HashLife and the automatic choice, each job in a new process."""

import subprocess

import lifegame as lg
from benchmarks.harness import (
    LIFEGAME,
    Row,
    bgolly,
    check_equal,
    golly_command,
    lifegame,
    mean_of,
    peak_memory,
    prepared,
    race,
    stepping,
    timed,
)
from lifegame.util.clock import work_time

SOUP = 1024
QUICKLIFE_JOBS = [
    ("Life/Methuselahs/lidka-predecessor.rle", 100_000),
    ("Life/Breeders/breeder.lif", 8000),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 30_000),
    (SOUP, 30_000),
]
HASHLIFE_JOBS = [
    (SOUP, 2**14),
    ("HashLife/unlimited-novelty.mc", 2**20),
    ("HashLife/metapixel-galaxy.mc.gz", 2**22),
    ("HashLife/catacryst.mc", 2**24),
]
SHORT_JOBS = [("Life/Methuselahs/acorn.lif", 2**13), ("Life/Breeders/breeder.lif", 2**13)]
# The benchmark's eight jobs say nothing of whether the choice suits other patterns.
OTHER_JOBS = [
    (256, 2**12),
    (2048, 2**10),
    ("Life/Methuselahs/rabbits.lif", 10**6),
    ("Life/Breeders/spacefiller.rle", 20_000),
    ("Life/Puffers/puffer-train.rle", 30_000),
    ("Life-Like/replicator.rle", 10_000),
    ("Life-Like/white-whale.rle", 5000),
    ("Life-Like/coral.rle", 5000),
    ("HashLife/gotts-dots.mc", 10**5),
]
FORCED_PATIENCE = 3


def against_golly(jobs, folder, engine, algorithm, each_at_least, mean_at_least):
    rows = []
    for title, path, generations in prepared(jobs, folder):
        ours = lifegame(path, generations, folder, "--engine", engine)
        times = race(ours, bgolly(path, generations, algorithm, folder), rounds=3)
        rows.append(Row(title, algorithm, *times, each_at_least))
        yield rows[-1]
    yield mean_of(rows, "Geometric mean", mean_at_least)


def tiled(folder):
    yield from against_golly(QUICKLIFE_JOBS, folder, "tiled", "QuickLife", None, 3.5)


def hashlife(folder):
    yield from against_golly(HASHLIFE_JOBS, folder, "hashlife", "HashLife", 3, 8)
    for title, path, generations in prepared(HASHLIFE_JOBS[:2], folder):
        ours, _ = peak_memory([*LIFEGAME, "run", path, "-g", generations, "--engine", "hashlife"])
        theirs, _ = peak_memory(golly_command(path, generations, "HashLife"))
        megabytes = ours / 1e6, theirs / 1e6
        yield Row(f"Peak memory, {title}", "HashLife", *megabytes, at_most=0.5, unit="MB")


def hashlife_threads(folder):
    for title, path, generations in prepared([*HASHLIFE_JOBS, *SHORT_JOBS], folder):
        options = "--engine", "hashlife", "--threads"
        runners = [lifegame(path, generations, folder, *options, count) for count in (2, 1)]
        two, one = race(*runners, rounds=3 if generations > 10**4 else 9)
        target = {"at_least": 1.4} if generations > 10**4 else {"at_most": 1.05}
        yield Row(f"Two threads, {title}", "one thread", two, one, **target)


class OutrunError(Exception):
    pass


def can_finish(start, generations, engine, seconds):
    """Whether a forced engine is worth timing."""

    def give_up(_):
        if work_time() > deadline:
            raise OutrunError

    try:
        world = lg.World(start, engine=engine)
        deadline = work_time() + seconds
        world.advance(generations, progress=give_up)
    except (OutrunError, lg.TooLargeError):
        return False
    return True


def auto(folder):
    for title, path, generations in prepared(QUICKLIFE_JOBS + HASHLIFE_JOBS + OTHER_JOBS, folder):
        chosen = lifegame(path, generations, folder)
        patience = FORCED_PATIENCE * chosen()[0] + 0.1
        engines = ["dense", "tiled", "hashlife"]
        engines = [
            each for each in engines if can_finish(lg.load(path), generations, each, patience)
        ]
        forced = [lifegame(path, generations, folder, "--engine", each) for each in engines]
        ours, *theirs = race(chosen, *forced, rounds=3)
        if not engines:
            yield Row(title, "no forced engine ended within", ours, patience)
            continue
        best, engine = min(zip(theirs, engines, strict=True))
        yield Row(title, f"our {engine}", ours, best, at_most=1.2, plus=0.005)


def auto_on_a_soup(folder):
    for title, path, generations in prepared([(2048, 2**10)], folder):
        theirs = bgolly(path, generations, "QuickLife", folder)
        yield Row(title, "QuickLife", *race(lifegame(path, generations, folder), theirs), 7)


def scaling(_):
    """The default engine on a job and on one that is ten times larger in some way."""

    def row(title, small, large, at_most):
        times = [race(stepping(*job), rounds=3)[0] for job in (large, small)]
        return Row(title, "the smaller job", *times, at_most=at_most)

    for engine in ("tiled", "hashlife"):
        lg.World(engine=engine)
    soup, wide = (lg.Pattern.random(side, side, seed=1) for side in (1024, 3238))
    yield row("10x the area, all of it soup", (soup, 4000), (wide, 4000), 10)

    def four_soups(distance):
        soups = [lg.Pattern.random(512, 512, seed=seed) for seed in range(4)]
        moved = [each.shift(i % 2 * distance, i // 2 * distance) for i, each in enumerate(soups)]
        return moved[0] | moved[1] | moved[2] | moved[3]

    apart, further = four_soups(100_000), four_soups(316_228)
    yield row("10x the area, the same soups further apart", (apart, 4000), (further, 4000), 1.2)
    yield row("10x the generations, a soup that settles", (soup, 10**4), (soup, 10**5), 10)
    gun = lg.pattern("Gosper glider gun")
    yield row("10x the generations, a gun: 10^13", (gun, 10**12), (gun, 10**13), 1.5)


def loading(folder):
    soup = lg.Pattern.random(4096, 4096, seed=1)
    lg.save(soup, path := folder / "soup.rle")
    check_equal(bgolly(path, 0, "QuickLife", folder)()[1], soup)

    def with_golly():
        command = golly_command(path, 0, "QuickLife")
        return timed(lambda: subprocess.run(command, check=True, capture_output=True))[0], soup

    times = race(lambda: timed(lambda: lg.load(path)), with_golly)
    yield Row("Loading a 4096² soup from RLE", "bgolly", *times, at_most=2)
