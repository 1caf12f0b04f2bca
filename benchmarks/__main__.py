"""python -m benchmarks [--write] [WORD ...]"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import page
from benchmarks.harness import MissingPeerError
from benchmarks.sections import SECTIONS


def measured(workload):
    """Each of a workload's rows, which is printed as soon as it is known."""
    with tempfile.TemporaryDirectory() as folder:
        for row in map(str, workload(Path(folder))):
            print(row, flush=True)
            yield row


def print_rows(workloads):
    for workload in workloads:
        try:
            list(measured(workload))
        except MissingPeerError as error:
            print(f"skipped {workload.__name__}: {error}", file=sys.stderr)


def write_page(workloads):
    """Measure every section that has one of these workloads."""
    chosen = [each for each in SECTIONS if set(each.workloads) & set(workloads)]
    rows = page.rows_to_keep([each.title for each in SECTIONS if each not in chosen])
    try:
        for section in chosen:
            rows[section.title] = [row for each in section.workloads for row in measured(each)]
    finally:  # What has been measured is not lost if a later section fails.
        page.write([each for each in SECTIONS if rows.get(each.title)], rows)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("words", nargs="*", help="run only the workloads whose names hold one")
    parser.add_argument("--write", action="store_true", help="put the figures in the manual")
    options = parser.parse_args()
    every = [each for section in SECTIONS for each in section.workloads]
    chosen = [each for each in every if any(w in each.__name__ for w in options.words or [""])]
    if not chosen:
        sys.exit(f"no such workload; there are: {', '.join(each.__name__ for each in every)}")
    print(f"{page.setting()}\n\n{page.TABLE_HEAD}")
    try:
        (write_page if options.write else print_rows)(chosen)
    except MissingPeerError as error:
        sys.exit(f"the page needs every row, but {error}")


main()
