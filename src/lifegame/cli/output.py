"""Text for the terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TextIO

from lifegame import formats
from lifegame.errors import printable
from lifegame.patterns import Pattern

_PROGRESS_DELAY = 0.5


def plain(text: str, stream: TextIO) -> str:
    """The text as one line that the stream can encode, and that cannot steer a terminal."""
    encoding = stream.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def tell(message: str) -> None:
    with suppress(OSError):  # A message that cannot be shown is no reason to stop saving.
        print(plain(f"lifegame: {message}", sys.stderr), file=sys.stderr)


def print_pattern(pattern: Pattern) -> None:
    """RLE on standard output: as a file would have it, unless a terminal is going to show it."""
    text = formats.dumps(pattern)
    if sys.stdout.isatty():
        print(*(plain(line, sys.stdout) for line in text.splitlines()), sep="\n")
    else:
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None] | None]:
    """In a terminal, a function to tell the share done and a few words. A long job gets a bar."""
    began = time.monotonic()
    show: Callable[[float, str], None] | None = None

    def update(share: float, words: str) -> None:
        nonlocal show
        if not show and time.monotonic() - began > _PROGRESS_DELAY:
            show = stack.enter_context(_bar())
        if show:
            show(share, words)

    with ExitStack() as stack:
        yield update if sys.stderr.isatty() else None


@contextmanager
def _bar() -> Iterator[Callable[[float, str], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, words: bar.update(task, description=words, completed=share)
