"""Ctrl-C, and the signals that ask a process to end: SIGTERM, and SIGHUP from a closed terminal."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_TERMINATION_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def deferred() -> Iterator[Callable[[], None]]:
    """Hold back signals until the block ends, or until it calls the function that is yielded.

    This is for code that KeyboardInterrupt must not leave half done, and for code in which Python
    would ignore the exception, as it does in a destructor and in a callback from C.
    """
    numbers = [signal.SIGINT, *_TERMINATION_SIGNALS] if _is_main_thread() else []
    handlers = {
        number: handler for number in numbers if callable(handler := signal.getsignal(number))
    }
    waiting: list[tuple[int, FrameType | None]] = []

    def deliver() -> None:
        while waiting:
            number, frame = waiting.pop(0)
            handlers[number](number, frame)

    with ExitStack() as stack:
        stack.callback(deliver)
        for number, handler in handlers.items():
            stack.callback(signal.signal, number, handler)
            signal.signal(number, lambda number, frame: waiting.append((number, frame)))
        yield deliver


@contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """Make SIGTERM and SIGHUP raise KeyboardInterrupt in the block, and end the process after it.

    A signal that the program handles itself, or ignores as under `nohup`, is left alone.
    """
    terminals = [stream for stream in (1, 2) if os.isatty(stream)]
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        for stream in terminals:
            # The terminal has closed. Discard output, so that a failed write cannot stop a save.
            if not os.isatty(stream):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        if not _is_interrupted():  # The shell and the system may each send a signal.
            raise KeyboardInterrupt

    try:
        with ExitStack() as stack:
            for number in _TERMINATION_SIGNALS if _is_main_thread() else []:
                if signal.getsignal(number) == signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.SIG_DFL)
                    signal.signal(number, interrupt)
            yield
    finally:
        if received:
            sys.exit(128 + received[0])


def _is_interrupted() -> bool:
    """Whether a KeyboardInterrupt is being handled now."""
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _is_main_thread() -> bool:
    """Whether this is the main thread, the only one in which Python handles signals."""
    return threading.current_thread() is threading.main_thread()
