"""Deciding whether a typed file is a picture, a table or a list of positions, and reading it."""

from itertools import groupby

from lifegame.errors import FormatError, RuleError, quoted
from lifegame.formats.grids import nested, picture, positions, preamble, table
from lifegame.formats.grids.lines import (
    Line,
    Nested,
    Row,
    fields_of,
    names_in,
    separator_of,
    shape_of,
)
from lifegame.formats.grids.sizes import Grid, grid_under_size
from lifegame.formats.header import AmbiguousError, Header, Note
from lifegame.patterns import Pattern


def recognises(text: str) -> bool:
    """True, since a typed grid has no signature: `read` says what is wrong with any other text."""
    return True


def read(text: str, header: Header) -> Pattern:
    """The pattern in a typed file. Raises AmbiguousError if two readings fit equally well."""
    if rows := picture.rows_on_one_line(text):
        return header.pattern(*picture.read(rows))
    if header.format in (None, "positions") and (cells := positions.read_plain_pairs(text)):
        return header.pattern(cells)
    lines = header.choose(preamble.sections_of(preamble.lines_of(text)))
    names, rows, has_title = preamble.body_of(lines, header)
    is_plaintext = any(line.text.startswith("!") for line in lines)
    if not (rows or names or is_plaintext):
        number, first = next(line for line in lines if line.text.strip())
        raise FormatError(
            f"not a pattern in any format that lifegame reads: {quoted(first, 40)}", number
        )

    if not (names or is_plaintext):
        rows = _picked_block(rows, header)

    columns, names_separator = names_in(names.text) if names else ([], None)

    def read_rows(rows: list[Line], format: str | None) -> Grid:
        if rows and nested.starts(rows[0].text):
            return _read_nested(nested.read(rows, header), columns, format, header)
        separator = names_separator or separator_of(rows)
        if format in ("picture", "dblife") or not (separator or format):
            return _read_picture(rows, is_plaintext, has_title, header)
        return _read_fields(columns, _split(rows, separator or " "), format, header)

    if names:
        cells, size = read_rows(rows, header.format)
    else:
        cells, size = grid_under_size(rows, read_rows, header)
    is_exact = cells.top_state < 255 or table.is_marked(_split(rows[:1], ","))
    return header.pattern(cells if is_exact else header.with_255_alive(cells), size)


def _picked_block(rows: list[Line], header: Header) -> list[Line]:
    """The rows to read, when blank lines split them into blocks of one size.

    The blocks may be separate grids, such as generations, or only layout. They are read as one
    grid, with a note, unless the user picks one.
    """
    blocks = [list(group) for is_row, group in groupby(rows, lambda row: bool(row.text)) if is_row]
    if len(blocks) < 2 or {len(block) for block in blocks} != {len(blocks[0])}:
        return rows
    shapes = {shape_of(row)[:2] for block in blocks for row in block}
    if len(blocks[0]) < 3 or len(shapes) > 1 or shapes.pop()[1] < 3 or nested.starts(rows[0].text):
        return rows
    if header.pick:
        return header.choose(blocks)
    if not header.format:
        text = f"blank lines part it into {len(blocks):,} grids of one size, which are read as one"
        header.notes.append(Note(text, patterns=len(blocks)))
    return rows


def _read_picture(rows: list[Line], is_plaintext: bool, has_title: bool, header: Header) -> Grid:
    if header.format == "dblife" or (
        is_plaintext and not header.format and _is_dblife(rows, header)
    ):
        return picture.read_dblife(rows)
    cells, size = picture.read(rows)
    is_ragged = len({len(row.text) for row in rows}) > 1
    if is_ragged and not (header.format or header.final_rule) and picture.has_counts(rows):
        note = "its digits are read as states, and may be repeat counts"
        header.notes.append(Note(note, ("dblife", "picture")))
    if (
        not cells
        and has_title
        and len(rows) == 1
        and set(rows[0].text) <= set("-_")
        and not is_plaintext
    ):
        raise FormatError("not a pattern: it is a title and its underline")
    return cells, size


def _is_dblife(rows: list[Line], header: Header) -> bool:
    """Whether the digits in the rows are dblife's repeat counts, and not a picture's states."""
    if not picture.has_counts(rows):
        return False
    if header.final_rule:
        return header.final_rule.states == 2
    if len(rows) > 1 and len({len(row.text) for row in rows}) == 1:
        raise AmbiguousError.between(
            "its digits could be repeat counts or states", "dblife", "picture"
        )
    return True


def _read_nested(found: Nested, columns: list[str], format: str | None, header: Header) -> Grid:
    names, rows, is_positions, is_picture = found
    names = names or columns
    if is_picture:
        return picture.read([Line(rows[0].number, text) for text in rows[0].fields])
    if is_positions and format != "table":
        return positions.read(names or _pair_names(rows, header), rows), None
    return _read_fields(names, rows, format, header)


def _split(lines: list[Line], separator: str) -> list[Row]:
    """The lines split into fields. Blank lines are skipped, but a line such as ',,' is a row."""
    rows = [Row(n, fields_of(text, separator)) for n, text in lines if text.strip(" ")]
    # Spaces cannot mark an empty field, so rows that they separate must all be of one length.
    if separator == " ":
        for number, fields in rows:
            if len(fields) != len(rows[0].fields):
                raise FormatError(
                    f"this row's length differs from the first's, {len(rows[0].fields)}", number
                )
    return rows


def _read_fields(names: list[str], rows: list[Row], format: str | None, header: Header) -> Grid:
    """Read rows of fields as a table or as positions, whichever the names and values imply."""
    names, rows = table.without_numbering(names, rows)
    names = names or _pair_names(rows, header)
    if format == "positions" or (positions.are_names(names) and not format):
        return _read_positions(names, rows, format, header)
    if names or format or not positions.could_be(rows):
        return table.read(names, rows, header)

    rule, is_pairs = header.final_rule, len(rows[0].fields) < 3 or not rows[0].fields[2]
    try:
        cells, size = table.read(names, rows, header)
        if rule:
            rule.check_state(header.with_255_alive(cells).top_state)
    except (FormatError, RuleError) as error:
        if is_pairs:
            return _read_positions(names, rows, format, header)
        raise AmbiguousError.between(
            f"{error}. Its columns may be x, y and a state", "positions"
        ) from None
    if not (rule or table.is_marked(rows)):
        if is_pairs:
            raise AmbiguousError.between(
                "two columns could be states or positions", "table", "positions"
            )
        if header.with_255_alive(cells) is cells:
            header.notes.append(
                Note(
                    "its three columns are read as states, and may be x, y and a state",
                    ("positions", "table"),
                )
            )
    return cells, size


def _pair_names(rows: list[Row], header: Header) -> list[str]:
    """The names of two unnamed columns, if a comment gives their order; otherwise []."""
    are_pairs = header.format != "table" and all(len(row.fields) == 2 for row in rows)
    return positions.names_in_prose(header.comments) if are_pairs else []


def _read_positions(names: list[str], rows: list[Row], format: str | None, header: Header) -> Grid:
    cells = positions.read(names, rows)
    if not names and rows and positions.may_be_a_size(rows):
        problem = f"line {rows[0].number} could be a cell, or a size that you should delete"
        if not format:
            raise AmbiguousError.between(problem, "positions")
        header.notes.append(Note(problem))
    if cells and positions.may_end_in_a_marker(rows):
        header.notes.append(
            Note("its last row, -1 -1, is read as a cell, and may only mark the end")
        )
    return cells, None
