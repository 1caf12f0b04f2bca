"""Autosave: keeps on disk whatever a person had drawn when they ran it, replaced it or left.

The session queues each drawing as it leaves the screen, and each world that another replaces. Those
get *lasting* files. What is on the screen now is saved too, in *provisional* files that later
states replace. `store.py` describes the files.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lifegame.app.hosting import store
from lifegame.app.hosting.runner import Runner
from lifegame.app.hosting.store import SavedFile
from lifegame.app.session.document import Document
from lifegame.app.session.world_view import WorldView
from lifegame.errors import FileError
from lifegame.patterns import Pattern
from lifegame.util.memory import OUT_OF_MEMORY

_SETTLING_SECONDS, _RUNNING_SECONDS, _REST_PER_SAVE = 0.3, 3, 30


class Saver:
    """Writes one app's files. It removes a file only after writing the one that replaces it."""

    def __init__(self) -> None:
        self._owner = store.new_owner()
        self._waiting: list[Document] = []
        """The documents that need lasting files and have none yet."""
        self._files: list[tuple[Pattern, SavedFile]] = []
        """The files written and not yet replaced, so that no pattern is written twice."""
        self._is_tidy = False
        self.has_kept = False
        """Whether any of this app's work is in a lasting file."""

    def save(self, to_keep: list[Document], shown: Document | None, is_last: bool = False) -> str:
        """Write lasting files for `to_keep`, and provisional ones for `shown`.

        In the app's last save, those for `shown` are lasting too. Returns why something could not
        be saved, or "". The next call tries that again.
        """
        problems: list[str] = []
        self._waiting += to_keep
        for document in list(self._waiting):
            with _noting(problems):
                self._store(document, is_lasting=True)
                self._waiting = [each for each in self._waiting if each is not document]
        with _noting(problems):
            current = self._store(shown, is_last) if shown else []
            self._drop_all_but(current)
            if not self._is_tidy:
                store.tidy(spared={each.path for each in current})
                self._is_tidy = True
        return problems[0] if problems else ""

    def _store(self, document: Document, is_lasting: bool) -> list[SavedFile]:
        files = []
        try:
            if document.start and document.start.generation < document.pattern.generation:
                files.append(self._file_of(document.start, False, None, is_lasting))
        finally:  # There may be room for a drawing where there is none for its start.
            if document.pattern:
                start = files[0].key if files else None
                files.append(self._file_of(document.pattern, document.is_drawn, start, is_lasting))
        return files

    def _file_of(
        self, pattern: Pattern, is_drawn: bool, start: str | None, is_lasting: bool
    ) -> SavedFile:
        written = (file for each, file in self._files if each is pattern and file.path.exists())
        saved = next((file for file in written if start in (None, file.start)), None)
        if not saved:
            saved = store.write(pattern, is_drawn, start, self._owner)
            self._files.append((pattern, saved))
        if is_lasting and (saved.process is not None or (is_drawn and not saved.is_drawn)):
            saved = store.keep(saved._replace(is_drawn=is_drawn or saved.is_drawn))
            self._files.append((pattern, saved))
            self._is_tidy = False
        self.has_kept |= is_lasting
        return saved

    def _drop_all_but(self, current: list[SavedFile]) -> None:
        """Remove the provisional files that are out of date."""
        paths, left = {each.path for each in current}, {}
        for pattern, file in self._files:
            is_provisional = file.process is not None
            if file.path in paths or (is_provisional and self._may_be_needed(file)):
                left[file.path] = pattern, file
            elif is_provisional:
                store.remove(file)
        self._files = list(left.values())

    def _may_be_needed(self, file: SavedFile) -> bool:
        """Whether the file may be the best copy on disk of a document that is still unwritten."""
        return any(file.is_drawn or not document.is_drawn for document in self._waiting)


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    """Turn any error, even a bug, into a problem, so that the other files are still saved."""
    try:
        yield
    except (FileError, OSError) as error:
        reason = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
        problems.append(f"cannot write to {store.folder()}: {reason}")
    except MemoryError:
        problems.append(OUT_OF_MEMORY)
    except Exception as error:
        logging.getLogger(__name__).debug("an autosave failed", exc_info=True)
        problems.append(str(error)[:200] or repr(error))


class Autosave:
    """A thread that saves soon after each edit, and every few seconds during a run."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._saver = runner, Saver()
        self._changed, self._closing = threading.Event(), threading.Event()
        self.problem = ""
        """Why the last attempt failed, if it did."""
        self._view: WorldView | None = None
        self._last_edit: Pattern | None = None
        self._rest_until = 0.0
        runner.listen(self._changed.set)
        self._thread = threading.Thread(target=self._work, name="lifegame-autosave", daemon=True)
        self._thread.start()

    @property
    def has_kept_work(self) -> bool:
        """Once it is closed: whether there was work, and all of it is on disk."""
        return self._saver.has_kept and not self.problem

    def close(self) -> None:
        """Save for the last time, and end the thread."""
        self._closing.set()
        self._changed.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._closing.is_set():
            self._changed.wait(_RUNNING_SECONDS if self.problem else None)
            self._closing.wait(_SETTLING_SECONDS)
            self._changed.clear()
            self._save(is_last=False)
        self._save(is_last=True)

    def _save(self, is_last: bool) -> None:
        with self._runner.session() as session:
            current, has_work = session.current, session.has_work
            view, start, last_edit = current.view, current.timeline.start, current.last_edit
            to_keep, current.documents_to_keep = current.documents_to_keep, []
            # A run, or a disk that stays full, must not keep a core busy with saving.
            is_busy_or_failing = session.player.is_busy or bool(self.problem)
            can_wait = is_busy_or_failing and last_edit is self._last_edit
        if not (to_keep or is_last):
            if not has_work or (view is self._view and not self.problem):
                return
            if can_wait and time.monotonic() < self._rest_until:
                self._changed.set()
                return
        began, problems = time.monotonic(), list[str]()
        with _noting(problems):
            shown = Document(view.pattern, start, view.is_drawn) if has_work else None
            problems.append(self._saver.save(to_keep, shown, is_last))
        self._view, self._last_edit, ended = view, last_edit, time.monotonic()
        self._rest_until = ended + max(_RUNNING_SECONDS, _REST_PER_SAVE * (ended - began))
        self.problem = problems[0]
        with self._runner.session() as session:
            session.show_save_problem(self.problem)
