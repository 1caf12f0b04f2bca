"""The workloads, in the sections of the performance page."""

from typing import NamedTuple

from benchmarks import (
    app,
    building,
    census,
    commands,
    cycles,
    dense,
    experiments,
    families,
    gpu,
    identify,
    pictures,
    plane,
    sharing,
    solving,
    tables,
    variants,
)


class Section(NamedTuple):
    title: str
    workloads: list
    note: str = ""


SECTIONS = [
    Section(
        "Whole commands",
        commands.WORKLOADS,
        "`lifegame run FILE -g N` from its start to its exit, beside `bgolly` with its better\n"
        "algorithm. The target is half of Golly's time, plus 2.2 times that of\n"
        '`python -c "import numpy"`. Golly starts in a few milliseconds, so it wins short jobs.',
    ),
    Section(
        "The tiled engine",
        [plane.tiled],
        "Here and below, a time is for the stepping alone unless the row says otherwise.",
    ),
    Section(
        "HashLife",
        [plane.hashlife, plane.hashlife_threads],
        "The soup is dense, which suits no hashing algorithm: its rows compare two poor choices.",
    ),
    Section(
        "The automatic choice",
        [plane.auto, plane.auto_on_a_soup],
        "An engine that is named takes the cells before its clock starts, and `auto` after.",
    ),
    Section("Large rule tables", tables.WORKLOADS),
    Section(
        "Other rules",
        families.WORKLOADS,
        "Golly has only hashing algorithms for Brian's Brain and WireWorld, and a dense soup on a\n"
        "torus is their worst case. Those two ratios say nothing of other patterns.",
    ),
    Section(
        "Marks, hexagons, triangles and blocks",
        variants.WORKLOADS,
        "A ratio beside our B3/S23 is of the two times, on one thread. Super runs by History's\n"
        "smaller circuit wherever no cell nearby has a state above 6. Trails make blocks differ,\n"
        "so HashLife has more to learn: in the breeder, over five times as many. Only about three\n"
        "tiles of the BBM pattern are busy, and `auto` takes it for more work than it is.",
    ),
    Section("Soups and arrays", dense.WORKLOADS),
    Section(
        "The GPU",
        gpu.WORKLOADS,
        "Each world runs six laps, and its best counts, so uploading and tuning are left out.",
    ),
    Section(
        "Experiments",
        experiments.WORKLOADS,
        "With chance, NumPy draws by `rng.random`. Its density is compared with ours, and our\n"
        "cells with the reference engine's. In the sweep, only ours looks for cycles.",
    ),
    Section(
        "Finding and joining",
        building.WORKLOADS,
        "About half of the time for the blocks goes on making a Pattern for each.",
    ),
    Section(
        "Searches with a SAT solver",
        solving.WORKLOADS,
        "The peer is the same search, under one solver with the same settings, but with a clause\n"
        "for each of Life's 512 cases. Times include making the clauses and confirming answers.\n"
        "Luck matters when solvers race, so ours are medians of three. Listing still lifes is\n"
        "hundreds of easy questions, and the encoding makes little difference to it.",
    ),
    Section("Cycles on finite boards", cycles.WORKLOADS),
    Section("Scaling and loading", [plane.scaling, plane.loading]),
    Section("Identify", identify.WORKLOADS),
    Section("The census", census.WORKLOADS),
    Section("Pictures", pictures.WORKLOADS),
    Section(
        "The web page",
        sharing.WORKLOADS,
        "In headless Chromium, which draws without a GPU. The page runs at its top speed for\n"
        "three seconds, and draws as it goes. The native engine is timed over the first 4,000\n"
        "generations, since it would skip the cycle that Life settles into.",
    ),
    Section("The app", app.WORKLOADS),
]
