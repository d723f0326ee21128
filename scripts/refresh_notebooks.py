"""Run the notebooks named (by default all of them) and store their outputs for nbval."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from bnlab.common.bundled import NOTEBOOKS

# Whether a progress bar appears depends on the speed of the machine.
os.environ["TQDM_DISABLE"] = "1"

for path in map(Path, sys.argv[1:] or sorted(NOTEBOOKS.glob("*.ipynb"))):
    print(path.name)
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        extra_arguments=["--log-level=ERROR"],
    ).execute(cwd=path.parent)
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    nbformat.write(notebook, path)
