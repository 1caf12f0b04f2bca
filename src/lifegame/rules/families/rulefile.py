"""Rules defined by Golly's `.rule` files, such as `Codd.rule`, and spelt by their names.

A file gives the rule as a @TABLE of transitions or as a @TREE. `rules/files.py` finds the file.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lifegame.errors import RuleError
from lifegame.rules.families import ruletable
from lifegame.rules.forms import Tree
from lifegame.rules.sections import Lines, sections_of
from lifegame.rules.transition import Colour, Uniform, check_states
from lifegame.space import lattices
from lifegame.space.geometry import Point
from lifegame.space.lattices import Lattice

_TREE_ORDER = ((-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0))


@dataclass(frozen=True)
class RuleFile(Uniform):
    """The rule that a file defines. Two are equal when their names and their trees are equal."""

    name: str
    states: int
    fingerprint: tuple[object, ...] = field(repr=False)
    tree: Tree = field(compare=False, repr=False)
    text: str = field(compare=False, repr=False)
    palette: Mapping[int, Colour] = field(compare=False, repr=False)

    @classmethod
    def of(cls, name: str, tree: Tree, text: str, palette: Mapping[int, Colour]) -> "RuleFile":
        """The rule with this tree, from the file with this text."""
        fingerprint = tree.offsets, *(level.astype(np.int32).tobytes() for level in tree.levels)
        return cls(name, tree.levels[0].shape[1], fingerprint, tree, text, palette)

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

    @cached_property
    def state_names(self) -> Mapping[int, str]:
        lines = sections_of(self.text).get("@NAMES", [])
        named = (re.fullmatch(r"([0-9]{1,3})\s+(.+)", line) for _, line in lines)
        return {int(each[1]): each[2] for each in named if each}

    def next_state(self, state: int, neighbours: Sequence[int]) -> int:
        place = self.tree.offsets.index((0, 0))
        return int(self.tree.next_state([*neighbours[:place], state, *neighbours[place:]]))

    def form(self) -> Tree:
        return self.tree


def tree_of(kind: str, lines: Lines) -> Tree:
    """The decision diagram in the lines of a section, whose `kind` is "@TABLE" or "@TREE"."""
    return ruletable.read(lines) if kind == "@TABLE" else _read_tree(lines)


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
