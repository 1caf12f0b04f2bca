"""Autosave's promise, under random commands with a kill or a failed write at any point."""

import errno
import os
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from session_driver import SessionDriver

import lifegame as lg
from lifegame.app.hosting import restoring, store
from lifegame.app.hosting.autosave import Saver
from lifegame.app.session.document import Document

cells = st.tuples(st.integers(-3, 3), st.integers(-3, 3))
WAYS_TO_LEAVE = [
    ("step", {}),
    ("go_to", {"generation": "+7"}),
    ("back", {}),
    ("reset", {}),
    ("scrub", {"share": 0.5}),
    ("clear", {}),
    ("random", {"density": 0.02, "seed": 1}),
    ("choose", {"name": "glider", "alone": True}),
    ("rule", {"text": "HighLife"}),
    ("rule", {"text": "Life"}),
    ("board", {"text": "torus:9x9", "order": "in-place"}),
    ("board", {"text": "plane"}),
    ("undo", {}),
    ("redo", {}),
]
# All that changes a file. A write that fails shows, at the latest, when it is flushed.
OPERATIONS = [(Path, "open"), (os, "fsync"), (os, "utime"), (Path, "replace"), (Path, "unlink")]
faults = Counter()


class Killed(BaseException):
    pass


@contextmanager
def failing(fault, at):
    """Operation number `at` fails. After a kill, and on a full disk, so do the later ones."""
    done = 0

    def guarded(original, name):
        def operation(*arguments, **options):
            nonlocal done
            done += 1
            if fault == "kill" and done > at:
                faults[fault] += 1
                raise Killed
            if (fault == "error" and done == at + 1) or (
                fault == "full" and done > at and name == "fsync"
            ):
                faults[fault] += 1
                raise OSError(errno.ENOSPC, "No space left on device")
            return original(*arguments, **options)

        return operation

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in OPERATIONS:
            patch.setattr(owner, name, guarded(getattr(owner, name), name))
        yield


def state_of(pattern):
    board = pattern.board or lg.Plane()
    return frozenset(pattern), pattern.generation, str(pattern.rule), board, pattern.order


class App(RuleBasedStateMachine):
    """It keeps its own account of what was drawn, and asks the session for none of it."""

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        patch = self.stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("LIFEGAME_DATA_DIR", self.stack.enter_context(tempfile.TemporaryDirectory()))
        patch.setattr(os, "fsync", lambda _: None)
        in_use = property(lambda saved: self.saver._owner in saved.path.name)
        patch.setattr(store.SavedFile, "is_in_use", in_use)
        self.promised = set()
        """What has been run, replaced or left, and was on disk after a save."""
        self.start_app()

    def start_app(self):
        self.driver, self.saver = SessionDriver(), Saver()
        self.drawing, self.saved_drawing, self.unsaved = None, None, set()

    def teardown(self):
        self.quit()
        self.stack.close()

    @rule(first=cells, last=cells)
    def draw(self, first, last):
        before = self.driver.cells
        self.driver.tool(name="draw")
        self.driver.stroke(first, last)
        if self.driver.cells != before:
            self.drawing = state_of(self.driver.cells) if self.driver.cells else None

    @rule(way=st.sampled_from(WAYS_TO_LEAVE))
    def leave(self, way):
        before = self.driver.session.current.view
        getattr(self.driver, way[0])(**way[1])
        self.note_departure(before)

    @rule()
    def delete_everything(self):
        before = self.driver.session.current.view
        self.driver.select_all()
        self.driver.delete()
        self.driver.cancel()
        self.note_departure(before)

    @rule(which=st.integers(0, 5))
    def restore(self, which):
        before = self.driver.session.current.view
        for saved in restoring.earlier_work()[which:][:1]:
            restoring.restore(saved, self.driver.session)
        self.note_departure(before)

    def note_departure(self, before):
        if self.drawing and self.driver.session.current.view is not before:
            self.unsaved.add(self.drawing)
            self.drawing = None

    @rule(
        fault=st.sampled_from([None, "error", "full", "kill", "kill"]),
        at=st.sampled_from(range(20)),
        is_last=st.booleans(),
    )
    def save(self, fault, at, is_last):
        current, problem = self.driver.session.current, "killed"
        drawings, current.documents_to_keep = current.documents_to_keep, []
        shown = Document(current.view.pattern, current.timeline.start, current.view.is_drawn)
        with failing(fault, at), suppress(Killed):
            problem = self.saver.save(drawings, shown, is_last)

        on_disk = {state_of(lg.load(each.path)) for each in store.all_saved()}
        wanted = self.unsaved | ({state_of(shown.pattern)} if shown.pattern else set())
        assert problem or wanted <= on_disk
        # A drawing under way stays until its next stage has been written.
        next_stages = self.unsaved or wanted
        assert not self.saved_drawing or self.saved_drawing in on_disk or next_stages <= on_disk
        if not problem:
            self.promised |= wanted if is_last else self.unsaved
            self.saved_drawing, self.unsaved = self.drawing, set()
        elif self.saved_drawing not in on_disk:
            self.saved_drawing = None
        if is_last or problem == "killed":
            self.start_app()
        self.check_promise()

    def quit(self):
        self.save(None, 0, is_last=True)

    def check_promise(self):
        files, driver = [], SessionDriver()
        for saved in restoring.earlier_work():
            restoring.restore(saved, driver.session)
            files.append(lg.dumps(driver.cells))
            start = driver.session.current.timeline.start
            if start.generation < driver.cells.generation:
                assert state_of(start)[2:] == state_of(driver.cells)[2:]
        assert len(set(files)) == len(files)
        assert self.promised <= {state_of(lg.parse(text)) for text in files}


def test_what_was_drawn_can_be_restored():
    run_state_machine_as_test(App, settings=settings(stateful_step_count=30))


@pytest.mark.parametrize("fault", ["kill", "error", "full"])
@pytest.mark.parametrize("way", [("step", {}), ("choose", {"name": "glider", "alone": True})])
def test_a_fault_at_each_point_of_a_save(fault, way):
    """An early stage of the drawing is on disk, and another world is to take its place."""
    for at in count():
        before, app = faults.total(), App()
        app.draw((0, 0), (3, 0))
        app.save(None, 0, is_last=False)
        app.draw((0, 1), (2, 3))
        app.leave(way)
        app.save(fault, at, is_last=False)
        app.teardown()
        if faults.total() == before:
            break
    assert at > 8


@pytest.mark.parametrize("way", WAYS_TO_LEAVE, ids=lambda way: way[0])
def test_each_way_of_leaving_a_drawing_made_during_a_run(way):
    app = App()
    app.draw((0, 0), (3, 3))
    app.leave(("go_to", {"generation": "4"}))
    app.draw((-3, 0), (3, 0))
    drawing = app.drawing
    app.leave(way)
    app.teardown()
    assert drawing in app.promised
