"""The shader that steps cells by several generations in one pass over memory.

A thread has a few words of a row, and walks down a strip of rows. It is a pipeline with a stage for
each generation. A stage keeps the features of its last two rows in registers, so each row that goes
in lets it pass on the row above, one generation later. Only the last stage writes to memory.

Threads side by side in a subgroup swap their edge words by shuffles. Past the subgroup's ends
nothing is known, so its outermost two words are only read. Without subgroups, so are each thread's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from string import Template
from typing import NamedTuple

from lifegame.compiler.circuit import Circuit

THREADS = 128
"""In a workgroup. It is a multiple of every subgroup's size."""
WORD_CELLS = 32
_ROWS_IN_TURN = 2
"""With two rows in each turn of the loop, features stay in their registers."""

_MAIN_WITH_SUBGROUPS = """
@compute @workgroup_size($threads)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    let job = given.first_group + i32(group.x);
    let start = job % given.columns * given.span;
    let end = min(start + given.span, given.words);
    // A driver may choose another size of subgroup for each shader, and yet report the usual one.
    // So the size is worked out. Any size covers the span.
    let kept = $threads / i32(subgroups) * WORDS - 2;
    for (var first = start + i32(subgroup) * kept; first < end; first += i32(subgroups) * kept) {
        walk(job, first - 1 + i32(lane) * WORDS, first, min(first + kept, end));
    }
}"""
_MAIN_WITHOUT_SUBGROUPS = """
@compute @workgroup_size($threads)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let job = (given.first_group + i32(group.x)) * $threads + i32(thread);
    let first = job % given.columns * given.span;
    if job < given.boards * given.strips * given.columns {
        walk(job, first - 1, first, min(first + given.span, given.words));
    }
}"""


class Variant(NamedTuple):
    """All that a shader depends on, apart from its circuits."""

    words: int
    """How many each thread steps. Without subgroups, there must be at least 3."""
    depth: int
    """The generations in one pass. No change may cross more than a word in that time."""
    has_subgroups: bool
    wraps_x: bool
    wraps_y: bool
    has_whole_words: bool
    """Whether the board's width is a multiple of 32."""
    is_split: bool
    """Whether the rows above and below lie in two further slabs."""


def step_shader(circuits: Sequence[Circuit], variant: Variant) -> str:
    """The circuits apply in turn. If they take parameters, a last binding has each board's bits."""
    names = ["above", "below"] * variant.is_split + ["rules"] * bool(circuits[0].parameters)
    bindings = (
        f"@group(0) @binding({number}) var<storage, read> {name}: array<u32>;"
        for number, name in enumerate(names, start=3)
    )
    other_slabs = (
        "if line.slab < 0 { return above[index]; } if line.slab > 0 { return below[index]; }"
    )
    main = _MAIN_WITH_SUBGROUPS if variant.has_subgroups else _MAIN_WITHOUT_SUBGROUPS
    return Template((files(__package__) / "step.wgsl").read_text("utf-8")).substitute(
        {name: str(value).lower() for name, value in variant._asdict().items()},
        planes=circuits[0].planes,
        more_bindings="\n".join(bindings),
        other_slabs=other_slabs if variant.is_split else "",
        walk="\n".join(_Walk(circuits, variant).lines),
        main=Template(main).substitute(threads=THREADS),
    )


@dataclass(frozen=True)
class _Word:
    """A named value of 32 bits. Each operator adds a line to the shader."""

    lines: list[str]
    name: str

    def __and__(self, other: "_Word") -> "_Word":
        return _defined(self.lines, f"{self} & {other}")

    def __or__(self, other: "_Word") -> "_Word":
        return _defined(self.lines, f"{self} | {other}")

    def __xor__(self, other: "_Word") -> "_Word":
        return _defined(self.lines, f"{self} ^ {other}")

    def __invert__(self) -> "_Word":
        return _defined(self.lines, f"~{self}")

    def __str__(self) -> str:
        return self.name


def _defined(lines: list[str], expression: str, keyword: str = "let") -> _Word:
    word = _Word(lines, f"v{len(lines)}")
    lines.append(f"{keyword} {word} = {expression};")
    return word


Row = list[list[_Word]]
"""For each of a thread's words, its planes or its features."""


