"""Finding Golly's `.rule` files, such as `Codd.rule`, and reading their sections and colours.

A file gives a rule as a @TABLE or a @TREE, which `families/rulefile.py` reads, and may give
@COLORS. It is only ever read as data.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import webencodings

from lifegame.errors import LifeError, RuleError
from lifegame.rules.sections import Lines, sections_of
from lifegame.rules.transition import Colour, Transition
from lifegame.util import lazy

MAX_RULE_BYTES = 10**8
_TITLE = lazy.regex(r"^[^\S\n]*+@RULE[^\S\n]+([^\s:]+)", re.MULTILINE)


class Palette(NamedTuple):
    """A rule file with neither a table nor a tree. It only gives colours to the rule it names."""

    name: str
    lines: Lines

    def applied_to(self, rule: Transition) -> Transition:
        """The rule with this file's colours."""
        return rule.with_colours(_colours(self.lines, rule.states))


def files_in(folder: Path) -> dict[str, Path]:
    """The rule files in a folder, by name.

    A rule's name in a pattern file is looked up in this listing, so it is never used as a path.
    """
    found = sorted(folder.glob("*.[rR][uU][lL][eE]"))
    return {path.stem: path for path in reversed(found) if path.is_file()}


def load(path: Path) -> Transition | Palette:
    """The rule or the palette in the file at this path. Errors name the path."""
    try:
        if path.stat().st_size > MAX_RULE_BYTES:
            raise RuleError("it is past the limit of 100 MB")
        return parse(path.read_bytes())
    except OSError as error:
        raise RuleError(f"cannot read {path}: {error.strerror}") from None
    except LifeError as error:
        raise error.within(str(path)) from None


def name_in(text: str) -> str | None:
    """The name on the text's @RULE line, or None if there is no such line."""
    title = _TITLE.search(text) if text else None
    return title[1] if title else None


def parse(content: str | bytes) -> Transition | Palette:
    """The rule that a file's content defines, or its palette if it has no table or tree."""
    text = content if isinstance(content, str) else webencodings.decode(content, "utf-8")[0]
    text = re.sub(r"\r\n?", "\n", text)
    if not (name := name_in(text)):
        raise RuleError("a rule file starts with @RULE and the rule's name")
    sections = sections_of(text)
    kind = next((kind for kind in sections if kind in ("@TABLE", "@TREE")), None)
    if not kind:
        return Palette(name, sections.get("@COLORS", []))
    from lifegame.rules.families import rulefile

    tree = rulefile.tree_of(kind, sections[kind])
    source = text[text.index("@RULE") :].rstrip() + "\n"
    colours = _colours(sections.get("@COLORS", []), tree.levels[0].shape[1])
    return rulefile.RuleFile.of(name, tree, source, colours)


def _colours(lines: Lines, states: int) -> dict[int, Colour]:
    """The colours of a @COLORS section.

    Each line is a state and its colour, or the two ends of a gradient over the live states.
    """
    colours: dict[int, Colour] = {}
    for _, line in lines:
        leading = re.match(r"(?:[0-9]{1,9}(?:[\s,]+|$))*", line)
        numbers = [
            min(int(word), 255) for word in re.findall("[0-9]+", leading[0] if leading else "")
        ]
        if len(numbers) >= 6:
            steps = np.linspace(numbers[:3], numbers[3:6], states - 1).round().astype(int).tolist()
            colours |= {state: (r, g, b) for state, (r, g, b) in enumerate(steps, start=1)}
        elif len(numbers) >= 4 and numbers[0] < states:
            colours[numbers[0]] = numbers[1], numbers[2], numbers[3]
    return colours
