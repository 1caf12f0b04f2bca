"""The `lifegame` command. Results go to standard output, progress and errors to standard error."""

import gc
import os
import sys

from lifegame.util.interrupts import endings_as_ctrl_c

INTERRUPTED = 130


def main() -> None:
    # The default threshold has the collector search the imports again and again, for nothing.
    gc.set_threshold(200_000)
    _replace_closed_streams()
    try:
        with endings_as_ctrl_c():
            # Imported here, so that Ctrl-C during the imports also ends without a traceback.
            from lifegame.cli.app import run_command

            sys.exit(run_command(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # Nor need it search them on the way out.


def _replace_closed_streams() -> None:
    """Python leaves None for each. Printing a result must then fail, and a note need not."""
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_RDONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
