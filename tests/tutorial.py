"""Runs the tutorial notebook and stores its outputs in it, so that it can be read as it is.

Run it after changing the notebook or anything that it prints: python tests/tutorial.py
"""

import os
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.ipynb"


def run_in(folder):
    """The notebook with new outputs, less what belongs to this computer or this kernel."""
    notebook = nbformat.read(TUTORIAL, 4)
    metadata, place = notebook.metadata.copy(), {"metadata": {"path": str(folder)}}
    NotebookClient(notebook, resources=place, record_timing=False).execute()
    notebook.metadata = metadata
    for output in outputs_of(notebook):
        if data := output.get("data"):
            data.pop("application/vnd.jupyter.widget-view+json", None)
            data["text/plain"] = data["text/plain"].replace(f"{folder}{os.sep}", "")
    return notebook


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def words_of(notebook):
    return "".join(each.get("text") or each.data["text/plain"] for each in outputs_of(notebook))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        nbformat.write(run_in(Path(scratch).resolve()), TUTORIAL)
