"""Where a study's inputs come from: the user's disk, a download, the package, or a simulation."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from bnlab.common.bundled import DATA
from bnlab.common.errors import BnlabError
from bnlab.common.tables import Source
from bnlab.study import downloads
from bnlab.study.simulation import chamber, posts, reviews

SIMULATIONS: dict[str, Callable[[int], pd.DataFrame]] = {
    "simulated:votes": chamber.simulate_votes,
    "simulated:members": chamber.simulate_members,
    "simulated:posts": posts.simulate_posts,
    "simulated:reviews": reviews.simulate_reviews,
}


class Sources:
    """Finds what study.toml names, and remembers what each input held when first used."""

    def __init__(self, folder: Path, seed: int, frames: dict[str, pd.DataFrame]) -> None:
        self._folder, self._seed, self._frames = folder, seed, frames
        self._hashes: dict[str, str] = {}

    def open(self, *names: str) -> Source | list[Path]:
        """What a reader takes: one data frame or path, or a list of paths."""
        if names[0] in self._frames:
            return self._frames[names[0]]
        if names[0] in SIMULATIONS:
            return SIMULATIONS[names[0]](self._seed)
        paths = [path for name in names for path in self._paths(name)]
        return paths[0] if len(paths) == 1 else paths

    def hash(self, name: str) -> str:
        """The SHA-256 of a file. That of a folder covers its files' names and contents."""
        if name not in self._hashes:
            self._hashes[name] = self._hash_now(name)
        return self._hashes[name]

    def check_unchanged(self, name: str) -> None:
        if self.hash(name) != self._hash_now(name):
            raise BnlabError(f"{name} changed after the study was opened. Open the study again.")

    def _paths(self, name: str) -> list[Path]:
        scheme, _, rest = name.partition(":")
        if scheme == "download":
            return downloads.fetch_all(rest)
        path = DATA / rest if scheme == "bundled" else self._folder / Path(name).expanduser()
        if not path.exists():
            raise BnlabError(
                f"There is no file {path}. A path in study.toml starts from that file's folder."
            )
        return [path]

    def _hash_now(self, name: str) -> str:
        if name in self._frames:
            return hashlib.sha256(
                self._frames[name].to_csv().encode("utf-8", "replace")
            ).hexdigest()
        if name in SIMULATIONS:
            return f"seed {self._seed}"
        paths = self._paths(name)
        return hash_file(paths[0]) if len(paths) == 1 and paths[0].is_file() else hash_tree(paths)


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_tree(roots: list[Path], pattern: str = "*") -> str:
    """One hash of the files, and the files under the folders, with their names."""
    lines = [
        f"{file.relative_to(root.parent).as_posix()} {hash_file(file)}"
        for root in roots
        for file in (sorted(root.rglob(pattern)) if root.is_dir() else [root])
        if file.is_file()
    ]
    return hashlib.sha256("\n".join(lines).encode("utf-8", "replace")).hexdigest()
