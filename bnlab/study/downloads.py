"""Real data: downloaded once into the data folder, and checked by hash each time it is used."""

import csv
import functools
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pooch

from bnlab.common.bundled import DATA
from bnlab.common.errors import BnlabError

Entry = dict[str, str]


def data_folder() -> Path:
    return Path(os.environ.get("BNLAB_DATA") or pooch.os_cache("bnlab") / "data").expanduser()


@functools.cache
def registry() -> dict[str, Entry]:
    """Each file's size, hash and address, by its path in the data folder."""
    with (DATA / "registry.csv").open(encoding="utf-8", newline="") as lines:
        return {entry["file"]: entry for entry in csv.DictReader(lines)}


def fetch_all(name: str) -> list[Path]:
    """The registry's file of that name, or all of its files in the folder of that name."""
    files = [file for file in registry() if file == name or file.startswith(f"{name}/")]
    if not files:
        raise BnlabError(f"{name} is not among the files that bnlab can download.")
    return [fetch(file) for file in files]


def fetch(name: str) -> Path:
    """The path of one file of the registry, downloading it if the data folder lacks it."""
    entry, path = registry()[name], data_folder() / name
    if not path.is_file():
        _download(entry, path)
    elif pooch.file_hash(path) != entry["sha256"]:
        raise BnlabError(
            f"{path} is not the published file: its SHA-256 differs. "
            "Move it away, and bnlab will download it again."
        )
    return path


def _download(entry: Entry, path: Path) -> None:
    member, url = entry["zip_member"], entry["url"]
    print(f"Downloading {entry['file']}", file=sys.stderr)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # The file gets its name only once it is whole and checked.
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            received = Path(scratch, "received")
            pooch.HTTPDownloader(timeout=30)(url, str(received), None)
            if member:
                with zipfile.ZipFile(received) as archive:
                    received = Path(archive.extract(member, scratch))
            if pooch.file_hash(received) != entry["sha256"]:
                raise BnlabError(f"{url} no longer holds the published {entry['file']}.")
            shutil.move(received, path)
    except (OSError, zipfile.BadZipFile) as error:
        part = f" (take {member} out of the zip)" if member else ""
        raise BnlabError(
            f"{entry['file']} is missing, and could not be downloaded ({type(error).__name__}). "
            f"Get it from {url}{part} and save it as {path}, "
            "or set BNLAB_DATA to a folder that has it."
        ) from None
