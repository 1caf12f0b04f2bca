"""Checking, parsing and formatting the whole numbers that users give and read."""

import operator
import os
from typing import Any

from lifegame.errors import LifeError, TooLargeError, quoted
from lifegame.util import lazy

MAX_DIGITS = 1000
_LIMIT = 10**MAX_DIGITS
_POWER = lazy.regex(r"([0-9]+)(?:\^|\*\*)([0-9]+)")
_DECIMAL = lazy.regex(r"([0-9]+)(?:\.([0-9]*))?(?:e\+?([0-9]+))?")
_THOUSANDS = lazy.regex(r"[0-9]{1,3}(,[0-9]{3})+")


def as_integer(value: Any, what: str, minimum: int | None = None) -> int:
    """The value as a Python integer, checked. `what` names the value in an error message.

    A float is accepted if it is exactly a whole number, as 1e6 is.
    """
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        value = int(value)
    try:
        number = operator.index(value)
    except TypeError:
        raise LifeError(f"{what} must be a whole number (an int), not {quoted(value)}") from None
    if abs(number) > _LIMIT:
        raise _past_limit(what)
    if minimum is not None and number < minimum:
        raise LifeError(f"{what} must be at least {minimum}, not {number}")
    return number


def parse_count(text: str, what: str) -> int:
    """The exact number that is typed as 1000000, 1_000_000, 1,000,000, 1e6 or 2^20."""
    plain = text.strip().lower().replace("_", "")
    if len(plain) > 2 * MAX_DIGITS:
        raise _past_limit(what)
    if _THOUSANDS.fullmatch(plain):
        plain = plain.replace(",", "")
    if power := _POWER.fullmatch(plain):
        return _power(int(power[1]), int(power[2]), what)
    if decimal := _DECIMAL.fullmatch(plain):
        fraction = decimal[2] or ""
        exponent = int(decimal[3] or 0) - len(fraction)
        if exponent >= 0:  # Not "1.000", which is one to some people and a thousand to others.
            return as_integer(int(decimal[1] + fraction) * _power(10, exponent, what), what)
    raise LifeError(f"{what} must be a whole number such as 1000, 1e6 or 2^20, not {quoted(text)}")


def new_seed() -> int:
    """A random 32-bit seed from the operating system."""
    return int.from_bytes(os.urandom(4))


def readable(number: int) -> str:
    """The number with thousands separators or, past 24 digits, as "about 10^n"."""
    digits = str(number)
    return f"{number:,}" if len(digits) <= 24 else f"about 10^{len(digits) - 1}"


def short(number: int, most_digits: int = 15) -> str:
    """The number for a narrow display: in full or, past so many digits, in the form 1.234e15."""
    digits, sign = str(abs(number)), "-" if number < 0 else ""
    if len(digits) <= most_digits:
        return f"{number:,}"
    return f"{sign}{digits[0]}.{digits[1:4]}e{len(digits) - 1}"


def counted(number: int, noun: str) -> str:
    """The number followed by the noun, such as '1 cell' or '1,200 cells'."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def _power(base: int, exponent: int, what: str) -> int:
    if (base.bit_length() - 1) * exponent > _LIMIT.bit_length():
        raise _past_limit(what)
    return as_integer(base**exponent, what)


def _past_limit(what: str) -> TooLargeError:
    return TooLargeError(f"{what} is past the limit of 10^{MAX_DIGITS}")
