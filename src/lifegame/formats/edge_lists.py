"""Edge lists: a graph as text, with two nodes on each line. And the states of its nodes as CSV."""

import csv
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import webencodings

from lifegame.errors import FileError, FormatError, LifeError, quoted
from lifegame.formats import archives
from lifegame.util.spreadsheets import as_csv, as_text_field

_HEADINGS = {
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("node1", "node2"),
    ("node_1", "node_2"),
}
_OTHER_FORMAT = re.compile(
    r"\s*(?:[<{]|(?:di)?graph\b.*[\[{]|graph\s+\[|creator \"|\*vertices)", re.IGNORECASE
)


class _Row(NamedTuple):
    line: int
    fields: list[str]


def read_edges(path: Path) -> dict[str, list[str]]:
    """The nodes that each node has edges to. Every node is a key, in the order of first mention."""
    try:
        with path.open("rb") as file:
            return _parsed(archives.gunzipped(archives.all_of(file)))
    except LifeError as error:
        raise error.within(str(path)) from None
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None


def _parsed(content: bytes) -> dict[str, list[str]]:
    text = webencodings.decode(content, "utf-8")[0]
    if _OTHER_FORMAT.match(text):
        raise FormatError("it is not a list of edges: NetworkX can convert it, by write_edgelist")
    rows = list(_rows(text))
    graph: dict[str, list[str]] = {}
    if rows and text.startswith("%%MatrixMarket"):
        graph = _numbered_nodes(rows.pop(0))
    elif rows and not rows[0].fields[0]:  # That is how pandas heads its column of row numbers.
        rows = [row._replace(fields=row.fields[1:] or [""]) for row in rows[1:]]
    elif rows and _is_heading(rows):
        del rows[0]
    for row in rows:
        first, *others = _nodes_in(row)
        graph.setdefault(first, []).extend(others)
        for other in others:
            graph.setdefault(other, [])
    if not graph:
        raise FormatError("it lists no edges")
    return graph


def _rows(text: str) -> Iterator[_Row]:
    """The lines that hold any fields, split as the first with a tab, comma or semicolon is."""
    # NetworkX writes each edge's data after it, in braces that may hold commas.
    lines = [re.split(r"^\s*[#%]|\s#|\s\{", line, maxsplit=1)[0] for line in text.splitlines()]
    telling = (line for line in lines if not re.match(r"\s*[0-9]+ +[0-9]+(?: |$)", line))
    delimiter = next((each for line in telling for each in "\t,;" if each in line.strip()), " ")
    for number, line in enumerate(lines, start=1):
        try:
            (fields,) = csv.reader(
                [line.strip(" ")], delimiter=delimiter, skipinitialspace=True, strict=True
            )
        except csv.Error as error:
            raise FormatError(
                f"{quoted(line)} cannot be split into nodes: {error}", number
            ) from None
        if any(fields := [field.strip() for field in fields]):
            yield _Row(number, fields)


def _is_heading(rows: list[_Row]) -> bool:
    """Whether the first row has well-known names, or has words where all others have numbers."""
    first, *others = (tuple(field.lower() for field in row.fields[:2] if field) for row in rows)
    has_numbers = bool(others) and all(field.isdigit() for row in others for field in row)
    return first in _HEADINGS or (
        has_numbers and len(first) == 2 and not any(map(str.isdigit, first))
    )


def _numbered_nodes(size: _Row) -> dict[str, list[str]]:
    """The nodes of a Matrix Market file, whose first line gives their number."""
    if not re.fullmatch("[0-9]{1,7}", size.fields[0]):
        raise FormatError("the matrix's size must be a number below 10,000,000", size.line)
    return {str(node): [] for node in range(1, int(size.fields[0]) + 1)}


def _nodes_in(row: _Row) -> list[str]:
    """The row's node or two. Any further field, such as a weight, is passed over."""
    nodes = row.fields[:2] if row.fields[1:2] != [""] else row.fields[:1]
    if not nodes[0]:
        raise FormatError("its first node is missing", row.line)
    for node in nodes:
        if "\N{REPLACEMENT CHARACTER}" in node:
            raise FormatError(
                f"the node {quoted(node)} is not in UTF-8: save the file so", row.line
            )
        if node.count("(") != node.count(")") or node.count("[") != node.count("]"):
            problem = f"the node {quoted(node)} has half a pair of brackets"
            raise FormatError(f"{problem}: put each node in quotes, or leave them out", row.line)
    if len(nodes) == 1 and re.search(r"[\t,;]|^[0-9]+ +[0-9]", nodes[0]):
        raise FormatError(f"{quoted(nodes[0])} is not split as the other lines are", row.line)
    return nodes


def states_as_csv(nodes: Sequence[Hashable], states: Iterable[int]) -> bytes:
    """A row for each node, with its state."""
    rows = zip((as_text_field(str(node)) for node in nodes), states, strict=True)
    return as_csv(["node", "state"], rows).encode("utf-8-sig")
