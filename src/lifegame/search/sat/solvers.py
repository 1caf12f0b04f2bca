"""Solvers: CaDiCaL, on each core, in processes that can be killed at any moment.

python-sat holds Python's lock while it solves, and cannot be interrupted. In a process of its own
it keeps neither the app nor Ctrl-C waiting.

The time to a solution depends much on luck, so several solvers with different settings race. The
first has a head start, and so an easy question always gets the same answer. Each works in turns of
some thousands of conflicts, which lets it share its time among several formulas.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from lifegame.compiler.targets.cnf.formula import Formula, Model
from lifegame.errors import LifeError
from lifegame.search.sat.budget import Budget
from lifegame.util import memory
from lifegame.util.extras import import_extra
from lifegame.util.integers import as_integer
from lifegame.util.threads import thread_count

BYTES_PER_CLAUSE = 250
_MAX_WORKERS = 8
_SHORTEST_TURN, _LONGEST_TURN = 2000, 20_000
_POLL_SECONDS = 0.03
_MAX_IDLE_CLAUSES = 200_000
# Cells are tried dead first, which gives sparse answers.
# Variables are not eliminated, since later clauses would need them.
_COMMON_SETTINGS = {"phase": 0, "elim": 0, "lucky": 0}
_SETTINGS: list[dict[str, int]] = [
    {"stabilizeonly": 1, "rephase": 0, "reluctant": 0},  # No restarts: the best for large soups.
    {"stabilizeonly": 1, "rephase": 0, "phase": 1},  # Restarts shorten proofs.
    {},
    {"stabilizeonly": 1, "reluctant": 0, "reverse": 1},
]


class Verdict(NamedTuple):
    """A formula that has been decided, and its solution if it has one."""

    formula: Formula
    model: Model | None


class _Process:
    """One running `solver_process`. It is killed when nothing refers to it."""

    def __init__(self) -> None:
        self.owner = os.getpid()
        self._child = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("solver_process.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
            # The terminal's Ctrl-C must not reach it. The first is for POSIX, the second Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.kill = weakref.finalize(self, _kill, self._child, self.owner)

    @property
    def is_usable(self) -> bool:
        return self.owner == os.getpid() and self._child.poll() is None

    def ask(self, request: object, label: object, replies: "SimpleQueue[Any]") -> None:
        """Send a request, and later put (label, reply) in the queue. A failure is a LifeError."""
        requests, answers = self._child.stdin, self._child.stdout
        assert requests
        assert answers

        def exchange() -> None:
            try:
                pickle.dump(request, requests)
                requests.flush()
                replies.put((label, pickle.load(answers)))
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                replies.put((label, LifeError("the solver died; is there too little memory?")))

        threading.Thread(target=exchange, name="lifegame-solver", daemon=True).start()


def _kill(child: "subprocess.Popen[bytes]", owner: int) -> None:
    if owner == os.getpid():  # A forked copy of this process must leave it alone.
        with suppress(OSError), child:
            child.kill()


_idle: list[_Process] = []
"""A process that is kept for the next search, since starting one takes longer than most do."""


class _Turn(NamedTuple):
    worker: int
    question: int
    formula: Formula
    conflicts: int


@dataclass
class _Worker:
    process: _Process
    blocks_sent: dict[int, int]
    """For the number of each formula that it holds."""
    is_busy: bool = False


class Solvers:
    """Decides formulas, which may grow between questions. After `close` it starts afresh."""

    def __init__(self, budget: Budget, workers: int | None) -> None:
        import_extra("pysat.solvers", "sat", "a search with a SAT solver")
        wanted = _MAX_WORKERS if workers is None else as_integer(workers, "the workers", 1)
        self.budget, self._most_workers = budget, thread_count(min(wanted, _MAX_WORKERS))
        self._workers: list[_Worker] = []
        self._replies = SimpleQueue[Any]()
        self._numbers = weakref.WeakKeyDictionary[Formula, int]()
        self._most_clauses = 0
        self.questions = 0
        """How many times `solve` has been called."""

    def solve(
        self,
        formulas: Sequence[Formula],
        conflicts: int | None = None,
        assumptions: Sequence[int] = (),
    ) -> Verdict | None:
        """The first of the formulas to be decided, if these literals are taken to be true.

        Each solver takes the formulas in turn, the first solver from the first formula.
        None if a solver has met so many conflicts first. Raises OutOfTime as the budget does.
        """
        self.questions += 1
        question = self.questions
        turns, spent = [0] * self._most_workers, [0] * self._most_workers
        clauses = sum(each.clause_count for each in formulas)
        self._most_clauses = max(self._most_clauses, clauses)
        while conflicts is None or max(spent) < conflicts:
            self.budget.check()
            for index, worker in enumerate(self._wanted_workers(clauses, is_hard=any(spent))):
                if not worker.is_busy:
                    length = min(max(spent[index] // 4, _SHORTEST_TURN), _LONGEST_TURN)
                    formula = formulas[(turns[index] + index) % len(formulas)]
                    turn = _Turn(index, question, formula, min(length, conflicts or length))
                    self._start(turn, assumptions)
            try:
                turn, reply = self._replies.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if isinstance(reply, LifeError):
                raise reply
            self._workers[turn.worker].is_busy = False
            if turn.question != question:  # Another solver answered that one first.
                continue
            if reply is not None:
                return Verdict(turn.formula, _model_of(reply, turn.formula) if reply else None)
            turns[turn.worker] += 1
            spent[turn.worker] += turn.conflicts
        return None

    def close(self) -> None:
        """End all work."""
        workers, self._workers, self._replies = self._workers, [], SimpleQueue()
        for worker in workers:
            if worker.is_busy or _idle or self._most_clauses > _MAX_IDLE_CLAUSES:
                worker.process.kill()
            else:
                _idle.append(worker.process)

    def _start(self, turn: _Turn, assumptions: Sequence[int]) -> None:
        """Give a worker its turn, with the clauses that it has not seen yet."""
        worker, formula = self._workers[turn.worker], turn.formula
        number = self._numbers.setdefault(formula, next(_NUMBERS))
        unseen = formula.blocks[worker.blocks_sent.get(number, 0) :]
        worker.blocks_sent[number] = len(formula.blocks)
        worker.is_busy = True
        request = {
            "number": number,
            "numbers_in_use": set(self._numbers.values()),
            "settings": _settings(turn.worker),
            "blocks": [(each.shape, each.tobytes()) for each in unseen],
            "assumptions": list(assumptions),
            "conflicts": turn.conflicts,
        }
        worker.process.ask(request, turn, self._replies)

    def _wanted_workers(self, clauses: int, is_hard: bool) -> list[_Worker]:
        """The first worker alone, or for a hard question as many as fit in memory."""
        if not self._workers:
            self._workers.append(_Worker(_new_process(), {}))
        if not (is_hard or (self._workers[0].is_busy and len(self._workers) > 1)):
            return self._workers[:1]
        if missing := self._most_workers - len(self._workers):
            room = memory.available() // (2 * clauses * BYTES_PER_CLAUSE)
            self._workers += [_Worker(_new_process(), {}) for _ in range(min(missing, room))]
            self._most_workers = len(self._workers)
        return self._workers


_NUMBERS = count()


def _new_process() -> _Process:
    with suppress(IndexError):
        if (process := _idle.pop()).is_usable:
            return process
    return _Process()


def _settings(index: int) -> dict[str, int]:
    return _COMMON_SETTINGS | _SETTINGS[index % len(_SETTINGS)] | {"seed": index}


def _model_of(reply: bytes, formula: Formula) -> Model:
    literals = np.frombuffer(reply, np.int32)
    model = np.zeros(formula.variable_count + 1, np.bool_)
    model[literals[literals > 0]] = True
    return model
