"""The grids that people type, and that their own programs and spreadsheets write.

No signature says which kind a file is. So a reading is accepted only if it accounts for every line,
and where two readings do, the user is asked to choose. `preamble.py` and `sizes.py` take off what
stands above the grid, `nested.py` and `json_objects.py` take its rows out of brackets, and
`reader.py` hands them to `picture.py`, `table.py` or `positions.py`.
"""

from lifegame.formats.base import Reader
from lifegame.formats.header import Header
from lifegame.patterns import Pattern


def _read(text: str, header: Header) -> Pattern:
    from lifegame.formats.grids import reader  # Slow to import, and most commands never need it.

    return reader.read(text, header)


READER = Reader(("picture", "dblife", "table", "positions"), lambda _: True, _read)
