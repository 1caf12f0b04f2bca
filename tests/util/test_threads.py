import os
import signal
import sys
import threading

import pytest

from lifegame.util.threads import in_parallel, thread_count

pytestmark = pytest.mark.skipif(thread_count(None) < 2, reason="it needs two cores")


def meet():
    """Two items that finish only if two threads take them at once."""
    barrier = threading.Barrier(2, timeout=10)
    in_parallel(lambda _: barrier.wait(), range(2), threads=2)


def test_each_item_is_done_once_and_a_helpers_error_reaches_the_caller():
    done = []
    in_parallel(done.append, range(5000), threads=2)
    assert sorted(done) == list(range(5000))
    barrier = threading.Barrier(2, timeout=10)

    def fail_in_helper(_):
        barrier.wait()
        if threading.current_thread().name.startswith("lifegame"):
            raise MemoryError

    with pytest.raises(MemoryError):
        in_parallel(fail_in_helper, range(2), threads=2)


@pytest.mark.skipif(os.name == "nt", reason="it raises a signal")
def test_ctrl_c_never_strikes_inside_the_pools_locks(request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    struck = []

    def trace(frame, event, _):
        if frame.f_code.co_name == "submit":
            signal.raise_signal(signal.SIGINT)
            struck.append("nothing")

    sys.settrace(trace)
    try:
        with pytest.raises(KeyboardInterrupt):
            in_parallel(lambda _: None, range(2), threads=2)
    finally:
        sys.settrace(None)
    assert struck == ["nothing"]
    meet()
