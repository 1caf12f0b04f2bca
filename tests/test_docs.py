import re
import shlex
from pathlib import Path

import nbformat
import pytest
import tutorial
from nbclient import NotebookClient

from lifegame.app import beginner, launch
from lifegame.cli.app import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, languages):
    return re.findall(rf"```(?:{languages})\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def command_lines(page):
    """Those that can be typed as they stand, and so have no PATTERN or [--option] in them."""
    lines = "".join(examples(page, "sh|console")).replace("\\\n", "").splitlines()
    lines += re.findall("<br>`(.*?)`", page.read_text("utf-8"))  # Those in the README's table.
    typed = [
        line.removeprefix("$ ") for line in lines if not re.search(r"PATTERN|\[|  lifegame", line)
    ]
    return [shlex.split(line, comments=True)[1:] for line in typed if line.startswith("lifegame ")]


@pytest.fixture(autouse=True)
def _no_one_is_watching(monkeypatch):
    for module in (launch, beginner):
        monkeypatch.setattr(module, "launch", lambda host, *_: host.close())


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "python")], ids=lambda p: p.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page, "python"):
        exec(example, names)
    assert "lg" in names


def run_briefly(command, words):
    words = [
        "200" if before == "--soups" else word
        for before, word in zip(["", *words], words, strict=False)
    ]
    status, _, err = command(*words)
    assert status == 0, (words, err)


@pytest.mark.parametrize("page", [p for p in PAGES if command_lines(p)], ids=lambda p: p.name)
def test_the_shell_examples_run(page, command):
    for words in command_lines(page):
        run_briefly(command, words)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_an_example_that_runs(name, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    example = re.search(rf"Example: lifegame ({name} .*)", command(name, "--help")[1])
    run_briefly(command, shlex.split(example[1]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE) if anchor else []
        anchors = [heading.lower().replace(",", "").replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_each_of_the_experiments_draws_a_picture(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "experiments.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [str(cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]
    assert [bool(re.search("image/(png|gif)", each)) for each in outputs] == [True] * 5


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_the_tutorial_runs_and_prints_what_it_has_stored(tmp_path):
    notebook = tutorial.run_in(tmp_path)
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    assert "settles at generation 1,103" in tutorial.words_of(notebook)
    assert tutorial.words_of(notebook) == tutorial.words_of(nbformat.read(tutorial.TUTORIAL, 4))
    assert {path.name for path in tmp_path.iterdir()} == {"species.gif", "species.mp4"}
