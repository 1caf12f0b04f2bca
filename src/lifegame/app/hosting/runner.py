"""Runner: steps a session's world in a thread, so that commands never wait for an engine."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lifegame.app.session.jobs import Job
from lifegame.app.session.session import Session

# A thread that wants Python's lock waits this long for it each time. While Numba compiles, the
# usual 5 ms would add up to a tenth of a second for every frame.
_SWITCH_SECONDS = 1e-3 if sys.platform == "win32" else 1e-4  # Windows rounds down to milliseconds.
_LAST_WAIT_SECONDS = 2


class Runner:
    """Owns a session's lock, runs its jobs, and tells listeners when it changes."""

    def __init__(self, session: Session) -> None:
        self._session, self._lock = session, threading.Condition()
        self._listeners: list[Callable[[], None]] = []
        self._notified_version, self._is_closed = session.version, False
        self._thread = threading.Thread(target=self._work, name="lifegame-runner", daemon=True)
        self._log_handler = _ToastHandler(self)
        self._switch_seconds = sys.getswitchinterval()
        sys.setswitchinterval(min(self._switch_seconds, _SWITCH_SECONDS))
        logging.getLogger("lifegame").addHandler(self._log_handler)
        self._thread.start()

    @contextmanager
    def session(self) -> Iterator[Session]:
        """Lock the session for a `with` block. Listeners are told of any change afterwards."""
        with self._lock:
            try:
                yield self._session
            finally:
                self.notify_listeners()
                self._lock.notify_all()

    def listen(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call the listener, which must not block, after each change.

        Returns a function that removes the listener.
        """
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def close(self) -> None:
        """Stop the world, and end the thread."""
        with self.session() as session:
            self._is_closed = True
            session.player.stop()
        self._thread.join(_LAST_WAIT_SECONDS)  # It may be compiling, which cannot be interrupted.
        logging.getLogger("lifegame").removeHandler(self._log_handler)
        sys.setswitchinterval(max(self._switch_seconds, sys.getswitchinterval()))

    @property
    def is_own_thread(self) -> bool:
        """Whether the caller is running in the stepping thread."""
        return threading.current_thread() is self._thread

    def _work(self) -> None:
        while job := self._next_job():
            job.run()
            with self._lock:
                self._session.finish(job)

    def _next_job(self) -> Job | None:
        with self._lock:
            while not self._is_closed:
                job = self._session.next_job()
                self.notify_listeners()
                if job:
                    return job
                self._lock.wait(self._session.player.seconds_to_wait())
        return None

    def notify_listeners(self) -> None:
        """Call the listeners if the session has changed. The caller must hold its lock."""
        if self._notified_version != self._session.version:
            self._notified_version = self._session.version
            for listener in list(self._listeners):
                listener()


class _ToastHandler(logging.Handler):
    """Shows what an engine logs, such as that it is being compiled, as a toast."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner

    def emit(self, record: logging.LogRecord) -> None:
        if self._runner.is_own_thread:
            with self._runner.session() as session:
                text = record.getMessage().removeprefix("lifegame: ")
                session.say(f"{text[0].upper()}{text[1:]}.")
        elif logging.lastResort and not logging.getLogger().handlers:
            logging.lastResort.handle(record)
