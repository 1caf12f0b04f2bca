"""Rules defined by Golly's `.rule` files, such as `Codd.rule`, and spelt by their names.

A file gives the rule as a @TABLE of transitions or as a @TREE, and may give @COLORS. It is only
ever read as data.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lifegame.errors import LifeError, RuleError
from lifegame.rules.families import ruletable
from lifegame.rules.families.moore_table import check_states
from lifegame.rules.forms import Tree
from lifegame.rules.transition import Colour, Transition
from lifegame.space import lattices
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice
from lifegame.util.text import decoded

MAX_RULE_BYTES = 10**8
_TREE_ORDER = ((-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0))

Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class RuleFile(Transition):
    """The rule that a file defines. Two are equal when their names and their trees are equal."""

    name: str
    states: int
    fingerprint: tuple[object, ...] = field(repr=False)
    tree: Tree = field(compare=False, repr=False)
    text: str = field(compare=False, repr=False)
    palette: Mapping[int, Colour] = field(compare=False, repr=False)

    @property
    def neighbourhood(self) -> tuple[Point, ...]:
        return tuple(offset for offset in self.tree.offsets if offset != (0, 0))

    @property
    def spelling(self) -> str:
        return self.name

    @property
    def lattice(self) -> Lattice:
        return lattices.LINE if len(self.tree.offsets) == 3 else super().lattice

    @property
    def is_in_golly(self) -> bool:
        return not self.lattice.is_line

    @cached_property
    def colours(self) -> Mapping[int, Colour]:
        return self.palette

    @property
    def source(self) -> str:
        return self.text

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        place = self.tree.offsets.index((0, 0))
        return int(self.tree.next_state([*neighbours[:place], state, *neighbours[place:]]))

    def form(self) -> Tree:
        return self.tree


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


def load(path: Path) -> RuleFile | Palette:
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
    title = re.search(r"^[^\S\n]*+@RULE[^\S\n]+([^\s:]+)", text, re.MULTILINE)
    return title[1] if title else None


def parse(content: str | bytes) -> RuleFile | Palette:
    """The rule that a file's content defines, or its palette if it has no table or tree."""
    text = content if isinstance(content, str) else decoded(content)
    text = re.sub(r"\r\n?", "\n", text)
    if not (name := name_in(text)):
        raise RuleError("a rule file starts with @RULE and the rule's name")
    sections = _sections(text)
    kind = next((kind for kind in sections if kind in ("@TABLE", "@TREE")), None)
    if not kind:
        return Palette(name, sections.get("@COLORS", []))
    tree = (ruletable.read if kind == "@TABLE" else _read_tree)(sections[kind])
    states = tree.levels[0].shape[1]
    fingerprint = tree.offsets, *(level.astype(np.int32).tobytes() for level in tree.levels)
    source = text[text.index("@RULE") :].rstrip() + "\n"
    return RuleFile(
        name, states, fingerprint, tree, source, _colours(sections.get("@COLORS", []), states)
    )


def _sections(text: str) -> dict[str, Lines]:
    """Each section's numbered lines, without comments. Of two with one name, the first is kept."""
    sections: dict[str, Lines] = {}
    lines: Lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        if title := re.match(r"\s*(@[A-Z]+)", line):
            lines = []
            sections.setdefault(title[1], lines)
        elif line := line.partition("#")[0].strip():
            lines.append((number, line))
    return sections


def _read_tree(lines: Lines) -> Tree:
    """The diagram of a @TREE, in which each line is a node: its depth, and then its children."""
    settings: dict[str, int] = {}
    depths: list[int] = []
    places: list[int] = []
    levels: dict[int, list[list[int]]] = {}
    for number, line in lines:
        if setting := re.fullmatch(r"num_(states|neighbors|nodes)\s*=\s*([0-9]{1,9})", line):
            settings[setting[1]] = int(setting[2])
            continue
        if len(settings) < 3 or settings["neighbors"] not in (4, 8):
            raise RuleError(
                f"line {number}: a @TREE starts with num_states, "
                "num_neighbors (4 or 8) and num_nodes"
            )
        states = settings["states"]
        check_states(states)
        if not re.fullmatch(rf"[1-9](?:\s+[0-9]{{1,9}}){{{states}}}", line):
            raise RuleError(f"line {number}: a node is its depth and {states} numbers")
        depth, *children = map(int, line.split())
        if depth == 1 and max(children) >= states:
            raise RuleError(f"line {number}: there is no state {max(children)}")
        if depth > 1 and any(
            child >= len(depths) or depths[child] != depth - 1 for child in children
        ):
            raise RuleError(
                f"line {number}: its children must be earlier nodes of depth {depth - 1}"
            )
        depths.append(depth)
        level = levels.setdefault(depth, [])
        places.append(len(level))
        level.append(children if depth == 1 else [places[child] for child in children])
    if not depths or len(depths) != settings["nodes"] or depths[-1] != settings["neighbors"] + 1:
        raise RuleError("the @TREE is cut short: it must have num_nodes nodes and end in its root")
    del levels[depths[-1]][:-1]
    return Tree.reduced(
        _TREE_ORDER[-depths[-1] :], [np.array(levels[d]) for d in range(depths[-1], 0, -1)]
    )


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
