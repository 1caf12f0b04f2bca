import os
import shutil
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["browsers"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("LIFEGAME_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--require-all", action="store_true", help="fail, not skip, where a tool lacks"
    )


def pytest_configure(config):
    # Drivers are compiled once for a checkout, and stay out of the user's own cache.
    os.environ.setdefault("LIFEGAME_CACHE_DIR", str(config.rootpath / "build" / "machine-code"))


def _needs(request, found, why):
    if not found:
        (pytest.fail if request.config.getoption("--require-all") else pytest.skip)(why)


@pytest.fixture(scope="session")
def corpus(request):
    """Other people's files and Golly's results for them, which this project does not ship."""
    folder = Path(os.environ.get("LIFEGAME_CORPUS", Path(__file__).parents[2] / "shared" / "data"))
    _needs(request, (folder / "lifewiki.zip").exists(), "no corpus: set LIFEGAME_CORPUS")
    return folder


@pytest.fixture(scope="session")
def golly(request):
    """The folder of Golly's own patterns and rules, where bgolly can be run too."""
    folder = Path(os.environ.get("GOLLY_SHARE", "/usr/share/golly"))
    _needs(request, shutil.which("bgolly") and folder.exists(), "Golly is not installed")
    return folder


@pytest.fixture(scope="session")
def has_gpu(request):
    """A real GPU, or a software adapter such as Mesa's."""
    from lifegame import LifeError
    from lifegame.engines.gpu.device import device

    try:
        device()
    except LifeError as error:
        _needs(request, False, str(error))


@pytest.fixture(scope="session")
def needs(request):
    """needs(found, why) skips a test that lacks a program, or with --require-all fails it."""
    return partial(_needs, request)


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """No test sees the user's own autosaves, or adds to them."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("LIFEGAME_DATA_DIR", str(folder))
    return folder / "autosave"


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs a lifegame command in this process, in an empty folder: (status, stdout, stderr)."""
    import io

    from lifegame.cli.app import run_command

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = run_command([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run
