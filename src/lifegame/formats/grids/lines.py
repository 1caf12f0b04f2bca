"""What one line of a typed file can be: a comment, a title, a size, or a row and its fields."""

import csv
import re
from collections.abc import Iterable
from typing import NamedTuple

LIVE_MARKS = "Oo*#Xx@+1\u2588\u2593\u25a0\u25aa\u25cf\u25fc\u2b1b\u2022"
DEAD_MARKS = "._-0b\u00b7\u2591\u25a1\u25ab\u25cb\u25fb\u2b1c"
SEPARATORS = ";\t,|"
"""The comma comes after the two that are used where it is the decimal point."""
NUMBER = re.compile(r"[-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]++)(?:e[-+]?[0-9]++)?", re.IGNORECASE)

_LETTERS = re.compile(r"[^\W\d_]++")
_NO_WORD = re.compile(r"[oxb]++|e|true|false|nan?|null|inf", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-Z/0]++[!?]|N/A)\s*+(?:[,;|0-9-]|$)", re.IGNORECASE)
_HASH_ROW = re.compile(r"#[,;\t].*|[#._-]++[^\s#._-][#._-]++")
_SIZE = re.compile(r'"?([1-9][0-9]{0,8})"?(?:[\s,;xX\u00d7]++"?([1-9][0-9]{0,8})"?)?[\s,;]*+')


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    number: int
    fields: list[str]


def is_blank(text: str) -> bool:
    """A spreadsheet writes an empty row as its separators."""
    return not text.strip(f'{SEPARATORS} "')


def is_prose(text: str) -> bool:
    """Whether it has letters that are no cells, or the punctuation of a rule or a time."""
    has_words = not all(map(_NO_WORD.fullmatch, set(_LETTERS.findall(text))))
    return has_words or any(mark in text for mark in "/:=~")


def is_comment(text: str, hash_is_a_cell: bool = False) -> bool:
    text = text.lstrip()
    if not text.startswith("#"):
        return text.startswith(("!", "//", "%"))
    if is_spreadsheet_error(text) or _HASH_ROW.fullmatch(text):
        return False
    if is_prose(text) or re.match(r"#[ O] *+[0-9]", text):
        return True
    return not hash_is_a_cell and bool(re.match(r"#++(?: |-*+$)", text))


def is_spreadsheet_error(text: str) -> bool:
    """Such as #DIV/0! or #N/A, which stands where a number should, and is no comment."""
    return bool(_SPREADSHEET_ERROR.match(text.lstrip()))


def sizes_in(text: str) -> list[int]:
    """The one or two numbers of a line such as `10`, `3 4`, `4,3` or `10x10`."""
    size = _SIZE.fullmatch(text.strip())
    return [int(number) for number in size.groups() if number] if size else []


def separator_of(lines: Iterable[Line]) -> str | None:
    """That of the first row that has several fields. A space stands for any blanks."""
    for _, text in lines:
        for separator in SEPARATORS:
            # A tab may also be a picture's indent.
            if separator in (text.lstrip("\t") if len(text.strip()) > 1 else text):
                return separator
        words = text.lower().split()
        is_numbers = all(NUMBER.fullmatch(word) or word in ("true", "false") for word in words)
        if words and is_numbers and (len(words) > 1 or re.match(r"[0-9]+\.[0-9]|[tf]", words[0])):
            return " "
    return None


def fields_of(text: str, separator: str) -> list[str]:
    if separator == " ":
        return text.split()
    if '"' not in text:  # The same, and several times as fast.
        return list(map(str.strip, text.split(separator)))
    try:
        rows = csv.reader([text], delimiter=separator, skipinitialspace=True)
        return [field.strip() for field in next(rows, [])]
    except csv.Error:
        return [text]


def names_in(text: str) -> tuple[list[str], str]:
    """The line as the names of columns, and its separator. NumPy puts a # before them."""
    separator = next((each for each in SEPARATORS if each in text), " ")
    return fields_of(text.lower().removeprefix("#").strip(" ()"), separator), separator
