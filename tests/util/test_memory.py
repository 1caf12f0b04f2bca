import subprocess
import sys

import psutil
import pytest

from lifegame.util import containers, memory


def test_the_free_memory_is_what_psutil_finds(monkeypatch):
    monkeypatch.setattr(containers, "free_memory", list)
    assert memory.available() == pytest.approx(psutil.virtual_memory().available, rel=0.25)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's limit is read")
def test_a_limit_on_the_address_space_counts():
    script = (
        "import psutil, resource\n"
        "from lifegame.util import memory\n"
        "limit = psutil.Process().memory_info().vms + 50_000_000\n"
        "resource.setrlimit(resource.RLIMIT_AS, (limit, limit))\n"
        "print(memory.available())"
    )
    free = int(subprocess.check_output([sys.executable, "-c", script]))
    assert free == pytest.approx(50_000_000, rel=0.1)
