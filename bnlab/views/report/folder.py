"""Putting a finished report in place without losing anything."""

import contextlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bnlab.common.errors import BnlabError

# Lists the files that bnlab wrote, which are the only ones that it ever removes.
MANIFEST = ".bnlab-report.json"
_FILE_MANAGER_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


def _own_files(folder: Path) -> set[str]:
    """The files of the report in `folder`. It is an error if the folder is something else."""
    if (folder / MANIFEST).is_file():
        return {MANIFEST, *json.loads((folder / MANIFEST).read_text(encoding="utf-8"))}
    if folder.is_file() or any(path.name not in _FILE_MANAGER_LITTER for path in folder.glob("*")):
        raise BnlabError(
            f"{folder} exists and is not a bnlab report, so it is left as it is. "
            "Name a new or empty folder with --out."
        )
    return set()


@contextlib.contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Give a scratch folder that becomes `folder` if the block succeeds.

    Until then an earlier report stays whole. Files that the user added to it are kept.
    """
    folder = folder.resolve()
    _own_files(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        written = _files(new)
        (new / MANIFEST).write_text(json.dumps(sorted(written), indent=0), encoding="utf-8")
        for name in _files(folder) - _own_files(folder):
            if name in written:
                raise BnlabError(f"The report would overwrite your {folder / name}. Move it away.")
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, new / name, follow_symlinks=False)
        try:
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
