"""python -m benchmarks [WORD ...]: run the workloads whose names hold a WORD, or all of them."""

import platform
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import app, census, dense, families, pictures, plane
from benchmarks.harness import MissingPeerError
from lifegame.compiler.targets.native import host
from lifegame.util.threads import thread_count

WORKLOADS = [
    each for part in (dense, plane, families, pictures, app, census) for each in part.WORKLOADS
]


def main(words):
    chosen = [each for each in WORKLOADS if not words or any(w in each.__name__ for w in words)]
    if not chosen:
        sys.exit(f"no such workload; there are: {', '.join(each.__name__ for each in WORKLOADS)}")
    print(
        f"{platform.machine()}, {host().vector_bytes * 8}-bit vectors, {thread_count(None)} cores, "
        f"Python {platform.python_version()}, NumPy {np.__version__}\n"
    )
    print("| Workload | Peer | lifegame | Peer's | Ratio | Target |\n|---|---|--:|--:|--:|---|")
    for workload in chosen:
        with tempfile.TemporaryDirectory() as folder:
            try:
                for row in workload(Path(folder)):
                    print(row, flush=True)
            except MissingPeerError as error:
                print(f"skipped {workload.__name__}: {error}", file=sys.stderr)


main(sys.argv[1:])
