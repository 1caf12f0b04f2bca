"""What the commands for long searches share: their options, checkpoints and progress."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lifegame.cli import INTERRUPTED
from lifegame.cli.output import ShowProgress, progress_bar, tell
from lifegame.cli.parser import Parser
from lifegame.errors import LifeError
from lifegame.util.integers import counted

_LOG_SECONDS = 10


def add_running(parser: Parser) -> None:
    """Add --workers, --scheduler and --checkpoint."""
    add = parser.section("running")
    add("--workers", type=int, metavar="N", help="By default, one for each core.")
    add("--scheduler", metavar="ADDRESS", help="Use this Dask cluster.")
    add("--checkpoint", metavar="FILE", help="Keep the results here, and go on from them.")


def add_solving(parser: Parser, usual_seconds: float | None) -> None:
    """Add --seconds and --workers, for a search with SAT solvers."""
    add, usual = parser.section("running"), f" ({usual_seconds})" if usual_seconds else ""
    add(
        "--seconds",
        type=float,
        default=usual_seconds,
        metavar="N",
        help=f"Give up after so long{usual}.",
    )
    add("--workers", type=int, metavar="N", help="Solvers that race; by default one for each core.")


def automatic_checkpoint(folder: str, name: str) -> Path | None:
    """A checkpoint in the data folder, so that no search is lost to Ctrl-C or a kill.

    None, after a note to the user, if that folder cannot be written.
    """
    from lifegame.util import atomic
    from lifegame.util.paths import data_folder

    try:
        path = data_folder(folder, make=True) / name
        atomic.check_writable(path)
    except LifeError as error:
        tell(f"note: no checkpoint is kept ({error}); --checkpoint names a file for one")
        return None
    return path


def finish(is_saved: bool, own_checkpoint: Path | None) -> int:
    """Delete the automatic checkpoint if every output was saved, and return the exit status."""
    if is_saved and own_checkpoint:
        own_checkpoint.unlink(missing_ok=True)
    return 0 if is_saved else 1


class _Progress:
    """Shows a search's progress: as a bar in a terminal, and otherwise as a line now and then."""

    def __init__(self) -> None:
        self._bar: ShowProgress | None = None
        self._next_line = time.monotonic() + _LOG_SECONDS

    @contextmanager
    def shown(self) -> Iterator[None]:
        """A block in which the bar may show. Print nothing meanwhile."""
        with progress_bar() as self._bar:
            yield

    def _show(self, share: float | None, words: str) -> None:
        if self._bar:
            self._bar(share, words)
        elif (now := time.monotonic()) > self._next_line:
            self._next_line = now + _LOG_SECONDS
            tell(words)


class CountProgress(_Progress):
    """The progress of a search that works through a total. `unit` is what it counts, as "soup"."""

    def __init__(self, total: int, unit: str, prefix: str = "") -> None:
        super().__init__()
        self._total, self._unit, self._prefix = total, unit, prefix
        self._start: tuple[int, float] | None = None
        self.done, self.rate = -1, 0.0

    def update(self, done: int) -> None:
        """Report how many are done. The first call gives those from the checkpoint."""
        now, is_first = time.monotonic(), self.done < 0
        self.done = done
        if is_first:
            if done:
                tell(f"going on from {counted(done, self._unit)}")
            return
        # The rate is measured from the end of the first batch, to leave out the time to compile.
        self._start = self._start or (done, now)
        self.rate = (done - self._start[0]) / max(now - self._start[1], 1e-9)
        units = f"{self._unit}s"
        words = f"{self._prefix}{done:,} of {self._total:,} {units}, {self.rate:,.0f} {units}/s"
        self._show(done / self._total, words)

    def interrupted(self, cure: str | None) -> int:
        """Say how far it came, and what to do to go on. Returns the exit status."""
        advice = f"; {cure} to go on" if cure else ""
        tell(f"interrupted after {counted(max(self.done, 0), self._unit)}{advice}")
        return INTERRUPTED


class SolverProgress(_Progress):
    """The progress of a SAT search, of which `words` gives the text.

    With no limit on the `seconds`, the bar cannot say how far it is.
    """

    def __init__(self, words: Callable[[], str], seconds: float | None) -> None:
        super().__init__()
        self._words, self._has_end = words, seconds is not None

    def update(self, share: float) -> None:
        """Report the share of the time that is spent."""
        self._show(share if self._has_end else None, self._words())
