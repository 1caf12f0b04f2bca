"""Predecessors and discoveries, beside the same searches with a plain encoding of the rule."""

from itertools import product
from statistics import median
from unittest.mock import patch

import numpy as np

import lifegame as lg
from benchmarks.harness import Row, check_equal, mean_of, timed
from lifegame.compiler.targets.cnf.tables import Input, Table

WORD = "o5b3o2b5ob5o$o6bo3bo5bo$o6bo3bo5bo$o6bo3b4o2b4o$o6bo3bo5bo$o6bo3bo5bo$5ob3o2bo5b5o!"
PEER = "512 clauses a cell"


def plain_table(_):
    cases = np.array(list(product((0, 1), repeat=9)))
    count = cases.sum(axis=1) - cases[:, 4]
    inputs = tuple(Input((dx,), dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
    return Table(inputs, cases, cases, (count == 3) | (count == 2) & (cases[:, 4] == 1))


def going_back(patterns, generations):
    def job(workers):
        answers = (lg.predecessor(p, generations, seconds=None, workers=workers) for p in patterns)
        return [each.pattern.advance(generations) for each in answers]

    return job


def listing(*box, **options):
    return lambda workers: {each.apgcode for each in lg.discover(*box, workers=workers, **options)}


def soups(side, seeds):
    return [lg.Pattern.random(side, side, seed=seed).advance(5) for seed in seeds]


def times_of(job):
    """The peer's, ours with one solver, and ours with the default."""
    with patch("lifegame.compiler.targets.cnf.step.table_for", plain_table):
        plain, expected = timed(lambda: job(1))
    runs = [timed(lambda workers=workers: job(workers)) for workers in (1, None, None, None)]
    for _, result in runs:
        check_equal(result, expected)
    alone, *racing = (seconds for seconds, _ in runs)
    return plain, alone, median(racing)


def solving(_):
    word = lg.parse(WORD)
    jobs = {
        "Parents of five 40² soups": going_back(soups(40, range(5)), 1),
        "Parents of three 60² soups": going_back(soups(60, range(3)), 1),
        "LIFE, three generations back, turned four ways": going_back(
            [word.rotate(turn) for turn in range(0, 360, 90)], 3
        ),
        "Every c/3 ship in 9x7, which is none": listing(9, 7, 3, (0, 1)),
        "Every c/3 ship in 18x5": listing(18, 5, 3, (0, 1)),
        "Every period-4 oscillator in 6x5, which is none": listing(6, 5, 4),
    }
    rows, on_one_core = [], []
    for title, job in jobs.items():
        plain, alone, racing = times_of(job)
        rows.append(Row(title, PEER, racing, plain))
        on_one_core.append(Row(title, PEER, alone, plain))
        yield rows[-1]
    yield mean_of(rows, "Their geometric mean", 3)
    yield mean_of(on_one_core, "The same with one solver", None)
    plain, _, racing = times_of(listing(9, 9, max_cells=11))
    yield Row("The 102 still lifes of up to 11 cells", PEER, racing, plain)


def solving_a_small_soup(_):
    times = [timed(lambda each=each: lg.predecessor(each))[0] for each in soups(25, range(20))]
    yield Row("A parent of a 25² soup: the slowest of 20", "one second", max(times), 1, at_most=1)


WORKLOADS = [solving, solving_a_small_soup]
