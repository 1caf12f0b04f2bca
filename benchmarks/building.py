"""Finding parts and joining them, beside the plain Python that does the same."""

import os
import zipfile
from functools import reduce
from operator import or_
from pathlib import Path

import lifegame as lg
from benchmarks.harness import MissingPeerError, Row, race, timed


def plain_scan(field, part):
    """Each live cell is tried as the first cell of each orientation, in a set."""
    cells, found = set(field), set()
    turns = (each.rotate(turn) for each in (part, part.flip()) for turn in range(0, 360, 90))
    for shape in {tuple(each.shift(*(-n for n in next(iter(each))))) for each in turns}:
        around = {(x + dx, y + dy) for x, y in shape for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        around -= set(shape)
        for left, top in cells:
            if all((left + x, top + y) in cells for x, y in shape[1:]) and not any(
                (left + x, top + y) in cells for x, y in around
            ):
                found.add(frozenset((left + x, top + y) for x, y in shape))
    return found


def finding(_):
    archive = Path(os.environ.get("LIFEGAME_CORPUS", "../shared/data"), "lifewiki.zip")
    if not archive.exists():
        raise MissingPeerError(f"{archive} is missing")
    with zipfile.ZipFile(archive) as files:
        (name,) = (each for each in files.namelist() if each.endswith("otcametapixeloff.rle"))
        field = lg.parse(files.read(name))
    for names in (["eater", "block"], ["eater"], ["block"]):
        parts = list(map(lg.pattern, names))

        def ours(parts=parts):
            seconds, found = timed(lambda: [lg.find(field, part) for part in parts])
            return seconds, [set(map(frozenset, each)) for each in found]

        times = race(ours, lambda parts=parts: timed(lambda: [plain_scan(field, p) for p in parts]))
        title = f"Every {' and '.join(names)} in the OTCA metapixel"
        yield Row(title, "a scan of a set", *times, at_least=15)


def joining(_):
    blocks = [lg.pattern("block").shift(4 * x, 4 * y) for x in range(50) for y in range(50)]
    times = race(
        lambda: timed(lambda: lg.Pattern.join(blocks)), lambda: timed(lambda: reduce(or_, blocks))
    )
    yield Row("Joining 2,500 blocks", "our union, one by one", *times, at_least=20)


WORKLOADS = [finding, joining]
