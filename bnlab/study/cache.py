"""Results kept on disk, so that each notebook runs alone without repeating the others' work."""

import functools
import importlib.metadata
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import joblib
import pooch
from filelock import FileLock

import bnlab
from bnlab.common.bundled import DATA
from bnlab.common.memory import release_memory
from bnlab.study.sources import hash_tree

Result = TypeVar("Result")

SIZE_LIMIT = "8G"
LIBRARIES = (
    "chardet",
    "numba",
    "numpy",
    "pandas",
    "py3langid",
    "pyarrow",
    "rdata",
    "scikit-learn",
    "scipy",
    "regex",
    "wordfreq",
)


@functools.cache
def versions() -> dict[str, str]:
    """bnlab's version, and those of the libraries that its results depend on."""
    return {"bnlab": bnlab.__version__} | {
        name: importlib.metadata.version(name) for name in LIBRARIES
    }


@functools.cache
def _code() -> tuple[object, ...]:
    # An edited checkout keeps its version number, so the code itself is part of every key.
    package = Path(bnlab.__file__).parent
    layers = ["common", "votes", "text", "classifiers", "analysis", "study"]
    return versions(), hash_tree([package / layer for layer in layers], "*.py"), hash_tree([DATA])


def _stage(key: str, compute: Callable[[], Result]) -> Result:
    return compute()


def remember(key: object, compute: Callable[[], Result]) -> Result:
    """`compute()`, or what it returned before for this key and this version of the code."""
    folder = Path(os.environ.get("BNLAB_CACHE") or pooch.os_cache("bnlab") / "stages").expanduser()
    memory = joblib.Memory(folder, verbose=0)
    digest = joblib.hash(repr((key, _code())), "sha1")

    def make_room_and_compute() -> Result:
        memory.reduce_size(bytes_limit=SIZE_LIMIT)
        return compute()

    # A notebook that needs what another is computing waits for it instead of repeating it.
    with FileLock(folder / "locks" / digest):
        result = memory.cache(_stage, ignore=["compute"])(digest, make_room_and_compute)
    release_memory()
    return result
