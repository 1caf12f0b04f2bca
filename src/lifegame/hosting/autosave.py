"""Keeping the user's work as ordinary pattern files, and finding it again.

Each running app has its own files: `NAME.rle` for what shows, and `NAME.start.rle` for what Reset
leads to. NAME holds the time and the process, which tells whether that app still runs.
"""

import os
import re
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from platformdirs import user_data_path

from lifegame import formats
from lifegame.errors import FileError, LifeError
from lifegame.formats.writing import roomy_format
from lifegame.hosting.runner import Runner
from lifegame.patterns import Pattern
from lifegame.session.moment import Moment
from lifegame.session.session import Session

MAX_KEPT, MAX_KEPT_BYTES = 200, 2 * 10**9
_SETTLING_SECONDS, _RUNNING_SECONDS, _REST_PER_SAVE = 0.3, 3, 30
_NAME = re.compile(r"[0-9-]+_[0-9-]+_([0-9]+)-[0-9a-f]+\.(?:rle|mc)")
_ORDER = re.compile(r"Update order: ([a-z-]+)(?:, seed ([0-9]+))?")


def folder() -> Path:
    chosen = os.environ.get("LIFEGAME_DATA_DIR")
    return (Path(chosen) if chosen else user_data_path("lifegame", appauthor=False)) / "autosave"


class Saved(NamedTuple):
    path: Path
    time: float
    size: int
    process: int

    @property
    def title(self) -> str:
        """The pattern's name, if it has one."""
        with suppress(OSError), self.path.open(encoding="utf-8", errors="replace") as file:
            if named := re.search(r"^#N (.+)", file.read(4096), re.MULTILINE):
                return named[1][:80]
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
        order = _ORDER.fullmatch(pattern.comments[-1]) if pattern.comments else None
        name, seed = order.groups() if order else ("synchronous", None)
        pattern = pattern.replace(comments=pattern.comments[:-1]) if order else pattern
        world = session.player.world_of(pattern, order=name, seed=seed and int(seed))
        start = formats.load(starts[0]) if starts else None
        is_its_own = start is not None and (start.rule, start.board) == (
            pattern.rule,
            pattern.board,
        )
        session.begin(world, start if is_its_own else None)
        session.player.stop()


def all_saved() -> list[Saved]:
    """The newest first."""
    found = []
    for path in folder().glob("*"):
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
        self._moment: Moment | None = None
        self._start: Pattern | None = None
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
            player, sheet = session.player, session.sheet
            moment, start = player.moment, player.timeline.start
            is_resting = player.is_busy and time.monotonic() < self._rest_until
            if not session.has_work or moment is self._moment or not (moment.population or start):
                return
        if is_resting and not self._closing.is_set():
            self._changed.set()
            return
        began = time.monotonic()
        try:
            self._write(sheet, moment, start)
        except (LifeError, OSError) as error:
            if not self._has_failed:
                with self._runner.session() as session:
                    session.say(f"Your work cannot be autosaved: {error}", is_error=True)
            self._has_failed = True
        self._moment, ended = moment, time.monotonic()
        self._rest_until = ended + max(_RUNNING_SECONDS, _REST_PER_SAVE * (ended - began))

    def _write(self, sheet: int, moment: Moment, start: Pattern) -> None:
        try:
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"cannot make the folder {folder()}: {error.strerror}") from None
        if sheet not in self._stems:
            now = time.strftime("%Y-%m-%d_%H-%M-%S")
            self._stems[sheet], self._start = f"{now}_{os.getpid()}-{os.urandom(3).hex()}", None
            _tidy()
        stem, pattern, settings = self._stems[sheet], moment.pattern, moment.world.settings
        if settings["order"] != "synchronous":
            seed = "" if settings["seed"] is None else f", seed {settings['seed']}"
            note = f"Update order: {settings['order']}{seed}"
            pattern = pattern.replace(comments=(*pattern.comments, note))
        _replace(stem, pattern)
        if start.generation < moment.generation and start is not self._start:
            _replace(f"{stem}.start", start)
            self._start = start


def _replace(stem: str, pattern: Pattern) -> None:
    ending = roomy_format(pattern)
    formats.save(pattern, folder() / f"{stem}.{ending}")
    (folder() / f"{stem}.{'rle' if ending == 'mc' else 'mc'}").unlink(missing_ok=True)


def _starts_of(path: Path) -> list[Path]:
    return list(path.parent.glob(f"{path.stem}.start.*"))


def _tidy() -> None:
    total = 0
    for number, saved in enumerate(all_saved(), start=1):
        total += saved.size
        if (number >= MAX_KEPT or total - saved.size > MAX_KEPT_BYTES) and not saved.is_in_use:
            for path in (saved.path, *_starts_of(saved.path)):
                path.unlink(missing_ok=True)
