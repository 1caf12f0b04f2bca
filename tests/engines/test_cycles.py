"""Skipping the cycles of finite boards, against periods found by plain stepping."""

from copy import copy
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GLIDER, WIDE_TABLE, seeds, soup_for

import lifegame as lg
from lifegame.cells import bits
from lifegame.engines.dense import bands, cycles, sliced_buffer
from lifegame.engines.dense import engine as dense
from lifegame.engines.dense.comparison import Comparison
from lifegame.engines.dense.steppers import stepper_for
from lifegame.engines.profile import Setup

FAR = 10**12
SETTINGS = [
    {"rule": "Life"},
    {"rule": "B0123/S01234"},
    {"rule": "/2/3"},
    {"rule": "R2,C2,S5-9,B6-7"},
    {"rule": lg.parse(WIDE_TABLE).rule},
    {"rule": "Life", "order": "in-place"},
]
BOARDS = ["torus", "box", "fixed", "klein", "cross"]


def history(cells, **choices):
    """Every generation until one repeats, one step at a time, and the first in the cycle."""
    world, seen = lg.World(cells, **choices), {}
    while (key := world.to_numpy().tobytes()) not in seen:
        seen[key] = world.generation
        world.advance()
    return [np.frombuffer(each, np.uint8).reshape(np.shape(cells)) for each in seen], seen[key]


def far_ahead(cells, generation, **choices):
    states, start = history(cells, **choices)
    return states[min(generation, start + (generation - start) % (len(states) - start))]


@pytest.fixture
def stepped(monkeypatch):
    """The generations of each call that a world really steps."""
    calls, advance = [], cycles.CycleFinder.advance

    def counting(*arguments):
        cells, done = advance(*arguments)
        calls.append(done)
        return cells, done

    monkeypatch.setattr(cycles.CycleFinder, "advance", counting)
    return calls


@pytest.mark.parametrize("choices", SETTINGS, ids=str)
@settings(max_examples=10)
@given(seeds, st.sampled_from(BOARDS), st.integers(1, 5), st.integers(1, 4), st.integers(0, 99))
def test_any_small_board_goes_far_ahead(choices, seed, board, width, height, extra):
    cells = soup_for(choices["rule"], width, height, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cycles, "_CALL_WORK", 0)
        patch.setattr(sliced_buffer, "_CALL_BYTES", 1 << 20)
        world = lg.World(cells, board=board, **choices).advance(FAR + extra)
    assert np.array_equal(world.to_numpy(), far_ahead(cells, FAR + extra, board=board, **choices))


@pytest.mark.parametrize("choices", SETTINGS, ids=str)
@pytest.mark.parametrize(
    ("count", "board"), [(1, "torus"), (3, "klein"), (7, "fixed"), (16, "cross"), (70, "box")]
)
def test_each_board_of_a_batch_has_its_own_cycle(choices, count, board):
    batch = soup_for(choices["rule"], 5, 4 * count, seed=count).reshape(count, 4, 5)
    expected = [far_ahead(each, FAR + 1, board=board, **choices) for each in batch]
    assert np.array_equal(lg.evolve(batch, FAR + 1, board=board, **choices), expected)


def test_lines_whose_periods_differ():
    batch = soup_for("Life", 11, 100, seed=1)
    expected = [far_ahead(each, 10**30, rule="rule 30", board="ring:11") for each in batch]
    assert np.array_equal(lg.evolve(batch, 10**30, "rule 30"), expected)


def test_a_glider_goes_round_a_torus():
    world = lg.World(GLIDER, board="torus:31x29")
    start, laps = world.to_numpy(), FAR // 4
    expected = np.roll(start, (laps % 29, laps % 31), (0, 1))
    assert np.array_equal(world.advance(FAR).to_numpy(), expected)
    assert np.array_equal(lg.evolve(start, FAR), expected)


def test_rule_60_on_a_ring():
    start = expected = soup_for("Life", 65, 1, seed=1)[0]
    for power in range(FAR.bit_length()):  # In 2^n steps, a cell adds the one 2^n to its left.
        expected = expected ^ np.roll(expected, 2**power % 65) if FAR >> power & 1 else expected
    assert np.array_equal(
        lg.World(start, "rule 60", "ring:65").advance(FAR).to_numpy()[0], expected
    )
    assert np.array_equal(lg.evolve(start, FAR, "rule 60"), expected)


@pytest.mark.parametrize("size", [(131, 127), pytest.param((251, 241), marks=pytest.mark.slow)])
def test_the_least_period_is_found_within_a_few_periods(size, stepped):
    world, period = lg.World(GLIDER, board=lg.Torus(*size)), 4 * size[0] * size[1]
    world.advance(FAR * period)
    assert world._engine._cycles.periods == (period,)
    assert sum(stepped) < 7 * period


def test_a_cycle_is_found_in_small_pieces_and_is_remembered(stepped):
    world = lg.World(GLIDER, board="torus:31x29")
    start = world.snapshot()
    for _ in range(3596 // 4):
        world.advance(4000)
    assert world.snapshot() == start
    stepped.clear()
    assert copy(world).advance(3596 * FAR).snapshot() == start
    assert not stepped


@pytest.mark.parametrize("change", [lambda w: w.set(20, 20), lambda w: w.paste([[1]], 20, 20)])
def test_an_edit_ends_a_cycle(change):
    world = lg.World(GLIDER, board="torus:31x29").advance(3596 * FAR)
    untouched = copy(world)
    change(world)
    assert world.advance(3596).snapshot() == untouched.advance(3596).snapshot()


def test_a_random_order_is_never_taken_for_a_cycle(stepped):
    lg.World([[1]], board="torus", order="random", seed=1).advance(200)
    assert not stepped


def test_a_board_with_no_room_for_a_landmark_is_still_stepped(monkeypatch):
    monkeypatch.setattr(dense, "_has_room_for_landmark", lambda *_: False)
    world = lg.World(GLIDER, board="torus:31x29")
    start = world.snapshot()
    assert world.advance(3596 * 200).snapshot() == start
    assert world._engine._cycles.periods == (0,)


@pytest.mark.parametrize("choices", SETTINGS, ids=str)
@settings(max_examples=12)
@given(seeds, st.sampled_from(BOARDS), st.sampled_from([3, 64, 65, 300]), st.integers(1, 70))
def test_a_comparison_sees_every_cell_and_no_other(choices, seed, board, width, height):
    """The landmark is a later generation, as it is and with one cell changed."""
    world = lg.World(soup_for(choices["rule"], width, height, seed), board=board, **choices)
    setup, rng = Setup(world.dynamics, threads=2), np.random.default_rng(seed)
    states = [world.advance(min(each, 1)).to_numpy() for each in range(4)]
    step, changed = partial(stepper_for(setup).advance, width), states[2].copy()
    changed[rng.choice([0, height - 1, height // 2]), rng.choice([0, width - 1, width // 2])] ^= 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sliced_buffer, "_TALL_ROWS", 40)
        patch.setattr(bands, "buffer_for", sliced_buffer.buffer_for.__wrapped__)
        for name in ("_BAND_BYTES", "_MIN_BAND_ROWS", "_THREAD_BYTES", "_ROWS_PER_DEPTH"):
            patch.setattr(bands, name, 2)
        for landmark in (states[2], changed):
            comparison = Comparison(bits.pack(landmark, setup.planes))
            _, done = step(bits.pack(states[0], setup.planes), 0, 3, comparison)
            equal = [n for n in range(1, done + 1) if np.array_equal(states[n], landmark)]
            assert comparison.first_matches() == ({0: equal[0]} if equal else {})
