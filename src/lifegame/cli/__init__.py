"""The `lifegame` command. Results go to standard output, progress and errors to standard error."""

import gc
import os
import sys

from lifegame.util.interrupts import termination_as_interrupt

INTERRUPTED, NOT_STABLE = 130, 3


def main() -> None:
    """Run the command line that the process was started with, and exit with its status."""
    # At the default threshold, the garbage collector would scan the imported modules many times.
    gc.set_threshold(200_000)
    # No command multiplies large matrices, and OpenBLAS's idle threads would spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _replace_closed_streams()
    try:
        with termination_as_interrupt():
            # Imported here, so that Ctrl-C during the imports also ends without a traceback.
            from lifegame.cli.app import run_command

            sys.exit(run_command(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # This spares the collector one more scan at exit.


def _replace_closed_streams() -> None:
    """Replace each standard stream that was closed at start-up, which Python sets to None.

    Standard output is opened read-only, so that printing a result fails. Notes are discarded.
    """
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_RDONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
