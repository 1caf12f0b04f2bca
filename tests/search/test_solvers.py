"""Time limits, Ctrl-C and the solvers' processes."""

import os
import signal
import subprocess
import sys
from itertools import islice

import psutil
import pytest
from session_driver import until

import lifegame as lg

HARD = lg.Pattern.random(120, 120, seed=1).advance(2)


def solvers_of(parent):
    def is_solver(child):
        try:
            return "solver_process.py" in " ".join(child.cmdline())
        except psutil.Error:
            return False

    return list(filter(is_solver, psutil.Process(parent).children()))


def test_a_time_limit_gives_undecided_and_ends_the_solvers():
    shares = []
    answer = lg.predecessor(HARD, 2, seconds=0.5, progress=shares.append)
    assert (answer.kind, answer.margin) == ("undecided", 3)
    assert answer.seconds >= 0.5
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] < 1
    assert len(solvers_of(os.getpid())) <= 1  # One may be kept, idle.


def test_a_time_limit_ends_a_discovery_that_is_not_exhausted():
    search = lg.discover(30, 30, 19, seconds=0.3)
    assert (list(search), search.is_exhausted) == ([], False)
    assert "there may be more" in str(search)


def interrupt(_):
    raise KeyboardInterrupt


def test_a_discovery_goes_on_after_ctrl_c():
    calls = []
    search = lg.discover(8, 8, max_cells=9, progress=lambda share: calls and calls.pop()(share))
    first = list(islice(search, 3))
    calls.append(interrupt)
    with pytest.raises(KeyboardInterrupt) as caught:
        list(search)
    assert first[0].apgcode in caught.value.__notes__[0]
    list(search)
    assert (len(search.found), search.is_exhausted) == (31, True)


def test_ctrl_c_while_shrinking_keeps_the_predecessor(monkeypatch):
    monkeypatch.setattr("lifegame.search.sat.shrinking.Shrinker._count", lambda *_: interrupt(0))
    with pytest.raises(KeyboardInterrupt) as caught:
        lg.predecessor(lg.pattern("pulsar"), small=True)
    assert lg.parse(caught.value.__notes__[0].partition("\n")[2]).advance() == lg.pattern("pulsar")


def test_a_solver_that_dies_is_an_error_and_the_next_search_works():
    def kill(_):
        for each in solvers_of(os.getpid()):
            each.kill()

    with pytest.raises(lg.LifeError, match="the solver died"):
        lg.predecessor(HARD, 2, progress=kill, seconds=None)
    assert lg.predecessor(lg.pattern("glider"))


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    with pytest.raises(lg.LifeError, match=r'pip install "\.\[sat\]"'):
        lg.discover(4, 4)


def start(*arguments, folder):
    command = [sys.executable, "-m", "lifegame", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, text=True, start_new_session=True, **pipes)


def test_ctrl_c_in_a_terminal_saves_what_was_discovered(tmp_path):
    with start("discover", "12x12", "-o", "found.rle", folder=tmp_path) as run:
        lines = [run.stdout.readline() for _ in range(5)]
        solvers = solvers_of(run.pid)
        os.killpg(run.pid, signal.SIGINT)
        *_, summary = run.stdout.read().splitlines()
        assert (run.wait(), run.stderr.read()) == (130, "")
    saved = lg.identify(lg.load(tmp_path / "found.rle")).objects
    assert summary.startswith(f"{len(saved)} still lifes in 12x12; there may be more")
    assert {line.split()[2] for line in lines} <= set(saved)
    assert solvers
    assert not any(each.is_running() for each in solvers)


@pytest.mark.slow
def test_solvers_end_when_their_parent_is_killed(tmp_path):
    with start("discover", "12x12", "--period", "19", folder=tmp_path) as run:
        solvers = until(lambda: solvers_of(run.pid))
        run.kill()
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in solvers))
