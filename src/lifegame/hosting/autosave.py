"""Keeping the user's work as ordinary pattern files, and finding it again.

Each running app has its own files: `NAME.rle` for what shows, and `NAME.start.rle` for what Reset
leads to. NAME holds the time and the process, which tells whether that app still runs.
"""

import os
import re
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from lifegame import formats
from lifegame.errors import LifeError
from lifegame.formats.writing import roomy_format
from lifegame.hosting.runner import Runner
from lifegame.paths import data_folder
from lifegame.patterns import Pattern
from lifegame.session.moment import Moment
from lifegame.session.session import Session, Work

MAX_KEPT, MAX_KEPT_BYTES = 200, 2 * 10**9
_FOLDER = "autosave"
_SETTLING_SECONDS, _RUNNING_SECONDS, _REST_PER_SAVE = 0.3, 3, 30
_NAME = re.compile(r"[0-9-]+_[0-9-]+_([0-9]+)-[0-9a-f]+\.(?:rle|mc)")


class Saved(NamedTuple):
    path: Path
    time: float
    size: int
    process: int

    @property
    def title(self) -> str:
        """The pattern's name, if it has one."""
        return self._found(r"^#N (.+)")

    @property
    def details(self) -> str:
        """Such as '36 x 9, B3/S23'."""
        size = " x ".join(filter(None, map(self._found, [r"^x = (\d+)", r"^x = \d+, y = (\d+)"])))
        return ", ".join(filter(None, [size, self._found(r"(?:^#R|, rule =) (.+)")]))

    def _found(self, expression: str) -> str:
        with suppress(OSError), self.path.open(encoding="utf-8", errors="replace") as file:
            if found := re.search(expression, file.read(1 << 16), re.MULTILINE):
                return found[1][:80]
        return ""

    @property
    def is_in_use(self) -> bool:
        """By another app, which is still running. A number that was used again started later."""
        try:
            process = psutil.Process(self.process)
            is_alive = process.status() != psutil.STATUS_ZOMBIE
            return is_alive and process.create_time() < self.time and self.process != os.getpid()
        except psutil.Error:
            return False

    def restore(self, session: Session) -> None:
        pattern, starts = formats.load(self.path), _starts_of(self.path)
        world = session.player.world_of(pattern)
        start = formats.load(starts[0]) if starts else None
        session.begin(world, start)
        session.player.stop()


def all_saved() -> list[Saved]:
    """The newest first."""
    found = []
    for path in data_folder(_FOLDER).glob("*"):
        with suppress(OSError):  # Another app may be tidying up.
            if name := _NAME.fullmatch(path.name):
                facts = path.stat()
                found.append(Saved(path, facts.st_mtime, facts.st_size, int(name[1])))
    return sorted(found, key=lambda saved: -saved.time)


class Autosave:
    """It saves soon after an edit, and now and then during a run, in a thread of its own."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._changed, self._closing = threading.Event(), threading.Event()
        self._stems: dict[int, str] = {}
        self._unwritten = deque[Work](maxlen=MAX_KEPT)
        self._moment: Moment | None = None
        self._course: Pattern | None = None
        self._start: tuple[int, Pattern | None] = -1, None
        self._rest_until, self._has_failed = 0.0, False
        runner.listen(self._changed.set)
        self._thread = threading.Thread(target=self._work, name="lifegame-autosave", daemon=True)
        self._thread.start()

    def earlier_work(self) -> list[Saved]:
        """All but the file that is being written now, here or by another app."""
        with self._runner.session() as session:
            own = self._stems.get(session.sheet)
        return [each for each in all_saved() if each.path.stem != own and not each.is_in_use]

    def close(self) -> None:
        self._closing.set()
        self._changed.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._closing.is_set():
            self._changed.wait()
            self._closing.wait(_SETTLING_SECONDS)
            self._changed.clear()
            self._save()
        self._save()

    def _save(self) -> None:
        with self._runner.session() as session:
            player, sheet, has_work = session.player, session.sheet, session.has_work
            moment, start, course = player.moment, player.timeline.start, player.course
            self._unwritten.extend(session.left_behind)
            session.left_behind.clear()
            is_only_running = player.is_busy and course is self._course
        if not has_work or (moment is self._moment and not self._unwritten):
            return
        if is_only_running and time.monotonic() < self._rest_until and not self._closing.is_set():
            self._changed.set()
            return
        began = time.monotonic()
        try:
            while self._unwritten:
                self._write(self._unwritten[0])
                self._unwritten.popleft()
            self._write(Work(sheet, moment.pattern, start, moment.world.settings))
            self._moment = moment
        except (LifeError, OSError) as error:  # It is tried again at the next change, and the end.
            if not self._has_failed:
                with self._runner.session() as session:
                    session.say(f"Your work cannot be autosaved: {error}", is_error=True)
            self._has_failed = True
        self._course, ended = course, time.monotonic()
        self._rest_until = ended + max(_RUNNING_SECONDS, _REST_PER_SAVE * (ended - began))

    def _write(self, work: Work) -> None:
        sheet, pattern, start, _ = work
        if not (pattern or start):
            return
        if sheet not in self._stems:
            now = time.strftime("%Y-%m-%d_%H-%M-%S")
            self._stems[sheet] = f"{now}_{os.getpid()}-{os.urandom(3).hex()}"
            _tidy()
        stem, has_start = self._stems[sheet], start.generation < pattern.generation
        is_start_kept = has_start and self._start[0] == sheet and self._start[1] is start
        if not is_start_kept:  # First, so that a kill never leaves another pattern's start.
            self._start = -1, None
            for path in _starts_of(data_folder(_FOLDER) / f"{stem}.rle"):
                path.unlink()
        _replace(stem, pattern)
        if has_start and not is_start_kept:
            _replace(f"{stem}.start", start)
            self._start = sheet, start


def _replace(stem: str, pattern: Pattern) -> None:
    folder, ending = data_folder(_FOLDER, make=True), roomy_format(pattern)
    formats.save(pattern, folder / f"{stem}.{ending}")
    (folder / f"{stem}.{'rle' if ending == 'mc' else 'mc'}").unlink(missing_ok=True)


def _starts_of(path: Path) -> list[Path]:
    return list(path.parent.glob(f"{path.stem}.start.*"))


def _tidy() -> None:
    total = 0
    for number, saved in enumerate(all_saved(), start=1):
        total += saved.size
        if (number >= MAX_KEPT or total - saved.size > MAX_KEPT_BYTES) and not saved.is_in_use:
            for path in (saved.path, *_starts_of(saved.path)):
                path.unlink(missing_ok=True)
