"""Golly's patterns in rule tables that are too large for a circuit, with default options."""

import lifegame as lg
from benchmarks.harness import Row, bgolly, golly_pattern, lifegame, mean_of, prepared, race

# Each job is long enough to take Golly about a tenth of a second, but at most 2^24 generations.
# Byl's loop has a short job too.
JOBS = [
    ("Loops/Langtons-Loops.rle", 5000),
    ("Loops/Byl-Loop.rle", 2**11),
    ("Loops/Byl-Loop.rle", 2**24),
    ("Loops/Chou-Reggia-Loop-1.rle", 2**24),
    ("Loops/Chou-Reggia-Loop-2.rle", 2**24),
    ("Loops/Evoloop.rle", 2**12),
    ("Loops/Evoloop-finite.rle", 2**12),
    ("Loops/Perrier-Loop.rle", 2**24),
    ("Loops/SDSR-Loop.rle", 2**12),
    ("Loops/Tempesti-Loop.rle", 2**12),
    ("Margolus/BBM.rle", 2**19),
    ("Margolus/CrittersCircle.rle", 2**6),
    ("Margolus/DLA.rle", 2**7),
    ("Margolus/HPP_large.rle", 2**5),
    ("Margolus/Sand.rle", 2**24),
    ("Margolus/TMGas.rle", 2**14),
    ("Other-Rules/HPP-demo.rle", 2**5),
    ("Patersons-Worms/worm-1042015.rle", 2**17),
    ("Self-Rep/Banks/Banks-IV-constructor.rle.gz", 2**8),
    ("Self-Rep/Codd/Goucher-replicator.mc.gz", 2**13),
    ("Self-Rep/Devore/Devore-rep.rle", 2**13),
    ("Turmites/ComputerArt.rle", 2**17),
    ("Turmites/Extinction.rle", 2**24),
    ("Turmites/FibonacciSpiral.rle", 2**20),
    ("Turmites/LangtonsAnt_LLRR.rle", 2**16),
    ("Turmites/TriangularLangtonsAnt.rle", 2**16),
    ("Turmites/WormTrails.rle", 2**17),
]


def large_tables(folder):
    rules, rows = golly_pattern("", "Rules"), []
    for title, path, generations in prepared(JOBS, folder):
        rule = lg.load(path, rules_dir=rules).rule
        times = race(
            lifegame(path, generations, folder, "--rules-dir", rules, rule=rule),
            bgolly(path, generations, "RuleLoader", folder, "-s", f"{rules}/", rule=rule),
            rounds=3,
        )
        rows.append(Row(title, "RuleLoader", *times, at_least=1))
        yield rows[-1]
    yield mean_of(rows, "Geometric mean", at_least=1.5)


WORKLOADS = [large_tables]
