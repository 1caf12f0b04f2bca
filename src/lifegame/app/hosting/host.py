"""Host: a session with the threads that keep it going. Every front end talks to one."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from lifegame.app.hosting.autosave import Autosave
from lifegame.app.hosting.runner import Runner
from lifegame.app.hosting.sharing import Sharing
from lifegame.app.session.downloads import Download
from lifegame.app.session.session import Session
from lifegame.app.session.speeds import Speed
from lifegame.app.session.tasks import Task
from lifegame.app.session.welcome import welcome_pattern
from lifegame.errors import LifeError, printable
from lifegame.rules import RuleFinder
from lifegame.util import atomic, interrupts
from lifegame.util.memory import OUT_OF_MEMORY
from lifegame.worlds.world import World


class Host:
    """Runs a session, autosaves it, and does its tasks, until it is closed.

    With no world, it opens on the welcome pattern. A world that `is_shared` is kept the same as the
    one on the screen. Use `with host.session() as session` to lock the session and get it.
    """

    def __init__(
        self,
        world: World | None = None,
        *,
        is_shared: bool = False,
        is_running: bool = False,
        speed: Speed | None = None,
        finder: RuleFinder | None = None,
    ) -> None:
        session = Session(world or World(welcome_pattern()), time.monotonic, finder)
        session.is_welcome = self.is_welcome = world is None
        if speed:
            session.player.pace.speed = speed
        if is_running or world is None:
            session.player.run()
            session.history.past.clear()
        self.runner = Runner(session)
        self.session, self.autosave = self.runner.session, Autosave(self.runner)
        self.ended = threading.Event()
        """Set it to end the app."""
        self.program_listeners: list[Callable[[], None]] = []
        """Each is called when the program has changed its shared world."""
        self._threads: dict[Task, threading.Thread] = {}
        self.shared_world = world if is_shared else None
        self._sharing = (
            Sharing(world, session, self._on_program_change) if world and is_shared else None
        )

    def sync_world(self, session: Session) -> bool:
        """Bring a shared world and the session up to date. False if the program is using it."""
        return not self._sharing or self._sharing.exchange(session)

    def start(self, task: Task, on_result: Callable[[Any], None]) -> None:
        """Run a task after those before it, and pass on its result. A failure is shown."""
        earlier = list(self._threads.values())

        def work() -> None:
            problem = ""
            try:
                for thread in earlier:
                    thread.join()
                result = task.run()
                with self.session():
                    if task.then and not task.is_cancelled:
                        task.then(result)
                on_result(result)
            except LifeError as error:
                problem = "" if task.is_cancelled else str(error)
            except MemoryError:
                problem = OUT_OF_MEMORY
            except OSError as error:  # A picture is made in the system's temporary folder.
                problem = f"cannot write a temporary file: {error.strerror}"
            finally:
                with self.session() as session:
                    session.end_task(task, problem)

        (thread := threading.Thread(target=work, name="lifegame-task", daemon=True)).start()
        running = {each: other for each, other in self._threads.items() if other.is_alive()}
        self._threads = running | {task: thread}

    def save_download(self, download: Download, path: Path) -> None:
        """Write what the user asked to save to the path they chose, and say so on the screen."""
        with atomic.replacing(path) as file:
            file.write(download.data)
        with self.session() as session:
            session.say(f"Saved {path}. {download.note}".strip())

    def close(self) -> None:
        """Stop the session, finish any saving, and log an error if the last autosave failed."""
        with interrupts.deferred():  # A second Ctrl-C must not cut the last save short.
            self.runner.close()
            with self.session() as session:
                for task in session.tasks:
                    task.is_cancelled = not task.must_finish
                self.sync_world(session)
            if self._sharing:
                self._sharing.close()
            self.autosave.close()
            for task, thread in self._threads.items():
                if task.is_saving:  # A pattern file is finished; a clip is cancelled.
                    thread.join()
            if problem := self.autosave.problem:
                message = "lifegame: error: your latest work was not saved: %s"
                logging.getLogger("lifegame").error(message, printable(problem))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _on_program_change(self) -> None:
        for listener in list(self.program_listeners):
            listener()
