"""What one line of a typed file can be: a comment, a title, a size, or a row and its fields."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

LIVE_MARKS = "Oo*#Xx@+1\u2588\u2593\u25a0\u25aa\u25cf\u25fc\u2b1b\u2022"
DEAD_MARKS = "._-0b\u00b7\u2591\u25a1\u25ab\u25cb\u25fb\u2b1c"
SEPARATORS = ";\t,|"
"""The comma comes after the two that are used where it is the decimal point."""
NUMBER = re.compile(r"[-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]++)(?:e[-+]?[0-9]++)?", re.IGNORECASE)

_LETTERS = re.compile(r"[^\W\d_]++")
_DATE = re.compile(r"[12][0-9]{3}-[01][0-9]-[0-3][0-9]")
_NO_WORD = re.compile(r"[ox]++|[ob]++|e|true|false|nan?|null|inf", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(
    r"#(?:[\w/\u00a1\u00bf]++[!?]|N/[AD]|NV)\s*+(?:[,;|0-9#-]|$)", re.IGNORECASE
)
_HASH_ROW = re.compile(
    r"#[,;\t].*|[#._-]++[^\s#._-][#._-]++"  # A picture's row, perhaps with a slip in it.
    r"|#(?: #)*+ 0(?: [#0])*+"
    r"|#[^\s,;]{2,}+[,;\t]-?[0-9.]++(?:[,;\t].*)?"  # Such as a colour, and then a position.
)
_SIDE, _BY = r'"?([1-9][0-9]{0,8})"?', r"[\s,;xX\u00d7]++"
_SIZE = re.compile(rf"{_SIDE}(?:{_BY}{_SIDE}(?:{_BY}{_SIDE})?)?[\s,;]*+")


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    number: int
    fields: list[str]


class Shape(NamedTuple):
    """What the rows of one grid have in common."""

    separator: str | None
    length: int
    is_numeric: bool


class Nested(NamedTuple):
    names: list[str]
    rows: list[Row]
    is_positions: bool
    """Its form says so: pairs in parentheses, or a key such as "alive"."""
    is_picture: bool = False
    """Its one row holds the lines of a picture."""


def is_drawn(value: object) -> bool:
    """Whether it is a string that draws a row of cells."""
    return isinstance(value, str) and bool(re.fullmatch(r"[._ Oo*#Xx-]{2,}+|[01]{3,}+", value))


def is_blank(text: str) -> bool:
    """A spreadsheet writes an empty row as its separators."""
    return not text.strip(f'{SEPARATORS} "')


def is_prose(text: str) -> bool:
    """Whether it has letters that are no cells, or the punctuation of a rule or a time."""
    has_words = not all(map(_NO_WORD.fullmatch, set(_LETTERS.findall(text))))
    return has_words or any(mark in text for mark in "/:=~") or bool(_DATE.fullmatch(text))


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


def sizes_in(text: str, may_have_a_third: bool = False) -> list[int]:
    """The one or two numbers of a line such as `10`, `3 4`, `4,3` or `10x10`."""
    size = _SIZE.fullmatch(text.strip())
    is_size = size and (may_have_a_third or not size[3])
    return [int(number) for number in size.groups() if number] if size and is_size else []


def separator_of(lines: Sequence[Line]) -> str | None:
    """That of the first row that has several fields. A space stands for any blanks."""
    for _, text in lines:
        # A tab may also be a picture's indent, or a slip at the end of its row.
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
    if separator == " ":
        return text.split()
    if '"' not in text:  # The same, and several times as fast.
        return list(map(str.strip, text.split(separator)))
    try:
        rows = csv.reader([text], delimiter=separator, skipinitialspace=True)
        return [field.strip() for field in next(rows, [])]
    except csv.Error:
        return [text]


def shape_of(line: Line) -> Shape:
    separator, text = separator_of([line]), line.text.strip()
    length = len(fields_of(line.text, separator) if separator else text)
    return Shape(separator, length, text[:1].isdigit() or text[:1] == "-")


def names_in(text: str) -> tuple[list[str], str]:
    """The line as the names of columns, and its separator. NumPy puts a # before them."""
    separator = next((each for each in SEPARATORS if each in text), " ")
    text = text.replace('"', "") if separator == " " else text
    return fields_of(text.lower().lstrip("#%").strip(" ()"), separator), separator
