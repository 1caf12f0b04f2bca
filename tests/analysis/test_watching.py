"""The quick ways of looking at every generation, each against a plain way."""

from copy import copy
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GLIDER, R_PENTOMINO, seeds

import lifegame as lg
from lifegame.analysis import identifying, watching
from lifegame.analysis.moving_boxes import Trajectory, meetings, time_within
from lifegame.analysis.points import groups_of
from lifegame.analysis.trends import polynomial_fit
from lifegame.analysis.watching import Outline, footprint_of, landmark_of, shape_in, watch
from lifegame.engines.tiled.driver import DRIVER

RULES = st.sampled_from(["Life", "B0123478/S01234678", "345/3/4"])
few = settings(max_examples=max(10, settings().max_examples // 3))


def no_check():
    pass


def outline_of(pattern):
    return Outline(pattern.population, *pattern.bounds.size)


@few
@given(seeds, RULES, st.integers(0, 3), st.integers(0, 59))
def test_a_watch_counts_every_generation_and_stops_at_an_outline(seed, rule, first, marked):
    soup = lg.Pattern.random(40, 9, 0.4, seed).shift(-20, 10**20)
    world = lg.World(soup, rule, engine="tiled").advance(first)
    expected = list(lg.World(world.snapshot(), engine="dense").generations(60))
    outline, counts, stops = outline_of(expected[marked]), [], set()
    while len(counts) < 60:
        counts += watch(world, 60 - len(counts), [outline], 10**6, no_check).tolist()
        stops.add(len(counts) - 1)
        cells = expected[len(counts) - 1]
        assert shape_in(world) == {cell: cells.get(*cell) for cell in cells}
    assert counts == [each.population for each in expected]
    assert stops == {59} | {n for n, each in enumerate(expected) if outline_of(each) == outline}


def test_a_watch_outlasts_the_tiles_and_stops_at_too_many_cells():
    start = lg.Pattern.random(600, 30, 0.4, 1).replace(rule="B2/S")
    world, plain, counts = lg.World(start, engine="tiled"), lg.World(start, engine="dense"), [0]
    while counts[-1] <= 20_000:
        counts += watch(world, 10**9, [], 20_000, no_check).tolist()
    assert counts[1:] == [plain.advance().population for _ in counts[1:]]
    assert max(counts[:-1]) <= 20_000
    assert len(shape_in(world)) == counts[-1]


@few
@given(seeds, RULES, st.sampled_from(["plane", "torus:9x9"]), st.sampled_from(["dense", "auto"]))
def test_a_footprint_is_every_position_that_held_a_cell(seed, rule, board, engine):
    world = lg.World(lg.Pattern.random(7, 7, 0.45, seed), rule, board, engine=engine)
    later = list(copy(world).generations(25))
    found = footprint_of(watching.prefer_tiled(world), (3, -2), 25, no_check)
    if not all(later):
        assert found is None
        return
    assert {(x + 3, y - 2) for x, y in found.T.tolist()} == set().union(*later)
    assert world.snapshot() == later[-1]


@pytest.mark.parametrize("board", ["torus:7x6", "klein:8x7"])
def test_a_watch_of_a_finite_board_stops_at_the_nearer_landmark(board):
    world = lg.World(GLIDER, board=board)
    ahead = [copy(world).advance(generation) for generation in (50, 21)]
    landmarks = [landmark_of(each, outline_of(each)) for each in ahead]
    for order in (landmarks, landmarks[::-1]):
        assert watch(probe := copy(world), 1000, order, 100, no_check).tolist() == [5]
        assert (probe.generation, probe.snapshot()) == (21, ahead[1].snapshot())


@few
@given(seeds, RULES, st.integers(2, 5), st.integers(0, 1))
def test_every_way_gives_the_same_answer(seed, rule, side, first):
    start = lg.World(lg.Pattern.random(side, side, 0.6, seed), rule).advance(first).snapshot()
    quick = lg.identify(lg.World(start, engine="tiled"), generations=100, seconds=None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(identifying, "small_orbit", lambda *_: None)
        patch.setattr(identifying, "_SHORTEST_LAST_LOOK", 100)
        plain = lg.identify(lg.World(start, engine="dense"), generations=100, seconds=None)
    if plain.kind != "undecided":
        assert (quick, quick.objects) == (plain, plain.objects)
        assert quick.ash is None or quick.ash.at(1001) == plain.ash.at(1001)


def test_the_tiled_engine_is_compiled_only_once_that_would_have_paid(monkeypatch):
    monkeypatch.setattr(type(DRIVER), "is_loaded", False)
    monkeypatch.setattr(type(DRIVER), "is_cached", lambda _: False)
    monkeypatch.setattr(watching._Process, "seconds_lost", 0)
    assert watching.prefer_tiled(lg.World(R_PENTOMINO)).settings["engine"] == "auto"
    monkeypatch.undo()
    monkeypatch.setattr(watching._Process, "seconds_lost", 60)
    monkeypatch.setattr(type(DRIVER), "is_cached", lambda _: False)
    assert watching.prefer_tiled(lg.World(R_PENTOMINO)).settings["engine"] == "tiled"


@given(seeds, st.integers(1, 25), st.integers(0, 2), st.integers(0, 120))
def test_the_fit_has_the_lowest_degree_and_then_the_least_lag(seed, period, degree, noisy):
    rng, time = np.random.default_rng(seed), np.arange(150)
    series = rng.integers(0, 2, period)[time % period] + time**degree
    series[:noisy] += rng.random(noisy) < 0.1

    def fits(degree, lag):
        differences = series
        for _ in range(degree + 1):
            differences = differences[lag:] - differences[:-lag]
        length = max(lag, 32)
        is_long_enough = len(differences) >= length and lag < len(series) // (degree + 2)
        return is_long_enough and not differences[-length:].any()

    plain = ((lag, d) for d, lag in product(range(3), range(1, 75)) if fits(d, lag))
    assert polynomial_fit(series) == next(plain, None)


@given(seeds, st.sampled_from([0, 10**13]))
def test_no_meeting_is_left_out(seed, far):
    rng = np.random.default_rng(seed)
    speeds = rng.choice([0, 0, 0.25, -0.25, 0.5, -1 / 3], (12, 2))
    corners = rng.integers(-25, 25, (12, 2)) + np.round(far * speeds)
    rows = np.hstack([corners, corners + rng.integers(0, 9, (12, 2)), speeds])
    paths = [Trajectory(*row) for row in rows.tolist()]
    pairs = [(a, b, *time_within(paths[a], paths[b], 2)) for a, b in product(range(12), repeat=2)]
    expected = [each for each in pairs if any(paths[each[0]].velocity) and each[2] <= each[3]]
    assert list(meetings(paths, 2, no_check)) == expected


@given(seeds, st.sampled_from([0, 10**13]), st.integers(1, 3))
def test_groups_are_the_cells_that_short_steps_link(seed, far, distance):
    rng = np.random.default_rng(seed)
    xs, ys = rng.integers(0, 14, (2, 30)) + far * rng.integers(0, 2, (2, 30))
    is_linked = np.maximum(abs(xs - xs[:, None]), abs(ys - ys[:, None])) <= distance
    for _ in range(5):
        is_linked = is_linked @ is_linked
    groups = groups_of(xs, ys, distance, None, no_check)
    assert np.array_equal(groups == groups[:, None], is_linked)
