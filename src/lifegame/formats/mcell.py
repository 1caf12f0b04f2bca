"""MCell's `.mcl`: settings on lines such as `#RULE`, and an RLE body on `#L` lines."""

import re

from lifegame.cells import algebra
from lifegame.errors import FormatError, quoted
from lifegame.formats import run_reader
from lifegame.formats.base import chosen_part, later_matches
from lifegame.formats.header import Header
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule
from lifegame.space.boards.box import Box
from lifegame.space.boards.torus import Torus
from lifegame.util import lazy

_START = lazy.regex(r"^[^\S\n]*+#(?:MCell|GAME)\b", re.IGNORECASE | re.MULTILINE)
_FIRST_LINE = lazy.regex(r"^[^\S\n]*+#MCell\b", re.IGNORECASE | re.MULTILINE)
_BODY = lazy.regex(r"^[^\S\n]*+#(?:L\b|MCell)", re.IGNORECASE | re.MULTILINE)
_SETTINGS = (
    "MCELL",
    "GAME",
    "RULE",
    "GOLLY",
    "BOARD",
    "WRAP",
    "SPEED",
    "CCOLORS",
    "COLORING",
    "PALETTE",
)
_GAMES = ("life", "generations", "larger than life")
# States past 24 start with a to j, where RLE has p to y.
_PREFIXES = str.maketrans("abcdefghij", "pqrstuvwxy")


def recognises(text: str) -> bool:
    """Whether the text has MCell's tags."""
    return bool(_START.search(text, 0, 1 << 12) and _BODY.search(text))


def read(text: str, header: Header) -> Pattern:
    """The pattern in an MCell text."""
    text = chosen_part(text, later_matches(_FIRST_LINE, text), header)
    settings: dict[str, tuple[str, int]] = {}
    body = []  # One entry for each line of the file, so that errors give the right line.
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        tag, *rest = line.split(maxsplit=1) or [""]
        tag, value = tag.upper(), "".join(rest)
        body.append(value if tag == "#L" else "")
        if tag.startswith("#") and tag[1:] in _SETTINGS:
            settings.setdefault(tag[1:], (value, number))
        elif tag == "#DIV":
            raise FormatError(
                "MCell's diversities (#DIV), such as noise, are not supported", number
            )
        elif line.startswith("#") and tag != "#L":
            header.read_hash_comment(line)
        elif line and not settings:  # A title.
            header.read_title(line, number)
        elif line and tag != "#L":
            raise FormatError(f"{quoted(line)} does not start with a tag such as #L", number)
    _read_rule(settings, header)
    _read_board(settings, header)
    # Under a rule of two states, MCell saves each live cell's colour, which only shows its age.
    is_coloured = (header.final_rule or LIFE).states == 2 and "GOLLY" not in settings
    rule = Rule("//256") if is_coloured else header.final_rule
    cells, size = run_reader.decode(_as_rle("\n".join(body)), rule, line=1)
    cells = algebra.as_two_states(cells) if is_coloured else cells
    # MCell centres the cells, whatever blanks come before them.
    x, y, width, height = cells.bounds
    left, top = header.file_origin
    return header.pattern(cells.shift(-x - width // 2 - left, -y - height // 2 - top), size)


def _as_rle(body: str) -> str:
    """MCell's runs in the letters of RLE."""
    if not body.islower():
        return body.translate(_PREFIXES)
    return body if "o" in body and "." not in body else body.upper()


def _read_rule(settings: dict[str, tuple[str, int]], header: Header) -> None:
    game, line = settings.get("GAME", ("life", 0))
    if "GOLLY" in settings:
        header.read_rule(*settings["GOLLY"])
    elif game.lower() not in _GAMES and not header.chosen_rule:
        known = "Life, Generations and Larger than Life are; or give the rule yourself"
        raise FormatError(f"MCell's game {quoted(game)} is not supported: {known}", line)
    elif "RULE" in settings:
        header.read_rule(*settings["RULE"])


def _read_board(settings: dict[str, tuple[str, int]], header: Header) -> None:
    if "BOARD" in settings and not header.board:
        text, line = settings["BOARD"]
        if not (size := re.fullmatch(r"([1-9][0-9]{0,17}) ?x ?([1-9][0-9]{0,17})", text.lower())):
            raise FormatError(f"the board {quoted(text)} is not like 400x400", line)
        kind = Box if settings.get("WRAP", ("0", 0))[0] == "0" else Torus
        header.board = kind(int(size[1]), int(size[2]))
