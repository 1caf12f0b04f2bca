import os
import subprocess
import sys

import pytest

# In a process of its own, since the fault was a double free.
CTRL_C_AT_EVERY_LINE = """
import gc, itertools, signal, sys
from lifegame.compiler.targets.native import NativeFunction, compile_kernel, host
from lifegame.compiler.kernels.writer import I64, Function

signal.signal(signal.SIGINT, signal.default_int_handler)
host()
code = Function(I64)
code.finish()
for chosen in itertools.count(1):
    lines = 0

    def trace(frame, event, argument):
        global lines
        if "binding" in frame.f_code.co_filename:
            if (lines := lines + 1) == chosen:
                signal.raise_signal(signal.SIGINT)
            return trace

    sys.settrace(trace)
    try:
        kept = NativeFunction(compile_kernel(code))
    except KeyboardInterrupt:
        pass
    else:
        break
    finally:
        sys.settrace(None)
    gc.collect(0)
print(chosen, lines)
"""


@pytest.mark.skipif(os.name == "nt", reason="it raises a signal")
def test_ctrl_c_at_any_point_of_a_compile_is_a_keyboard_interrupt():
    result = subprocess.run([sys.executable, "-c", CTRL_C_AT_EVERY_LINE], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    first_not_interrupted, lines = map(int, result.stdout.split())
    assert first_not_interrupted > lines > 100
