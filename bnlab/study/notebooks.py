"""The nine notebooks: which of them apply to a study, and copies set to it."""

import json
import re
from pathlib import Path

import nbformat

from bnlab.common.bundled import NOTEBOOKS
from bnlab.common.errors import BnlabError
from bnlab.study.settings import Settings
from bnlab.study.study_file import built_in_studies, find_study, read_settings

NEED_VOTES, NEED_TEXTS, NEED_GROUPS = range(1, 3), range(3, 10), range(5, 10)

_PARAMETER = re.compile(r"^STUDY = .*", re.MULTILINE)


def bundled_notebooks() -> list[Path]:
    return sorted(NOTEBOOKS.glob("0*.ipynb"))


def number_of(notebook: Path) -> int:
    return int(notebook.name[:2])


def why_left_out(notebook: Path, settings: Settings) -> str | None:
    """The reason why one of bnlab's notebooks does not apply to a study, or None if it does."""
    number = number_of(notebook)
    if number in NEED_VOTES and settings.votes is None:
        return "the study has no votes"
    if number in NEED_TEXTS and settings.texts is None:
        return "the study has no texts"
    if number not in settings.notebooks:
        return "the study's list of notebooks does not include it"
    return None


def set_to(path: Path, study: str) -> nbformat.NotebookNode:
    """A notebook without its stored outputs, and with `study` as its STUDY parameter."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise BnlabError(f"{path.name} is not a readable notebook. Mend or remove it.") from None
    # A JSON string is a Python string too, in the double quotes that the notebooks use.
    parameter = f"STUDY = {json.dumps(study, ensure_ascii=False)}"
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            cell.source = _PARAMETER.sub(lambda _: parameter, cell.source)
    return notebook


def write_notebooks(folder: Path, settings: Settings, study: str = "study.toml") -> list[str]:
    """Write the notebooks that apply and that `folder` lacks. Say why each other is left out."""
    notes = []
    for path in bundled_notebooks():
        if reason := why_left_out(path, settings):
            notes.append(f"{path.stem} is left out: {reason}.")
        elif not (folder / path.name).exists():
            nbformat.write(set_to(path, study), folder / path.name)
    return notes


def prepare_workspace(study: str | Path) -> tuple[Path, list[str]]:
    """The folder of a study's notebooks, with any that are missing written, and notes to show.

    The install folder may be read-only, so a built-in study gets a folder in the current one.
    """
    file = find_study(study)
    settings = read_settings(file)
    if file not in built_in_studies().values():
        return file.parent, write_notebooks(file.parent, settings, file.name)
    folder = Path(f"{file.stem}-notebooks")
    folder.mkdir(exist_ok=True)
    return folder, write_notebooks(folder, settings, file.stem)
