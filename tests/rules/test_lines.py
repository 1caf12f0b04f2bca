"""Wolfram's codes and wide rule numbers, against their definitions in NumPy."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support import seeds

import lifegame as lg


def window(row, radius):
    return [np.roll(row, -dx) for dx in range(-radius, radius + 1)]


@settings(max_examples=20)
@given(seeds, st.integers(2, 5), st.integers(1, 6))
def test_a_code_has_a_digit_for_each_sum(seed, states, radius):
    rng = np.random.default_rng(seed)
    digits = rng.integers(0, states, (states - 1) * (2 * radius + 1) + 1)
    code = sum(digit * states**place for place, digit in enumerate(digits.tolist()))
    row = start = rng.integers(0, states, 40)
    for _ in range(5):
        row = digits[sum(window(row, radius))]
    assert np.array_equal(lg.evolve(start, 5, f"code {code} k{states} r{radius}"), row)


@settings(max_examples=20)
@given(seeds, st.integers(2, 3))
def test_a_rule_number_has_a_bit_for_each_window(seed, radius):
    rng = np.random.default_rng(seed)
    bits = rng.integers(0, 2, 2 ** (2 * radius + 1))
    rule = f"rule {sum(bit << place for place, bit in enumerate(bits.tolist()))} r{radius}"
    row = start = np.pad(rng.integers(0, 2, 10), 20)
    for _ in range(5):
        row = bits[sum(cells << place for place, cells in enumerate(window(row, radius)[::-1]))]
    assert np.array_equal(lg.evolve(start, 5, rule), row)
    assert np.array_equal(lg.World(start, rule).advance(5).to_numpy((0, 0, 50, 1))[0], row)


def test_code_777_from_one_cell():
    """In base 3 it is 1001210, so the sums 1, 2 and 3 give 1, 2 and 1, and 4 gives 0."""
    rows = [each.to_numpy()[0].tolist() for each in lg.World([1], "code 777").generations(3)]
    assert rows == [[1, 1, 1], [1, 2, 1, 2, 1], [1, 1, 0, 0, 0, 1, 1]]


def test_a_files_header_keeps_the_settings_of_a_code():
    assert str(lg.parse("x = 1, y = 1, rule = code 20, k=2, r=2\no!").rule) == "code 20 k2 r2"
