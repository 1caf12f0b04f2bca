"""Classifying one line of a typed file: a comment, a title, a size, or a row and its fields."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from lifegame.util import lazy

LIVE_MARKS = "Oo*#Xx@+1\u2588\u2593\u25a0\u25aa\u25cf\u25fc\u2b1b\u2022"
DEAD_MARKS = "._-0b\u00b7\u2591\u25a1\u25ab\u25cb\u25fb\u2b1c"
SEPARATORS = ";\t,|"
"""In order of precedence. Files with decimal commas use ';' or a tab, so those come first."""
NUMBER = lazy.regex(r"[-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]++)(?:e[-+]?[0-9]++)?", re.IGNORECASE)

_LETTERS = lazy.regex(r"[^\W\d_]++")
_DATE = lazy.regex(r"[12][0-9]{3}-[01][0-9]-[0-3][0-9]")
_NO_WORD = lazy.regex(r"[ox]++|[ob]++|e|true|false|nan?|null|inf", re.IGNORECASE)
_SPREADSHEET_ERROR = lazy.regex(
    r"#(?:[\w/\u00a1\u00bf]++[!?]|N/[AD]|NV)\s*+(?:[,;|0-9#-]|$)", re.IGNORECASE
)
_HASH_ROW = lazy.regex(
    r"#[,;\t].*|[#._-]++[^\s#._-][#._-]++"  # A picture's row, perhaps with a typo in it.
    r"|#(?: #)*+ 0(?: [#0])*+"
    r"|#[^\s,;]{2,}+[,;\t]-?[0-9.]++(?:[,;\t].*)?"  # Such as a colour, and then a position.
)
_SIDE, _BY = r'"?([1-9][0-9]{0,8})"?', r"[\s,;xX\u00d7]++"
_SIZE = lazy.regex(rf"{_SIDE}(?:{_BY}{_SIDE}(?:{_BY}{_SIDE})?)?[\s,;]*+")


class Line(NamedTuple):
    """A line of a file, with its number."""

    number: int
    text: str


class Row(NamedTuple):
    """A line that has been split into fields, with its number."""

    number: int
    fields: list[str]


class Shape(NamedTuple):
    """The features that all the rows of one grid share."""

    separator: str | None
    length: int
    is_numeric: bool


class Nested(NamedTuple):
    """The rows that were found in brackets or in JSON, with any names for their columns."""

    names: list[str]
    rows: list[Row]
    is_positions: bool
    """Whether the syntax implies positions: pairs in parentheses, or a key such as "alive"."""
    is_picture: bool = False
    """Whether there is one row, whose fields are the lines of a picture."""


def is_drawn(value: object) -> bool:
    """Whether the value is a string that draws a row of cells, such as ".O."."""
    return isinstance(value, str) and bool(re.fullmatch(r"[._ Oo*#Xx-]{2,}+|[01]{3,}+", value))


def is_blank(text: str) -> bool:
    """Whether the line has only spaces, quotes and separators, like a spreadsheet's empty row."""
    return not text.strip(f'{SEPARATORS} "')


def is_prose(text: str) -> bool:
    """Whether the text has a word that is no cell, a date, or a rule's or time's punctuation."""
    has_words = not all(map(_NO_WORD.fullmatch, set(_LETTERS.findall(text))))
    return has_words or any(mark in text for mark in "/:=~") or bool(_DATE.fullmatch(text))


def is_comment(text: str, hash_is_a_cell: bool = False) -> bool:
    """Whether the line is a comment. `hash_is_a_cell` says that '#' may mark live cells here."""
    text = text.lstrip()
    if not text.startswith("#"):
        return text.startswith(("!", "//", "%"))
    if is_spreadsheet_error(text) or _HASH_ROW.fullmatch(text):
        return False
    if is_prose(text) or re.match(r"#[ O] *+[0-9]", text):
        return True
    return not hash_is_a_cell and bool(re.match(r"#++(?: |-*+$)", text))


def is_spreadsheet_error(text: str) -> bool:
    """Whether the line starts with an error such as #DIV/0! or #N/A, which is not a comment."""
    return bool(_SPREADSHEET_ERROR.match(text.lstrip()))


def sizes_in(text: str, may_have_a_third: bool = False) -> list[int]:
    """The numbers of a size such as `10`, `3 4`, `4,3` or `10x10`, or [] for any other line."""
    size = _SIZE.fullmatch(text.strip())
    is_size = size and (may_have_a_third or not size[3])
    return [int(number) for number in size.groups() if number] if size and is_size else []


def separator_of(lines: Sequence[Line]) -> str | None:
    """The separator of the first row that has several fields, or None for a picture.

    A space stands for any white space.
    """
    for _, text in lines:
        # A tab at either end may be a picture's indent or a typo, and not a separator.
        inner = text if len(text.strip()) == 1 else text.strip("\t")
        for separator in SEPARATORS:
            if separator in inner:
                return separator
        words = text.lower().split()
        is_numbers = all(NUMBER.fullmatch(word) or word in ("true", "false") for word in words)
        if words and is_numbers and (len(words) > 1 or re.match(r"[0-9]+\.[0-9]|[tf]", words[0])):
            return " "
    return "\t" if {"".join(set(text)) for _, text in lines} - {""} == {"\t"} else None


def fields_of(text: str, separator: str) -> list[str]:
    """The line's fields, without the quotes and spaces around them."""
    if separator == " ":
        return text.split()
    if '"' not in text:  # Without quotes, split agrees with csv and is several times as fast.
        return list(map(str.strip, text.split(separator)))
    try:
        rows = csv.reader([text], delimiter=separator, skipinitialspace=True)
        return [field.strip() for field in next(rows, [])]
    except csv.Error:
        return [text]


def shape_of(line: Line) -> Shape:
    """The line's separator, its number of fields or characters, and whether it starts a number."""
    separator, text = separator_of([line]), line.text.strip()
    length = len(fields_of(line.text, separator) if separator else text)
    return Shape(separator, length, text[:1].isdigit() or text[:1] == "-")


def names_in(text: str) -> tuple[list[str], str]:
    """The line as lower-case column names, and its separator. NumPy's leading '#' is dropped."""
    separator = next((each for each in SEPARATORS if each in text), " ")
    text = text.replace('"', "") if separator == " " else text
    return fields_of(text.lower().lstrip("#%").strip(" ()"), separator), separator
