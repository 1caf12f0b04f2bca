"""Edge lists: a graph as text, with two nodes on each line. And the states of its nodes as CSV."""

import csv
import io
import re
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

import webencodings

from lifegame.errors import FileError, FormatError, LifeError, quoted
from lifegame.formats import archives
from lifegame.util.spreadsheets import as_text_field

_HEADINGS = {
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("node1", "node2"),
    ("node_1", "node_2"),
}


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
    """The graph in a file's bytes.

    The fields are split by the first line's tab, comma or semicolon, or else by spaces. A line of
    one field is a node alone. Fields after the second, such as a weight, are passed over.
    """
    lines = enumerate(webencodings.decode(content, "utf-8")[0].splitlines(), start=1)
    listed = [(n, line) for n, line in lines if line.strip() and line.lstrip()[0] not in "#%"]
    if content.startswith(b"%%MatrixMarket"):
        listed = listed[1:]  # That line gives the matrix's size.
    if not listed:
        raise FormatError("it lists no edges")
    # NetworkX writes each edge's data after it, in braces that may hold commas.
    delimiter = next((each for each in "\t,;" if each in listed[0][1].partition("{")[0]), " ")
    graph: dict[str, list[str]] = {}
    for number, line in listed:
        text = line.expandtabs(1).strip() if delimiter == " " else line
        try:
            (fields,) = csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True)
        except csv.Error as error:
            raise FormatError(
                f"{quoted(line)} cannot be split into nodes: {error}", number
            ) from None
        first, second = (field.strip() for field in [*fields, ""][:2])
        if not first or (
            len(fields) == 1 and '"' not in text and len(re.split(r"[\s,;]+", first)) > 1
        ):
            raise FormatError(
                f"{quoted(line)} is not two nodes, split as on the first line", number
            )
        if graph or (first.lower(), second.lower()) not in _HEADINGS:
            graph.setdefault(first, []).extend([second] if second else [])
            if second:
                graph.setdefault(second, [])
    return graph


def states_as_csv(nodes: Sequence[Hashable], states: Iterable[int]) -> bytes:
    """A row for each node, with its state."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["node", "state"])
    writer.writerows(zip((as_text_field(str(node)) for node in nodes), states, strict=True))
    return text.getvalue().encode("utf-8-sig")
