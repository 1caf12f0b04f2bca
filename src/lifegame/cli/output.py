"""Text for the terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from lifegame.errors import printable

if TYPE_CHECKING:
    from lifegame.patterns import Pattern

ShowProgress = Callable[[float | None, str], None]
_PROGRESS_DELAY = 0.5


def plain(text: str, stream: TextIO) -> str:
    """The text as one line that the stream can encode, with control characters escaped."""
    encoding = stream.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def tell(message: str) -> None:
    """Print a note or an error as one line on standard error."""
    with suppress(OSError):  # A message that cannot be shown is no reason to stop saving.
        print(plain(f"lifegame: {message}", sys.stderr), file=sys.stderr)


def print_json(facts: object) -> None:
    """Print a result as one line of JSON."""
    import json

    print(json.dumps(facts))


def print_pattern(pattern: "Pattern") -> None:
    """Print the pattern as RLE: in UTF-8 like a file, or through `plain` for a terminal."""
    from lifegame.formats import dumps

    text = dumps(pattern)
    if sys.stdout.isatty():
        print(*(plain(line, sys.stdout) for line in text.splitlines()), sep="\n")
    else:
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))


@contextmanager
def progress_bar() -> Iterator[ShowProgress | None]:
    """A function to call with the share done and a label, or None unless stderr is a terminal.

    The share is None for a job with no known end. The bar appears only once the job has taken
    `_PROGRESS_DELAY` seconds.
    """
    began = time.monotonic()
    show: ShowProgress | None = None

    def update(share: float | None, words: str) -> None:
        nonlocal show
        if not show and time.monotonic() - began > _PROGRESS_DELAY:
            show = stack.enter_context(_bar())
        if show:
            show(share, words)

    with ExitStack() as stack:
        yield update if sys.stderr.isatty() else None


@contextmanager
def _bar() -> Iterator[ShowProgress]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda share, words: bar.update(
            task, description=words, completed=share, total=None if share is None else 1
        )