class _Walk:
    """Writes the body of the function that walks down a strip."""

    def __init__(self, circuits: Sequence[Circuit], variant: Variant) -> None:
        self._variant, self._words = variant, range(variant.words)
        self._planes = range(circuits[0].planes)
        self.lines: list[str] = []
        self._columns = [self._let(f"column_of(left + {word})") for word in self._words]
        self._live = [self._let(f"live_columns(left + {word})") for word in self._words]
        self._odd_columns = self._let("0xaaaaaaaau")
        bits = range(circuits[0].parameters)
        self._parameters = [self._let(f"0u - ((rules[board] >> {bit}u) & 1u)") for bit in bits]
        stages = [circuits[stage % len(circuits)] for stage in range(variant.depth)]
        registers = [(self._blank_row(each), self._blank_row(each)) for each in stages]

        self.lines.append(f"for (var y = top - DEPTH; y < bottom + DEPTH; y += {_ROWS_IN_TURN}) {{")
        kept = list(registers)
        for turn in range(_ROWS_IN_TURN):
            cells = self._loaded(f"y + {turn}")
            for stage, circuit in enumerate(stages):
                rows = *kept[stage], self._features(circuit, cells)
                kept[stage] = rows[1:]
                cells = self._combined(circuit, rows, f"y + {turn} - {stage + 1}")
            self._store(cells, f"y + {turn} - DEPTH")
        for old, new in zip(_flattened(registers), _flattened(kept), strict=True):
            self.lines.append(f"{old} = {new};")
        self.lines.append("}")

    def _let(self, expression: str) -> _Word:
        return _defined(self.lines, expression)

    def _blank_row(self, circuit: Circuit) -> Row:
        return [[_defined(self.lines, "0u", "var") for _ in circuit.features] for _ in self._words]

    def _loaded(self, y: str) -> Row:
        line = self._let(f"line_of(board, {y})")
        cells = [
            [self._let(f"cells_from({line}, {plane}, {x})") for plane in self._planes]
            for x in self._columns
        ]
        return self._within_edges(cells, y)

    def _within_edges(self, cells: Row, y: str) -> Row:
        if self._variant.wraps_x and self._variant.wraps_y:
            return cells
        row = self._let(f"live_row({y})")
        masks = [columns & row for columns in self._live]
        return [[each & mask for each in planes] for planes, mask in zip(cells, masks, strict=True)]

    def _features(self, circuit: Circuit, cells: Row) -> Row:
        west = east = [self._let("0u")] * len(self._planes)
        if self._variant.has_subgroups:
            west = [self._let(f"subgroupShuffleUp({each}, 1u)") for each in cells[-1]]
            east = [self._let(f"subgroupShuffleDown({each}, 1u)") for each in cells[0]]
        padded = [west, *cells, east]

        def features(word: int) -> list[_Word]:
            def read(plane: int, dx: int) -> _Word:
                before, own, after = (each[plane] for each in padded[word : word + 3])
                if not dx:
                    return own
                low, high, shift = (own, after, dx) if dx > 0 else (before, own, WORD_CELLS + dx)
                return self._let(f"({low} >> {shift}u) | ({high} << {WORD_CELLS - shift}u)")

            return circuit.row(read, [self._odd_columns])

        return list(map(features, self._words))

    def _combined(self, circuit: Circuit, rows: Sequence[Row], y: str) -> Row:
        parity = self._odd_columns, self._let(f"odd_row({y})")

        def planes(word: int) -> list[_Word]:
            return circuit.combine(lambda n, dy: rows[dy + 1][word][n], parity, self._parameters)

        return self._within_edges(list(map(planes, self._words)), y)

    def _store(self, cells: Row, y: str) -> None:
        self.lines.append(f"if {y} >= top && {y} < bottom {{")
        start = self._let(f"(board * given.rows + {y}) * PLANES * given.words + left")
        for word, planes in enumerate(cells):
            self.lines.append(f"if left + {word} >= first && left + {word} < end {{")
            for plane, each in enumerate(planes):
                place = f"{start} + {plane} * given.words + {word}"
                self.lines.append(f"result[{place}] = {each} & inside(left + {word});")
            self.lines.append("}")
        self.lines.append("}")


def _flattened(stages: Sequence[Sequence[Row]]) -> list[_Word]:
    return [word for rows in stages for row in rows for features in row for word in features]
