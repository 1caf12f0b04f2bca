import numpy as np
import pytest

import lifegame as lg
from lifegame.util.integers import as_integer, parse_count


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *[(text, 10**6) for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1E+6", "10**6"]],
        ("2^20", 1 << 20),
        ("1.5e3", 1500),
        ("1e23", 10**23),
        ("9007199254740993", 2**53 + 1),
        ("0", 0),
    ],
)
def test_counts_are_exact(typed, number):
    assert parse_count(typed, "N") == number


@pytest.mark.parametrize("typed", ["", "-1", "1.5", "1.000", "1,5", "ten", "1e-3", "2^-1", "inf"])
def test_other_text_is_refused(typed):
    with pytest.raises(lg.LifeError, match="N must be a whole number"):
        parse_count(typed, "N")


@pytest.mark.parametrize("typed", ["1e999999999999", "9^999999999999", "9" * 5000])
def test_absurd_counts_are_refused_before_they_are_computed(typed):
    with pytest.raises(lg.TooLargeError):
        parse_count(typed, "N")


def test_only_exact_values_pass_as_whole():
    assert [as_integer(value, "N") for value in (1e6, np.uint8(3))] == [10**6, 3]
    for value in (0.5, 1e23, "3", None, float("nan")):
        with pytest.raises(lg.LifeError):
            as_integer(value, "N")
