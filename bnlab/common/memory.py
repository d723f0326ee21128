"""Giving memory back to the system."""

import ctypes
import sys

import pyarrow as pa


def release_memory() -> None:
    """Return what is already freed. The allocators would keep gigabytes after a large stage."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
