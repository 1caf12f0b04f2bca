"""The performance page. All of it that lies between two marks is written from the measured rows."""

import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.harness import MISSED
from lifegame.compiler.targets.native import host
from lifegame.util.threads import thread_count

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
BEGIN, END = "<!-- python -m benchmarks --write fills in from here -->", "<!-- to here. -->"
TABLE_HEAD = "| Workload | Peer | lifegame | Peer's | Ratio | Target |\n|---|---|--:|--:|--:|---|"


def setting():
    """The machine and the versions that the figures belong to."""
    parts = [
        f"{thread_count(None)} {platform.machine()} cores",
        f"{host().vector_bytes * 8}-bit vectors",
        platform.system(),
        f"Python {platform.python_version()}",
        f"NumPy {np.__version__}",
    ]
    if shutil.which("bgolly"):
        banner = subprocess.run(["bgolly"], capture_output=True, text=True).stdout
        parts.append(f"Golly {re.search(r'bgolly ([0-9.]+)', banner)[1]}")
    return f"Measured with {', '.join(parts)}."


def rows_to_keep(titles):
    """The page's present rows in these sections, which must come from the same setting."""
    figures = _parts(PAGE.read_text("utf-8"))[1]
    sections = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", figures, re.MULTILINE))
    rows = {title: re.findall(r"^\| .*", sections.get(title, ""), re.M)[1:] for title in titles}
    if any(rows.values()) and setting() not in figures:
        sys.exit("the page's other figures are from another machine or version: run them all")
    return rows


def write(sections, rows):
    """Write the sections, in order. `rows` has the lines of each by its title."""
    every_row = [row for section in sections for row in rows[section.title]]
    targets = [row for row in every_row if not row.endswith("|  |")]
    misses = sum(MISSED in row for row in targets)
    met = f"{len(targets) - misses} of the {len(targets)} targets are met"
    text = f"{setting()}\n{met}, and the others are marked {MISSED}.\n"
    for section in sections:
        table = "\n".join([TABLE_HEAD, *rows[section.title]])
        text += (
            "\n" + "\n\n".join(filter(None, [f"## {section.title}", section.note, table])) + "\n"
        )
    before, _, after = _parts(PAGE.read_text("utf-8"))
    PAGE.write_text(f"{before}{BEGIN}\n\n{text}\n{END}{after}", "utf-8")


def _parts(page):
    """What lies before the marks, between them and after them."""
    before, rest = page.split(BEGIN)
    return before, *rest.split(END)
